// From a key to its target: the place in this thread's shard that counts it. For C and C++.
//
// A key is looked up by its pieces as they are, with nothing formatted or joined. Only on a miss
// does the library spell out the text, which is what makes two keys the same.
#ifndef PERFTRACK_DETAIL_LOOKUP_H_
#define PERFTRACK_DETAIL_LOOKUP_H_

#include <perftrack/detail/state.h>
#include <perftrack/detail/text_hash.h>

// Unrolled, the loops over a call site's pieces fold its literals into constants.
#ifdef perftrack_EXPORTS
#define PERFTRACK_UNROLL_ _Pragma("GCC unroll 2")  // In the library their number is not known.
#else
#define PERFTRACK_UNROLL_ _Pragma("GCC unroll 64")
#endif

enum {
  // These are bytes.
  PERFTRACK_PIECE_TEXT_,
  PERFTRACK_PIECE_TYPE_,      // A mangled name.
  PERFTRACK_PIECE_FUNCTION_,  // A __PRETTY_FUNCTION__. The next piece is its file and line.
  // These are one word.
  PERFTRACK_PIECE_CHAR_,
  PERFTRACK_PIECE_SIGNED_,
  PERFTRACK_PIECE_UNSIGNED_,
  PERFTRACK_PIECE_FLOAT_,
  PERFTRACK_PIECE_DOUBLE_
};

// Set in a character that is not one byte, to have it encoded as UTF-8.
#define PERFTRACK_CODE_POINT_ (UINT64_C(1) << 32)

// The first piece of a look-up is the category.
struct perftrack_piece {
  const char* data;
  uint64_t word;  // The size of `data`, or else the value.
  uint64_t type;  // A whole word, or copying a new piece would stall.
};

// The library's side of a look-up. These return null only if the event cannot be counted.
PERFTRACK_ENTRY_ void* perftrack_resolve(struct perftrack_module* module, unsigned kind,
                                         const struct perftrack_piece* pieces,
                                         size_t count) PERFTRACK_NOEXCEPT_;
// Also gives `*site` a slot, and fills it for this thread.
PERFTRACK_ENTRY_ __attribute__((cold)) void* perftrack_resolve_site(
    uint32_t* site, struct perftrack_module* module, unsigned kind,
    const struct perftrack_piece* pieces, size_t count) PERFTRACK_NOEXCEPT_;

PERFTRACK_INLINE_ uint32_t perftrack_tag(uint32_t module_tag, unsigned kind, size_t count) {
  return module_tag + PERFTRACK_CAST_(uint32_t, kind << 8 | count);
}

PERFTRACK_INLINE_ int perftrack_has_bytes(const struct perftrack_piece* piece) {
  return piece->type < PERFTRACK_PIECE_CHAR_;
}

PERFTRACK_INLINE_ size_t perftrack_piece_size(const struct perftrack_piece* piece) {
  return perftrack_has_bytes(piece) ? piece->word : sizeof piece->word;
}

PERFTRACK_INLINE_ uint64_t perftrack_shape(const struct perftrack_piece* piece) {
  return perftrack_piece_size(piece) * 8 + piece->type;
}

PERFTRACK_INLINE_ uint32_t perftrack_hash_pieces(uint32_t tag, const struct perftrack_piece* pieces,
                                                 size_t count, struct perftrack_words* words) {
  uint64_t hash = 0;
  PERFTRACK_UNROLL_
  for (size_t i = 0; i < count; ++i) {
    if (perftrack_has_bytes(&pieces[i])) {
      hash = perftrack_load_and_hash(pieces[i].data, pieces[i].word, hash, &words[i]);
    } else {
      words[i] = perftrack_load_words(PERFTRACK_NULL_, 0);
      hash = perftrack_hash_word(pieces[i].word, hash);
    }
  }
  return PERFTRACK_CAST_(uint32_t, hash) + tag;
}

PERFTRACK_INLINE_ int perftrack_matches(const struct perftrack_cell* cell, uint32_t tag,
                                        const struct perftrack_piece* pieces, size_t count,
                                        const struct perftrack_words* words) {
  if (PERFTRACK_UNLIKELY_(cell->tag != tag)) return 0;
  const char* shapes = PERFTRACK_BITS_(const char*, cell + 1);
  const char* bytes = shapes + count * sizeof(uint16_t);
  PERFTRACK_UNROLL_
  for (size_t i = 0; i < count; ++i) {
    uint16_t shape;
    __builtin_memcpy(&shape, shapes + i * sizeof shape, sizeof shape);
    if (PERFTRACK_UNLIKELY_(shape != perftrack_shape(&pieces[i]))) return 0;
    const int same = perftrack_has_bytes(&pieces[i])
                         ? perftrack_equals(pieces[i].data, pieces[i].word, &words[i], bytes)
                         : pieces[i].word == perftrack_load8(bytes);
    if (PERFTRACK_UNLIKELY_(!same)) return 0;
    bytes += perftrack_piece_size(&pieces[i]);
  }
  return 1;
}

// `words` has room for those of each piece.
PERFTRACK_INLINE_ struct perftrack_cell* perftrack_find(const struct perftrack_thread* thread,
                                                        uint32_t tag,
                                                        const struct perftrack_piece* pieces,
                                                        size_t count,
                                                        struct perftrack_words* words) {
  size_t at = perftrack_hash_pieces(tag, pieces, count, words);
  // The mask first: if a signal handler grows the table in between, the old mask still fits.
  const size_t mask = PERFTRACK_LOAD_(thread->mask);
  struct perftrack_cell* const* table =
      PERFTRACK_BITS_(struct perftrack_cell* const*,
                      PERFTRACK_BITS_(uintptr_t, thread) + PERFTRACK_LOAD_(thread->table));
  for (;; ++at) {
    struct perftrack_cell* cell = table[at & mask];
    if (PERFTRACK_UNLIKELY_(!cell)) return PERFTRACK_NULL_;
    if (PERFTRACK_LIKELY_(perftrack_matches(cell, tag, pieces, count, words))) return cell;
  }
}

PERFTRACK_INLINE_ void* perftrack_target_of(struct perftrack_cell* cell, unsigned kind) {
  return kind == PERFTRACK_EVENT_ ? cell : cell->by_kind.body;
}

// The target of a key that may vary. `spare` and `words` have room for each piece. Passing the
// library a copy lets the originals stay in registers.
PERFTRACK_INLINE_ void* perftrack_keyed_target(struct perftrack_module* module, unsigned kind,
                                               const struct perftrack_piece* pieces, size_t count,
                                               struct perftrack_piece* spare,
                                               struct perftrack_words* words) {
#ifdef __OPTIMIZE__
  const uint32_t tag = perftrack_tag(PERFTRACK_LOAD_(module->tag), kind, count);
  struct perftrack_cell* cell = perftrack_find(perftrack_this_thread(), tag, pieces, count, words);
  if (PERFTRACK_LIKELY_(cell)) return perftrack_target_of(cell, kind);
  PERFTRACK_UNROLL_
  for (size_t i = 0; i < count; ++i) spare[i] = pieces[i];
  return perftrack_resolve(module, kind, spare, count);
#else
  // The library's optimised copy of the search beats an unoptimised one here.
  (void)spare;
  (void)words;
  return perftrack_resolve(module, kind, pieces, count);
#endif
}

// The target of a constant key, or null the first time in each thread.
#define PERFTRACK_CACHED_(site) perftrack_this_thread()->slots[PERFTRACK_LOAD_(site)]

#endif  // PERFTRACK_DETAIL_LOOKUP_H_
