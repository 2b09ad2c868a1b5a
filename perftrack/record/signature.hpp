// A signature is the varying pieces of a key, as they were given. A site looks its cell up by that,
// with nothing formatted or joined.
#ifndef PERFTRACK_RECORD_SIGNATURE_HPP_
#define PERFTRACK_RECORD_SIGNATURE_HPP_

#include <span>

#include "perftrack/model/key_text.hpp"
#include "perftrack/record/shard.hpp"

namespace perftrack::record {

using Pieces = std::span<const perftrack_piece>;

// The fields of a site's tag. Its cells have the same, with the first two added.
namespace tag {
// Bits 0 to 15 are the shape of the last piece.
constexpr std::uint64_t kHasCategory = 1 << 16;  // It is not the site's usual one.
constexpr std::uint64_t kIgnored = 1 << 17;      // The usual category is not among those chosen.
constexpr unsigned kIdShift = 18;
// A string that is read-only, such as a literal or a type's name, is known by its address alone.
// Once a piece has been a string that is not, it has a bit set here, and goes by its text.
constexpr unsigned kByTextShift = 48;
constexpr std::size_t kPiecesByAddress = 15;

inline bool IsByText(std::uint64_t tag, std::size_t piece) {
  return piece >= kPiecesByAddress || (tag >> (kByTextShift + piece) & 1) != 0;
}
}  // namespace tag

inline bool IsUsualCategory(const perftrack_site& site, const perftrack_piece& category) {
  return category.value == PERFTRACK_LOAD_(site.category.value) &&
         category.shape == PERFTRACK_LOAD_(site.category.shape);
}

// One piece of a signature: either text, or one word.
struct Part {
  static constexpr std::uint64_t kWord = 0xe000;

  PERFTRACK_ALWAYS_INLINE_ static Part Word(const perftrack_piece& piece) {
    return {nullptr, piece.value, kWord + static_cast<unsigned>(model::TypeOf(piece)), {}};
  }

  // Text over kLongestKey has a shape that no cell has.
  PERFTRACK_ALWAYS_INLINE_ static Part Text(std::string_view text, int type) {
    const std::uint64_t sort =
        type == 0 ? 0 : static_cast<std::uint64_t>(type - PERFTRACK_DOUBLE_) << 13;
    if (PERFTRACK_LIKELY_(text.size() <= text::kShortText)) {
      return {text.data(), text.size(), sort + text.size(),
              text::Words::Of(text.data(), text.size())};
    }
    return {text.data(), text.size(), sort + std::min(text.size(), model::kLongestKey + 1), {}};
  }

  PERFTRACK_ALWAYS_INLINE_ static Part Of(const perftrack_piece& piece, bool by_text) {
    if (piece.shape < 0 && !(by_text && model::IsString(piece))) return Word(piece);
    return Text(model::BytesOf(piece), model::TypeOf(piece));
  }

  PERFTRACK_ALWAYS_INLINE_ bool is_word() const { return shape >= kWord; }
  PERFTRACK_ALWAYS_INLINE_ std::size_t size() const { return is_word() ? sizeof value : value; }

  PERFTRACK_ALWAYS_INLINE_ std::uint64_t Hash(std::uint64_t seed) const {
    if (is_word()) return text::HashWord(value, seed);
    return PERFTRACK_LIKELY_(value <= text::kShortText) ? words.Hash(value, seed)
                                                        : text::HashLongText({text, value}, seed);
  }

  // `bytes` are those of a part with the same shape.
  PERFTRACK_ALWAYS_INLINE_ bool Equals(const char* bytes) const {
    if (is_word()) return value == text::LoadWord(bytes);
    return PERFTRACK_LIKELY_(value <= text::kShortText) ? words == text::Words::Of(bytes, value)
                                                        : std::memcmp(text, bytes, value) == 0;
  }

  const char* text;
  std::uint64_t value;  // The word, or the size of the text.
  std::uint64_t shape;  // 16 bits that tell its type and size.
  text::Words words;
};

// In a cell, each part but the last is its shape and then its bytes. The last is only its bytes.
struct Signature {
  PERFTRACK_ALWAYS_INLINE_ store::Cell* FindIn(const Shard& shard) const {
    return shard.Probe<store::Cell>(
        hash, [&](const store::Link& link) __attribute__((always_inline)) {
          if (link.tag != tag) return false;
          const char* bytes = reinterpret_cast<const char*>(&link + 1);
          for (const Part& part : parts.first(parts.size() - 1)) {
            if (text::LoadWord<std::uint16_t>(bytes) != part.shape || !part.Equals(bytes + 2))
              return false;
            bytes += 2 + part.size();
          }
          return parts.back().Equals(bytes);
        });
  }

  std::size_t size() const {
    std::size_t size = 2 * parts.size() - 2;
    for (const Part& part : parts) size += part.size();
    return size;
  }

  void WriteTo(char* bytes) const {
    for (const Part& part : parts) {
      const auto shape = static_cast<std::uint16_t>(part.shape);
      if (&part != &parts.back())
        bytes = std::copy_n(reinterpret_cast<const char*>(&shape), 2, bytes);
      bytes = std::copy_n(part.is_word() ? reinterpret_cast<const char*>(&part.value) : part.text,
                          part.size(), bytes);
    }
  }

  std::span<const Part> parts;
  std::uint64_t tag;
  std::uint64_t hash;
};

// `room` has a part for each piece.
PERFTRACK_ALWAYS_INLINE_ Signature Sign(const perftrack_site& site, Pieces pieces, Part* room) {
  const std::uint64_t site_tag = store::Load(site.tag, store::kAcquire);
  const std::size_t first = IsUsualCategory(site, pieces[0]) ? 1 : 0;
  std::uint64_t hash = site_tag;
  for (std::size_t i = first; i < pieces.size(); ++i) {
    room[i] = Part::Of(pieces[i], tag::IsByText(site_tag, i));
    hash = room[i].Hash(hash);
  }
  return {{room + first, room + pieces.size()},
          site_tag + (first == 0 ? tag::kHasCategory : 0) + room[pieces.size() - 1].shape,
          hash};
}

}  // namespace perftrack::record

#endif  // PERFTRACK_RECORD_SIGNATURE_HPP_
