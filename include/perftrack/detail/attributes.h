// What differs between compilers, platforms and the two languages.
#ifndef PERFTRACK_DETAIL_ATTRIBUTES_H_
#define PERFTRACK_DETAIL_ATTRIBUTES_H_

// Where the library cannot be built, the macros still compile, and do nothing.
#if defined(__linux__) && defined(__LP64__) && defined(__GNUC__)
#define PERFTRACK_SUPPORTED_ 1
#define PERFTRACK_API __attribute__((visibility("default")))
#else
#define PERFTRACK_SUPPORTED_ 0
#define PERFTRACK_API
#endif

#ifndef PERFTRACK_ENABLED
#if PERFTRACK_SUPPORTED_ && !defined(NDEBUG)
#define PERFTRACK_ENABLED 1
#else
#define PERFTRACK_ENABLED 0
#endif
#elif PERFTRACK_ENABLED && !PERFTRACK_SUPPORTED_
#error "perftrack records only on 64-bit Linux. Define PERFTRACK_ENABLED as 0 for this platform."
#endif

#ifdef __GNUC__
#define PERFTRACK_ATTRIBUTE_(...) __attribute__((__VA_ARGS__))
#else
#define PERFTRACK_ATTRIBUTE_(...)
#endif

// Inlined even without optimisation, so that a call site leaves no function behind.
#define PERFTRACK_ALWAYS_INLINE_ inline PERFTRACK_ATTRIBUTE_(always_inline)
#define PERFTRACK_INLINE_ static PERFTRACK_ALWAYS_INLINE_ PERFTRACK_ATTRIBUTE_(unused)

#ifdef __OPTIMIZE__
#define PERFTRACK_LIKELY_(condition) __builtin_expect(!!(condition), 1)
#define PERFTRACK_UNLIKELY_(condition) __builtin_expect(!!(condition), 0)
#else
#define PERFTRACK_LIKELY_(condition) (!!(condition))
#define PERFTRACK_UNLIKELY_(condition) (!!(condition))
#endif

#ifdef __cplusplus
#define PERFTRACK_NOEXCEPT_ noexcept
#define PERFTRACK_NULL_ nullptr
#define PERFTRACK_CAST_(type, value) static_cast<type>(value)
#define PERFTRACK_BITS_(type, value) reinterpret_cast<type>(value)
#define PERFTRACK_EXTERN_ extern "C" PERFTRACK_API
#else
#define PERFTRACK_NOEXCEPT_
#define PERFTRACK_NULL_ ((void*)0)
#define PERFTRACK_CAST_(type, value) ((type)(value))
#define PERFTRACK_BITS_(type, value) ((type)(value))
#define PERFTRACK_EXTERN_ extern PERFTRACK_API
#endif

// A library function that call sites use. Skipping the PLT saves a jump, and keeps the dynamic
// linker's lazy binding out of timed code and signal handlers.
#if PERFTRACK_SUPPORTED_ && !defined(__clang__)
#define PERFTRACK_ENTRY_ PERFTRACK_EXTERN_ __attribute__((noplt))
#else
#define PERFTRACK_ENTRY_ PERFTRACK_EXTERN_
#endif

#if defined(__SANITIZE_THREAD__)
#define PERFTRACK_TSAN_
#elif defined(__has_feature)
#if __has_feature(thread_sanitizer)
#define PERFTRACK_TSAN_
#endif
#endif

#endif  // PERFTRACK_DETAIL_ATTRIBUTES_H_
