#include "tests/format_in/loading.hpp"
#include "tests/support/random_snapshot.hpp"
#include "tests/support/scopes_snapshot.hpp"

namespace perftrack::test {
namespace {

Snapshot ThroughJq(const Snapshot& snapshot, const std::string& arguments) {
  const TempDir dir;
  Save(snapshot, dir / "in.json");
  const Outcome jq = dir.Shell("jq " + arguments + " in.json");
  BOOST_REQUIRE_MESSAGE(jq.status == 0, jq.err);
  return LoadText(jq.out);
}

std::string WithCount(const std::string& count) {
  return Edited(Data("version-1.json"), "18446744073709551615", count);
}

BOOST_AUTO_TEST_SUITE(json)

BOOST_AUTO_TEST_CASE(SaveThenLoadIsTheIdentity) {
  std::mt19937_64 random(5);
  for (int i = 0; i < 500; ++i) {
    const Snapshot snapshot = Merge(RandomSnapshot(random), RandomSnapshot(random));
    BOOST_REQUIRE_MESSAGE(LoadText(Json(snapshot)) == snapshot, Json(snapshot));
  }
  BOOST_CHECK(LoadText(Json({})) == Snapshot());
}

BOOST_AUTO_TEST_CASE(VersionOneLoadsForGood) {
  const Snapshot loaded = Load(DataPath("version-1.json"));
  BOOST_TEST(loaded.size() == 8U);
  BOOST_TEST(loaded.Count("Full", "") == UINT64_MAX);
  BOOST_TEST(loaded.Count("GC", "café \"\n\"") == (std::uint64_t{1} << 53) + 1);
  BOOST_TEST(loaded.Count("GC", std::string_view("\xff\0", 2)) == 1U);
  BOOST_TEST(loaded.records("GC")[0].module == "libgc.so");
  BOOST_CHECK(loaded.records("Exceptions")[0].cost_fs == 2'590'500'000);

  Measures bytes;
  bytes.values.Add(-5);
  bytes.values.Add(INT64_MAX, 3);
  BOOST_CHECK(*loaded.Find("GC", "bytes", Kind::kValue).measures == bytes);
  Measures fib{.recursive = 8, .cycles = 300, .self_ns = 100};
  fib.values.Add(100);
  BOOST_CHECK(*loaded.Find("Functions", "fib", Kind::kTimer).measures == fib);
  Measures mark{.self_ns = 21000, .estimate_ns = 21000, .variance = 998000};
  mark.values.Add(20);
  mark.values.Add(22);
  BOOST_CHECK(*loaded.Find("GC", "mark", Kind::kSampled).measures == mark);

  BOOST_REQUIRE(loaded.call_tree().size() == 2);
  BOOST_CHECK((loaded.call_tree()[1] == CallNode{0, "Functions", "fib", "tinyvm", 9, 100}));
  const Origin origin{{{"alpha", {"tinyvm", "fib 32"}, 2, 1'109'000'000}},
                      {{"Exceptions", CostSource::kMeasured, "alpha", 840'250'000, 910'000'000}},
                      {"A limit was met."},
                      2.4e9,
                      3'000'000'000.5};
  BOOST_CHECK(loaded.origin() == origin);
}

BOOST_AUTO_TEST_CASE(VersionTwoLoadsForGood) {
  const std::string whole = Data("version-2.json");
  BOOST_CHECK(LoadText(whole) == ScopesSnapshot());
  const auto refused = [&](const char* from, const char* to, const char* cause) {
    return Refused(Edited(whole, from, to), cause);
  };
  BOOST_CHECK(refused(R"("timer","key":"lex")", R"("sampled","key":"lex")",
                      "line 32, column 2: this call node is not of its parent's kind"));
  BOOST_CHECK(refused(R"("timer","key":"main")", R"("event","key":"main")", "must be a timer or"));
  BOOST_CHECK(refused(R"("open":1)", R"("open":-1)", "line 17"));
  BOOST_CHECK(refused(":17", ":-17", "a cost of 0 or more"));
}

BOOST_AUTO_TEST_CASE(TimersThatWereImportedIntoVersionOneHaveUnknownNesting) {
  const std::string old = R"({"format":"perftrack","version":1,"groups":[
    {"category":"ocaml","kind":"timer","module":"","records":[
    {"key":"minor","count":2,"sum":8,"min":4,"max":4,"buckets":[[4,4,2]],"self_ns":8}]}]})";
  const auto measures = [](const std::string& text) {
    const Snapshot loaded = LoadText(text);
    return *loaded.records()[0].measures;
  };
  BOOST_TEST((measures(old).unknown_nesting == 2 && measures(old).self_ns == 0));
  const Measures recorded = measures(Edited(old, R"("module":"")", R"("module":"app")"));
  BOOST_TEST((recorded.unknown_nesting == 0 && recorded.self_ns == 8));
}

BOOST_AUTO_TEST_CASE(FieldsMayComeInAnyOrderAndLayout) {
  const Snapshot small = Load(DataPath("version-1.json")).Select([](const Record& record) {
    return record.count < 10'000 && record.kind != Kind::kValue;
  });
  BOOST_CHECK(ThroughJq(small, "-S .") == small);
  BOOST_CHECK(ThroughJq(small, "-ac .") == small);
  const std::string reverse = "'walk(objects |= (to_entries | reverse | from_entries))'";
  BOOST_CHECK(ThroughJq(small, reverse) == small);
  const std::string extend = R"('walk(objects.later = {"a": [1e300, null, true, "}"]})')";
  BOOST_CHECK(ThroughJq(small, extend) == small);
  BOOST_CHECK(LoadText(AsOnWindows("\n" + Json(small) + "\n")) == small);
  BOOST_CHECK(LoadText(Edited(Json(small), R"("key")", R"("\u006bey")")) == small);
}

BOOST_AUTO_TEST_CASE(NumbersThatJqRoundedStayInTheirBuckets) {
  std::mt19937_64 random(6);
  std::vector<Snapshot> parts{Load(DataPath("version-1.json"))};
  while (parts.size() < 200) parts.push_back(RandomSnapshot(random));
  const Snapshot exact = Merge(parts);
  const Snapshot rounded = ThroughJq(exact, ".");
  BOOST_REQUIRE(rounded.size() == exact.size());
  for (std::size_t i = 0; i < exact.size(); ++i) {
    const Record& before = exact.records()[i];
    const Record& after = rounded.records()[i];
    BOOST_TEST(static_cast<double>(after.count) == static_cast<double>(before.count));
    if (!before.measures) continue;
    const auto kept = after.measures->values.buckets();
    const auto had = before.measures->values.buckets();
    BOOST_CHECK(std::equal(kept.begin(), kept.end(), had.begin(), had.end()));
  }
}

BOOST_AUTO_TEST_CASE(CountsAreWholeNumbersInAnyNotation) {
  for (const char* count : {"1200", "1200.00", "1.2e3", "12E+2", "120000e-2"}) {
    BOOST_TEST(LoadText(WithCount(count)).Total("Full") == 1200U);
  }
  BOOST_TEST(LoadText(WithCount("1.8446744073709551614e19")).Total("Full") == UINT64_MAX - 1);
  for (const char* count : {"1.5", "1e-1", "-1", "18446744073709551616", "1e40", "1e4000000000",
                            "\"7\"", "null", "1x", "1.", "[1]"}) {
    BOOST_CHECK(Refused(WithCount(count), "line 23, column 13: expected a"));
  }
}

BOOST_AUTO_TEST_CASE(EveryTruncationIsRefused) {
  const std::string whole = Data("version-1.json");
  for (std::size_t size = 1; size < whole.rfind('}') + 1; ++size) {
    const bool splits_character = whole[size - 1] == '\xc3';
    BOOST_CHECK(Refused(whole.substr(0, size), splits_character ? "line 16" : "cut short"));
  }
}

BOOST_AUTO_TEST_CASE(CorruptionIsRefusedWithItsPlace) {
  const std::string whole = Data("version-1.json");
  const auto refused = [&](const char* from, const char* to, const char* cause) {
    return Refused(Edited(whole, from, to), cause);
  };
  BOOST_CHECK(refused(R"("count":3,)", "", R"(line 11, column 3: this object has no "count")"));
  BOOST_CHECK(
      refused(R"("count":3,)", R"("count":3,"count":4,)", "column 40: this field is given"));
  BOOST_CHECK(refused(R"("count":3,)", R"("count":3 )", "line 11"));
  BOOST_CHECK(refused(R"("count":3,)", R"("count":3,"later":[1 2],)", "invalid JSON"));
  BOOST_CHECK(refused(R"("count":3,)", R"("count":3,"cycles":1,)", "an event has fields"));
  BOOST_CHECK(refused("2590.5", "-1", "a cost of 0 or more"));
  BOOST_CHECK(refused("840.25", "1e13", "at most an hour"));
  BOOST_CHECK(refused("2400000000", "-1", "a rate of 0 or more"));
  BOOST_CHECK(refused("\"timer\"", "\"\\u001b\"", R"("\x1b" is not one of event, value, timer)"));
  BOOST_CHECK(refused("ff00", "ff0", "hexadecimal"));
  BOOST_CHECK(refused("café", "caf\xe9", "line 16, column 1: this line is not valid UTF-8"));
  BOOST_CHECK(refused("café", "\\q", "line 16, column 4: a string has a wrong escape"));
  BOOST_CHECK(refused("\"mark\"", "\"mark", "line 21"));
  BOOST_CHECK(refused("[150,151,1]", "[150,152,1]", "line 14, column 3: a distribution has"));
  BOOST_CHECK(refused("[150,151,1]", "[150,151]", "[low, high, count]"));
  BOOST_CHECK(refused(R"("min":20)", R"("min":19)", "min and max"));
  BOOST_CHECK(refused(R"("min":20,)", "", "needs all of"));
  BOOST_CHECK(refused(R"("parent":0)", R"("parent":1)", "an earlier node"));
  BOOST_CHECK(Refused(whole + whole, "line 27, column 1: more text follows"));
  const std::string deep = "\"later\":" + std::string(100'000, '[') + ",\"clock\"";
  BOOST_CHECK(refused("\"clock\"", deep.c_str(), "nest more than"));
}

BOOST_AUTO_TEST_CASE(ADamagedStackLoadsAlikeAfterSaving) {
  const Context context{.stack = "app+0x10\t\tbuild\t/gone\textra\n\n\n"};
  const Snapshot once =
      LoadText(Json({{.category = "c", .key = "k", .count = 1, .context = &context}}));
  BOOST_CHECK(LoadText(Json(once)) == once);
}

BOOST_AUTO_TEST_CASE(OtherFilesAreToldApart) {
  BOOST_CHECK(Refused("", "is empty"));
  BOOST_CHECK(Refused(" \n", "is empty"));
  BOOST_CHECK(Refused("\177ELF\2", R"(or live file: it starts with "\x7fELF\x02")"));
  BOOST_CHECK(Refused(std::string("\xff\xfe{\0", 4), "UTF-16"));
  BOOST_CHECK(Refused(Data("clang.stats"), R"(its "format" is missing)"));
  BOOST_CHECK(Refused(R"({"format":"perftrack","groups":[]})", R"(no "version")"));
  BOOST_CHECK(Refused(R"({"groups":7,"version":3,"format":"perftrack"})", "has version 3"));
  BOOST_CHECK(Says(ErrorOf([] { Load("/dev/zero"); }), "/dev/zero: is not a perftrack"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace perftrack::test
