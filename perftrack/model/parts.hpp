// The parts of splits: their order, and the form of their text.
#ifndef PERFTRACK_MODEL_PARTS_HPP_
#define PERFTRACK_MODEL_PARTS_HPP_

#include <algorithm>
#include <array>
#include <compare>
#include <perftrack/split.hpp>
#include <string>

namespace perftrack::model {

constexpr Split kContextSplits[] = {Split::kProcess, Split::kThread, Split::kScope, Split::kStack,
                                    Split::kInterval};

// A call tree itself shows who calls a scope, so its nodes have no part in these.
constexpr Splits kCallerSplits{Split::kScope, Split::kStack};

constexpr std::string_view kNoScope = "(no scope)";
// The outermost frame of a stack that was cut.
constexpr std::string_view kMoreCallers = "(more callers)";

inline std::string_view& PartIn(Context& context, Split split) {
  return context.*detail::FieldOf(split);
}

// A context as a member of a tuple that is compared. Null is the empty one.
struct ContextText {
  const Context* context;

  std::array<std::string_view, std::size(kContextSplits)> parts() const {
    if (context == nullptr) return {};
    return {context->process, context->thread, context->scope, context->stack, context->interval};
  }
  friend bool operator==(ContextText a, ContextText b) {
    return a.context == b.context || a.parts() == b.parts();
  }
  friend std::strong_ordering operator<=>(ContextText a, ContextText b) {
    return a.context == b.context ? std::strong_ordering::equal : a.parts() <=> b.parts();
  }
};

// The part of what happens inside a scope.
inline std::string ScopePart(std::string_view category, std::string_view key) {
  return std::string(category).append("/").append(key);
}

inline Context CopyOf(const Context* context) { return context != nullptr ? *context : Context{}; }

// Removes the text before the next separator, and that too, and returns it.
inline std::string_view TakeField(std::string_view& rest, char separator) {
  const std::string_view field = rest.substr(0, rest.find(separator));
  rest.remove_prefix(std::min(field.size() + 1, rest.size()));
  return field;
}

// For text that goes into a part, where tabs and line breaks divide the fields.
inline std::string AsField(std::string_view text) {
  std::string field(text);
  std::replace_if(
      field.begin(), field.end(), [](char byte) { return byte == '\t' || byte == '\n'; }, ' ');
  return field;
}

// One line of a stack's text.
struct StackFrame {
  std::string_view function{};  // Until it is named, "MODULE+0xOFFSET".
  std::string_view position{};  // "FILE:LINE", if that is known.
  std::string_view build{};     // Until it is named, what tells its binary from any other.
  std::string_view path{};      // Likewise, where the binary was.

  // As people read it.
  std::string Text() const {
    return std::string(function).append(position.empty() ? "" : " at ").append(position);
  }
};

// The outermost comes first.
inline std::vector<StackFrame> FramesOf(std::string_view stack) {
  std::vector<StackFrame> frames;
  while (!stack.empty()) {
    std::string_view line = TakeField(stack, '\n');
    frames.push_back({TakeField(line, '\t'), TakeField(line, '\t'), TakeField(line, '\t'), line});
  }
  // Far more than a recorded stack has, with its inlined calls.
  constexpr std::ptrdiff_t kMostFrames = 2000;
  if (std::ssize(frames) > kMostFrames)
    *frames.erase(frames.begin(), frames.end() - kMostFrames) = {kMoreCallers};
  return frames;
}

// Adds a frame inside those that the stack has.
inline void AppendFrame(std::string& stack, const StackFrame& frame) {
  if (!stack.empty()) stack += '\n';
  stack += AsField(frame.function);
  if (!frame.position.empty() || !frame.build.empty()) stack += '\t' + AsField(frame.position);
  if (!frame.build.empty()) stack += '\t' + AsField(frame.build) + '\t' + AsField(frame.path);
}

}  // namespace perftrack::model

#endif  // PERFTRACK_MODEL_PARTS_HPP_
