// The profile.proto of github.com/google/pprof, in gzip.
#include <algorithm>
#include <array>
#include <map>
#include <protozero/pbf_writer.hpp>

#include "perftrack/export/gzip.hpp"
#include "perftrack/export/output_format.hpp"
#include "perftrack/model/parts.hpp"
#include "perftrack/present/remarks.hpp"
#include "perftrack/query/scope_tree.hpp"
#include "perftrack/query/section.hpp"
#include "perftrack/text/name.hpp"
#include "perftrack/text/scan.hpp"

namespace perftrack::exporting {
namespace {

using protozero::pbf_writer;

// Field numbers, by message.
enum ProfileField : std::uint8_t {
  kSampleType = 1,
  kSample = 2,
  kLocation = 4,
  kFunction = 5,
  kString = 6,
  kComment = 13,
  kDefaultSampleType = 14,
};
enum ValueTypeField : std::uint8_t { kType = 1, kUnit = 2 };
enum SampleField : std::uint8_t { kStack = 1, kValues = 2, kLabel = 3 };
enum LabelField : std::uint8_t { kLabelKey = 1, kLabelText = 2 };
enum FunctionField : std::uint8_t { kId = 1, kFunctionName = 2, kFunctionFile = 4 };
enum LocationField : std::uint8_t { kLocationLine = 4, kLineFunction = 1, kLineNumber = 2 };

// By kind. Each has sample types of its own, so that pprof never adds one kind to another.
constexpr std::array<const char*, 4> kCountTypes{"events", "values", "calls", "sampled_calls"};
constexpr std::array<const char*, 4> kTimeTypes{"estimated_cost", "", "time", "estimated_time"};

Int128 CostInNanoseconds(const Record& record) {
  return record.kind == Kind::kEvent ? model::WholeNanoseconds(record.cost_fs) : 0;
}

// Fields may come in any order, so strings, frames and samples are written as they are met.
class ProfileWriter {
 public:
  ProfileWriter(std::ostream& out, Splits by)
      : gzip_(out),
        labels_(by.Without({Split::kStack}).List()),
        by_caller_(by != by.Without(model::kCallerSplits)) {
    AddString("");
  }

  void Write(const Snapshot& snapshot) {
    const std::vector<query::Section> sections = query::Sections(snapshot);
    const std::array trees{query::ScopeTree(snapshot, Kind::kTimer),
                           query::ScopeTree(snapshot, Kind::kSampled)};
    AddSampleTypes(sections, trees);
    for (const query::Section& section : sections) AddSection(section);
    for (const query::ScopeTree& tree : trees) {
      if (!by_caller_) AddTree(tree);
    }

    const present::Remarks remarks = present::RemarksOn(snapshot);
    for (const std::string& notice : remarks.notices) AddComment(notice);
    for (const std::string& line : remarks.footnotes) AddComment(line);
    for (const std::string& line : present::OpenScopes(snapshot)) AddComment(line);
    for (const query::Section& section : sections) {
      if (section.kind != Kind::kSampled || !model::AddUp(section.records).observed()) continue;
      AddComment(fmt::format("The estimated_time of {} is good to ±{} ns, at 95% confidence.",
                             text::ShowName(section.category),
                             query::Margin(model::AddUp(section.records).variance)));
    }
    if (clamped_) AddComment("A figure was too large for pprof, and stands at 2^63-1.");
    gzip_.Write(buffer_);
    gzip_.Finish();
  }

 private:
  // Past the count and the time of every kind, so that what is put there is never written.
  static constexpr std::size_t kNoColumn = 8;

  void AddSampleTypes(std::span<const query::Section> sections,
                      std::span<const query::ScopeTree> trees) {
    std::array<bool, 4> counted{};
    std::array<bool, 4> timed{};
    for (const query::ScopeTree& tree : trees) {
      const auto kind = static_cast<std::size_t>(tree.kind());
      counted[kind] = timed[kind] = !tree.nodes().empty();
    }
    // A profile must have a sample type, even with no samples.
    counted[0] = sections.empty() && timed == std::array<bool, 4>{};
    for (const query::Section& section : sections) {
      const auto kind = static_cast<std::size_t>(section.kind);
      counted[kind] = true;
      timed[kind] = timed[kind] || model::AddUp(section.records).nanoseconds() != 0;
    }

    std::vector<std::uint64_t> names;
    const auto add = [&](const char* type, const char* unit) {
      names.push_back(AddString(type));
      const std::uint64_t unit_name = Shared(unit);
      pbf_writer sample_type(profile_, kSampleType);
      sample_type.add_uint64(kType, names.back());
      sample_type.add_uint64(kUnit, unit_name);
      return columns_++;
    };
    for (std::size_t kind = 0; kind < counted.size(); ++kind) {
      count_column_[kind] = counted[kind] ? add(kCountTypes[kind], "count") : kNoColumn;
      time_column_[kind] = timed[kind] ? add(kTimeTypes[kind], "nanoseconds") : kNoColumn;
    }
    const std::size_t time = std::min(time_column_[static_cast<std::size_t>(Kind::kTimer)],
                                      time_column_[static_cast<std::size_t>(Kind::kSampled)]);
    profile_.add_uint64(kDefaultSampleType, names[counted[0] || time == kNoColumn ? 0 : time]);
  }

