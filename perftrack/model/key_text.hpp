#ifndef PERFTRACK_MODEL_KEY_TEXT_HPP_
#define PERFTRACK_MODEL_KEY_TEXT_HPP_

#include <perftrack/detail/lookup.h>

#include <span>
#include <string>
#include <string_view>

namespace perftrack::model {

constexpr std::size_t kLongestKey = 4096;

// Stands for all the keys of a category that are past a limit, or left out.
constexpr std::string_view kOtherKey = "(other)";

// Spells out the pieces of a key. Text over kLongestKey is cut, and ends in a hash of the whole.
class KeyText {
 public:
  // The result lasts until the next call, and no longer than the pieces. Only `demangle` allocates.
  std::string_view Spell(std::span<const perftrack_piece> pieces, bool demangle);

 private:
  void Append(std::string_view text);
  void AppendPiece(const perftrack_piece& piece, bool demangle);
  void AppendFunction(std::string_view signature, std::string_view place);

  std::size_t size_;
  std::uint64_t hash_;  // Of the windows that have filled so far.
  char head_[kLongestKey];
  char window_[kLongestKey];  // The text past the head goes through here.
};

// The text as a process would record it: cut, if it is too long.
std::string AsRecorded(std::string_view text);

}  // namespace perftrack::model

#endif  // PERFTRACK_MODEL_KEY_TEXT_HPP_
