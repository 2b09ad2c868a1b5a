// The Prometheus text exposition format, version 0.0.4.
#include <utility>

#include "perftrack/export/output_format.hpp"
#include "perftrack/model/arithmetic.hpp"
#include "perftrack/model/edges.hpp"
#include "perftrack/model/prices.hpp"
#include "perftrack/present/remarks.hpp"
#include "perftrack/query/parts.hpp"
#include "perftrack/query/section.hpp"
#include "perftrack/report/provenance.hpp"
#include "perftrack/text/decimal.hpp"
#include "perftrack/text/name.hpp"

namespace perftrack::exporting {
namespace {

using text::Output;

// Decimals from the unit of a figure to that of its metric.
constexpr std::size_t kAsIs = 0;
constexpr std::size_t kNanoseconds = 9;
constexpr std::size_t kFemtoseconds = 15;

void AppendLabelValue(std::string& labels, std::string_view bytes) {
  static constexpr text::PlainNames kPlain("\"");
  if (kPlain.Has(bytes)) {
    labels += bytes;
    return;
  }
  // The format has its own escape for a newline, but none for other controls.
  for (std::size_t end = 0; end != std::string_view::npos; bytes.remove_prefix(end + 1)) {
    end = bytes.find('\n');
    labels += text::MarkEach(text::Escape(bytes.substr(0, end)), "\\\"", '\\');
    if (end != std::string_view::npos) labels += "\\n";
  }
}

// Writes families of metrics. All the lines of one family must come together.
class Exposition {
 public:
  using Keep = std::function<bool(const Record&)>;  // Empty for all.

  Exposition(const Snapshot& snapshot, Output& out, Splits by)
      : sections_(query::Sections(snapshot)), out_(out), splits_(by.List()) {}

  // A counter or a gauge with a series for each record of a kind that `keep` holds for.
  template <class GetFigure>
  void Numbers(Kind kind, std::string_view name, std::string_view help, std::size_t decimals,
               GetFigure figure, const Keep& keep = {}) {
    const std::string_view type = name.ends_with("_total") ? "counter" : "gauge";
    ForEachSeries(kind, name, type, help, keep, [&](const Record& record) {
      out_.Write(name);
      out_.Write(labels_);
      EndLine(figure(record), decimals);
    });
  }

  // Every series has the same buckets, so that they can be added up in a query.
  void Histograms(Kind kind, std::string_view name, std::string_view help, std::size_t decimals,
                  const Keep& keep = {}) {
    ForEachSeries(kind, name, "histogram", help, keep, [&](const Record& record) {
      const Distribution& values = record.measures->values;
      const std::string bucket_start = fmt::format("{}_bucket{},le=\"", name, labels_);
      auto bucket = values.buckets().begin();
      std::uint64_t seen = 0;
      for (const std::int64_t edge : model::kRowEdges) {
        for (; bucket != values.buckets().end() && bucket->high <= edge; ++bucket) {
          model::AddTo(seen, bucket->count);
        }
        out_.Write(bucket_start);
        text::WriteDecimal(out_, edge, decimals);
        out_.Write('"');
        EndLine(seen, kAsIs);
      }
      out_.Print("{}+Inf\"}} {}\n{}_sum{}", bucket_start, values.count(), name, labels_);
      EndLine(values.sum(), decimals);
      out_.Print("{}_count{}}} {}\n", name, labels_, values.count());
    });
  }

  // By category only: under a price, a key's share of the cost is its share of the count.
  void Costs(std::string_view name, std::string_view help) {
    bool begun = false;
    for (const query::Section& section : sections_) {
      if (section.kind != Kind::kEvent) continue;
      const Int128 cost_fs = model::AddUp(section.records).cost_fs;
      if (cost_fs == 0) continue;
      if (!std::exchange(begun, true)) BeginFamily(name, "gauge", help);
      BeginLabels(section.category);
      out_.Print("{}{}", name, labels_);
      EndLine(cost_fs, kFemtoseconds);
    }
  }

 private:
  void BeginFamily(std::string_view name, std::string_view type, std::string_view help) {
    out_.Print("# HELP {0} {1}\n# TYPE {0} {2}\n", name, help, type);
  }

  void BeginLabels(std::string_view category) {
    labels_ = "{category=\"";
    AppendLabelValue(labels_, category);
    labels_ += '"';
  }

  void EndLine(Int128 figure, std::size_t decimals) {
    out_.Write('}');
    out_.Write(' ');
    text::WriteDecimal(out_, figure, decimals);
    out_.Write('\n');
  }

