// The text of DumpStats, perftrack's or the DLR's, among other output. See docs/importing.md.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "perftrack/import/line_blocks.hpp"
#include "perftrack/import/margin.hpp"
#include "perftrack/import/readers.hpp"
#include "perftrack/model/arithmetic.hpp"
#include "perftrack/model/notices.hpp"
#include "perftrack/model/snapshot_data.hpp"
#include "perftrack/text/escape.hpp"
#include "perftrack/text/scan.hpp"

namespace perftrack::importing {
namespace {

using text::Consume;
using text::Excerpt;

constexpr std::string_view kDetailsHeading = "---- Performance Details ----";
constexpr std::string_view kSummaryHeading = "---- Performance Summary ----";
constexpr std::string_view kCategoryLabel = "Category : ";
constexpr std::string_view kLastLabel = "Total Known Times: ";

constexpr std::array kOtherHeadings{"---- Timers ----", "---- Distributions ----",
                                    "---- VM Profile ----"};

// What the summary calls three of the categories.
constexpr std::array<std::pair<std::string_view, std::string_view>, 3> kWordings{
    {{"Exception (Exceptions)", "Exceptions"}, {"field", "Fields"}, {"calls", "Methods"}}};

struct Named {
  std::string_view name;
  std::uint64_t count;
};

// Splits "NAME" `separator` "COUNT". The name may hold the separator too.
std::optional<Named> SplitCount(std::string_view line, std::string_view separator) {
  const std::size_t at = line.rfind(separator);
  if (at == std::string_view::npos) return std::nullopt;
  const auto count = text::Parse<std::uint64_t>(line.substr(at + separator.size()));
  if (!count) return std::nullopt;
  return Named{line.substr(0, at), *count};
}

// Removes a final "(time = ~0.5 secs)" or "(time = ~0.5 secs +-2.0%)", and returns its seconds.
std::optional<double> TakeSeconds(std::string_view& line) {
  const std::size_t bracket = line.rfind('(');
  const std::size_t mark = line.find('~', bracket);
  const std::size_t unit = line.find(" secs", mark);
  if (!line.ends_with(')') || unit == std::string_view::npos) return std::nullopt;
  const std::string_view end = line.substr(unit);
  if (end != " secs)" && !end.starts_with(" secs +-")) return std::nullopt;
  std::string number(line.substr(mark + 1, unit - mark - 1));
  std::replace(number.begin(), number.end(), ',', '.');  // .NET writes in the user's locale.
  const auto seconds = text::Parse<double>(number);
  if (seconds) line = text::TrimEnd(line.substr(0, bracket));
  return seconds;
}

// A category of the dump that is being read, spelled as it is there.
struct Section {
  struct Row {
    std::string key;
    std::uint64_t count;
    bool lower_bound;
  };

  std::vector<Row> rows;
  std::uint64_t total = 0;
  bool in_summary = false;
};

struct Dump {
  std::uint64_t first_line = 0;
  std::string margin;
  std::map<std::string, Section, std::less<>> sections;
  Section* section = nullptr;
  CostModel costs;
  std::vector<std::string> notes;
  bool escaped = false;
};

class StatsReader {
 public:
  explicit StatsReader(Source& source) : sum_(source.sum), warnings_(source.warnings) {}

  void Read(std::string_view with_margin, std::uint64_t number) {
    const std::string_view whole_line = WithoutMargin(with_margin, dump_.margin);
    const std::string_view line = text::TrimEnd(whole_line);
    const bool after_blank = std::exchange(blank_, line.empty());
    if (line.empty()) return;
    if (part_ == Part::kFooter && !ReadFooter(line, after_blank)) Keep();
    const bool names_category = part_ == Part::kDetails && line.starts_with(kCategoryLabel);
    if (line.ends_with(kDetailsHeading) && !names_category) {
      RequireComplete();
      dump_ = {};
      dump_.first_line = number;
      dump_.margin = with_margin.substr(0, with_margin.rfind(kDetailsHeading));
      part_ = Part::kDetails;
    } else if (part_ == Part::kDetails) {
      ReadDetail(whole_line, after_blank);
    } else if (part_ == Part::kSummary) {
      ReadTotal(line, number);
    } else if (part_ == Part::kOutside && line.starts_with(kLastLabel)) {
      throw Error("this is the end of a dump whose start is missing");
    } else if (std::string_view note = line;
               dump_.escaped && part_ == Part::kOutside && Consume(note, "Note: ")) {
      // After the skipped reports, a note may be the program's own. Only news of a loss is kept.
      const std::vector notes{text::Unescape(note)};
      if (model::SayCountsAreMissing(notes))
        sum_.Add(Origin{.notices = notes, .counts_missing = true});
    } else if (!warned_of_skipping_ &&
               std::count(kOtherHeadings.begin(), kOtherHeadings.end(), line) != 0) {
      warned_of_skipping_ = true;
      warnings_.push_back(
          fmt::format("line {}: timers, distributions and VM profiles are skipped", number));
    }
  }

  // Returns whether there was a dump.
  bool Finish(std::uint64_t lines) {
    if (part_ == Part::kFooter) Keep();
    if (part_ != Part::kOutside) ThrowOnLine(lines, CutShort());
    return dump_.first_line != 0;
  }

 private:
  enum class Part { kOutside, kDetails, kSummary, kFooter };

  std::string CutShort() const {
    return fmt::format("the dump that starts on line {} is cut short", dump_.first_line);
  }

