#include <algorithm>
#include <boost/test/unit_test.hpp>
#include <map>
#include <perftrack/costs.hpp>
#include <perftrack/diff.hpp>

#include "tests/support/random_snapshot.hpp"
#include "tests/support/scopes_snapshot.hpp"

namespace perftrack::test {

using namespace std::chrono_literals;

BOOST_AUTO_TEST_SUITE(snapshot)

BOOST_AUTO_TEST_CASE(QueriesSumModulesAndKeepKindsApart) {
  const Snapshot snapshot{{"GC", "minor", 2, Kind::kEvent, "a.so"},
                          {"GC", "minor", 3, Kind::kEvent, "b.so"},
                          {"GC", "minor", 100, Kind::kTimer},
                          {"GC", "major", 1},
                          {"Methods", "m", 1},
                          {"Exceptions", "e", 1}};
  BOOST_TEST(snapshot.Count("GC", "minor") == 5U);
  BOOST_TEST(snapshot.Count("GC", "minor", Kind::kTimer) == 100U);
  BOOST_TEST(snapshot.Total("GC") == 6U);
  BOOST_TEST(snapshot.Count("GC", "absent") == 0U);
  BOOST_TEST(snapshot.Total("absent") == 0U);
  BOOST_TEST(snapshot.Total(Categories::Methods) == 1U);
  BOOST_TEST(snapshot.SumModules().size() == 5U);
  BOOST_TEST(
      (snapshot.categories() == std::vector<std::string_view>{"Exceptions", "Methods", "GC"}));
}

BOOST_AUTO_TEST_CASE(RecordsSortBytewiseAndAddUp) {
  std::mt19937_64 random(1);
  SnapshotBuilder builder;
  std::map<std::string, std::uint64_t> expected;
  for (int i = 0; i < 30000; ++i) {
    std::string key(random() % 24, '\0');
    for (char& byte : key) byte = "\0\0\0\0a\xff"[random() % 6];
    builder.Add({"c", key, 2});
    expected[key] += 2;
  }
  const Snapshot snapshot = builder.Build();
  BOOST_TEST(std::equal(snapshot.begin(), snapshot.end(), expected.begin(), expected.end(),
                        [](const Record& record, const auto& entry) {
                          return record.key == entry.first && record.count == entry.second;
                        }));
}

BOOST_AUTO_TEST_CASE(MergeIsCommutativeAndAssociative) {
  std::mt19937_64 random(2);
  for (int round = 0; round < 300; ++round) {
    const Snapshot a = RandomSnapshot(random);
    const Snapshot b = RandomSnapshot(random);
    const Snapshot c = RandomSnapshot(random);
    BOOST_REQUIRE(Merge(a, b) == Merge(b, a));
    BOOST_REQUIRE(Merge(Merge(a, b), c) == Merge(a, Merge(b, c)));
    BOOST_REQUIRE(Merge(std::vector{c, a, b}) == Merge(a, Merge(b, c)));
    BOOST_REQUIRE(Merge(a, Snapshot()) == a);
    BOOST_REQUIRE(Merge(a, b).SumModules() == Merge(a.SumModules(), b.SumModules()));
  }
}

BOOST_AUTO_TEST_CASE(CountsSaturateWithANotice) {
  const Snapshot large{{"c", "k", UINT64_MAX - 1}};
  BOOST_TEST(large.Notices().empty());
  BOOST_TEST(Merge(large, large).Count("c", "k") == UINT64_MAX);
  BOOST_TEST(Merge(large, large).Notices().size() == 1U);
}

BOOST_AUTO_TEST_CASE(AMergesEstimateIsTheSumOfItsParts) {
  const Snapshot ten{{"GC", "minor", 10}};
  const Snapshot merged = Merge({WithCosts(ten, CostModel().Set("GC", 1us)),
                                 WithCosts(ten, CostModel().Set("GC", 3us)), ten});
  BOOST_TEST(merged.Find("GC", "minor", Kind::kEvent).Seconds() == 40e-6);
  BOOST_CHECK_THROW(CostModel().Set("GC", -1us), Error);
}

BOOST_AUTO_TEST_CASE(SelectingLiftsTheChildrenOfDroppedTimersAndKeepsTheirTime) {
  SnapshotBuilder builder;
  for (const char* key : {"a", "b", "c"}) builder.Add({"t", key, 1, Kind::kTimer});
  builder.Add(std::vector<CallNode>{
      {CallNode::kNoParent, "t", "a", "", 1, 5}, {0, "t", "b", "", 1, 6}, {1, "t", "c", "", 1, 7}});
  const Snapshot kept = builder.Build().Select([](const Record& r) { return r.key != "b"; });
  BOOST_REQUIRE(kept.call_tree().size() == 3U);
  BOOST_TEST((kept.call_tree()[1] == CallNode{0, "t", "(other)", "", 1, 6}));
  BOOST_TEST((kept.call_tree()[2] == CallNode{0, "t", "c", "", 1, 7}));
}

BOOST_AUTO_TEST_CASE(DiffIsSignedAndRankedByTimeThenCount) {
  const CostModel costs = CostModel().Set("slow", 1ms);
  const Snapshot before{{"c", "same", 4}, {"c", "gone", 9}, {"c", "up", 1}, {"slow", "k", 2}};
  const Snapshot after{{"c", "same", 4}, {"c", "new", 50}, {"c", "up", 3}, {"slow", "k", 1}};
  const Difference diff = Diff(WithCosts(before, costs), WithCosts(after, costs));
  BOOST_TEST(diff.Count("c", "gone") == -9);
  BOOST_TEST(diff.Count("c", "same") == 0);
  BOOST_TEST(diff.Total("c") == 43);
  std::vector<std::string_view> keys;
  for (const Change& change : diff) keys.push_back(change.key);
  BOOST_TEST((keys == std::vector<std::string_view>{"k", "new", "gone", "up"}));
}

BOOST_AUTO_TEST_CASE(DiffPricesBothSidesAlike) {
  const Snapshot before{{"c", "fell", 1000}, {"c", "same", 7}, {"gone", "k", 1}};
  const Snapshot after{{"c", "fell", 900}, {"c", "same", 7}};
  const Difference diff = Diff(WithCosts(before, CostModel().Set("c", 1us).Set("gone", 5us)),
                               WithCosts(after, CostModel().Set("c", 2us)));
  BOOST_REQUIRE(diff.size() == 2U);
  BOOST_TEST(diff.begin()[0].seconds() == -200e-6, boost::test_tools::tolerance(1e-9));
  BOOST_TEST(diff.begin()[1].seconds() == -5e-6);
}

BOOST_AUTO_TEST_CASE(DiffTakesTheLaterPricesAsTheyAre) {
  const auto at = [](std::chrono::microseconds cost, const char* host) {
    return WithCosts({{"c", "k", 10}}, CostModel().Set("c", cost, CostSource::kMeasured, host));
  };
  const Snapshot merged = Merge(at(1us, "a"), at(3us, "b"));
  const Difference diff = Diff(at(9us, "c"), merged);
  BOOST_TEST(diff.begin()->seconds_before == 20e-6);
  BOOST_CHECK(diff.before().origin().prices == merged.origin().prices);
  const Difference to_free = Diff(merged, at(0us, "a"));
  BOOST_TEST(to_free.begin()->seconds_before == 0);
}

BOOST_AUTO_TEST_CASE(TheTwoCallTreesStayApart) {
  const Snapshot kept = ScopesSnapshot().Select([](const Record& r) { return r.key != "slot"; });
  BOOST_REQUIRE(kept.call_tree().size() == 8U);
  BOOST_TEST(
      (kept.call_tree()[7] == CallNode{5, "Methods", "(other)", "", 400, 3000, Kind::kSampled}));

  const CallNode timer{CallNode::kNoParent, "c", "k", "app", 1, 1};
  const CallNode sampled{CallNode::kNoParent, "c", "k", "lib", 0, 1, Kind::kSampled};
  SnapshotBuilder builder;
  builder.Add(std::vector{timer, sampled, sampled});
  const Snapshot summed = builder.Build().SumModules();
  BOOST_REQUIRE(summed.call_tree().size() == 2U);
  BOOST_TEST((summed.call_tree()[1].self_ns == 2));
  BOOST_CHECK_THROW(builder.Add(std::vector{timer, {0, "c", "k", "", 1, 1, Kind::kSampled}}),
                    Error);
}

BOOST_AUTO_TEST_CASE(CostsMeasuredInPlaceYieldOnlyToTheUsersPrice) {
  const Snapshot measured = ScopesSnapshot();
  const auto at = [](CostSource source) {
    return CostModel().Set("Exceptions", 2us, source).Set("Fields", 2us, source);
  };
  const auto deep = [](const Snapshot& snapshot) {
    return snapshot.Find("Exceptions", "deep", Kind::kEvent).Seconds();
  };
  BOOST_CHECK(WithCosts(measured, at(CostSource::kMeasured)) == measured);
  BOOST_TEST(deep(WithCosts(measured, at(CostSource::kFile))) == 2e-6);
  BOOST_TEST(deep(Merge(measured, measured)) == 18e-6);

  const Snapshot counts{{"Exceptions", "deep", 1}};
  BOOST_TEST(deep(Diff(measured, measured).before()) == 9e-6);
  const Difference with_typical = Diff(measured, WithCosts(counts, at(CostSource::kMeasured)));
  BOOST_CHECK(with_typical.before() == measured);
  BOOST_TEST(deep(with_typical.after()) == 2e-6);
  BOOST_TEST(deep(Diff(measured, WithCosts(counts, at(CostSource::kSet))).before()) == 2e-6);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace perftrack::test
