// The snapshot file, as docs/file-formats.md specifies it.
#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "perftrack/import/json_parser.hpp"
#include "perftrack/import/readers.hpp"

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

class SnapshotReader {
 public:
  explicit SnapshotReader(Reading& reading) : json_(reading.json), sum_(reading.sum) {}

  void Read(JsonValue root) {
    json_.Object(root, Required("groups", Each(&SnapshotReader::ReadGroup)),
                 Optional("call_tree", Each(&SnapshotReader::ReadNode)),
                 Optional("processes", Each(&SnapshotReader::ReadProcess)),
                 Optional("prices", Each(&SnapshotReader::ReadPrice)),
                 Optional("notices", [&](JsonValue v) { ReadTexts(v, origin_.notices); }),
                 Optional("clock", [&](JsonValue v) { ReadClock(v); }));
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

  static Int128 Femtoseconds(JsonValue ns) {
    const Int128 fs = JsonParser::Scaled(ns, 6);
    if (fs < 0) JsonParser::ThrowExpected("a cost of 0 or more", ns);
    return fs;
  }

  void ReadTexts(JsonValue array, std::vector<std::string>& texts) {
    json_.Array(array, [&](JsonValue v) { texts.emplace_back(json_.Text(v)); });
  }

  void ReadGroup(JsonValue object) {
    Record group;
    int names_read = 0;
    const auto add = [&](Record& record) {
      if (group.kind == Kind::kEvent && record.measures) {
        throw Error("an event has fields that only values and scopes have");
      }
      record.category = group.category;
      record.kind = group.kind;
      record.module = group.module;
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
        Required("records", [&](JsonValue records) {
          json_.Array(records, [&](JsonValue v) {
            ReadRecord(v, record);
            names_read == 3 ? add(record) : early.push_back(record);
          });
        }));
    std::for_each(early.begin(), early.end(), add);
  }

  // A merge spends its time here, and only inlining makes the names of fields constants. The
  // record is reused, because clearing a new one shows in the profile.
  [[gnu::flatten]] void ReadRecord(JsonValue object, Record& record) {
    record.cost_fs = 0;
    std::unique_ptr<MeasureFields> fields;
    const auto more = [&]() -> MeasureFields& {
      if (!fields) fields = std::make_unique<MeasureFields>();
      return *fields;
    };
    const auto wide = [&](Int128 Measures::*field) {
      return [&, field](JsonValue v) { more().measures.*field = JsonParser::Wide(v); };
    };
    json_.Object(
        object, Required("key", TextInto(record.key)), Required("count", CountInto(record.count)),
        Optional("cost_ns", [&](JsonValue v) { record.cost_fs = Femtoseconds(v); }),
        Optional("sum", [&](JsonValue v) { more().sum = JsonParser::Wide(v); }),
        Optional("min", [&](JsonValue v) { more().min = JsonParser::Signed(v); }),
        Optional("max", [&](JsonValue v) { more().max = JsonParser::Signed(v); }),
        Optional("buckets", [&](JsonValue v) { ReadBuckets(v, more().buckets); }),
        Optional("recursive",
                 [&](JsonValue v) { more().measures.recursive = JsonParser::Unsigned(v); }),
        Optional("cycles", wide(&Measures::cycles)), Optional("self_ns", wide(&Measures::self_ns)),
        Optional("estimate_ns", wide(&Measures::estimate_ns)),
        Optional("variance", wide(&Measures::variance)));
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
    json_.Object(object, Required("parent", read_parent),
                 Required("category", TextInto(node.category)), Required("key", TextInto(node.key)),
                 Optional("module", TextInto(node.module)),
                 Required("calls", CountInto(node.calls)),
                 Required("self_ns", [&](JsonValue v) { node.self_ns = JsonParser::Wide(v); }));
    call_tree_.push_back(node);
  }

  void ReadProcess(JsonValue object) {
    Process& process = origin_.processes.emplace_back();
    json_.Object(object, Required("host", TextInto(process.host)),
                 Required("command", [&](JsonValue v) { ReadTexts(v, process.command); }),
                 Required("runs", CountInto(process.runs)),
                 Required("wall_ns", CountInto(process.wall_ns)));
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
    const auto rate_into = [](double& hz) {
      return [&hz](JsonValue v) {
        hz = JsonParser::Real(v);
        if (hz < 0) JsonParser::ThrowExpected("a rate of 0 or more", v);
      };
    };
    json_.Object(object, Required("slowest_hz", rate_into(origin_.slowest_clock)),
                 Required("fastest_hz", rate_into(origin_.fastest_clock)));
  }

  JsonParser& json_;
  Sum& sum_;
  std::vector<CallNode> call_tree_;
  Origin origin_;
};

}  // namespace

void ReadSnapshot(Reading& reading) {
  reading.json.ParseFile(reading.file, "perftrack", "a perftrack snapshot or live file",
                         [&](JsonValue root) { SnapshotReader(reading).Read(root); });
}

}  // namespace perftrack::importing
