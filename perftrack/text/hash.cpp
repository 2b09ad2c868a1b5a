#include "perftrack/text/hash.hpp"

namespace perftrack::text {

std::uint64_t HashLongText(std::string_view text, std::uint64_t seed) {
  const auto absorb = [](std::uint64_t state, const char* bytes) {
    const std::uint64_t a = LoadWord(bytes) ^ 0xa0f61d84f8bd942f;
    const std::uint64_t b = LoadWord(bytes + 8) ^ state;
    // Adding the factors keeps what was read so far even if one of them is zero.
    return Mix(a, b) + a + std::rotl(b, 23);
  };
  std::uint64_t left = seed ^ 0xe7937ed1a0b428db;
  std::uint64_t right = HashWord(text.size(), seed);
  const char* const last = text.data() + text.size() - 32;
  for (const char* next = text.data(); next < last; next += 32) {
    left = absorb(left, next);
    right = absorb(right, next + 16);
  }
  return HashWord(absorb(left, last), HashWord(absorb(right, last + 16), 0));
}

}  // namespace perftrack::text
