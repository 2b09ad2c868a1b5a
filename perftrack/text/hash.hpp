// Hashing and comparing text. The results are the same in every process.
//
// Keys are short and vary in length, so a branch on the length is the main cost of a usual hash.
// Text of 4 to 40 bytes is instead loaded as five overlapping words with no branch, and with no
// read outside the text.
#ifndef PERFTRACK_TEXT_HASH_HPP_
#define PERFTRACK_TEXT_HASH_HPP_

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace perftrack::text {

constexpr std::size_t kShortText = 40;

template <class Word = std::uint64_t>
[[gnu::always_inline]] inline std::uint64_t LoadWord(const char* bytes) {
  Word word;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

[[gnu::always_inline]] inline std::uint64_t Mix(std::uint64_t a, std::uint64_t b) {
  const __uint128_t product = __uint128_t{a} * b;
  return static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64);
}

[[gnu::always_inline]] inline std::uint64_t HashWord(std::uint64_t word, std::uint64_t seed) {
  return Mix(word ^ seed, 0x9e3779b97f4a7c15);
}

// Text of at most kShortText bytes. Together with its size, the words determine it.
struct Words {
  std::uint64_t a, b, c, d, e;

  [[gnu::always_inline]] static Words Of(const char* text, std::size_t size) {
    if (size < 4) [[unlikely]] {
      if (size == 0) return {};
      const auto byte = [&](std::size_t at) { return LoadWord<std::uint8_t>(text + at); };
      return {byte(0) | byte(size / 2) << 8 | byte(size - 1) << 16, 0, 0, 0, 0};
    }
    // The first and last four bytes, and four words spread evenly over what lies between.
    const char* base = LongOrZeros(text, size);
    const auto last = static_cast<std::ptrdiff_t>(size) - 8;
    const std::ptrdiff_t eighth = (last + 4) >> 3;
    const std::ptrdiff_t three_eighths = (3 * last + 4) >> 3;
    return {LoadWord<std::uint32_t>(text) | LoadWord<std::uint32_t>(text + size - 4) << 32,
            LoadWord(base + eighth), LoadWord(base + three_eighths),
            LoadWord(base + last - three_eighths), LoadWord(base + last - eighth)};
  }

  [[gnu::always_inline]] std::uint64_t Hash(std::size_t size, std::uint64_t seed) const {
    // The constants have bytes that text rarely has, so a factor is hardly ever zero.
    constexpr std::uint64_t kOdd = 0xa0f61d84f8bd942f;
    return Mix(a ^ kOdd, b ^ (seed + size + 0xe7937ed1a0b428db)) ^
           Mix(c ^ kOdd, d + std::rotl(e, 7) + kOdd);
  }

  [[gnu::always_inline]] bool operator==(const Words& other) const {
    return ((a ^ other.a) | (b ^ other.b) | (c ^ other.c) | (d ^ other.d) | (e ^ other.e)) == 0;
  }

 private:
  // Picks `text` if it has eight bytes, else the middle of sixteen zero bytes.
  [[gnu::always_inline]] static const char* LongOrZeros(const char* text, std::size_t size) {
    static constexpr char kZeros[16] = {};
#ifdef __x86_64__
    // Left alone, compilers turn the choice back into a branch.
    __asm__("cmpq $8, %2\n\tcmovbq %1, %0" : "+r"(text) : "r"(kZeros + 8), "r"(size) : "cc");
    return text;
#else
    return size >= 8 ? text : kZeros + 8;
#endif
  }
};

std::uint64_t HashLongText(std::string_view text, std::uint64_t seed);

[[gnu::always_inline]] inline std::uint64_t HashText(std::string_view text,
                                                     std::uint64_t seed = 0) {
  if (text.size() > kShortText) [[unlikely]]
    return HashLongText(text, seed);
  return Words::Of(text.data(), text.size()).Hash(text.size(), seed);
}

[[gnu::always_inline]] inline bool SameText(std::string_view a, std::string_view b) {
  if (a.size() != b.size()) return false;
  return a.size() > kShortText ? a == b
                               : Words::Of(a.data(), a.size()) == Words::Of(b.data(), a.size());
}

}  // namespace perftrack::text

#endif  // PERFTRACK_TEXT_HASH_HPP_
