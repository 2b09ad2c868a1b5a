// From the pieces of a key to its text.
#ifndef PERFTRACK_MODEL_KEY_TEXT_HPP_
#define PERFTRACK_MODEL_KEY_TEXT_HPP_

#include <perftrack/detail/abi.h>

#include <cstring>
#include <span>
#include <string>
#include <string_view>

namespace perftrack::model {

constexpr std::size_t kLongestKey = 4096;

// Stands for all the keys of a category that are past a limit, or left out.
constexpr std::string_view kOtherKey = "(other)";

// One of the types in abi.h, or 0 for text that comes with its size.
inline int TypeOf(const perftrack_piece& piece) {
  return piece.shape >= 0 ? 0 : static_cast<int>(-piece.shape) & (PERFTRACK_TYPES_ - 1);
}

inline bool IsString(const perftrack_piece& piece) { return TypeOf(piece) >= PERFTRACK_STRING_; }

// What a string, or text with a size, points to.
inline std::string_view BytesOf(const perftrack_piece& piece) {
  const auto* text = reinterpret_cast<const char*>(piece.value);
  if (piece.shape >= 0) return {text, static_cast<std::size_t>(piece.shape)};
  if (text == nullptr) return "(null)";
  const std::size_t array_size = static_cast<std::size_t>(-piece.shape) / PERFTRACK_TYPES_;
  return {text, array_size != 0 ? strnlen(text, array_size) : std::strlen(text)};
}

// The pieces' text, joined. A function's is its name, a zero byte, and its file.
std::string Spell(std::span<const perftrack_piece> pieces);

// The text as a process records it. Over kLongestKey it is cut, and ends in a hash of the whole.
std::string AsRecorded(std::string text);
inline std::string AsRecorded(std::string_view text) { return AsRecorded(std::string(text)); }

}  // namespace perftrack::model

#endif  // PERFTRACK_MODEL_KEY_TEXT_HPP_
