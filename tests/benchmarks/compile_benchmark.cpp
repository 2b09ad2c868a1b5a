// What call sites cost at build time: bytes of code, and seconds in the compiler.
#include <fmt/format.h>

#include <perftrack/tools/load.hpp>
#include <sstream>

#include "tests/benchmarks/harness.hpp"
#include "tests/support/compiler.hpp"

namespace perftrack::bench {
namespace {

// How a library is used. In each text, {0} is the site's number.
struct Usage {
  std::string header;
  std::string flags;
  std::string_view site;
  std::string_view declaration{};
};

Usage Perftrack(std::string_view site) { return {"perftrack/note.hpp", test::kIncludeFlags, site}; }

// Of its `functions`, which are otherwise alike, the first `sites` have a site.
std::string Unit(const Usage& usage, int functions, int sites) {
  std::string unit = fmt::format(
      "#include <string>\n#include <{}>\n"
      "void Work(const std::string& key, long number);\n",
      usage.header);
  std::string list;
  for (int i = 0; i < functions; ++i) {
    const auto numbered = [&](std::string_view text) {
      return i < sites ? fmt::format(fmt::runtime(text), i) : "";
    };
    unit += fmt::format("{}\nvoid F{}(const std::string& key, long number) {{ {}; ",
                        numbered(usage.declaration), i, numbered(usage.site));
    unit += fmt::format("Work(key, number + {}); }}\n", i);
    list += fmt::format("F{}, ", i);
  }
  return unit + "void (*functions[])(const std::string&, long) = {" + list + "nullptr};\n";
}

// Calls each function once, and saves the counts.
constexpr std::string_view kMain = R"(
#include <perftrack/perftrack.h>
#include <string>
extern void (*functions[])(const std::string&, long);
void Work(const std::string&, long) {}
int main() {
  for (auto* function = functions; *function != nullptr; ++function) (*function)("key", 1);
  return perftrack_save("counts.json");
}
)";

class Build {
 public:
  explicit Build(const Usage& usage) : flags_(usage.flags) {}

  // Returns the nanoseconds that it took.
  double Compile(const std::string& unit, std::string_view flags) const {
    test::WriteFile(dir_ / "unit.cpp", unit);
    const std::string command = fmt::format("{} {} {} -c unit.cpp", kCompiler, flags_, flags);
    return Nanoseconds([&] { Run(command); });
  }

  // In all the object's text sections, which include the cold ones.
  double CodeBytes() const {
    std::istringstream words(Run("size -A unit.o"));
    double total = 0;
    for (std::string word; words >> word;) {
      double size = 0;
      if (word.starts_with(".text") && words >> size) total += size;
    }
    return total;
  }

  // Links the object and runs it.
  std::uint64_t Recorded() const {
    test::WriteFile(dir_ / "main.cpp", kMain);
    Run(fmt::format("{} {} main.cpp unit.o {} && env -u PERFTRACK_OUT ./a.out", kCompiler,
                    test::kIncludeFlags, test::kLinkFlags));
    std::uint64_t total = 0;
    for (const Record& record : Load(dir_ / "counts.json")) total += record.count;
    return total;
  }

 private:
  static constexpr std::string_view kCompiler = COMPILER " -std=c++20";

  std::string Run(const std::string& command) const {
    const test::Outcome outcome = dir_.Shell(command);
    if (outcome.status != 0) fmt::print(stderr, "{}\n{}", command, outcome.err);
    Require(outcome.status == 0);
    return outcome.out;
  }

  std::string flags_;
  test::TempDir dir_;
};

// The growth from a few sites to more, so that code which they all share is left out.
double BytesPerSite(const Usage& usage, bool is_ours) {
  constexpr int kFew = 10;
  constexpr int kMore = 40;
  // Padding between functions would round each site up or down to 16 bytes.
  constexpr std::string_view kFlags = "-O2 -falign-functions=1";
  const Build build(usage);
  build.Compile(Unit(usage, kMore, kFew), kFlags);
  const double before = build.CodeBytes();
  build.Compile(Unit(usage, kMore, kMore), kFlags);
  const double growth = build.CodeBytes() - before;
  Require(growth > 0 && (!is_ours || build.Recorded() == kMore));
  return growth / (kMore - kFew);
}

double CompileNs(const Usage& usage, const std::string& unit, std::string_view flags) {
  const Build build(usage);
  return std::min(build.Compile(unit, flags), build.Compile(unit, flags));
}

void AddCompileTimes(const std::string& who, const Usage& usage) {
  AddFigure("compile/" + who, [=] { return CompileNs(usage, Unit(usage, 200, 200), "-O2 -g"); });
  AddFigure("include/" + who,
            [=] { return CompileNs(usage, "#include <" + usage.header + ">\n", ""); });
}

const Registration kCompile([] {
  const Usage key = Perftrack(R"(PERFTRACK_NOTE_EVENT("site {0}", key))");
  const std::pair<std::string, Usage> ours[] = {
      {"key", key},
      {"pieces", Perftrack(R"(PERFTRACK_NOTE_EVENT("site {0}", "call ", key, " with ", number))")},
      {"scope", Perftrack(R"(PERFTRACK_TIME_SCOPE("site {0}", key))")},
      {"value", Perftrack(R"(PERFTRACK_NOTE_VALUE("site {0}", number, key))")}};
  for (const auto& site : ours) {
    AddFigure("code/" + site.first, [=] { return BytesPerSite(site.second, true); });
  }
  AddCompileTimes("perftrack", key);
#ifdef HAVE_LLVM
  const Usage llvm{"llvm/ADT/Statistic.h", "-DDEBUG_TYPE='\"bench\"' -I" + test::Quote(HAVE_LLVM),
                   "++Count{0}", R"(ALWAYS_ENABLED_STATISTIC(Count{0}, "site {0}");)"};
  AddFigure("code/llvm", [=] { return BytesPerSite(llvm, false); });
  AddCompileTimes("llvm", llvm);
#endif
});

}  // namespace
}  // namespace perftrack::bench
