#include <boost/algorithm/string/replace.hpp>
#include <boost/test/unit_test.hpp>
#include <regex>

#include "perftrack/text/escape.hpp"
#include "tests/format_out/examples.hpp"

namespace perftrack::test {
namespace {

// By GitHub's own renderer, with raw HTML let through.
std::string Rendered(const std::string& markdown) {
  return Through("cmark-gfm --unsafe -e table -e autolink -e strikethrough in", markdown);
}

}  // namespace

BOOST_AUTO_TEST_CASE(MarkdownTables) {
  CHECK_HAS(Report(Small(), {.format = "markdown", .top = 1}), R"(### `GC`: 12 events, \~480us

| key | count | share | cum. |  | time |
|:--|--:|--:|--:|:--|--:|
| `minor` | 9 | 75.0% | 75.0% | ██████████ | ~360us |

1 row left out, with a count of 3 (25.0%).
)");
  CHECK_HAS(DiffReport(Small(), SmallChanged(), {.format = "markdown"}),
            "| `GC` | `major` | 3 | 0 | -3 | vanished | count | ~-120us | event |\n");
}

BOOST_AUTO_TEST_CASE(MarkdownKeysReadBack) {
  const std::string html = Rendered(Report(AwkwardEvents(), {.format = "markdown", .top = 0}));
  const std::regex row(R"(<td align="left"><code>([^<]*)</code></td>\n<td align="right">(\d+)<)");
  std::size_t rows = 0;
  for (std::sregex_iterator at(html.begin(), html.end(), row), end; at != end; ++at, ++rows) {
    std::string key = at->str(1);
    for (const auto& [entity, text] :
         {std::pair("&lt;", "<"), {"&gt;", ">"}, {"&quot;", "\""}, {"&amp;", "&"}}) {
      boost::replace_all(key, entity, text);
    }
    BOOST_TEST((key == "\\empty" ? "" : text::Unescape(key)) ==
               AwkwardNames().at(std::stoul(at->str(2)) - 1));
  }
  BOOST_TEST(rows == AwkwardNames().size());
}

BOOST_AUTO_TEST_CASE(NoNameInANoticeBecomesALink) {
  for (const std::string key :
       {"https://a.example/b", "www.example.com", "a@example.com", "#12", ":smile:"}) {
    const Snapshot late{{.category = "c", .key = key, .count = 7, .lower_bound = true}};
    CHECK_HAS(Rendered(Report(late, {.format = "markdown"})),
              "<code>&quot;" + key + "&quot;</code>");
  }
}

BOOST_AUTO_TEST_CASE(ABarInADivisorStaysInItsCell) {
  const Snapshot ratios = Per({{"Ops", "Bits::operator|", 2}}, "Ops/Bits::operator|");
  CHECK_HAS(Rendered(Report(ratios, {.format = "markdown"})),
            "per <code>Ops/Bits::operator|</code></th>");
}

BOOST_AUTO_TEST_CASE(NoNameBecomesMarkup) {
  const std::string html = Rendered(
      Report(AwkwardEverywhere(), {.format = "markdown", .top = 0, .by = {Split::kModule}}));
  for (const char* markup : {"<script", "<!--", "<em>", "<del>", "<a ", "<ul>"}) {
    BOOST_TEST(!Contains(html, markup), markup);
  }
}

}  // namespace perftrack::test
