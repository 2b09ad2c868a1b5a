// Compiler attributes that the C and C++ headers share.
#ifndef PERFTRACK_DETAIL_ATTRIBUTES_H_
#define PERFTRACK_DETAIL_ATTRIBUTES_H_

#define PERFTRACK_API __attribute__((visibility("default")))

// Inlined even without optimisation, so that a call site leaves no function behind.
#define PERFTRACK_ALWAYS_INLINE_ inline __attribute__((always_inline))
#define PERFTRACK_INLINE_ static PERFTRACK_ALWAYS_INLINE_ __attribute__((unused))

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
#if __has_attribute(noplt)
#define PERFTRACK_ENTRY_ PERFTRACK_EXTERN_ __attribute__((noplt))
#else
#define PERFTRACK_ENTRY_ PERFTRACK_EXTERN_
#endif

#endif  // PERFTRACK_DETAIL_ATTRIBUTES_H_
