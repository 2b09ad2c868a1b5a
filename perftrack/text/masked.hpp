// Hashing and comparing short text with the masked loads of AVX-512, which read exactly the text's
// bytes. That takes a third off a look-up.
#ifndef PERFTRACK_TEXT_MASKED_HPP_
#define PERFTRACK_TEXT_MASKED_HPP_

#include <cstdint>
#include <string_view>

#ifdef __x86_64__
#include <immintrin.h>
// A function with this may be called only if masked::available.
#define PERFTRACK_MASKED __attribute__((target("avx512bw,avx512vl,bmi2,aes")))
#else
#define PERFTRACK_MASKED
#endif

namespace perftrack::text::masked {

constexpr std::size_t kMostBytes = 64;

#ifdef __x86_64__

// Set as the library is loaded.
inline const bool available = [] {
  __builtin_cpu_init();
  return __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl") &&
         __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("aes");
}();

// The text, padded with zeros. One register of 512 bits would lower some processors' clock rates.
struct Padded {
  PERFTRACK_MASKED Padded(const char* text, std::size_t size) {
    const std::uint64_t mask = _bzhi_u64(UINT64_MAX, size);
    const std::uintptr_t second_half = reinterpret_cast<std::uintptr_t>(text) + sizeof low;
    low = _mm256_maskz_loadu_epi8(mask, text);
    high = _mm256_maskz_loadu_epi8(mask >> 32, reinterpret_cast<const void*>(second_half));
  }

  __m256i low;
  __m256i high;
};

// Each 16 bytes go through at least two rounds of AES, which spread any byte over all the rest.
PERFTRACK_MASKED inline std::uint64_t Hash(std::string_view text, std::uint64_t seed) {
  const Padded padded(text.data(), text.size());
  const __m128i key = _mm_cvtsi64_si128(static_cast<long long>(seed));
  __m128i hash = _mm256_castsi256_si128(padded.low) ^ key;
  hash = _mm_aesenc_si128(hash, _mm256_extracti128_si256(padded.low, 1));
  hash = _mm_aesenc_si128(hash, _mm256_castsi256_si128(padded.high));
  hash = _mm_aesenc_si128(hash, _mm256_extracti128_si256(padded.high, 1));
  hash = _mm_aesenc_si128(_mm_aesenc_si128(hash, key), key);
  return static_cast<std::uint64_t>(_mm_cvtsi128_si64(hash));
}

PERFTRACK_MASKED inline bool Equals(std::string_view text, const char* bytes) {
  const Padded a(text.data(), text.size());
  const Padded b(bytes, text.size());
  const __m256i differences = (a.low ^ b.low) | (a.high ^ b.high);
  return _mm256_testz_si256(differences, differences) != 0;
}

#else

constexpr bool available = false;
inline std::uint64_t Hash(std::string_view, std::uint64_t) { __builtin_unreachable(); }
inline bool Equals(std::string_view, const char*) { __builtin_unreachable(); }

#endif

}  // namespace perftrack::text::masked

#endif  // PERFTRACK_TEXT_MASKED_HPP_
