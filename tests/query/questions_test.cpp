#include <boost/test/unit_test.hpp>
#include <perftrack/tools.hpp>

#include "tests/support/checks.hpp"
#include "tests/support/shell.hpp"

namespace perftrack::test {
namespace {

Record WithValues(Record record, std::initializer_list<std::int64_t> values, Int128 self_ns = 0) {
  Measures measures{.self_ns = self_ns};
  for (const std::int64_t value : values) measures.values.Add(value);
  if (record.kind == Kind::kTimer) measures.cycles = 2 * measures.values.sum();
  record.count = values.size();
  record.measures = std::make_shared<Measures>(measures);
  return record;
}

std::string Keys(const Snapshot& snapshot, Order order, std::size_t top = 0) {
  std::string keys;
  for (const Record* record : Sort(snapshot.records(), order, top)) keys.append(record->key) += ' ';
  return keys;
}

}  // namespace

BOOST_AUTO_TEST_CASE(GroupsAddUpAndOtherKeysStay) {
  const Snapshot keys{{"c", "gc.minor", 1}, {"c", "gc.major", 2}, {"c", "io.read", 4},
                      {"c", "plain", 8},    {"c", "(other)", 16}, {"d", "gc.x", 32}};
  BOOST_CHECK(Group(keys, R"(^([a-z]+)\.|(oth))") == (Snapshot{{"c", "gc", 3},
                                                               {"c", "io", 4},
                                                               {"c", "plain", 8},
                                                               {"c", "(other)", 16},
                                                               {"d", "gc", 32}}));
  BOOST_TEST(Group(keys, "(minor)|(read)").Count("c", "read") == 4U);
  BOOST_TEST(Contains(ErrorOf([&] { Group(keys, "gc"); }), "has no group"));
  BOOST_TEST(Contains(ErrorOf([&] { Group(keys, "(gc"); }), "bad regular expression"));
}

BOOST_AUTO_TEST_CASE(NestedTimersOfOneGroupCountOnce) {
  SnapshotBuilder builder;
  builder.Add(WithValues({"t", "gc.cycle", 0, Kind::kTimer}, {100}, 30));
  builder.Add(WithValues({"t", "gc.mark", 0, Kind::kTimer}, {40, 7}, 47));
  builder.Add(WithValues({"t", "io.log", 0, Kind::kTimer}, {30}, 20));
  builder.Add(WithValues({"t", "gc.note", 0, Kind::kTimer}, {10}, 10));
  builder.Add(std::vector<CallNode>{{CallNode::kNoParent, "t", "gc.cycle", "", 1, 30},
                                    {0, "t", "gc.mark", "", 1, 40},
                                    {0, "t", "io.log", "", 1, 20},
                                    {2, "t", "gc.note", "", 1, 10},
                                    {CallNode::kNoParent, "t", "gc.mark", "", 1, 7}});
  const Snapshot grouped = Group(builder.Build(), "^(..)");
  const Record gc = grouped.Find("t", "gc", Kind::kTimer);
  BOOST_TEST(gc.count == 4U);
  BOOST_CHECK(FigureOf(gc, Figure::kTime) == 107);
  BOOST_CHECK(gc.measures->cycles == 214);
  BOOST_CHECK(gc.measures->self_ns == 87);
  BOOST_REQUIRE(grouped.call_tree().size() == 3);
  BOOST_CHECK(grouped.call_tree()[0].self_ns == 77);
}

BOOST_AUTO_TEST_CASE(RowsSortByEachFigure) {
  const Snapshot values{WithValues({"v", "many", 0, Kind::kValue}, {1, 1, 1, 1}),
                        WithValues({"v", "large", 0, Kind::kValue}, {40, 40, 40}),
                        WithValues({"v", "peak", 0, Kind::kValue}, {-20, 60}),
                        WithValues({"v", "one", 0, Kind::kValue}, {50})};
  BOOST_TEST(Keys(values, Order::kCount) == "many large peak one ");
  BOOST_TEST(Keys(values, Order::kSum) == "large one peak many ");
  BOOST_TEST(Keys(values, Order::kMean) == "one large peak many ");
  BOOST_TEST(Keys(values, Order::kP99, 2) == "peak one ");
  BOOST_TEST(Keys(values, Order::kMax, 1) == "peak ");
  BOOST_TEST(Keys(values, Order::kTime) == Keys(values, Order::kCount));
  SnapshotBuilder names;
  for (const char* key :
       {"10", "9", "-1", "-20", "2.5", "2.25", "a-10", "a-9", "a10b", "a9c", "a09c", ""})
    names.Add(Record{"c", key, 1});
  BOOST_TEST(Keys(names.Build(), Order::kName) == " -20 -1 2.25 2.5 9 10 a-9 a-10 a09c a9c a10b ");
}

BOOST_AUTO_TEST_CASE(ADivisorIsACategoryOrAKeyAndOutlivesAFilter) {
  const Snapshot counts{{"a/b", "x", 2}, {"a/b", "y/z", 3}, {"c", "k", 10}};
  BOOST_TEST(Divisors(Per(counts, "a/b")).total() == 5U);
  BOOST_TEST(Divisors(Filter({"c"}, "").Apply(Per(counts, "a/b/y/z"))).total() == 3U);
  BOOST_TEST(!Divisors(counts));
  BOOST_TEST(ErrorOf([&] { Per(counts, "d/k"); }) ==
             R"(cannot divide by "d/k", whose count is 0; the categories are "a/b", "c")");
  BOOST_TEST(
      Contains(ErrorOf([&] { Per(counts, "a/b/w"); }), R"(the keys of "a/b" are "x", "y/z")"));
}

BOOST_AUTO_TEST_CASE(EachCallerHasItsOwnDivisor) {
  const Context serve{.thread = "a #1", .stack = "main\tm:1\nServe\ts:1\nGet\tg:1\nFind\tf:1"};
  const Context scan{.thread = "a #1", .stack = "main\tm:2\nScan\ts:9\nGet\tg:1\nFind\tf:1"};
  const Context other{.thread = "b #2", .stack = "Run\tr:1\nScan\ts:9\nGet\tg:1\nFind\tf:1"};
  const Divisors lookups(Per({{.category = "c", .count = 100, .context = &serve},
                              {.category = "c", .count = 20, .context = &scan},
                              {.category = "c", .count = 3, .context = &other}},
                             "c"));
  const auto divisor = [&](const Context& context) { return lookups.For({.context = &context}); };
  BOOST_TEST(divisor({}) == 123U);
  BOOST_TEST(divisor({.thread = "b #2"}) == 3U);
  BOOST_TEST(divisor({.thread = "c #3"}) == 0U);
  BOOST_TEST(divisor({.stack = "main\tm:1\nServe\ts:1\nGet\tg:1\nFind\tf:5"}) == 100U);
  BOOST_TEST(divisor({.stack = "main\tm:2\nScan\ts:9\nGet\tg:2\nRead\tr:7"}) == 20U);
  BOOST_TEST(divisor({.stack = "Scan\ts:9\nGet\tg:1\nFind\tf:5"}) == 23U);
  BOOST_TEST(divisor({.thread = "a #1", .stack = "Find\tf:5"}) == 120U);
  BOOST_TEST(divisor({.stack = "Elsewhere\te:1"}) == 0U);
}

BOOST_AUTO_TEST_CASE(StacksThatWereCutAtDifferentFramesStillMatch) {
  const Context a{.stack = "(more callers)\nR\tr:1\nR\tr:2\nA\ta:1\nGet\tg:1"};
  const Context b{.stack = "(more callers)\nR\tr:1\nR\tr:3\nB\tb:1\nGet\tg:1"};
  const Divisors lookups(Per(
      {{.category = "c", .count = 7, .context = &a}, {.category = "c", .count = 90, .context = &b}},
      "c"));
  for (const char* stack : {"(more callers)\nR\tr:2\nA\ta:1\nGet\tg:2\nMiss\tm:1",
                            "(more callers)\nR\tr:1\nR\tr:1\nR\tr:2\nA\ta:1\nGet\tg:2"}) {
    const Context miss{.stack = stack};
    BOOST_TEST(lookups.For({.context = &miss}) == 7U);
  }
}

BOOST_AUTO_TEST_CASE(AGroupRenamesScopesAndLeavesTheTimeWithTheOuterCall) {
  const Context outside{.scope = "(no scope)"};
  const Context inside{.scope = "t/a.x"};
  SnapshotBuilder builder;
  builder.Add(WithValues({.category = "t", .key = "a.x", .kind = Kind::kTimer, .context = &outside},
                         {100}, 10));
  builder.Add(WithValues({.category = "t", .key = "a.y", .kind = Kind::kTimer, .context = &inside},
                         {90}, 90));
  builder.Add(std::vector<CallNode>{{CallNode::kNoParent, "t", "a.x", "", 1, 10},
                                    {0, "t", "a.y", "", 1, 90}});
  const Snapshot grouped = Group(builder.Build(), "^(a)");
  BOOST_REQUIRE(grouped.size() == 2);
  BOOST_CHECK(FigureOf(grouped.begin()[0], Figure::kTime) == 100);
  BOOST_CHECK(FigureOf(grouped.begin()[1], Figure::kTime) == 0);
  BOOST_TEST(PartOf(grouped.begin()[1], Split::kScope) == "t/a");
}

BOOST_AUTO_TEST_CASE(TheGateChecksRatiosAfterPer) {
  const auto judge = [](std::uint64_t misses, std::uint64_t lookups, std::uint64_t least = 0) {
    return Gate("5", {.min_change = least, .filter = Filter({}, "miss")})
        .Judge(Per({{"c", "miss", 100}, {"c", "lookup", 1000}}, "c/lookup"),
               Per({{"c", "miss", misses}, {"c", "lookup", lookups}}, "c/lookup"));
  };
  BOOST_TEST(judge(1050, 10'000).status() == 0);
  BOOST_TEST(judge(1051, 10'000).status() == 1);
  BOOST_TEST(judge(1051, 10'000, 52).status() == 0);
  BOOST_TEST(judge(1051, 10'000, 51).status() == 1);
  BOOST_TEST(
      judge(100, 500).breaches.at(1).Describe() ==
      R"(c: "miss": the event count per c/lookup rose from 0.1 to 0.2 (+100%), which is more than 5%)");
}

}  // namespace perftrack::test
