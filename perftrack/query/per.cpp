#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <perftrack/tools/query.hpp>

#include "perftrack/model/arithmetic.hpp"
#include "perftrack/model/snapshot_data.hpp"
#include "perftrack/text/scan.hpp"

namespace perftrack {
namespace {

std::string SomeOf(std::vector<std::string_view> names) {
  constexpr std::size_t kMost = 12;
  names.erase(std::unique(names.begin(), names.end()), names.end());
  std::vector<std::string> shown;
  for (std::size_t i = 0; i < std::min(names.size(), kMost); ++i) {
    shown.push_back(text::Excerpt(names[i]));
  }
  return fmt::format("{}{}", fmt::join(shown, ", "),
                     names.size() > kMost ? fmt::format(" and {} more", names.size() - kMost) : "");
}

// A category or a key may itself hold a slash, so each way to read the name is tried.
std::vector<Record> FindDivisor(const Snapshot& snapshot, std::string_view name) {
  std::string available = snapshot.empty() ? "the input holds no records"
                                           : "the categories are " + SomeOf(snapshot.categories());
  for (std::size_t end = name.size(); end != std::string_view::npos;
       end = end == 0 ? std::string_view::npos : name.rfind('/', end - 1)) {
    const std::span<const Record> category = snapshot.records(name.substr(0, end));
    if (category.empty()) continue;
    std::vector<Record> found;
    std::vector<std::string_view> keys;
    for (const Record& record : category) {
      keys.push_back(record.key);
      // Kinds never mix.
      if ((end == name.size() || record.key == name.substr(end + 1)) && record.count != 0 &&
          (found.empty() || found.front().kind == record.kind)) {
        found.push_back(record);
      }
    }
    if (!found.empty()) return found;
    available =
        fmt::format("the keys of {} are {}", text::Excerpt(name.substr(0, end)), SomeOf(keys));
  }
  throw Error(
      fmt::format("cannot divide by {}, whose count is 0; {}", text::Excerpt(name), available));
}

}  // namespace

Snapshot Per(const Snapshot& snapshot, std::string_view divisor) {
  SnapshotBuilder counts;
  for (const Record& record : FindDivisor(snapshot, divisor)) {
    counts.Add(Record{.count = record.count, .module = record.module, .context = record.context});
  }
  return model::WithDivisor(snapshot, model::Divisor{std::string(divisor), counts.Build()});
}

// A tree. The first steps down are the other parts. Then come the innermost function of a stack,
// and the frames of its callers.
struct Divisors::Index {
  struct Node {
    std::uint64_t count = 0;
    std::map<std::pair<std::string_view, std::string_view>, Node> below{};

    const Node* Find(std::string_view name, std::string_view position = {}) const {
      const auto found = below.find({name, position});
      return found != below.end() ? &found->second : nullptr;
    }
  };

  model::Divisor divisor;
  std::vector<Split> splits;  // All that the records have, but the stack.
  Node root{};
};

Divisors::Divisors(const Snapshot& snapshot) {
  const std::optional<model::Divisor>& divisor = snapshot.data()->divisor;
  if (!divisor) return;
  auto index = std::make_shared<Index>(
      Index{*divisor, divisor->counts.splits().Without({Split::kStack}).List()});
  for (const Record& record : divisor->counts) {
    Index::Node* node = &index->root;
    const auto step = [&](std::string_view name, std::string_view position) {
      model::AddTo(node->count, record.count);
      node = &node->below[{name, position}];
    };
    for (const Split split : index->splits) step(PartOf(record, split), {});
    const auto frames = model::FramesOf(PartOf(record, Split::kStack));
    for (auto frame = frames.rbegin(); frame != frames.rend(); ++frame) {
      step(frame->function, frame == frames.rbegin() ? "" : frame->position);
    }
    model::AddTo(node->count, record.count);
  }
  index_ = std::move(index);
}

std::string_view Divisors::name() const {
  return index_ ? std::string_view(index_->divisor.name) : "";
}

std::uint64_t Divisors::total() const { return index_ ? index_->root.count : 0; }

std::uint64_t Divisors::For(const Record& record) const {
  if (!index_) return 0;
  const Index::Node* part = &index_->root;
  // A record that is summed over a split is divided by the sum of those parts.
  std::vector<const Index::Node*> parts{part};
  for (const Split split : index_->splits) {
    std::vector<const Index::Node*> next;
    const std::string_view name = PartOf(record, split);
    for (const Index::Node* node : parts) {
      if (!name.empty()) {
        if (const Index::Node* found = node->Find(name)) next.push_back(found);
        continue;
      }
      for (const auto& [any, below] : node->below) next.push_back(&below);
    }
    parts = std::move(next);
  }
  const auto frames = model::FramesOf(PartOf(record, Split::kStack));
  std::uint64_t count = 0;
  for (const Index::Node* node : parts) model::AddTo(count, frames.empty() ? node->count : 0);
  for (auto first = frames.rbegin(); first != frames.rend() && count == 0; ++first) {
    for (const Index::Node* node : parts) {
      for (auto frame = first; frame != frames.rend() && node != nullptr; ++frame) {
        node = node->Find(frame->function, frame == first ? "" : frame->position);
      }
      if (node != nullptr) model::AddTo(count, node->count);
    }
  }
  return count;
}

}  // namespace perftrack
