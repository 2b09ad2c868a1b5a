#include "perftrack/model/key_text.hpp"

#include <fmt/compile.h>

#include <algorithm>
#include <bit>
#include <boost/core/demangle.hpp>
#include <boost/locale/utf.hpp>
#include <memory>
#include <perftrack/histogram.hpp>

#include "perftrack/model/function_name.hpp"

namespace perftrack {
namespace model {
namespace {

std::string_view BytesOf(const perftrack_piece& piece) { return {piece.data, piece.word}; }

char* FormatWord(const perftrack_piece& piece, char* out) {
  const auto format = [out](auto value) { return fmt::format_to(out, FMT_COMPILE("{}"), value); };
  switch (piece.type) {
    case PERFTRACK_PIECE_CHAR_:
      if ((piece.word & PERFTRACK_CODE_POINT_) == 0) return format(static_cast<char>(piece.word));
      return boost::locale::utf::utf_traits<char>::encode(static_cast<std::uint32_t>(piece.word),
                                                          out);
    case PERFTRACK_PIECE_SIGNED_:
      return format(static_cast<std::int64_t>(piece.word));
    case PERFTRACK_PIECE_UNSIGNED_:
      return format(piece.word);
    case PERFTRACK_PIECE_FLOAT_:
      return format(std::bit_cast<float>(static_cast<std::uint32_t>(piece.word)));
    default:
      return format(std::bit_cast<double>(piece.word));
  }
}

}  // namespace

std::string_view KeyText::Spell(std::span<const perftrack_piece> pieces, bool demangle) {
  if (pieces.size() == 1 && pieces[0].type == PERFTRACK_PIECE_TEXT_ &&
      pieces[0].word <= kLongestKey) {
    return BytesOf(pieces[0]);
  }
  size_ = 0;
  hash_ = 0;
  if (pieces[0].type == PERFTRACK_PIECE_FUNCTION_) {
    AppendFunction(BytesOf(pieces[0]), BytesOf(pieces[1]));
  } else {
    for (const perftrack_piece& piece : pieces) AppendPiece(piece, demangle);
  }
  if (size_ <= kLongestKey) return {head_, size_};

  hash_ = perftrack_hash_text(window_, size_ % kLongestKey, hash_);
  hash_ = perftrack_hash_text(head_, kLongestKey, hash_);
  std::size_t cut = kLongestKey - std::string_view("...0123456789abcdef").size();
  // Back to the start of a character, if this is UTF-8.
  for (int back = 0; back < 3 && (head_[cut] & 0xc0) == 0x80; ++back) --cut;
  return {head_, fmt::format_to(head_ + cut, FMT_COMPILE("...{:016x}"), hash_)};
}

void KeyText::Append(std::string_view text) {
  while (!text.empty()) {
    const std::size_t at = size_ % kLongestKey;
    const std::size_t taken =
        text.copy((size_ < kLongestKey ? head_ : window_) + at, kLongestKey - at);
    text.remove_prefix(taken);
    size_ += taken;
    if (size_ > kLongestKey && size_ % kLongestKey == 0) {
      hash_ = perftrack_hash_text(window_, kLongestKey, hash_);
    }
  }
}

void KeyText::AppendPiece(const perftrack_piece& piece, bool demangle) {
  if (perftrack_has_bytes(&piece) == 0) {
    char digits[32];
    Append({digits, FormatWord(piece, digits)});
  } else if (piece.type == PERFTRACK_PIECE_TYPE_ && demangle) {
    const boost::core::scoped_demangled_name name(piece.data);
    Append(name.get() != nullptr ? name.get() : BytesOf(piece));
  } else {
    Append(BytesOf(piece));
  }
}

void KeyText::AppendFunction(std::string_view signature, std::string_view place) {
  if (SpellFunction(signature, [this](std::string_view text) { Append(text); })) {
    Append(" at ");
    Append(place.substr(place.rfind('/') + 1));
  }
}

std::string AsRecorded(std::string_view text) {
  const perftrack_piece piece{text.data(), text.size(), PERFTRACK_PIECE_TEXT_};
  return std::string(std::make_unique<KeyText>()->Spell({&piece, 1}, false));
}

}  // namespace model

std::string detail::TextOf(const Piece& piece) {
  if (piece.type == PERFTRACK_PIECE_TEXT_) return std::string(model::BytesOf(piece));
  return std::string(std::make_unique<model::KeyText>()->Spell({&piece, 1}, true));
}

detail::Piece detail::TypeOfThrown(const std::exception_ptr& thrown) noexcept {
  return Bytes(thrown ? thrown.__cxa_exception_type()->name() : nullptr, PERFTRACK_PIECE_TYPE_);
}

}  // namespace perftrack
