#include <fmt/format.h>

#include "tests/format_in/loading.hpp"

namespace perftrack::test {
namespace {

const LoadOptions kOcaml{.from = "ocaml"};
const LoadOptions kLines{.from = "lines"};
const LoadOptions kWeighted{.from = "lines", .weighted = true};

std::string Repeated(std::string_view text, int times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

BOOST_AUTO_TEST_SUITE(ocaml)

BOOST_AUTO_TEST_CASE(ARealLogGivesItsExactFigures) {
  const Snapshot log = Load(DataPath("ocamlc.log"), kOcaml);
  const std::string exact = fmt::format("\n{}", Data("ocamlc.exact.txt"));
  BOOST_TEST(log.size() == 53U);
  for (const Record& record : log) {
    const std::string tag(record.key);
    const std::size_t start = exact.find(fmt::format("\n{} ", tag)) + 1;
    const std::string line = exact.substr(start, exact.find('\n', start) - start);
    BOOST_TEST(record.category == "ocaml");
    if (tag.ends_with('@')) {
      BOOST_CHECK(record.kind == Kind::kEvent);
      BOOST_CHECK(Says(line, fmt::format(" sum={} ", record.count)));
      continue;
    }
    if (tag == "major/mark/slice/remain") continue;  // That file takes it for a timer.
    const Distribution& values = record.measures->values;
    std::uint64_t not_positive = 0;
    for (const auto& bucket : values.buckets()) not_positive += bucket.high <= 0 ? bucket.count : 0;
    BOOST_TEST(line == fmt::format("{} lines={} sum={} min={} max={} le0={}", tag, record.count,
                                   values.sum(), values.min(), values.max(), not_positive));
    BOOST_CHECK(record.kind == (tag.ends_with('#') ? Kind::kValue : Kind::kTimer));
    BOOST_CHECK(record.measures->cycles == (tag.ends_with('#') ? 0 : values.sum()));
    BOOST_CHECK(record.measures->self_ns == 0);
    BOOST_TEST(record.measures->unknown_nesting == (tag.ends_with('#') ? 0 : record.count));
  }
  BOOST_TEST(log.origin().slowest_clock == 1e9);
  BOOST_TEST(log.origin().fastest_clock == 1e9);
}

BOOST_AUTO_TEST_CASE(TheValueThatLacksItsMarkIsNoTimer) {
  const Snapshot log = Load(DataPath("ocamlc.log"), kOcaml);
  const Record remain = log.Find("ocaml", "major/mark/slice/remain", Kind::kValue);
  BOOST_REQUIRE(remain.count == 1);
  BOOST_CHECK(remain.measures->values.sum() == 4);
  for (const Record& timer : log.records("ocaml", Kind::kTimer)) {
    BOOST_TEST(timer.measures->values.min() >= 0);
  }
}

BOOST_AUTO_TEST_CASE(EveryIntegerOf64BitsIsReadExactly) {
  const std::pair<const char*, std::int64_t> cases[] = {{"0", 0},
                                                        {"-7", -7},
                                                        {"12345678", 12345678},
                                                        {"000000000000000000000012", 12},
                                                        {"9223372036854775807", INT64_MAX},
                                                        {"-9223372036854775808", INT64_MIN}};
  for (const auto& [digits, value] : cases) {
    const Snapshot log = LoadText(fmt::format("@@ 0 {}\ta#\n", digits), kOcaml);
    BOOST_TEST(log.Find("ocaml", "a#", Kind::kValue).measures->values.max() == value);
  }
}

BOOST_AUTO_TEST_CASE(AppendedRunsAddUp) {
  const std::string log = Data("ocamlc.log");
  const std::vector runs(100, LoadText(log, kOcaml));
  BOOST_CHECK(LoadText(AsOnWindows(Repeated(log + "\n", 100)), kOcaml) == Merge(runs));
}

BOOST_AUTO_TEST_CASE(AnUnterminatedLineMeansMissingCounts) {
  const Snapshot log = LoadText("@@ 0 2 a@\n@@ 0 3 a@", kOcaml);
  BOOST_TEST(log.Total("ocaml") == 2U);
  BOOST_CHECK(Says(log.Notices().at(0), "input: line 2: the log is cut short"));
  BOOST_TEST(log.origin().counts_missing);
  BOOST_TEST(LoadText("@@ 0 2 a@\n ", kOcaml).Notices().empty());
}

BOOST_AUTO_TEST_CASE(TheFirstMalformedLineIsNamed) {
  const std::string good = Repeated("@@ 1 2 a\n", 50'000);
  for (const char* bad :
       {"@@", "@@ 1 2", "@@ 1 2 ", "@@ 1 x a", "@@ 1 2.5 a", "@@ 1 2 a b",
        "@@ 1 9223372036854775808 a", "@@ 1 18446744073709551617 a", "@@ 1 - a", "@@ 1 1234567: a",
        "@@ 1 123/5678 a", "@@ 1 -1 a@", "@@ -2 9223372036854775807 a"}) {
    BOOST_CHECK(Refused(fmt::format("{0}{1}\n{0}@@\n", good, bad), "line 50001: ", kOcaml));
  }
  BOOST_CHECK(Refused(Data("dlr.txt"), "is not an OCaml log", kOcaml));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(lines)

BOOST_AUTO_TEST_CASE(IdenticalLinesAreCounted) {
  const std::string text("a\nb \n\na\n\xff\0\nx\ry\na", 16);
  const Snapshot expected{{"lines", "a", 3},
                          {"lines", "b ", 1},
                          {"lines", "", 1},
                          {"lines", "x\ry", 1},
                          {"lines", {"\xff\0", 2}, 1}};
  BOOST_CHECK(LoadText(text, kLines) == expected);
  BOOST_CHECK(LoadText(AsOnWindows(text), kLines) == expected);
  BOOST_CHECK(LoadText("", kLines) == Snapshot());
}

BOOST_AUTO_TEST_CASE(NoLineIsLostWhenTalliesFillUp) {
  const std::string padding(4000, '.');
  std::string text;
  for (int i = 0; i < 36'000; ++i) text += fmt::format("{}{}\nagain\n", i, padding);
  const Snapshot loaded = LoadText(text, kLines);
  BOOST_TEST(loaded.size() == 36'001U);
  BOOST_TEST(loaded.Count("lines", "again") == 36'000U);
  BOOST_TEST(loaded.Total("lines") == 72'000U);
}

BOOST_AUTO_TEST_CASE(LinesMayBeSixteenMebibytes) {
  const std::string longest(std::size_t{16} << 20, 'x');
  BOOST_TEST(LoadText("a\n" + longest + "\r\n" + longest, kLines).Count("lines", longest) == 2U);
  BOOST_CHECK(Refused("a\n" + longest + "x\n", "line 2: the line is over the limit", kLines));
  BOOST_CHECK(Says(ErrorOf([] { Load("/dev/zero", kLines); }), "line 1: the line is over"));
}

BOOST_AUTO_TEST_CASE(OtherEncodingsAreNamed) {
  BOOST_CHECK(Refused(std::string("\xff\xfex\0", 4), "UTF-16", kLines));
  BOOST_CHECK(Refused("a\rb\r", "CR alone", kLines));
}

BOOST_AUTO_TEST_CASE(ALineWithNoNumberWeighsOne) {
  const Snapshot expected{{"lines", "miss", 2}, {"lines", "hit 5", 5}};
  BOOST_CHECK(LoadText("miss\nhit 5\n \nmiss\n", kWeighted) == expected);
}

BOOST_AUTO_TEST_CASE(AColourCodeIsNoWeight) {
  const auto weight = [](const char* line) {
    return LoadText(line, {.from = "lines", .weighted = true}).Total("lines");
  };
  BOOST_TEST(weight("\x1b[1;31malloc \x1b[0m64 bytes\x1b[0m") == 64U);
  BOOST_TEST(weight("\x1b[32mdone\x1b[0m") == 1U);
}

BOOST_AUTO_TEST_CASE(TheLastIntegerIsTheWeight) {
  for (const std::string line :
       {"12", "f2 took 12 ms.", "a-12", "size=012", "7,12", "v.12", "0xff 12", "012b", "x_12"}) {
    const Snapshot expected{{"lines", line, 24}};
    BOOST_CHECK(LoadText(fmt::format("{0}\n\n{0}", line), kWeighted) == expected);
  }
  BOOST_TEST(LoadText(Repeated("18446744073709551615\n", 2), kWeighted).Total("lines") ==
             UINT64_MAX);
  for (const std::string line :
       {"a -1", "-1", "a=-1", "1.5", "a .5", "1,500", "1e6", "1e-6", "0x10", "at 0x1a5", "0XFF",
        "0x7ffe10", "0b101", "1_000", "1'000", "\"-5\"", "18446744073709551616"}) {
    BOOST_CHECK(Refused("1\n" + line + "\n", "line 2: ", kWeighted));
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace perftrack::test
