#include "perftrack/query/interval.hpp"

#include <fmt/format.h>

#include <perftrack/tools/query.hpp>

#include "perftrack/model/snapshot_data.hpp"
#include "perftrack/query/parts.hpp"
#include "perftrack/text/scan.hpp"

namespace perftrack {
namespace {

using query::Interval;

std::string SecondsText(std::int64_t ms) { return fmt::format("{}.{:03}", ms / 1000, ms % 1000); }

void Widen(std::optional<Interval>& span, const Interval& interval) {
  span = {std::min(span.value_or(interval).start_ms, interval.start_ms),
          std::max(span.value_or(interval).end_ms, interval.end_ms)};
}

}  // namespace

std::optional<Interval> Interval::Parse(std::string_view part) {
  constexpr Int128 kLatest = Int128{1} << 40;
  const auto start = text::ParseDecimal(model::TakeField(part, '-'), 3);
  const auto end = text::ParseDecimal(part, 3);
  if (!start || !end || start->nearest < 0 || end->nearest <= start->nearest ||
      end->nearest > kLatest) {
    return std::nullopt;
  }
  return Interval{static_cast<std::int64_t>(start->nearest),
                  static_cast<std::int64_t>(end->nearest)};
}

std::string Interval::Text() const { return SecondsText(start_ms) + '-' + SecondsText(end_ms); }

Snapshot Window(const Snapshot& snapshot, std::chrono::milliseconds since,
                std::optional<std::chrono::milliseconds> until) {
  if (snapshot.empty()) return snapshot;
  query::RequireSplits(snapshot, {Split::kInterval});
  std::optional<Interval> recorded;
  std::optional<Interval> kept;
  bool has_timeless = false;
  const auto is_inside = [&](const Record& record) {
    const std::optional<Interval> interval = Interval::Parse(PartOf(record, Split::kInterval));
    has_timeless |= !interval;
    if (!interval) return false;
    Widen(recorded, *interval);
    const std::chrono::milliseconds middle((interval->start_ms + interval->end_ms) / 2);
    const bool inside = middle >= since && (!until || middle < *until);
    if (inside) Widen(kept, *interval);
    return inside;
  };
  const Snapshot inside = snapshot.Select(is_inside);
  if (!recorded) throw Error("no record has an interval of the form 0.100-0.200");
  if (!kept) {
    throw Error(
        fmt::format("the window holds no records; the series has them in {} s", recorded->Text()));
  }
  return model::Edited(inside, [&](detail::SnapshotData& data) {
    const Int128 length_ns = Int128{kept->end_ms - kept->start_ms} * 1'000'000;
    for (Process& process : data.origin.processes) {
      process.wall_ns =
          static_cast<std::uint64_t>(std::min<Int128>(process.wall_ns, length_ns * process.runs));
    }
    model::AddTo(data.origin,
                 {.notices = {fmt::format("This is only {} s of a series that has {} s.",
                                          kept->Text(), recorded->Text())}});
    if (has_timeless) {
      model::AddTo(data.origin,
                   {.notices = {"Some input has no series, and the window leaves it out."}});
    }
    if (data.divisor) data.divisor->counts = data.divisor->counts.Select(is_inside);
  });
}

}  // namespace perftrack
