#include <fmt/format.h>

#include <boost/test/unit_test.hpp>
#include <perftrack/tools.hpp>
#include <set>

#include "tests/support/shell.hpp"

namespace perftrack::test {
namespace {

Snapshot Recorded(const std::string& command) {
  const TempDir dir;
  const Outcome run = dir.Shell("PERFTRACK_OUT=counts " + command);
  BOOST_TEST_REQUIRE((run.status == 0 && run.err.empty()), command << ": " << run.err);
  return Load(dir / "counts");
}

std::string Parts(const Snapshot& snapshot, Split split, const char* category) {
  const Snapshot parts = SplitBy(snapshot, {split});
  std::string text;
  for (const Record& record : parts.records(category)) {
    text += fmt::format("{}: {}, ", PartOf(record, split), record.count);
  }
  return text;
}

bool HasNotice(const Snapshot& snapshot, std::string_view part) {
  const std::vector<std::string> notices = snapshot.Notices();
  return std::any_of(notices.begin(), notices.end(),
                     [&](auto& text) { return Contains(text, part); });
}

// The margin of a sampled scope is the one figure that depends on how it is split.
std::vector<Record> WithoutMargins(const Snapshot& snapshot) {
  std::vector<Record> records(snapshot.begin(), snapshot.end());
  for (Record& record : records) {
    if (record.kind != Kind::kSampled) continue;
    Measures measures = *record.measures;
    measures.variance = 0;
    record.measures = std::make_shared<Measures>(measures);
  }
  return records;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(splits)

BOOST_AUTO_TEST_CASE(EveryRecordedSplitSumsToTheUnsplitSnapshot) {
  for (int seed = 0; seed < 3; ++seed) {
    const std::string work = fmt::format("parted random {}", 10 * seed);
    const Snapshot whole = Recorded(work).By({});
    BOOST_TEST_REQUIRE(whole.size() > 25U);
    for (const char* by : {"process", "thread", "scope", "stack", "Thread, scope,stack,process"}) {
      BOOST_TEST_CONTEXT(work << " by " << by) {
        const Snapshot split = Recorded(fmt::format("PERFTRACK_BY='{}' {}", by, work));
        const Snapshot sum = split.By({});
        BOOST_TEST(!split.splits().Without({Split::kModule}).empty());
        BOOST_CHECK(WithoutMargins(sum) == WithoutMargins(whole));
        BOOST_CHECK(std::ranges::equal(sum.call_tree(), whole.call_tree()));
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(ThreadsKeepTheirOwnCountsNamesAndTime) {
  const Snapshot all = Recorded("PERFTRACK_BY=thread,process parted threads 2");
  BOOST_TEST(Parts(all, Split::kThread, "c") ==
             "late name #2: 10, late name #3: 20, parted #1: 6, ");
  const auto scopes = all.records("s");
  BOOST_REQUIRE(scopes.size() == 2);
  BOOST_CHECK(scopes[0].measures->estimate_ns == 1000 && scopes[1].measures->estimate_ns == 2000);
  const Snapshot processes = SplitBy(all, {Split::kProcess});
  std::set<std::uint64_t> counts;
  for (const Record& record : processes.records("c")) {
    BOOST_TEST(PartOf(record, Split::kProcess).starts_with("parted threads 2 [pid "));
    counts.insert(record.count);
  }
  BOOST_CHECK(counts == (std::set<std::uint64_t>{5, 31}));
}

BOOST_AUTO_TEST_CASE(ARankIsAProcessAndItsChildIsNotThatRank) {
  const std::string parts =
      Parts(Recorded("PERFTRACK_BY=process PMI_RANK=0 parted threads 0"), Split::kProcess, "c");
  BOOST_TEST(parts.ends_with("]: 5, parted threads 0 [rank 0]: 1, "), parts);
}

BOOST_AUTO_TEST_CASE(AnEventIsInTheInnermostScopeThatIsRunning) {
  const Snapshot all = Recorded("PERFTRACK_BY=scope parted scopes");
  std::uint64_t seen = 0;
  for (const Record& record : all.records("in")) {
    BOOST_TEST(PartOf(record, Split::kScope) == record.key);
    seen += record.count;
  }
  BOOST_TEST(seen == 10U);
}

BOOST_AUTO_TEST_CASE(PastALimitEachKeysTotalIsExactAndANoticeSaysSo) {
  for (const std::string limit : {"PERFTRACK_MAX_MEMORY=2", "PERFTRACK_MAX_KEYS=500"}) {
    const Snapshot all = Recorded(limit + " PERFTRACK_BY=scope,stack parted crowd 100");
    BOOST_TEST(HasNotice(all, "The split met its limit"));
    BOOST_TEST(!all.origin().counts_missing);
    BOOST_TEST(Contains(Parts(all, Split::kScope, "event"), "(other): "));
    for (int key = 0; key < 100; ++key) {
      BOOST_TEST(all.Count("event", std::to_string(key)) == 100U);
      BOOST_CHECK(all.Find("value", std::to_string(key), Kind::kValue).measures->values.sum() ==
                  4950);
    }
  }
  // Here the keys alone pass the limit. Those that have a name must still be whole.
  const Snapshot few = Recorded("PERFTRACK_MAX_KEYS=50 PERFTRACK_BY=scope parted crowd 20");
  BOOST_TEST(few.Total("event") == 2000U);
  BOOST_TEST(few.Count("event", "5") == 20U);
  const Snapshot threads =
      Recorded("PERFTRACK_MAX_MEMORY=1 PERFTRACK_BY=thread parted threads 100");
  BOOST_TEST(HasNotice(threads, "The split met its limit"));
  BOOST_TEST(threads.Count("c", "k") == 50'506U);
}

BOOST_AUTO_TEST_CASE(AnUnknownSplitIsNamed) {
  BOOST_TEST(Shell("PERFTRACK_BY=threads parted scopes").err ==
             "perftrack: PERFTRACK_BY has \"threads\", which is not module, process, thread, scope "
             "or stack\n");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace perftrack::test
