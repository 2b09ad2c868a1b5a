// The C side of the recording macros: see macros.h for what it supplies.
#ifndef PERFTRACK_DETAIL_SITES_H_
#define PERFTRACK_DETAIL_SITES_H_

#include <perftrack/detail/macros.h>

PERFTRACK_INLINE_ struct perftrack_piece perftrack_text(const char* text) {
  if (!text) text = "(null)";
  return (struct perftrack_piece){text, __builtin_strlen(text), PERFTRACK_PIECE_TEXT_};
}

PERFTRACK_INLINE_ struct perftrack_piece perftrack_number(int64_t number) {
  return (struct perftrack_piece){0, (uint64_t)number, PERFTRACK_PIECE_SIGNED_};
}

// `site` is null if the category or key may vary.
PERFTRACK_INLINE_ void* perftrack_string_target(uint32_t* site, struct perftrack_module* module,
                                                unsigned kind, const char* category,
                                                const char* key) {
  const struct perftrack_piece pieces[] = {perftrack_text(category), perftrack_text(key)};
  struct perftrack_piece spare[2];
  struct perftrack_words words[2];
  return site ? perftrack_resolve_site(site, module, kind, pieces, 2)
              : perftrack_keyed_target(module, kind, pieces, 2, spare, words);
}

#if PERFTRACK_ENABLED
static __attribute__((noinline, cold, unused)) void perftrack_count_literal(
    uint32_t* site, struct perftrack_module* module, const char* category, const char* key) {
  const struct perftrack_piece pieces[] = {perftrack_text(category), perftrack_text(key)};
  perftrack_count_constant(site, module, pieces, 2);
}

static inline struct perftrack_piece perftrack_name_at(const void* names, size_t index) {
  const char* name = ((const char* const*)names)[index];
  return name ? perftrack_text(name) : (struct perftrack_piece){0, 0, PERFTRACK_PIECE_TEXT_};
}

// Out of line, to keep an interpreter's dispatch small.
static __attribute__((noinline, unused)) void perftrack_count_named(uint32_t* site, intptr_t cache,
                                                                    const char* category,
                                                                    int64_t index,
                                                                    const void* names,
                                                                    size_t size) {
  const struct perftrack_row row = {perftrack_text(category), names, size, perftrack_name_at};
  perftrack_count_indexed(site, cache, &perftrack_this_module, &row, perftrack_number(index));
}
#endif

PERFTRACK_INLINE_ void perftrack_add_named_steps(struct perftrack_module* module, uint64_t steps,
                                                 const char* instruction, const char* function,
                                                 const char* file, __int128_t line) {
  const struct perftrack_piece place[] = {perftrack_text(instruction), perftrack_text(function),
                                          perftrack_text(file), perftrack_number((int64_t)line)};
  perftrack_add_vm_steps(module, steps, place);
}

PERFTRACK_INLINE_ uint64_t perftrack_count_of(__int128_t count) {
  return count < 0 ? 0 : (uint64_t)count;
}

PERFTRACK_INLINE_ int64_t perftrack_value_of(__int128_t value) {
  return value > INT64_MAX ? INT64_MAX : (int64_t)value;
}

#define PERFTRACK_AT_RUN_TIME_() 1

// Where a constant is required, __builtin_constant_p holds for string literals only, whatever the
// optimiser may prove later.
#define PERFTRACK_IS_LITERAL_(text) __builtin_choose_expr(__builtin_constant_p(text), 1, 0)

#define PERFTRACK_TARGET_(kind, category, key)                                                 \
  __extension__({                                                                              \
    enum { perftrack_fixed = PERFTRACK_IS_LITERAL_(category) & PERFTRACK_IS_LITERAL_(key) };   \
    static uint32_t perftrack_site = PERFTRACK_NO_SLOT_;                                       \
    void* perftrack_target = perftrack_fixed ? PERFTRACK_CACHED_(perftrack_site) : 0;          \
    if (PERFTRACK_UNLIKELY_(!perftrack_target)) {                                              \
      perftrack_target = perftrack_string_target(perftrack_fixed ? &perftrack_site : 0,        \
                                                 &perftrack_this_module, kind, category, key); \
    }                                                                                          \
    perftrack_target;                                                                          \
  })

#define PERFTRACK_COUNT_EVENT_(category, key)                                                 \
  enum { perftrack_fixed = PERFTRACK_IS_LITERAL_(category) & PERFTRACK_IS_LITERAL_(key) };    \
  static uint32_t perftrack_site = PERFTRACK_NO_PLACE_;                                       \
  if (!perftrack_fixed) {                                                                     \
    perftrack_add_event(                                                                      \
        perftrack_string_target(0, &perftrack_this_module, PERFTRACK_EVENT_, category, key)); \
  } else if (PERFTRACK_UNLIKELY_(!PERFTRACK_TRY_COUNT_(perftrack_site, 0)))                   \
  perftrack_count_literal(&perftrack_site, &perftrack_this_module, category, key)

#define PERFTRACK_SIZE_OF_(names) (sizeof(names) / sizeof((names)[0]))
#define PERFTRACK_POINTERS_(names)                                                              \
  _Generic(&(names)[0], char** : 1, char* const* : 1, const char** : 1, const char* const* : 1, \
           default : 0)

// The initialiser fails to compile unless `names` is one static array.
#define PERFTRACK_COUNT_INDEXED_(category, index, names)                                       \
  _Static_assert(PERFTRACK_POINTERS_(names), "The names must be an array of char pointers.");  \
  static __typeof__((names)[0])(*const perftrack_names)[PERFTRACK_SIZE_OF_(names)] = &(names); \
  enum { perftrack_fixed = PERFTRACK_IS_LITERAL_(category) };                                  \
  static uint32_t perftrack_site = PERFTRACK_NO_PLACE_;                                        \
  const int64_t perftrack_index = (int64_t)(index);                                            \
  intptr_t perftrack_cache = 0;                                                                \
  if (!perftrack_fixed ||                                                                      \
      PERFTRACK_UNLIKELY_(!PERFTRACK_TRY_ROW_(perftrack_site, (size_t)perftrack_index,         \
                                              PERFTRACK_SIZE_OF_(names), perftrack_cache)))    \
  perftrack_count_named(perftrack_fixed ? &perftrack_site : 0, perftrack_cache, category,      \
                        perftrack_index, perftrack_names, PERFTRACK_SIZE_OF_(names))

#define PERFTRACK_AS_COUNT_(number) perftrack_count_of(number)
#define PERFTRACK_AS_VALUE_(number) perftrack_value_of(number)
#define PERFTRACK_ADD_VM_STEPS_(...) perftrack_add_named_steps(&perftrack_this_module, __VA_ARGS__)
#define PERFTRACK_CHECK_KEY_(category, key) perftrack_string_target(0, 0, 0, category, key)
#define PERFTRACK_CHECK_INDEXED_(category, index, names) \
  PERFTRACK_CHECK_KEY_(category, (names)[(size_t)(index)])
#define PERFTRACK_CHECK_PLACE_(...) perftrack_add_named_steps(0, 0, __VA_ARGS__)

#endif  // PERFTRACK_DETAIL_SITES_H_
