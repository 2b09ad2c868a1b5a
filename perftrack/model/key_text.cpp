#include "perftrack/model/key_text.hpp"

#include <fmt/compile.h>

#include <bit>
#include <boost/core/demangle.hpp>
#include <boost/locale/utf.hpp>
#include <perftrack/histogram.hpp>

#include "perftrack/model/function_name.hpp"
#include "perftrack/text/hash.hpp"
#include "perftrack/text/scan.hpp"

namespace perftrack {
namespace model {
namespace {

void AppendPiece(const perftrack_piece& piece, std::string& out) {
  const auto append = [&](auto number) {
    char digits[32];
    out.append(digits, fmt::format_to(digits, FMT_COMPILE("{}"), number));
  };
  switch (TypeOf(piece)) {
    case PERFTRACK_BYTE_:
      return append(static_cast<char>(piece.value));
    case PERFTRACK_CODE_POINT_:
      boost::locale::utf::utf_traits<char>::encode(static_cast<std::uint32_t>(piece.value),
                                                   std::back_inserter(out));
      return;
    case PERFTRACK_SIGNED_:
      return append(static_cast<std::int64_t>(piece.value));
    case PERFTRACK_UNSIGNED_:
      return append(piece.value);
    case PERFTRACK_FLOAT_:
      return append(std::bit_cast<float>(static_cast<std::uint32_t>(piece.value)));
    case PERFTRACK_DOUBLE_:
      return append(std::bit_cast<double>(piece.value));
    case PERFTRACK_TYPE_NAME_:
      out += boost::core::demangle(BytesOf(piece).data());
      return;
    default:
      out += BytesOf(piece);
  }
}

void AppendFunction(std::span<const perftrack_piece> pieces, std::string& out) {
  const std::string_view path = BytesOf(pieces[1]);
  const std::string_view file = text::BaseName(path);
  if (SpellFunction(BytesOf(pieces[0]), [&](std::string_view text) { out += text; })) {
    out.append(" at ").append(file).append(":");
    AppendPiece(pieces[2], out);
  }
  // A header goes by its file name alone, since different units include it by different paths.
  const bool is_source = file.substr(file.rfind('.') + 1).starts_with('c');
  out.append(1, '\0').append(is_source ? path : file);
}

}  // namespace

std::string Spell(std::span<const perftrack_piece> pieces) {
  std::string text;
  if (TypeOf(pieces[0]) == PERFTRACK_FUNCTION_) {
    AppendFunction(pieces, text);
  } else {
    for (const perftrack_piece& piece : pieces) AppendPiece(piece, text);
  }
  return text;
}

std::string AsRecorded(std::string text) {
  if (text.size() <= kLongestKey) return text;
  const std::string_view whole = text;
  std::uint64_t hash = 0;
  for (std::size_t at = kLongestKey; at <= whole.size(); at += kLongestKey) {
    hash = text::HashText(whole.substr(at, kLongestKey), hash);
  }
  hash = text::HashText(whole.substr(0, kLongestKey), hash);
  std::size_t cut = kLongestKey - std::string_view("...0123456789abcdef").size();
  // Back to the start of a character, if this is UTF-8.
  for (int back = 0; back < 3 && (text[cut] & 0xc0) == 0x80; ++back) --cut;
  return fmt::format("{}...{:016x}", whole.substr(0, cut), hash);
}

}  // namespace model

std::string detail::TextOf(const Piece& piece) { return model::Spell({&piece, 1}); }

}  // namespace perftrack