  void RequireComplete() const {
    if (part_ != Part::kOutside) throw Error(CutShort());
  }

  void ReadDetail(std::string_view whole_line, bool after_blank) {
    const std::string_view line = text::TrimEnd(whole_line);
    const auto exact = SplitCount(line, " ");
    const auto row = exact ? exact : SplitCount(line, " >=");
    if (line == kSummaryHeading) {
      part_ = Part::kSummary;
    } else if ((after_blank || !row) && Consume(whole_line, kCategoryLabel)) {
      // Only the blank line tells "Category : stage 2" from a key that was counted twice.
      dump_.section = &dump_.sections[std::string(whole_line)];
    } else if (row && dump_.section != nullptr) {
      dump_.section->rows.push_back({std::string(row->name), row->count, !exact});
      model::AddTo(dump_.section->total, row->count);
    } else {
      throw Error(fmt::format(R"(expected "{}", but found {})",
                              dump_.section != nullptr ? "KEY COUNT" : "Category : NAME",
                              Excerpt(line)));
    }
  }

  // Whether a section of this name has yet to get its total. Its heading may have gained spaces
  // at the end, which it loses here.
  bool Awaits(std::string_view name) {
    const auto found = dump_.sections.lower_bound(name);
    if (found == dump_.sections.end() || found->second.in_summary) return false;
    if (found->first != name) {
      if (text::TrimEnd(found->first) != name) return false;
      auto node = dump_.sections.extract(found);
      node.key() = name;
      dump_.sections.insert(std::move(node));
    }
    return true;
  }

  // A user's category may be called "calls" too; it then comes after Methods.
  std::string_view CategoryCalled(std::string_view label) {
    for (const auto& [wording, category] : kWordings) {
      if (label == wording && Awaits(category)) return category;
    }
    if (Awaits(label)) return label;
    throw Error(fmt::format("the summary has a total for {}, but there are no rows left for it",
                            Excerpt(label)));
  }

  void ReadTotal(std::string_view line, std::uint64_t number) {
    std::string_view rest = line;
    const auto seconds = TakeSeconds(rest);
    const auto total = Consume(rest, "Total ") ? SplitCount(rest, " = ") : std::nullopt;
    if (!total && line.starts_with(kLastLabel)) return EndSummary();
    if (!total) {
      throw Error(fmt::format(R"(expected "Total NAME = COUNT", but found {})", Excerpt(line)));
    }
    const std::string_view category = CategoryCalled(total->name);
    Section& section = dump_.sections[std::string(category)];
    if (section.total != total->count) {
      throw Error(fmt::format("the rows of {} add up to {}, but the summary says {}",
                              Excerpt(category), section.total, total->count));
    }
    section.in_summary = true;
    if (seconds && section.total != 0) {
      const std::chrono::duration<double> each(*seconds / static_cast<double>(section.total));
      // One call of a scope may take longer than any event can cost.
      if (each.count() > model::kDearestSeconds) {
        warnings_.push_back(fmt::format(
            "line {}: the time is skipped, as it is over an hour for each event", number));
      } else {
        dump_.costs.Set(category, each);
      }
    }
  }

  void EndSummary() {
    for (const auto& [name, section] : dump_.sections) {
      // Early versions of the DLR list every category, but sum up only those that have events.
      if (section.in_summary || section.rows.empty()) continue;
      throw Error(fmt::format("the summary lacks {}", Excerpt(name)));
    }
    part_ = Part::kFooter;
  }

  // Returns whether the line belongs to the dump. Only perftrack's has such lines.
  bool ReadFooter(std::string_view line, bool after_blank) {
    if (!dump_.escaped) return dump_.escaped = line.starts_with("Costs:");
    if (after_blank || !Consume(line, "Note:")) return false;
    dump_.notes.push_back(text::Unescape(text::TrimStart(line)));
    return true;
  }

  void Keep() {
    const auto bytes = [&](const std::string& shown) {
      return dump_.escaped ? text::Unescape(shown) : shown;
    };
    SnapshotBuilder builder;
    for (const auto& [name, section] : dump_.sections) {
      const std::string category = bytes(name);
      for (const auto& [key, count, lower_bound] : section.rows) {
        builder.Add(Record{
            .category = category, .key = bytes(key), .count = count, .lower_bound = lower_bound});
      }
    }
    CostModel costs;
    for (const Price& price : dump_.costs.prices()) {
      costs.Set(bytes(price.category), Femtoseconds(price.lowest_fs), CostSource::kFile);
    }
    const Snapshot snapshot = WithCosts(builder.Build(), costs);
    sum_.AddAndPrice(snapshot, "");
    // A notice that follows from the counts would otherwise be shown twice.
    for (const std::string& notice : snapshot.Notices()) std::erase(dump_.notes, notice);
    sum_.Add(
        Origin{.notices = dump_.notes, .counts_missing = model::SayCountsAreMissing(dump_.notes)});
    part_ = Part::kOutside;
  }

  Sum& sum_;
  std::vector<std::string>& warnings_;
  Dump dump_;
  Part part_ = Part::kOutside;
  bool blank_ = false;
  bool warned_of_skipping_ = false;
};

}  // namespace

bool ImportStats(Source& source) {
  StatsReader reader(source);
  return reader.Finish(ForEachLine(source.file, std::bind_front(&StatsReader::Read, &reader)));
}

}  // namespace perftrack::importing
