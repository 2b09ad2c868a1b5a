#include <fmt/format.h>

#include "tests/format_in/loading.hpp"
#include "tests/support/random_snapshot.hpp"

namespace perftrack::test {
namespace {

namespace fs = std::filesystem;

BOOST_AUTO_TEST_SUITE(load_all)

BOOST_AUTO_TEST_CASE(ADirectoryIsTheMergeOfItsSnapshots) {
  const TempDir dir;
  std::mt19937_64 random(7);
  std::vector<Snapshot> parts;
  for (int i = 0; i < 200; ++i) {
    Save(parts.emplace_back(RandomSnapshot(random)), dir / fmt::format("{}.json", i));
  }
  fs::rename(dir / "0.json", dir / "0.JSON");
  WriteFile(dir / ".draft.json", "{");
  WriteFile(dir / "notes.txt", "not a snapshot");
  WriteFile(dir / "1.live", "left by a process that was killed as it swapped its files");
  fs::create_directory(dir / "folder.json");

  std::size_t calls = 0;
  bool in_step = true;
  const auto progress = [&](std::size_t done, std::size_t files) {
    in_step = in_step && done == ++calls && files == 200;
  };
  BOOST_CHECK(Load(dir.path(), {.progress = progress}) == Merge(parts));
  BOOST_TEST(in_step);
  BOOST_TEST(calls == 200U);
}

BOOST_AUTO_TEST_CASE(NothingToReadIsEmpty) {
  const TempDir dir;
  BOOST_CHECK(LoadAll({}) == Snapshot());
  BOOST_CHECK(Load(dir.path()) == Snapshot());
  WriteFile(dir / "run.log", "text");
  BOOST_CHECK(Says(Load(dir.path()).Notices().at(0), "none of its files is a *.json"));
}

BOOST_AUTO_TEST_CASE(TheFirstBadInputIsTheOneReported) {
  const TempDir dir;
  // The first takes far longer to fail than the others.
  WriteFile(dir / "slow", std::string(1'000'000, '\n') + "1.5\n");
  std::vector<fs::path> inputs(50, dir / "absent");
  inputs.front() = dir / "slow";
  const LoadOptions options{.from = "lines", .weighted = true};
  for (int i = 0; i < 5; ++i) {
    BOOST_CHECK(Says(ErrorOf([&] { LoadAll(inputs, options); }), "slow: line 1000001: "));
  }
}

BOOST_AUTO_TEST_CASE(AnImportedDirectoryIsItsRegularFiles) {
  const TempDir dir;
  std::string text;
  for (int i = 0; i < 100'000; ++i) text += fmt::format("{}\n", i % 1000);
  for (int i = 0; i < 12; ++i) WriteFile(dir / fmt::format("{}.log", i), text);
  WriteFile(dir / ".0.log.swp", text);
  fs::create_directory(dir / "old");
  const Snapshot loaded = Load(dir.path(), {.from = "lines"});
  BOOST_TEST(loaded.size() == 1000U);
  BOOST_TEST(loaded.Total("lines") == 1'200'000U);
}

BOOST_AUTO_TEST_CASE(AFileOfAnotherFormatAmongGoodOnesIsAWarning) {
  const TempDir dir;
  WriteFile(dir / "a", "no log\n");
  WriteFile(dir / "b", "@@ 0 2 x@\n");
  WriteFile(dir / "c", "\n");
  std::vector<std::string> warnings;
  const auto warn = [&](std::string_view message) { warnings.emplace_back(message); };
  const Snapshot loaded = Load(dir.path(), {.from = "ocaml", .warn = warn});
  BOOST_CHECK((loaded == Snapshot{{"ocaml", "x@", 2}}));
  BOOST_REQUIRE(warnings.size() == 2);
  BOOST_CHECK(Says(warnings[0], "/a: is not an OCaml log"));
  BOOST_CHECK(Says(warnings[1], "/c: is not an OCaml log"));
}

BOOST_AUTO_TEST_CASE(WrongRequestsAreNamed) {
  BOOST_CHECK(Says(ErrorOf([] { Load("a\nb"); }), "a\\nb: cannot open: No such file"));
  BOOST_CHECK(Says(ErrorOf([] { Load("a", {.from = "perf"}); }), "ocaml, stats, lines, llvm"));
  BOOST_CHECK(Says(ErrorOf([] { Load("a", {.weighted = true}); }), "only the lines format"));
  const std::vector<fs::path> twice{"-", "-"};
  BOOST_CHECK(Says(ErrorOf([&] { LoadAll(twice); }), "stdin: is named twice"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace perftrack::test
