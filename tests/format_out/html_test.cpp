// Opens pages in headless Chromium, where a function of page_checks.js uses each as a reader would.
#include <fmt/format.h>
#include <unistd.h>

#include <boost/test/unit_test.hpp>

#include "tests/format_out/examples.hpp"
#include "tests/support/scopes_snapshot.hpp"

namespace perftrack::test {
namespace {

void CheckPage(const std::string& page, const std::string& call) {
  const std::string checked =
      fmt::format("{}<script>{}\nconclude(() => {});</script>", page,
                  ReadFile(SOURCE_DIR "/tests/format_out/page_checks.js"), call);
  const std::string dom = Through(
      fmt::format(
          "mv in page.html; timeout 120 \"${{CHROMIUM:-chromium}}\" --headless --disable-gpu "
          "--disable-quic --no-first-run --disable-background-networking "
          "--disable-component-update --disable-sync --user-data-dir=profile {} "
          "--dump-dom \"file://$PWD/page.html\"",
          geteuid() == 0 ? "--no-sandbox" : ""),
      checked);
  CHECK_HAS(dom, "<body>passed</body>");
}

}  // namespace

BOOST_AUTO_TEST_CASE(HtmlReport) {
  CheckPage(Report(Small(), {.format = "html"}), "checkReport()");
}

BOOST_AUTO_TEST_CASE(HtmlOfOpenSampledAndImportedScopes) {
  CheckPage(Report(ScopesSnapshot(), {.format = "html"}), "checkScopes()");
}

BOOST_AUTO_TEST_CASE(HtmlDiff) {
  CheckPage(DiffReport(Small(), SmallChanged(), {.format = "html"}), "checkDiff()");
}

BOOST_AUTO_TEST_CASE(HtmlKeepsNamesAsText) {
  const Snapshot snapshot = Merge(AwkwardEvents(), AwkwardEverywhere());
  CheckPage(Report(snapshot, {.format = "html", .by = {Split::kModule}}),
            fmt::format("checkAwkwardNames({})", AwkwardNames().size()));
}

BOOST_AUTO_TEST_CASE(HtmlOfManyKeysAndHugeCounts) {
  constexpr std::uint64_t kLastExactDouble = std::uint64_t{1} << 53;
  const Snapshot huge{{"c", "a", kLastExactDouble}, {"c", "b", kLastExactDouble + 1}};
  CheckPage(Report(Merge(ManyEvents(100'000), huge), {.format = "html"}), "checkManyKeys()");
}

BOOST_AUTO_TEST_CASE(HtmlOfNothing) { CheckPage(Report({}, {.format = "html"}), "checkEmpty()"); }

}  // namespace perftrack::test
