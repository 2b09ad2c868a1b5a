// Writes pages for page_checks.mjs, which uses each in headless Chromium as a reader would.
#include <boost/test/unit_test.hpp>
#include <numeric>

#include "tests/format_out/examples.hpp"
#include "tests/format_out/split_examples.hpp"
#include "tests/support/scopes_snapshot.hpp"

namespace perftrack::test {
namespace {

std::string LongTemplateName() {
  std::string name = "Visit<";
  for (int i = 0; i < 5; ++i) name += "std::pair<const std::string, Node*>, ";
  return name + "void>(const Tree&)";
}

Snapshot Varied() {
  std::vector<std::int64_t> sizes(3000);
  std::iota(sizes.begin(), sizes.end(), 1000);
  SnapshotBuilder builder;
  builder.Add(Merge(Small(), Recursive()));
  builder.Add(Measured({"Sizes", "many", 0, Kind::kValue}, sizes));
  builder.Add(Measured({"Sizes", "few", 0, Kind::kValue}, {0, 1, 2, 8}));
  builder.Add(Snapshot{{"Shares", "a", 1967},
                       {"Shares", "b", 23},
                       {"Shares", "C:\\tmp", 7},
                       {"Shares", LongTemplateName(), 3}});
  builder.Add(Origin{.processes = {{"host", {"make", "all"}}}});
  return builder.Build();
}

// 40 levels of 1 us each. The first also has 900 callees of 10 ns.
Snapshot DeepAndWide() {
  SnapshotBuilder builder;
  std::vector<std::string> names(940);
  for (int i = 0; i < 940; ++i) {
    names[i] = i < 40 ? "level " + std::to_string(i) : "callee " + std::to_string(i - 40);
  }
  std::vector<CallNode> tree;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const std::size_t parent = i == 0 ? CallNode::kNoParent : i < 40 ? i - 1 : 0;
    tree.push_back({parent, "t", names[i], "", 1, i < 40 ? 1000 : 10});
  }
  builder.Add(tree);
  return builder.Build();
}

}  // namespace

// One browser serves all the checks, since starting it takes longer than most of them.
BOOST_AUTO_TEST_CASE(HtmlInABrowser) {
  const TempDir dir;
  const auto write = [&](const std::string& name, ReportOptions options, const auto& report) {
    options.top = 0;
    for (const auto& [format, extension] : {std::pair("html", ".html"), {"markdown", ".md"}}) {
      options.format = format;
      WriteFile(dir / (name + extension), report(options));
    }
  };
  const auto report = [&](const char* name, const Snapshot& of, const ReportOptions& options = {}) {
    write(name, options, [&](const ReportOptions& settled) { return Report(of, settled); });
  };
  const auto diff = [&](const char* name, const Snapshot& before, const Snapshot& after,
                        const ReportOptions& options) {
    write(name, options,
          [&](const ReportOptions& settled) { return DiffReport(before, after, settled); });
  };

  report("report", Varied());
  report("sorted", Small(), {.sort = Order::kName});
  report("scopes", ScopesSnapshot());
  report("deep", DeepAndWide());
  report("awkward", Merge(AwkwardEvents(), AwkwardEverywhere()), {.by = {Split::kModule}});
  constexpr std::uint64_t kLastExactDouble = std::uint64_t{1} << 53;
  const Snapshot huge{{"c", "a", kLastExactDouble}, {"c", "b", kLastExactDouble + 1}};
  report("many", Merge(ManyEvents(100'000), huge), {.sort = Order::kName});
  report("empty", {});

  using std::chrono::seconds;
  report("splits", Per(Cache(), "Cache/lookup"),
         {.by = {Split::kThread, Split::kStack, Split::kInterval}});
  report("window", Window(Cache(), seconds(1), seconds(2)), {.by = {Split::kThread}});
  diff("diff", Small(), Merge({SmallChanged(), Recursive(), {{"Rules", LongTemplateName(), 5}}}),
       {.inputs = {"old.json", "new.json"}});
  diff("ratios", Per(Window(Cache(), seconds(0), seconds(1)), "Cache/lookup"),
       Per(Cache(), "Cache/lookup"), {.by = {Split::kStack}});

  const Outcome checks =
      dir.Shell("timeout 600 node " + Quote(SOURCE_DIR "/tests/format_out/page_checks.mjs"));
  BOOST_TEST(checks.status == 0, checks.err);
}

}  // namespace perftrack::test
