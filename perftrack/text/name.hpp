// Categories, keys and modules inside formats that give some bytes a meaning of their own.
#ifndef PERFTRACK_TEXT_NAME_HPP_
#define PERFTRACK_TEXT_NAME_HPP_

#include <array>
#include <string>
#include <string_view>

namespace perftrack::text {

// Finds, in one pass, the many names that a format can copy as they are.
class PlainNames {
 public:
  // `special` are the printable characters that the format must treat.
  constexpr explicit PlainNames(std::string_view special = {}) {
    for (unsigned byte = 0; byte < special_.size(); ++byte) {
      special_[byte] = byte < ' ' || byte >= 0x7f || byte == '\\';
    }
    for (const char byte : special) special_[static_cast<unsigned char>(byte)] = 1;
  }

  // If so, the name is ASCII, has no special character, and is its own ShowName.
  bool Has(std::string_view name) const {
    unsigned char found = 0;
#pragma GCC unroll 4
    for (const char byte : name) found |= special_[static_cast<unsigned char>(byte)];
    return found == 0 && !name.empty() && name.front() != ' ' && name.back() != ' ';
  }

 private:
  std::array<unsigned char, 256> special_{};
};

// Escape, for formats where blanks are invisible or trimmed. A space at either end becomes \x20,
// and the empty name \empty, which Escape never returns. The `reserved` punctuation becomes \xNN.
std::string ShowName(std::string_view bytes, std::string_view reserved = {});

// `text` with `mark` before each of the `special` characters.
std::string MarkEach(std::string_view text, std::string_view special, char mark);

}  // namespace perftrack::text

#endif  // PERFTRACK_TEXT_NAME_HPP_
