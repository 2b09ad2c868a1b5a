// The snapshot file, as docs/file-formats.md specifies it.
#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <numeric>

#include "perftrack/import/json_parser.hpp"
#include "perftrack/import/readers.hpp"
#include "perftrack/model/notices.hpp"
#include "perftrack/model/parts.hpp"
#include "perftrack/model/totals.hpp"

namespace perftrack::importing {
namespace {

using Bucket = Distribution::Bucket;

// The enumerator, up to `last`, that `name_of` gives this name.
template <class Enum>
Enum Named(std::string_view name, Enum last, std::string_view (*name_of)(Enum)) {
  std::string known;
  for (int i = 0; i <= static_cast<int>(last); ++i) {
    const auto candidate = static_cast<Enum>(i);
    if (name_of(candidate) == name) return candidate;
    known += fmt::format("{}{}", i == 0 ? "" : ", ", name_of(candidate));
  }
  throw Error(fmt::format("{} is not one of {}", text::Excerpt(name), known));
}

// Tools such as jq 1.6 round numbers beyond 2^53, which can carry one over the edge of its bucket.
std::int64_t Unrounded(std::int64_t number, std::int64_t low, std::int64_t high) {
  const std::int64_t inside = std::clamp(number, low, std::max(low, high));
  return static_cast<double>(inside) == static_cast<double>(number) ? inside : number;
}

// A record's measures, as far as its fields have come.
struct MeasureFields {
  std::shared_ptr<const Measures> Finish() {
    if (sum || min || max || !buckets.empty()) {
      if (!sum || !min || !max || buckets.empty()) {
        throw Error(R"(a record needs all of "sum", "min", "max" and "buckets", or none)");
      }
      const auto [first, last] = std::minmax_element(
          buckets.begin(), buckets.end(), [](auto& a, auto& b) { return a.low < b.low; });
      const std::int64_t lowest = Unrounded(*min, first->low, first->high);
      const std::int64_t highest = Unrounded(*max, last->low, last->high);
      measures.values = Distribution(std::move(buckets), *sum, lowest, highest);
    }
    return std::make_shared<Measures>(std::move(measures));
  }

  Measures measures;
  std::optional<Int128> sum;
  std::optional<std::int64_t> min;
  std::optional<std::int64_t> max;
  std::vector<Bucket> buckets;
};

// Gives a scope from a file of version 1 the meaning that its fields have now.
void UpgradeScope(Record& scope) {
  Measures measures = *scope.measures;
  if (scope.kind == Kind::kSampled) {
    measures.self_ns = measures.estimate_ns;
  } else if (scope.module.empty() && (scope.category == "ocaml" || scope.category == "time") &&
             measures.self_ns == measures.values.sum()) {
    // The importers claimed all of a timer's time as its own. A recorded timer has a module.
    measures.self_ns = 0;
    measures.unknown_nesting = scope.count;
  }
  scope.measures = std::make_shared<Measures>(std::move(measures));
}

class SnapshotReader {
 public:
  explicit SnapshotReader(Source& source) : json_(source.json), sum_(source.sum) {}

  void Read(JsonValue root) {
    json_.Object(root, Required("groups", Each(&SnapshotReader::ReadGroup)),
                 Optional("call_tree", Each(&SnapshotReader::ReadNode)),
                 Optional("processes", Each(&SnapshotReader::ReadProcess)),
                 Optional("prices", Each(&SnapshotReader::ReadPrice)),
                 Optional("notices", [&](JsonValue v) { ReadTexts(v, origin_.notices); }),
                 Optional("could_record", FlagInto(origin_.could_record)),
                 Optional("counts_missing", FlagInto(origin_.counts_missing)),
                 Optional("clock", [&](JsonValue v) { ReadClock(v); }),
                 Optional("timer_cost_ns", RealInto(origin_.timer_cost_ns, "a cost of 0 or more")));
    if (json_.version() == 1) origin_.counts_missing = model::SayCountsAreMissing(origin_.notices);
    sum_.Add(call_tree_);
    sum_.Add(origin_);
  }

 private:
  std::function<void(JsonValue)> Each(void (SnapshotReader::*read)(JsonValue)) {
    return [this, read](JsonValue v) { json_.Array(v, std::bind_front(read, this)); };
  }

  template <class Text>
  auto TextInto(Text& text) {
    return [this, &text](JsonValue v) { text = json_.Text(v); };
  }

  static auto CountInto(std::uint64_t& count) {
    return [&count](JsonValue v) { count = JsonParser::Unsigned(v); };
  }

  static std::function<void(JsonValue)> FlagInto(bool& flag) {
    return [&flag](JsonValue v) { flag = JsonParser::Flag(v); };
  }

