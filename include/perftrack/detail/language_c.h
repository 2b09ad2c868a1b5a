// What sites.h needs from C99: pieces from values, and the variables of a site.
#ifndef PERFTRACK_DETAIL_LANGUAGE_C_H_
#define PERFTRACK_DETAIL_LANGUAGE_C_H_

#include <perftrack/detail/abi.h>

// Applies `f` to the category and to each of up to 11 pieces.
#define PERFTRACK_EACH_1_(f, x, ...) f(x)
#define PERFTRACK_EACH_2_(f, x, ...) f(x) PERFTRACK_EACH_1_(f, __VA_ARGS__)
#define PERFTRACK_EACH_3_(f, x, ...) f(x) PERFTRACK_EACH_2_(f, __VA_ARGS__)
#define PERFTRACK_EACH_4_(f, x, ...) f(x) PERFTRACK_EACH_3_(f, __VA_ARGS__)
#define PERFTRACK_EACH_5_(f, x, ...) f(x) PERFTRACK_EACH_4_(f, __VA_ARGS__)
#define PERFTRACK_EACH_6_(f, x, ...) f(x) PERFTRACK_EACH_5_(f, __VA_ARGS__)
#define PERFTRACK_EACH_7_(f, x, ...) f(x) PERFTRACK_EACH_6_(f, __VA_ARGS__)
#define PERFTRACK_EACH_8_(f, x, ...) f(x) PERFTRACK_EACH_7_(f, __VA_ARGS__)
#define PERFTRACK_EACH_9_(f, x, ...) f(x) PERFTRACK_EACH_8_(f, __VA_ARGS__)
#define PERFTRACK_EACH_10_(f, x, ...) f(x) PERFTRACK_EACH_9_(f, __VA_ARGS__)
#define PERFTRACK_EACH_11_(f, x, ...) f(x) PERFTRACK_EACH_10_(f, __VA_ARGS__)
#define PERFTRACK_EACH_12_(f, x, ...) f(x) PERFTRACK_EACH_11_(f, __VA_ARGS__)
#define PERFTRACK_PICK_(a, b, c, d, e, f, g, h, i, j, k, l, n, ...) PERFTRACK_EACH_##n##_
#define PERFTRACK_EACH_(f, ...)                                                       \
  PERFTRACK_PICK_(__VA_ARGS__, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, KEY_IS_MISSING, 0) \
  (f, __VA_ARGS__, 0)

PERFTRACK_INLINE_ struct perftrack_piece perftrack_string(const void* text) {
  return perftrack_pointer(text, PERFTRACK_STRING_);
}

PERFTRACK_INLINE_ struct perftrack_piece perftrack_category(const char* text) {
  return perftrack_string(text);
}

PERFTRACK_INLINE_ struct perftrack_piece perftrack_signed(long long number) {
  return perftrack_word((uint64_t)number, PERFTRACK_SIGNED_);
}

PERFTRACK_INLINE_ struct perftrack_piece perftrack_unsigned(unsigned long long number) {
  return perftrack_word(number, PERFTRACK_UNSIGNED_);
}

PERFTRACK_INLINE_ struct perftrack_piece perftrack_double(long double number) {
  const union {
    double real;
    uint64_t bits;
  } both = {(double)number};
  return perftrack_word(both.bits, PERFTRACK_DOUBLE_);
}

PERFTRACK_INLINE_ struct perftrack_piece perftrack_float(float number) {
  const union {
    float real;
    uint32_t bits;
  } both = {number};
  return perftrack_word(both.bits, PERFTRACK_FLOAT_);
}

PERFTRACK_INLINE_ struct perftrack_piece perftrack_char(char byte) {
  return perftrack_word((unsigned char)byte, PERFTRACK_BYTE_);
}

PERFTRACK_INLINE_ struct perftrack_piece perftrack_bool(int truth) {
  return perftrack_string(truth ? "true" : "false");
}

#define PERFTRACK_CATEGORY_(category) perftrack_category(category)
#define PERFTRACK_FIRST_(first, ...) first
#define PERFTRACK_SIZE_OF_(names) (sizeof(names) / sizeof((names)[0]))

#if !PERFTRACK_ENABLED

// Plain C99, for any compiler. The arguments only count as used.
#define PERFTRACK_USE_(x) (void)(x),
#define PERFTRACK_CHECK_KEY_(...)               \
  (PERFTRACK_EACH_(PERFTRACK_USE_, __VA_ARGS__) \
       PERFTRACK_CATEGORY_(PERFTRACK_FIRST_(__VA_ARGS__, 0)))
#define PERFTRACK_AMOUNT_(number) ((number) < 1)
#define PERFTRACK_INDEX_(number) ((number) | 1)

#else

#include <perftrack/detail/routes.h>

// clang-format off
#define PERFTRACK_NUMBERS_                                                       \
  unsigned long: perftrack_unsigned, unsigned long long: perftrack_unsigned,     \
  double: perftrack_double, long double: perftrack_double, default: perftrack_signed
