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
  return site ? perftrack_resolve_site(site, 0, 1, module, kind, pieces, 2)
              : perftrack_keyed_target(module, kind, pieces, spare, 2);
}

#if PERFTRACK_ENABLED
// `name` is null for an index out of range, and `row` is null if the site may not cache.
static __attribute__((noinline, unused)) void* perftrack_named_target(
    uint32_t* row, size_t width, struct perftrack_module* module, const char* category,
    int64_t index, const char* name) {
  const struct perftrack_piece pieces[] = {perftrack_text(category),
                                           name ? perftrack_text(name) : perftrack_number(index)};
  return row && (uint64_t)index < width ? perftrack_resolve_site(row, (size_t)index, width, module,
                                                                 PERFTRACK_EVENT_, pieces, 2)
                                        : perftrack_resolve(module, PERFTRACK_EVENT_, pieces, 2);
}
#endif

PERFTRACK_INLINE_ void perftrack_add_named_steps(struct perftrack_module* module, uint64_t steps,
                                                 const char* instruction, const char* function,
                                                 const char* file, int64_t line) {
  const struct perftrack_piece place[] = {perftrack_text(instruction), perftrack_text(function),
                                          perftrack_text(file), perftrack_number(line)};
  perftrack_add_vm_steps(module, steps, place);
}

PERFTRACK_INLINE_ uint64_t perftrack_count_of(__int128_t count) {
  return count < 0 ? 0 : (uint64_t)count;
}

PERFTRACK_INLINE_ int64_t perftrack_value_of(__int128_t value) {
  return value > INT64_MAX ? INT64_MAX : (int64_t)value;
}

#define PERFTRACK_IS_TRACKING_() PERFTRACK_LIKELY_(PERFTRACK_LOAD_(perftrack_tracking_on))

// Where a constant is required, __builtin_constant_p holds for string literals only, whatever the
// optimiser may prove later.
#define PERFTRACK_IS_LITERAL_(text) __builtin_choose_expr(__builtin_constant_p(text), 1, 0)

#define PERFTRACK_TARGET_(kind, category, key)                                                 \
  __extension__({                                                                              \
    enum { perftrack_fixed = PERFTRACK_IS_LITERAL_(category) & PERFTRACK_IS_LITERAL_(key) };   \
    static uint32_t perftrack_site = PERFTRACK_NO_SLOT_;                                       \
    void* perftrack_target = perftrack_fixed ? PERFTRACK_CACHED_(perftrack_site, 0) : 0;       \
    if (PERFTRACK_UNLIKELY_(!perftrack_target)) {                                              \
      perftrack_target = perftrack_string_target(perftrack_fixed ? &perftrack_site : 0,        \
                                                 &perftrack_this_module, kind, category, key); \
    }                                                                                          \
    perftrack_target;                                                                          \
  })

// The initialiser fails to compile unless `names` is one static array.
#define PERFTRACK_INDEXED_TARGET_(category, index, names)                                         \
  __extension__({                                                                                 \
    static __typeof__(names[0])(*const perftrack_names)[sizeof names / sizeof names[0]] = &names; \
    enum {                                                                                        \
      perftrack_width = sizeof names / sizeof names[0],                                           \
      perftrack_fixed = PERFTRACK_IS_LITERAL_(category) &                                         \
                        (sizeof names / sizeof names[0] <= PERFTRACK_WIDEST_SITE_)                \
    };                                                                                            \
    static uint32_t perftrack_site = PERFTRACK_NO_SLOT_;                                          \
    const int64_t perftrack_index = (int64_t)(index);                                             \
    const int perftrack_named = PERFTRACK_LIKELY_((uint64_t)perftrack_index < perftrack_width);   \
    void* perftrack_target = perftrack_fixed != 0 && perftrack_named                              \
                                 ? PERFTRACK_CACHED_(perftrack_site, (size_t)perftrack_index)     \
                                 : 0;                                                             \
    if (PERFTRACK_UNLIKELY_(!perftrack_target)) {                                                 \
      perftrack_target = perftrack_named_target(                                                  \
          perftrack_fixed ? &perftrack_site : 0, perftrack_width, &perftrack_this_module,         \
          category, perftrack_index, perftrack_named ? (*perftrack_names)[perftrack_index] : 0);  \
    }                                                                                             \
    perftrack_target;                                                                             \
  })

#define PERFTRACK_AS_COUNT_(number) perftrack_count_of(number)
#define PERFTRACK_AS_VALUE_(number) perftrack_value_of(number)
#define PERFTRACK_ADD_VM_STEPS_(...) perftrack_add_named_steps(&perftrack_this_module, __VA_ARGS__)
#define PERFTRACK_CHECK_KEY_(category, key) perftrack_string_target(0, 0, 0, category, key)
#define PERFTRACK_CHECK_INDEXED_(category, index, names) \
  PERFTRACK_CHECK_KEY_(category, names[(size_t)(index)])
#define PERFTRACK_CHECK_PLACE_(...) perftrack_add_named_steps(0, 0, __VA_ARGS__)

#endif  // PERFTRACK_DETAIL_SITES_H_
