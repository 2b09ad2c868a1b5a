#include <fmt/format.h>

#include <charconv>
#include <perftrack/tools/load.hpp>
#include <set>

#include "perftrack/import/symbols.hpp"
#include "perftrack/model/rename_parts.hpp"

namespace perftrack {
namespace {

using Frames = std::vector<importing::Symbols::Frame>;
using FramesByOffset = std::map<std::uint64_t, Frames>;

std::optional<std::uint64_t> OffsetOf(const model::StackFrame& frame) {
  const std::size_t plus = frame.function.rfind("+0x");
  if (frame.build.empty() || plus == std::string_view::npos) return std::nullopt;
  const char* const end = frame.function.data() + frame.function.size();
  std::uint64_t offset = 0;
  const auto parsed = std::from_chars(frame.function.data() + plus + 3, end, offset, 16);
  return parsed.ec == std::errc() && parsed.ptr == end ? std::optional(offset) : std::nullopt;
}

// The code that a macro leaves in the program.
bool IsInHeaders(const model::StackFrame& frame) {
  return frame.position.find("/perftrack/detail/") != std::string_view::npos ||
         frame.function.find("perftrack::detail::") != std::string_view::npos;
}

// Less the empty lines and extra fields of a damaged stack, so that naming it again changes
// nothing.
std::vector<model::StackFrame> CleanFramesOf(std::string_view stack) {
  std::vector<model::StackFrame> frames = model::FramesOf(stack);
  std::erase_if(frames, [](const model::StackFrame& frame) { return frame.function.empty(); });
  for (model::StackFrame& frame : frames) frame.path = frame.path.substr(0, frame.path.find('\t'));
  return frames;
}

// By path and build.
using Binaries = std::map<std::pair<std::string_view, std::string_view>, FramesByOffset>;

std::string Named(std::string_view stack, Binaries& binaries) {
  std::vector<model::StackFrame> frames;
  for (const model::StackFrame& frame : CleanFramesOf(stack)) {
    const std::optional<std::uint64_t> offset = OffsetOf(frame);
    const Frames* found = offset ? &binaries[{frame.path, frame.build}][*offset] : nullptr;
    if (found == nullptr || found->empty()) {
      frames.push_back(frame);
      continue;
    }
    for (const auto& [function, position] : *found) frames.push_back({function, position});
  }
  while (frames.size() > 1 && IsInHeaders(frames.back())) frames.pop_back();
  std::string named;
  for (const model::StackFrame& frame : frames) model::AppendFrame(named, frame);
  return named;
}

}  // namespace

Snapshot NameFrames(const Snapshot& snapshot) {
  Binaries binaries;
  std::set<const char*> stacks;
  for (const Record& record : snapshot) {
    const std::string_view stack = PartOf(record, Split::kStack);
    if (stack.empty() || !stacks.insert(stack.data()).second) continue;
    for (const model::StackFrame& frame : CleanFramesOf(stack)) {
      if (const auto offset = OffsetOf(frame)) binaries[{frame.path, frame.build}][*offset];
    }
  }
  if (binaries.empty()) return snapshot;

  Origin gaps;
  for (auto& [binary, offsets] : binaries) {
    const auto symbols = importing::Symbols::Open(std::string(binary.first), binary.second);
    if (symbols == nullptr) {
      gaps.notices.push_back(fmt::format(
          "The frames of {} have no names: that file is gone, or is not the build that ran.",
          binary.first));
      continue;
    }
    for (auto& [offset, frames] : offsets) frames = symbols->At(offset);
  }
  const Snapshot named = model::RenameParts(snapshot, [&](Split split, std::string_view part) {
    return split == Split::kStack ? Named(part, binaries) : std::string(part);
  });
  return model::Edited(named, [&](detail::SnapshotData& data) { model::AddTo(data.origin, gaps); });
}

}  // namespace perftrack
