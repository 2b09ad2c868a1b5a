// The text reports, as sections that DumpStats can also print one after another.
#ifndef PERFTRACK_REPORT_SECTIONS_HPP_
#define PERFTRACK_REPORT_SECTIONS_HPP_

#include <perftrack/dump.hpp>
#include <string>
#include <vector>

#include "perftrack/text/output.hpp"

namespace perftrack::report {

// Each takes a snapshot that has one record for each key.
void WriteProfile(const Snapshot& snapshot, text::Output& out, const ProfileOptions& options);
void WriteDistributions(const Snapshot& snapshot, text::Output& out, bool with_events);
void WriteVmProfile(const Snapshot& snapshot, text::Output& out, const VmTables& tables);

// Prints one section, and the notices after it.
void Dump(const Snapshot& snapshot, std::ostream& stream,
          const std::function<void(const Snapshot& summed, text::Output& out)>& write);

// The records for which `keep` holds, in the order of Snapshot::categories.
template <class Keep>
std::vector<const Record*> Pick(const Snapshot& snapshot, Keep keep) {
  std::vector<const Record*> picked;
  for (const std::string_view category : snapshot.categories()) {
    for (const Record& record : snapshot.records(category)) {
      if (keep(record)) picked.push_back(&record);
    }
  }
  return picked;
}

// Names rows for a layout that has no column for the category: by key, with "category: " before it
// if the rows are of several.
class RowNames {
 public:
  explicit RowNames(const std::vector<const Record*>& rows);
  std::string operator()(const Record& row) const;

 private:
  bool several_ = false;
};

// The 95% margin of a sampled estimate: "+-2.0%", or "+-1.96ms" if the estimate is 0.
std::string Margin(double nanoseconds, double variance);

// " (2 open)" for a scope with calls that had not ended; else empty.
std::string OpenMark(const Record& scope);

// States what one timer costs, if there is anything to say.
void WriteTimerCost(const Snapshot& snapshot, text::Output& out);

// Whether WriteDistributions draws one. Only older files have the durations of sampled calls.
bool HasHistogram(const Record& record);

}  // namespace perftrack::report

#endif  // PERFTRACK_REPORT_SECTIONS_HPP_
