// Hashing and comparing text, for C and C++.
//
// Keys are short and vary in length, so a branch on the length is the main cost of a usual hash.
// Text of 4 to 40 bytes is instead loaded as five overlapping words with no branch, and with no
// read outside the text.
#ifndef PERFTRACK_DETAIL_TEXT_HASH_H_
#define PERFTRACK_DETAIL_TEXT_HASH_H_

#include <perftrack/detail/attributes.h>
#include <stddef.h>
#include <stdint.h>

#define PERFTRACK_SHORT_TEXT_ 40

// Together with the size, the words determine the text.
struct perftrack_words {
  uint64_t a, b, c, d, e;
};

PERFTRACK_INLINE_ uint64_t perftrack_load8(const char* bytes) {
  uint64_t word;
  __builtin_memcpy(&word, bytes, sizeof word);
  return word;
}

PERFTRACK_INLINE_ uint64_t perftrack_load4(const char* bytes) {
  uint32_t word;
  __builtin_memcpy(&word, bytes, sizeof word);
  return word;
}

PERFTRACK_INLINE_ uint64_t perftrack_load1(const char* bytes) {
  return PERFTRACK_CAST_(unsigned char, *bytes);
}

// Hides which array the text is in, or g++ would warn of loads that a small one's size rules out.
PERFTRACK_INLINE_ const char* perftrack_unbounded(const char* text, size_t size) {
  if (!__builtin_constant_p(size)) __asm__("" : "+r"(text));
  return text;
}

// Picks `text` if it has eight bytes, else the middle of sixteen zero bytes.
PERFTRACK_INLINE_ const char* perftrack_long_or_zeros(const char* text, size_t size) {
  const char* zeros = &"\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"[8];
#ifdef __x86_64__
  // Left alone, compilers turn the choice back into a branch.
  if (!__builtin_constant_p(size)) {
    __asm__("cmp{q $8, %2| %2, 8}\n\tcmovb{q %1, %0| %0, %1}"
            : "+r"(text)
            : "r"(zeros), "r"(size)
            : "cc");
    return text;
  }
#endif
  return size >= 8 ? text : zeros;
}

// `size` is at most PERFTRACK_SHORT_TEXT_.
PERFTRACK_INLINE_ struct perftrack_words perftrack_load_words(const char* text, size_t size) {
  struct perftrack_words words = {0, 0, 0, 0, 0};
  text = perftrack_unbounded(text, size);
  if (PERFTRACK_LIKELY_(size >= 4)) {
    const char* base = perftrack_long_or_zeros(text, size);
    const ptrdiff_t last = PERFTRACK_CAST_(ptrdiff_t, size) - 8;
    // The first and last four bytes, and four words spread evenly over what lies between.
    const ptrdiff_t eighth = (last + 4) >> 3;
    const ptrdiff_t three_eighths = (3 * last + 4) >> 3;
    words.a = perftrack_load4(text) | perftrack_load4(text + size - 4) << 32;
    words.b = perftrack_load8(base + eighth);
    words.c = perftrack_load8(base + three_eighths);
    words.d = perftrack_load8(base + last - three_eighths);
    words.e = perftrack_load8(base + last - eighth);
  } else if (size != 0) {
    words.a = perftrack_load1(text) | perftrack_load1(text + size / 2) << 8 |
              perftrack_load1(text + size - 1) << 16;
  }
  return words;
}

PERFTRACK_INLINE_ uint64_t perftrack_mix(uint64_t a, uint64_t b) {
  __extension__ const unsigned __int128 product = PERFTRACK_CAST_(unsigned __int128, a) * b;
  return PERFTRACK_CAST_(uint64_t, product) ^ PERFTRACK_CAST_(uint64_t, product >> 64);
}

PERFTRACK_INLINE_ uint64_t perftrack_hash_word(uint64_t word, uint64_t seed) {
  return perftrack_mix(word ^ seed, UINT64_C(0x9e3779b97f4a7c15));
}

// For text over PERFTRACK_SHORT_TEXT_ bytes. The result is the same in every process.
PERFTRACK_ENTRY_ __attribute__((pure)) uint64_t perftrack_hash_long_text(
    const char* text, size_t size, uint64_t seed) PERFTRACK_NOEXCEPT_;

// Also leaves the words of a short text in `words`, for perftrack_equals.
PERFTRACK_INLINE_ uint64_t perftrack_load_and_hash(const char* text, size_t size, uint64_t seed,
                                                   struct perftrack_words* words) {
  if (PERFTRACK_UNLIKELY_(size > PERFTRACK_SHORT_TEXT_)) {
    *words = perftrack_load_words(text, 0);
    return perftrack_hash_long_text(text, size, seed);
  }
  *words = perftrack_load_words(text, size);
  // The constants have bytes that text rarely has, so a factor is hardly ever zero.
  const uint64_t k = UINT64_C(0xa0f61d84f8bd942f);
  return perftrack_mix(words->a ^ k, words->b ^ (seed + size + UINT64_C(0xe7937ed1a0b428db))) ^
         perftrack_mix(words->c ^ k, words->d + (words->e << 7 | words->e >> 57) + k);
}

PERFTRACK_INLINE_ int perftrack_equals(const char* text, size_t size,
                                       const struct perftrack_words* words, const char* other) {
  if (__builtin_constant_p(size) && size == 0) return 1;
  if (__builtin_constant_p(size) || PERFTRACK_UNLIKELY_(size > PERFTRACK_SHORT_TEXT_)) {
    text = perftrack_unbounded(text, size);
    return __builtin_memcmp(text, other, size) == 0;
  }
  const struct perftrack_words y = perftrack_load_words(other, size);
  return ((words->a ^ y.a) | (words->b ^ y.b) | (words->c ^ y.c) | (words->d ^ y.d) |
          (words->e ^ y.e)) == 0;
}

PERFTRACK_INLINE_ uint64_t perftrack_hash_text(const char* text, size_t size, uint64_t seed) {
  struct perftrack_words words;
  return perftrack_load_and_hash(text, size, seed, &words);
}

PERFTRACK_INLINE_ int perftrack_same_text(const char* a, const char* b, size_t size) {
  const struct perftrack_words words =
      perftrack_load_words(a, size > PERFTRACK_SHORT_TEXT_ ? 0 : size);
  return perftrack_equals(a, size, &words, b);
}

#endif  // PERFTRACK_DETAIL_TEXT_HASH_H_