  template <class Write>
  void ForEachSeries(Kind kind, std::string_view name, std::string_view type, std::string_view help,
                     const Keep& keep, Write write) {
    bool begun = false;
    for (const query::Section& section : sections_) {
      if (section.kind != kind) continue;
      BeginLabels(section.category);
      const std::size_t shared = labels_.append(",key=\"").size();
      for (const Record& record : section.records) {
        if (keep && !keep(record)) continue;
        if (!std::exchange(begun, true)) BeginFamily(name, type, help);
        labels_.erase(shared);
        AppendLabelValue(labels_, record.key);
        for (const Split split : splits_) {
          labels_.append("\",").append(SplitName(split)).append("=\"");
          AppendLabelValue(labels_, query::PartText(split, PartOf(record, split)));
        }
        labels_ += '"';
        write(record);
      }
    }
  }

  std::vector<query::Section> sections_;
  Output& out_;
  std::vector<Split> splits_;
  std::string labels_;  // Of the series in hand, without the closing brace.
};

void WriteMetrics(const Snapshot& snapshot, std::ostream& stream, const ReportOptions& options) {
  Output out(stream);
  for (const std::string& notice : present::RemarksOn(snapshot).notices)
    out.Print("# Note: {}\n", notice);
  if (const std::string cost = report::TimerCostLine(snapshot); !cost.empty())
    out.Print("# Note: {}\n", cost);
  const auto count = [](const Record& record) { return record.count; };
  const auto self = [](const Record& scope) { return scope.measures->self_ns; };
  const auto open = [](const Record& scope) { return scope.measures->open; };
  Exposition metrics(snapshot, out, options.by);

  metrics.Numbers(Kind::kEvent, "perftrack_events_total", "Events recorded.", kAsIs, count);
  // Estimates are gauges: a new price or sample can lower one, and rate() would see a reset.
  metrics.Costs("perftrack_events_estimated_seconds", "Estimated cost of the events.");
  metrics.Numbers(
      Kind::kEvent, "perftrack_events_measured_seconds",
      "Cost of the events that were measured in place.", kFemtoseconds,
      [](const Record& event) { return event.cost_fs; },
      [&](const Record& event) {
        return model::HasPrice(snapshot.origin(), event.category, model::Basis::kInPlace);
      });

  metrics.Histograms(Kind::kValue, "perftrack_values", "Values recorded.", kAsIs);

  metrics.Numbers(Kind::kTimer, "perftrack_timer_calls_total",
                  "Calls of timed scopes, recursive ones included.", kAsIs, count);
  metrics.Numbers(Kind::kTimer, "perftrack_timer_self_seconds_total",
                  "Time in timed scopes, outside other timers.", kNanoseconds, self,
                  [](const Record& timer) { return timer.measures->unknown_nesting == 0; });
  metrics.Numbers(Kind::kTimer, "perftrack_timer_elapsed_seconds_total",
                  "Total time in timed scopes, with that of open calls.", kNanoseconds,
                  model::TotalNanoseconds);
  metrics.Numbers(Kind::kTimer, "perftrack_timer_open_calls",
                  "Calls of timed scopes that had not ended.", kAsIs, open);
  metrics.Histograms(Kind::kTimer, "perftrack_timer_seconds",
                     "Durations of the outermost calls of timed scopes that have ended.",
                     kNanoseconds);

  const auto observed = [](const Record& scope) { return model::IsObserved(*scope.measures); };
  metrics.Numbers(Kind::kSampled, "perftrack_sampled_calls_total", "Calls of sampled scopes.",
                  kAsIs, count);
  metrics.Numbers(Kind::kSampled, "perftrack_sampled_estimated_seconds",
                  "Estimated time of all calls of sampled scopes.", kNanoseconds,
                  model::TotalNanoseconds, observed);
  metrics.Numbers(Kind::kSampled, "perftrack_sampled_self_seconds",
                  "Estimated time in sampled scopes, outside other sampled scopes.", kNanoseconds,
                  self, observed);
  metrics.Numbers(Kind::kSampled, "perftrack_sampled_open_calls",
                  "Calls of sampled scopes that had not ended.", kAsIs, open);
  metrics.Numbers(
      Kind::kSampled, "perftrack_sampled_margin_seconds",
      "Half the 95% confidence interval of the estimated time.", kNanoseconds,
      [](const Record& record) { return query::Margin(*record.measures); }, observed);
  metrics.Histograms(Kind::kSampled, "perftrack_sampled_seconds",
                     "Durations of the calls of sampled scopes that were timed.", kNanoseconds,
                     [](const Record& scope) { return !scope.measures->values.empty(); });
  out.Finish();
}

}  // namespace

extern const OutputFormat kPrometheus{.report = WriteMetrics};

}  // namespace perftrack::exporting