#define PERFTRACK_PIECE_(x) __extension__ _Generic((x),                          \
  char*: perftrack_string, const char*: perftrack_string, void*: perftrack_string, \
  const void*: perftrack_string, unsigned char*: perftrack_string,               \
  const unsigned char*: perftrack_string, char: perftrack_char, _Bool: perftrack_bool, \
  float: perftrack_float, __typeof__(perftrack_string(0)): perftrack_same, PERFTRACK_NUMBERS_)(x)
#define PERFTRACK_AMOUNT_(x) __extension__ _Generic((x), float: perftrack_double, PERFTRACK_NUMBERS_)(x)
// clang-format on
#define PERFTRACK_INDEX_(number) perftrack_signed((long long)(number))
#define PERFTRACK_LISTED_(x) PERFTRACK_PIECE_(x),
#define PERFTRACK_PIECES_(...) \
  ((const struct perftrack_piece[]){PERFTRACK_EACH_(PERFTRACK_LISTED_, __VA_ARGS__)})

PERFTRACK_INLINE_ struct perftrack_piece perftrack_same(struct perftrack_piece piece) {
  return piece;
}

// Where a constant is required, __builtin_constant_p holds for literals only, whatever the
// optimiser may prove later.
#define PERFTRACK_AND_LITERAL_(x) &__builtin_choose_expr(__builtin_constant_p(x), 1, 0)
#define PERFTRACK_IS_CONSTANT_(...) (1 PERFTRACK_EACH_(PERFTRACK_AND_LITERAL_, __VA_ARGS__))
#define PERFTRACK_IS_FIXED_(category, names) (1 PERFTRACK_AND_LITERAL_(category))

#define PERFTRACK_AT_RUN_TIME_() 1
#define PERFTRACK_SITE_ perftrack_site
#define PERFTRACK_DECLARE_SITE_(kind, route, constant) \
  enum { perftrack_constant = (constant) };            \
  static struct perftrack_site perftrack_site =        \
      PERFTRACK_NEW_SITE_(kind, perftrack_constant ? (route) : PERFTRACK_VARYING_)

#define PERFTRACK_PLUS_ONE_(x) +1  // NOLINT(bugprone-macro-parentheses): it is part of a sum.
#define PERFTRACK_COUNT_(...) (0 PERFTRACK_EACH_(PERFTRACK_PLUS_ONE_, __VA_ARGS__))
#define PERFTRACK_BIT_(x, bit) (unsigned)(1 PERFTRACK_AND_LITERAL_(x)) << (bit)
#define PERFTRACK_FIXED_(a, b, c, d, e, f, g, h, ...)                                          \
  (PERFTRACK_BIT_(a, 0) | PERFTRACK_BIT_(b, 1) | PERFTRACK_BIT_(c, 2) | PERFTRACK_BIT_(d, 3) | \
   PERFTRACK_BIT_(e, 4) | PERFTRACK_BIT_(f, 5) | PERFTRACK_BIT_(g, 6) | PERFTRACK_BIT_(h, 7))
#define PERFTRACK_FIND_(site, ...)                                         \
  __extension__({                                                          \
    struct perftrack_piece perftrack_spare[PERFTRACK_COUNT_(__VA_ARGS__)]; \
    perftrack_find(site, PERFTRACK_PIECES_(__VA_ARGS__), perftrack_spare,  \
                   PERFTRACK_COUNT_(__VA_ARGS__),                          \
                   PERFTRACK_FIXED_(__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0));    \
  })
#define PERFTRACK_VM_STEPS_(site, steps, instruction, function, file, line) \
  perftrack_v1_add_vm_steps(site, steps, PERFTRACK_PIECES_(instruction, function, file, line))

static inline struct perftrack_piece perftrack_name_at(const void* names, size_t index) {
  return perftrack_string(((const char* const*)names)[index]);
}

// This compiles only if `names` is one static array of char pointers.
#define PERFTRACK_COUNT_NAMED_(count, category, names, ...)                               \
  static const struct perftrack_names perftrack_names = {                                 \
      names,                                                                              \
      __extension__ _Generic(&(names)[0], char** : 1, char* const* : 1, const char** : 1, \
                             const char* const* : 1) *                                    \
          PERFTRACK_SIZE_OF_(names),                                                      \
      perftrack_name_at};                                                                 \
  count(&PERFTRACK_SITE_, PERFTRACK_CATEGORY_(category), __VA_ARGS__, &perftrack_names)

#define PERFTRACK_FUNCTION_NAME_ perftrack_pointer(__func__, PERFTRACK_FUNCTION_)
#define PERFTRACK_TIMER_GUARD_(name) \
  struct perftrack_timer name __attribute__((cleanup(perftrack_close_timer)))
#define PERFTRACK_SAMPLE_GUARD_(name, opened)                                                   \
  const struct perftrack_sample name __attribute__((cleanup(perftrack_close_sample), unused)) = \
      (opened)
// C has no constructors inside a function, but the loader calls whatever this section lists.
#define PERFTRACK_NEED_OBSERVER_(name)                                        \
  static void (*(name))(void) __attribute__((section(".init_array"), used)) = \
      perftrack_v1_start_observer

#endif  // PERFTRACK_ENABLED

#endif  // PERFTRACK_DETAIL_LANGUAGE_C_H_
