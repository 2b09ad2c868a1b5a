// Compiles and runs the manual's programs. A block of `text` right after one is its output, in
// which "..." stands for anything.
#include <fmt/format.h>
#include <fnmatch.h>

#include <boost/algorithm/string/replace.hpp>
#include <boost/test/unit_test.hpp>
#include <sstream>

#include "tests/support/compiler.hpp"

namespace perftrack::test {
namespace {

namespace fs = std::filesystem;

struct Block {
  std::string language;
  std::string text;
};

std::vector<Block> Blocks(const fs::path& page) {
  std::vector<Block> blocks;
  std::istringstream lines(ReadFile(page));
  bool inside = false;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("```")) {
      inside = !inside;
      if (inside) blocks.push_back({line.substr(3), ""});
    } else if (inside) {
      blocks.back().text += line + "\n";
    }
  }
  return blocks;
}

bool Matches(std::string expected, const std::string& output) {
  for (const std::string special : {"\\", "*", "?", "["})
    boost::replace_all(expected, special, "\\" + special);
  boost::replace_all(expected, "...", "*");
  return fnmatch(("*" + expected).c_str(), output.c_str(), 0) == 0;
}

}  // namespace

BOOST_AUTO_TEST_CASE(TheManualsProgramsRunAndPrintWhatItSays) {
  std::vector<fs::path> pages{fs::directory_iterator(SOURCE_DIR "/docs"), {}};
  pages.emplace_back(SOURCE_DIR "/README.md");
  int programs = 0;
  for (const fs::path& page : pages) {
    if (page.extension() != ".md") continue;
    const std::vector<Block> blocks = Blocks(page);
    for (std::size_t i = 0; i < blocks.size(); ++i) {
      const auto& [language, code] = blocks[i];
      if (language != "cpp" && language != "c") continue;
      const TempDir dir;
      WriteFile(dir / ("example." + language), code);
      const std::string compiler = Contains(code, "mpi.hpp")
                                       ? "mpicxx -DOMPI_SKIP_MPICXX -std=c++20"
                                   : language == "c" ? "gcc -std=c11"
                                                     : "g++ -std=c++20";
      // MPI's example needs its launcher, and has tests of its own.
      const Outcome run = dir.Shell(
          fmt::format("{} -Wall -Werror example.{}{}{}-lperftrack-tools{}", compiler, language,
                      kIncludeFlags, kLinkFlags, Contains(code, "mpi.hpp") ? "" : " && ./a.out"));
      BOOST_TEST(run.status == 0, page << "\n" << code << run.err);
      if (i + 1 < blocks.size() && blocks[i + 1].language == "text") {
        BOOST_TEST(Matches(blocks[i + 1].text, run.out), page << " has a program that printed\n"
                                                              << run.out);
      }
      ++programs;
    }
  }
  BOOST_TEST(programs >= 8);
}

}  // namespace perftrack::test
