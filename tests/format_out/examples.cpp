#include "tests/format_out/examples.hpp"

#include <boost/test/unit_test.hpp>
#include <sstream>

namespace perftrack::test {
namespace {

Snapshot SmallWith(std::initializer_list<Record> collections, std::int64_t decode_ns) {
  SnapshotBuilder builder;
  for (const Record& record : collections) builder.Add(record);
  builder.Add({"Binding", "miss", 500, Kind::kEvent, "app"});
  builder.Add(Measured({"Heap", "size", 0, Kind::kValue, "app"}, {-5, 100, 101, 120}));
  builder.Add(Measured({"Phase", "main", 0, Kind::kTimer, "app"}, {10'000},
                       {.cycles = 30'000, .self_ns = 4000}));
  builder.Add(Measured({"Phase", "parse", 1, Kind::kTimer, "app"}, {3000, 3000},
                       {.recursive = 1, .cycles = 18'000, .self_ns = 4000}));
  builder.Add(Measured({"Phase", "lex", 0, Kind::kTimer, "lib.so"}, {2000},
                       {.cycles = 6000, .self_ns = 2000}));
  builder.Add(Measured({"Hot", "decode", 998, Kind::kSampled, "app"}, {50, 50},
                       {.self_ns = decode_ns, .estimate_ns = decode_ns, .variance = 1'000'000}));
  builder.Add(std::vector<CallNode>{{CallNode::kNoParent, "Phase", "main", "app", 1, 4000},
                                    {0, "Phase", "parse", "app", 3, 4000},
                                    {1, "Phase", "lex", "lib.so", 1, 2000}});
  return WithCosts(builder.Build(), CostModel().Set("GC", std::chrono::microseconds(40)));
}

}  // namespace

Snapshot Small() {
  return SmallWith({{"GC", "minor", 5, Kind::kEvent, "app"},
                    {"GC", "minor", 4, Kind::kEvent, "lib.so"},
                    {"GC", "major", 3, Kind::kEvent, "app"}},
                   50'000);
}

Snapshot SmallChanged() {
  return SmallWith(
      {{"GC", "minor", 18, Kind::kEvent, "app"}, {"GC", "full", 1, Kind::kEvent, "app"}}, 60'000);
}

const std::vector<std::string>& AwkwardNames() {
  // clang-format off
  static const std::vector<std::string> names{
      "", "\\empty", " ", "a", "a ", " a", "a\\x20", "a,b", "a\"b", "a\nb", "a\\nb", "a\r\nb",
      "a;b", "a\\x3bb", "a:b", "</script><script>document.body.remove()</script>", "<!--<script>",
      "=1+1", "'=1+1", " =1+1", "+1", "-1", "@user", "\x1b[31mred", std::string("a\0b", 3), "\xff",
      "\xfe", "\\xff", "\xc2\x9b", "a|b", "a\\|b", "`", "List`1", "``a`", "*a*", "&amp;", "#1",
      "gen 2", "[gen 2]", "gen 2.5", "\\", "f<int>(int)", "f<long>(long)", "名前🚀"};
  // clang-format on
  return names;
}

Snapshot AwkwardEvents() {
  SnapshotBuilder builder;
  std::uint64_t count = 0;
  for (const std::string& name : AwkwardNames()) builder.Add({"c", name, ++count});
  return builder.Build();
}

Snapshot AwkwardEverywhere() {
  SnapshotBuilder builder;
  for (const std::string& name : AwkwardNames()) {
    builder.Add({name, name, 1, Kind::kEvent, name});
    for (const Kind kind : {Kind::kValue, Kind::kTimer, Kind::kSampled}) {
      builder.Add(Measured({name, name, 0, kind, name}, {7}, {.self_ns = 7}));
    }
    builder.Add(std::vector<CallNode>{{CallNode::kNoParent, name, name, name, 1, 7}});
    builder.Add(Origin{.processes = {{name, {name}}}, .notices = {name}});
  }
  return builder.Build();
}

Snapshot ManyEvents(std::size_t keys) {
  SnapshotBuilder builder;
  for (std::size_t i = 0; i < keys; ++i) {
    builder.Add({"c", "key " + std::to_string(i), 1 + i * 7919 % 5003});
  }
  return builder.Build();
}

Record Measured(Record record, const std::vector<std::int64_t>& values, Measures measures) {
  for (const std::int64_t value : values) measures.values.Add(value);
  record.count += values.size();
  record.measures = std::make_shared<Measures>(std::move(measures));
  return record;
}

std::string Report(const Snapshot& snapshot, const ReportOptions& options) {
  std::ostringstream out;
  WriteReport(snapshot, out, options);
  return out.str();
}

std::string DiffReport(const Snapshot& before, const Snapshot& after,
                       const ReportOptions& options) {
  std::ostringstream out;
  WriteDiff(before, after, out, options);
  return out.str();
}

std::string Through(const std::string& command, std::string_view input) {
  const TempDir folder;
  WriteFile(folder / "in", input);
  const Outcome outcome = folder.Shell("set -e -o pipefail\n" + command);
  BOOST_REQUIRE_MESSAGE(outcome.status == 0, command << " failed:\n" << outcome.out << outcome.err);
  return outcome.out;
}

boost::test_tools::assertion_result Has(std::string_view text, std::string_view part) {
  boost::test_tools::assertion_result result = Contains(text, part);
  if (!result) result.message() << "no\n" << part << "\nin\n" << text;
  return result;
}

std::vector<std::string> Lines(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream in(text);
  for (std::string line; std::getline(in, line);) lines.push_back(line);
  return lines;
}

}  // namespace perftrack::test
