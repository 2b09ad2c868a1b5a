#include <perftrack/detail/text_hash.h>

uint64_t perftrack_hash_long_text(const char* text, size_t size, uint64_t seed) noexcept {
  const auto absorb = [](uint64_t state, const char* bytes) {
    const uint64_t a = perftrack_load8(bytes) ^ 0xa0f61d84f8bd942f;
    const uint64_t b = perftrack_load8(bytes + 8) ^ state;
    // Adding the factors keeps what was read so far even if one of them is zero.
    return perftrack_mix(a, b) + a + (b << 23 | b >> 41);
  };
  uint64_t left = seed ^ 0xe7937ed1a0b428db;
  uint64_t right = perftrack_hash_word(size, seed);
  const char* const last = text + size - 32;
  for (; text < last; text += 32) {
    left = absorb(left, text);
    right = absorb(right, text + 16);
  }
  return perftrack_hash_word(absorb(left, last), perftrack_hash_word(absorb(right, last + 16), 0));
}