  // Unless they are split by caller, scopes are in the trees. Timers of unknown nesting are not.
  // They get calls and no time, since pprof would add their times up.
  void AddSection(const query::Section& section) {
    static constexpr text::PlainNames kPlain;
    const std::uint64_t category = AddFrame(text::ShowName(section.category));
    const bool scopes = model::IsScope(section.kind);
    std::vector<std::uint64_t> stack;
    for (const Record& record : section.records) {
      const std::uint64_t count =
          scopes && !by_caller_ ? record.measures->unknown_nesting : record.count;
      const Int128 ns = scopes && by_caller_ ? record.measures->self_ns : CostInNanoseconds(record);
      if (count == 0 && ns == 0) continue;
      stack.clear();
      for (const model::StackFrame& frame : model::FramesOf(PartOf(record, Split::kStack))) {
        stack.push_back(SharedFrame(frame));
      }
      stack.push_back(category);
      stack.push_back(kPlain.Has(record.key) ? AddFrame(record.key)
                                             : AddFrame(text::ShowName(record.key)));
      AddSample(stack, record, count, ns);
    }
  }

  void AddTree(const query::ScopeTree& tree) {
    std::vector<std::uint64_t> stack;
    for (const query::ScopeNode& node : tree.nodes()) {
      stack.resize(node.depth);
      // Readers join frames of the same name.
      stack.push_back(AddFrame(tree.FrameName(node)));
      AddSample(stack, node, node.calls, node.self_ns);
    }
  }

  // `stack` begins with the root.
  template <class Item>
  void AddSample(std::span<const std::uint64_t> stack, const Item& item, Int128 count, Int128 ns) {
    const Kind kind = item.kind;
    std::vector<std::pair<std::uint64_t, std::uint64_t>> labels;
    for (const Split split : labels_) {
      const std::string_view part = PartOf(item, split);
      if (!part.empty()) labels.emplace_back(Shared(SplitName(split)), Shared(part));
    }
    std::array<std::uint64_t, kNoColumn + 1> values{};
    values[count_column_[static_cast<std::size_t>(kind)]] = Clamp(count);
    values[time_column_[static_cast<std::size_t>(kind)]] = Clamp(ns);
    pbf_writer sample(profile_, kSample);
    sample.add_packed_uint64(kStack, stack.rbegin(), stack.rend());
    sample.add_packed_uint64(kValues, values.data(), values.data() + columns_);
    for (const auto& [key, text] : labels) {
      pbf_writer label(sample, kLabel);
      label.add_uint64(kLabelKey, key);
      label.add_uint64(kLabelText, text);
    }
  }

  std::uint64_t SharedFrame(const model::StackFrame& frame) {
    const auto [found, added] = frames_.try_emplace({frame.function, frame.position});
    if (!added) return found->second;
    const std::size_t colon = frame.position.rfind(':');
    const auto line = text::Parse<std::uint64_t>(frame.position.substr(colon + 1));
    const std::uint64_t file = line ? Shared(frame.position.substr(0, colon)) : 0;
    return found->second = AddFrame(text::ShowName(frame.function), file, line.value_or(0));
  }

  // A function and its location, whose ids are both the number of the name's string. With no system
  // name, pprof leaves templates and parameters in the name.
  std::uint64_t AddFrame(std::string_view name, std::uint64_t file = 0, std::uint64_t line = 0) {
    const std::uint64_t id = AddString(name);
    pbf_writer function(profile_, kFunction);
    function.add_uint64(kId, id);
    function.add_uint64(kFunctionName, id);
    if (file != 0) function.add_uint64(kFunctionFile, file);
    function.commit();
    pbf_writer location(profile_, kLocation);
    location.add_uint64(kId, id);
    pbf_writer position(location, kLocationLine);
    position.add_uint64(kLineFunction, id);
    if (line != 0) position.add_uint64(kLineNumber, line);
    return id;
  }

  void AddComment(std::string_view text) { profile_.add_uint64(kComment, AddString(text)); }

  // No message is open here, so this is where the buffer is emptied.
  std::uint64_t AddString(std::string_view text) {
    if (buffer_.size() >= std::size_t{1} << 16) {
      gzip_.Write(buffer_);
      buffer_.clear();
    }
    profile_.add_string(kString, text.data(), text.size());
    return strings_++;
  }

  std::uint64_t Shared(std::string_view bytes) {
    const auto [found, added] = shared_.try_emplace(bytes);
    if (added) found->second = AddString(text::Escape(bytes));
    return found->second;
  }

  std::uint64_t Clamp(Int128 figure) {
    clamped_ |= figure > INT64_MAX;
    return static_cast<std::uint64_t>(std::clamp<Int128>(figure, INT64_MIN, INT64_MAX));
  }

  GzipOutput gzip_;
  std::vector<Split> labels_;
  bool by_caller_;
  std::map<std::pair<std::string_view, std::string_view>, std::uint64_t> frames_;
  std::string buffer_;
  pbf_writer profile_{buffer_};
  std::uint64_t strings_ = 0;
  std::map<std::string_view, std::uint64_t> shared_;
  std::size_t columns_ = 0;
  std::array<std::size_t, 4> count_column_{};  // By kind.
  std::array<std::size_t, 4> time_column_{};
  bool clamped_ = false;
};

void WriteProfile(const Snapshot& snapshot, std::ostream& out, const ReportOptions& options) {
  ProfileWriter(out, options.by).Write(snapshot);
}

}  // namespace

extern const OutputFormat kPprof{.report = WriteProfile};

}  // namespace perftrack::exporting
