// A signature is the varying pieces of a key, as they were given. A site looks its cell up by that,
// with nothing formatted or joined.
#ifndef PERFTRACK_RECORD_SIGNATURE_HPP_
#define PERFTRACK_RECORD_SIGNATURE_HPP_

#include <span>

#include "perftrack/model/key_text.hpp"
#include "perftrack/record/shard.hpp"
#include "perftrack/text/masked.hpp"

namespace perftrack::record {

using Pieces = std::span<const perftrack_piece>;

// The fields of a site's tag. A cell's tag is that of its site, plus the shape and kHasCategory.
namespace tag {
// Bits 0 to 15 are the shape of the last piece.
constexpr std::uint64_t kHasCategory = 1 << 16;  // It is not the site's usual one.
constexpr std::uint64_t kIgnored = 1 << 17;      // The usual category is not among those chosen.
constexpr std::uint64_t kInContext = 1 << 18;    // Its signatures end in a context.
constexpr unsigned kIdShift = 19;
// A string that is read-only, such as a type's name, is known by its address alone. Once a term has
// been given a writable string, its bit is set here, and it is compared by text from then on.
constexpr unsigned kByTextShift = 48;
constexpr std::size_t kTermsByAddress = 15;

inline bool IsByText(std::uint64_t tag, std::size_t term) {
  return term >= kTermsByAddress || (tag >> (kByTextShift + term) & 1) != 0;
}
}  // namespace tag

// What is the same at each call of a site, as its first call gave it. The pieces follow.
struct FixedPieces {
  static const FixedPieces& Of(const perftrack_site& site) {
    return *static_cast<const FixedPieces*>(store::Load(site.fixed, store::kAcquire));
  }
  Pieces pieces() const { return {reinterpret_cast<const perftrack_piece*>(this + 1), count}; }

  std::uint64_t mask;  // A bit for each piece of the key that is fixed.
  std::size_t count;
};

inline bool IsUsualCategory(const perftrack_site& site, const perftrack_piece& category) {
  return category.shape == store::Load(site.category.shape, store::kAcquire) &&
         category.value == store::Load(site.category.value);
}

// One piece of a signature: either text, or one word.
struct Term {
  static constexpr std::uint64_t kWord = 0xe000;

  PERFTRACK_ALWAYS_INLINE_ static Term Word(const perftrack_piece& piece) {
    return {nullptr, piece.value, kWord + static_cast<unsigned>(model::TypeOf(piece))};
  }

  // Its shape differs from that of any piece, so the two are never confused.
  PERFTRACK_ALWAYS_INLINE_ static Term OfContext(std::uint64_t context) {
    return {nullptr, context, kWord + PERFTRACK_TYPES_};
  }

  // Text over kLongestKey has a shape that no cell has. `masks` is text::masked::available, which
  // the fast paths pass as a constant.
  PERFTRACK_ALWAYS_INLINE_ static Term Text(std::string_view text, int type, bool masks) {
    const std::uint64_t sort =
        type == 0 ? 0 : static_cast<std::uint64_t>(type - PERFTRACK_DOUBLE_) << 13;
    return {text.data(), text.size(), sort + std::min(text.size(), model::kLongestKey + 1), masks};
  }

  PERFTRACK_ALWAYS_INLINE_ static Term Of(const perftrack_piece& piece, bool by_text, bool masks) {
    if (piece.shape < 0 && !(by_text && model::IsString(piece))) return Word(piece);
    return Text(model::BytesOf(piece), model::TypeOf(piece), masks);
  }

  PERFTRACK_ALWAYS_INLINE_ bool is_word() const { return shape >= kWord; }
  PERFTRACK_ALWAYS_INLINE_ std::size_t size() const { return is_word() ? sizeof value : value; }

  PERFTRACK_ALWAYS_INLINE_ bool is_masked() const {
    return masks && PERFTRACK_LIKELY_(value <= text::masked::kMostBytes);
  }

  PERFTRACK_ALWAYS_INLINE_ std::uint64_t Hash(std::uint64_t seed) const {
    if (is_word()) return text::HashWord(value, seed);
    return is_masked() ? text::masked::Hash({text, value}, seed)
                       : text::HashText({text, value}, seed);
  }

  // `bytes` are those of a term with the same shape.
  PERFTRACK_ALWAYS_INLINE_ bool Equals(const char* bytes) const {
    if (is_word()) return value == text::LoadWord(bytes);
    return is_masked() ? text::masked::Equals({text, value}, bytes)
                       : text::SameText({text, value}, {bytes, value});
  }

  const char* text;
  std::uint64_t value;  // The word, or the size of the text.
  std::uint64_t shape;  // 16 bits that tell its type and size.
  bool masks = false;
};

// In a cell, each term but the last is its shape and then its bytes. The last is only its bytes.
struct Signature {
  PERFTRACK_ALWAYS_INLINE_ store::Cell* FindIn(const Shard& shard) const {
    return shard.Probe<store::Cell>(
        hash, [&](const store::Link& link) __attribute__((always_inline)) {
          if (PERFTRACK_UNLIKELY_(link.tag != tag)) return false;
          const char* bytes = reinterpret_cast<const char*>(&link + 1);
          for (const Term& term : terms.first(terms.size() - 1)) {
            if (text::LoadWord<std::uint16_t>(bytes) != term.shape || !term.Equals(bytes + 2))
              return false;
            bytes += 2 + term.size();
          }
          return terms.back().Equals(bytes);
        });
  }

  std::size_t size() const {
    std::size_t size = 2 * terms.size() - 2;
    for (const Term& term : terms) size += term.size();
    return size;
  }

  void WriteTo(char* bytes) const {
    for (const Term& term : terms) {
      const auto shape = static_cast<std::uint16_t>(term.shape);
      if (&term != &terms.back())
        bytes = std::copy_n(reinterpret_cast<const char*>(&shape), 2, bytes);
      bytes = std::copy_n(term.is_word() ? reinterpret_cast<const char*>(&term.value) : term.text,
                          term.size(), bytes);
    }
  }

  std::span<const Term> terms;
  std::uint64_t tag;
  std::uint64_t hash;
};

// Calls `visit(piece, number)` for each piece that goes into the signature. The site is registered.
template <class Visit>
PERFTRACK_ALWAYS_INLINE_ void ForEachVarying(const perftrack_site& site, Pieces pieces,
                                             Visit visit) {
  std::uint64_t skipped = FixedPieces::Of(site).mask | (IsUsualCategory(site, pieces[0]) ? 1 : 0);
  std::size_t number = 0;
  for (const perftrack_piece& piece : pieces) {
    if ((skipped & 1) == 0) visit(piece, number++);
    skipped >>= 1;
  }
}

// `room` has a term for each piece.
PERFTRACK_ALWAYS_INLINE_ Signature Sign(const perftrack_site& site, Pieces pieces, Term* room,
                                        bool masks = text::masked::available) {
  const std::uint64_t site_tag = store::Load(site.tag, store::kAcquire);
  std::uint64_t hash = site_tag;
  Term* end = room;
  ForEachVarying(
      site,
      pieces, [&](const perftrack_piece& piece, std::size_t number) __attribute__((always_inline)) {
        *end = Term::Of(piece, tag::IsByText(site_tag, number), masks);
        hash = end++->Hash(hash);
      });
  return {{room, end},
          site_tag + (IsUsualCategory(site, pieces[0]) ? 0 : tag::kHasCategory) + end[-1].shape,
          hash};
}

}  // namespace perftrack::record

#endif  // PERFTRACK_RECORD_SIGNATURE_HPP_