  // For a number of 0 or more, which `what` describes.
  static std::function<void(JsonValue)> RealInto(double& number, std::string_view what) {
    return [&number, what](JsonValue v) {
      number = JsonParser::Real(v);
      if (number < 0) JsonParser::ThrowExpected(what, v);
    };
  }

  static Int128 Femtoseconds(JsonValue ns) {
    const Int128 fs = JsonParser::Scaled(ns, 6);
    if (fs < 0) JsonParser::ThrowExpected("a cost of 0 or more", ns);
    return std::min(fs, model::kHighestCost);
  }

  void ReadTexts(JsonValue array, std::vector<std::string>& texts) {
    json_.Array(array, [&](JsonValue v) { texts.emplace_back(json_.Text(v)); });
  }

  // Null if it is empty.
  const Context* ReadContext(JsonValue object, Context& context) {
    const auto part = [&](Split split) {
      return Optional(SplitName(split), TextInto(model::PartIn(context, split)));
    };
    json_.Object(object, part(Split::kProcess), part(Split::kThread), part(Split::kScope),
                 part(Split::kStack), part(Split::kInterval));
    return context != Context{} ? &context : nullptr;
  }

  void ReadGroup(JsonValue object) {
    Record group;
    Context context;
    int names_read = json_.version() == 1 ? 1 : 0;  // Version 1 has no context to wait for.
    const auto add = [&](Record& record) {
      if (group.kind == Kind::kEvent && record.measures) {
        throw Error("an event has fields that only values and scopes have");
      }
      record.category = group.category;
      record.kind = group.kind;
      record.module = group.module;
      record.context = group.context;
      if (record.measures && model::IsScope(record.kind) && json_.version() == 1)
        UpgradeScope(record);
      sum_.Add(record);
    };
    const auto name = [&](JsonValue v) {
      ++names_read;
      return json_.Text(v);
    };
    Record record;
    std::vector<Record> early;  // Those that come before the names of their group.
    json_.Object(
        object, Required("category", [&](JsonValue v) { group.category = name(v); }),
        Required("kind",
                 [&](JsonValue v) { group.kind = Named(name(v), Kind::kSampled, KindName); }),
        Optional("module", [&](JsonValue v) { group.module = name(v); }),
        Optional("context",
                 [&](JsonValue v) {
                   ++names_read;
                   group.context = ReadContext(v, context);
                 }),
        Required("records", [&](JsonValue records) {
          json_.Array(records, [&](JsonValue v) {
            ReadRecord(v, record);
            names_read >= 4 ? add(record) : early.push_back(record);
          });
        }));
    std::for_each(early.begin(), early.end(), add);
  }

  // A merge spends its time here, and only inlining makes the names of fields constants. The
  // record is reused, because clearing a new one shows in the profile.
  [[gnu::flatten]] void ReadRecord(JsonValue object, Record& record) {
    record.cost_fs = 0;
    record.lower_bound = false;
    std::unique_ptr<MeasureFields> fields;
    const auto more = [&]() -> MeasureFields& {
      if (!fields) fields = std::make_unique<MeasureFields>();
      return *fields;
    };
    const auto wide = [&](Int128 Measures::*field) {
      return [&, field](JsonValue v) { more().measures.*field = JsonParser::Wide(v); };
    };
    const auto calls = [&](std::uint64_t Measures::*field) {
      return [&, field](JsonValue v) { more().measures.*field = JsonParser::Unsigned(v); };
    };
    json_.Object(
        object, Required("key", TextInto(record.key)), Required("count", CountInto(record.count)),
        Optional("cost_ns", [&](JsonValue v) { record.cost_fs = Femtoseconds(v); }),
        Optional("sum", [&](JsonValue v) { more().sum = JsonParser::Wide(v); }),
        Optional("min", [&](JsonValue v) { more().min = JsonParser::Signed(v); }),
        Optional("max", [&](JsonValue v) { more().max = JsonParser::Signed(v); }),
        Optional("buckets", [&](JsonValue v) { ReadBuckets(v, more().buckets); }),
        Optional("recursive", calls(&Measures::recursive)),
        Optional("cycles", wide(&Measures::cycles)), Optional("self_ns", wide(&Measures::self_ns)),
        Optional("estimate_ns", wide(&Measures::estimate_ns)),
        Optional("variance", wide(&Measures::variance)), Optional("open", calls(&Measures::open)),
        Optional("open_ns", wide(&Measures::open_ns)),
        Optional("unknown_nesting", calls(&Measures::unknown_nesting)),
        Optional("not_additive", calls(&Measures::not_additive)),
        Optional("lower_bound", [&](JsonValue v) { record.lower_bound = JsonParser::Flag(v); }));
    record.measures = fields ? fields->Finish() : nullptr;
  }

  void ReadBuckets(JsonValue array, std::vector<Bucket>& buckets) {
    json_.Array(array, [&](JsonValue triple) {
      Bucket bucket;
      std::size_t size = 0;
      json_.Array(triple, [&](JsonValue v) {
        if (++size > 2) {
          bucket.count = JsonParser::Unsigned(v);
        } else {
          (size == 1 ? bucket.low : bucket.high) = JsonParser::Signed(v);
        }
      });
      if (size != 3 || bucket.count == 0) {
        throw Error("a bucket must be [low, high, count], with a count of 1 or more");
      }
      const Bucket exact = Distribution::BucketOf(std::midpoint(bucket.low, bucket.high));
      buckets.push_back({Unrounded(bucket.low, exact.low, exact.low),
                         Unrounded(bucket.high, exact.high, exact.high), bucket.count});
    });
  }

  void ReadNode(JsonValue object) {
    CallNode node;
    const auto read_parent = [&](JsonValue v) {
      if (JsonParser::IsNull(v)) return;
      node.parent = JsonParser::Unsigned(v);
      if (node.parent >= call_tree_.size()) {
        JsonParser::ThrowExpected("null or the index of an earlier node", v);
      }
    };
    const auto read_kind = [&](JsonValue v) {
      node.kind = Named(json_.Text(v), Kind::kSampled, KindName);
      if (!model::IsScope(node.kind)) throw Error("a call node must be a timer or a sampled scope");
    };
    json_.Object(object, Required("parent", read_parent), Optional("kind", read_kind),
                 Required("category", TextInto(node.category)), Required("key", TextInto(node.key)),
                 Optional("module", TextInto(node.module)),
                 Optional("context",
                          [&](JsonValue v) {
                            node.context = ReadContext(v, node_contexts_.emplace_back());
                          }),
                 Required("calls", CountInto(node.calls)),
                 Required("self_ns", [&](JsonValue v) { node.self_ns = JsonParser::Wide(v); }));
    if (node.parent != CallNode::kNoParent && call_tree_[node.parent].kind != node.kind) {
      throw Error("this call node is not of its parent's kind");
    }
    call_tree_.push_back(node);
  }

  void ReadProcess(JsonValue object) {
    Process& process = origin_.processes.emplace_back();
    json_.Object(object, Required("host", TextInto(process.host)),
                 Required("command", [&](JsonValue v) { ReadTexts(v, process.command); }),
                 Required("runs", CountInto(process.runs)),
                 Required("wall_ns", CountInto(process.wall_ns)),
                 Optional("resets", CountInto(process.resets)),
                 Optional("endings", Each(&SnapshotReader::ReadEnding)));
  }

  void ReadEnding(JsonValue object) {
    Ending& ending = origin_.processes.back().endings.emplace_back();
    const auto byte_into = [](int& number) {
      return [&number](JsonValue v) {
        const Int128 read = JsonParser::Wide(v);
        if (read < 0 || read > 255) JsonParser::ThrowExpected("a number from 0 to 255", v);
        number = static_cast<int>(read);
      };
    };
    json_.Object(object, Optional("signal", byte_into(ending.signal)),
                 Optional("status", byte_into(ending.status)),
                 Required("runs", CountInto(ending.runs)));
  }

  void ReadPrice(JsonValue object) {
    Price& price = origin_.prices.emplace_back();
    const auto read_source = [&](JsonValue v) {
      price.source = Named(json_.Text(v), CostSource::kInPlace, CostSourceName);
    };
    const auto cost_into = [](std::uint64_t& fs) {
      return [&fs](JsonValue v) {
        constexpr Int128 kHour = 3'600'000'000'000'000'000;
        const Int128 cost = Femtoseconds(v);
        if (cost > kHour) JsonParser::ThrowExpected("a cost of at most an hour", v);
        fs = static_cast<std::uint64_t>(cost);
      };
    };
    json_.Object(object, Required("category", TextInto(price.category)),
                 Required("source", read_source), Optional("host", TextInto(price.host)),
                 Required("lowest_ns", cost_into(price.lowest_fs)),
                 Required("highest_ns", cost_into(price.highest_fs)));
  }

  void ReadClock(JsonValue object) {
    constexpr std::string_view kRate = "a rate of 0 or more";
    json_.Object(object, Required("slowest_hz", RealInto(origin_.slowest_clock, kRate)),
                 Required("fastest_hz", RealInto(origin_.fastest_clock, kRate)));
  }

  JsonParser& json_;
  Sum& sum_;
  std::vector<CallNode> call_tree_;
  std::deque<Context> node_contexts_;
  Origin origin_;
};

}  // namespace

void ReadSnapshot(Source& source) {
  source.json.ParseFile(source.file, "perftrack", 2, "a perftrack snapshot or live file",
                        [&](JsonValue root) { SnapshotReader(source).Read(root); });
}

}  // namespace perftrack::importing
