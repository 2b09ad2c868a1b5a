// The C++ side of the recording macros: see macros.h for what it supplies.
#ifndef PERFTRACK_DETAIL_SITES_HPP_
#define PERFTRACK_DETAIL_SITES_HPP_

#include <perftrack/detail/macros.h>

#include <perftrack/detail/pieces.hpp>

namespace perftrack::detail {

// A static variable inside an inline function would be an STB_GNU_UNIQUE symbol, and one of those
// stops a plug-in from ever being unloaded.
template <class Tag>
[[maybe_unused]] static uint32_t slot_of = PERFTRACK_NO_SLOT_;
template <class Tag>
[[maybe_unused]] static uint32_t place_of = PERFTRACK_NO_PLACE_;

constexpr uint64_t Checksum(const Piece& piece) noexcept {
  uint64_t sum = piece.word;
  if (piece.type >= PERFTRACK_PIECE_CHAR_) return sum;
  for (uint64_t i = 0; i < piece.word; ++i) sum += static_cast<unsigned char>(piece.data[i]);
  return sum;
}

// A constant expression only if every byte of the category and key is one.
template <class Name, class... Key>
constexpr uint64_t ReadEveryByte(const Name& category, const Key&... key) noexcept {
  static_assert(sizeof...(Key) >= 1 && sizeof...(Key) < 64, "A key has from 1 to 63 pieces.");
  return (Checksum(CategoryPiece(category)) + ... + Checksum(PieceOf(Prepare(key))));
}

// A constant expression only if `names` is always the same variable. The library checks that it is
// a static one.
template <class Names>
constexpr bool ReadAddress(const Names& names) noexcept {
  const char elsewhere = 0;
  return static_cast<const void*>(&names) == &elsewhere;
}

template <class... Pieces>
PERFTRACK_ALWAYS_INLINE_ void* Find(perftrack_module* module, unsigned kind,
                                    const Pieces&... given) noexcept {
  const Piece pieces[] = {given...};
  Piece spare[sizeof...(Pieces)];
  perftrack_words words[sizeof...(Pieces)];
  return perftrack_keyed_target(module, kind, pieces, sizeof...(Pieces), spare, words);
}

// Inlined without optimisation, it would only add hundreds of bytes to the caller's stack frame.
template <class Name, class... Key>
#ifdef __OPTIMIZE__
PERFTRACK_ALWAYS_INLINE_
#endif
    static void*
    KeyedTarget(perftrack_module* module, unsigned kind, const Name& category,
                const Key&... key) noexcept {
  return Find(module, kind, CategoryPiece(category), PieceOf(Prepare(key))...);
}

// Calls `enter(pieces, count)`, for a constant key's first use in a thread.
template <class Enter, class Name, class... Key>
__attribute__((noinline, cold)) static auto WithPieces(Enter enter, const Name& category,
                                                       const Key&... key) noexcept {
  return [&](const auto&... prepared) {
    const Piece pieces[] = {CategoryPiece(category), PieceOf(prepared)...};
    return enter(pieces, 1 + sizeof...(Key));
  }(Prepare(key)...);
}

struct FillSlot {
  uint32_t* site;
  perftrack_module* module;
  unsigned kind;
  PERFTRACK_ALWAYS_INLINE_ void* operator()(const Piece* pieces, std::size_t count) const noexcept {
    return perftrack_resolve_site(site, module, kind, pieces, count);
  }
};

struct CountConstant {
  uint32_t* site;
  perftrack_module* module;
  PERFTRACK_ALWAYS_INLINE_ void operator()(const Piece* pieces, std::size_t count) const noexcept {
    perftrack_count_constant(site, module, pieces, count);
  }
};

template <class Number>
PERFTRACK_ALWAYS_INLINE_ constexpr auto AsInteger(Number number) noexcept {
  static_assert(std::is_integral_v<Number> || std::is_enum_v<Number>, "An index is an integer.");
  if constexpr (std::is_enum_v<Number>)
    return +static_cast<std::underlying_type_t<Number>>(number);
  else
    return +number;
}

template <class Names>
PERFTRACK_ALWAYS_INLINE_ constexpr std::size_t SizeOf(const Names& names) noexcept {
  static_assert(
      std::extent_v<Names> != 0 || requires { names.size(); },
      "The names must be an array of known size.");
  if constexpr (std::is_array_v<Names>)
    return std::extent_v<Names>;
  else
    return names.size();
}

template <class Names>
static Piece NameAt(const void* names, std::size_t index) noexcept {
  const auto& name = (*static_cast<const Names*>(names))[index];
  if constexpr (std::is_pointer_v<std::remove_cvref_t<decltype(name)>>) {
    if (name == nullptr) return {};
  }
  return Prepare(name);
}

// Out of line, to keep an interpreter's dispatch small.
template <class Index, class Names>
__attribute__((noinline)) static void CountIndexed(uint32_t* site, intptr_t cache,
                                                   perftrack_module* module, CategoryName category,
                                                   Index index, const Names& names) noexcept {
  const perftrack_row row{Prepare(category), &names, SizeOf(names), NameAt<Names>};
  perftrack_count_indexed(site, cache, module, &row, Prepare(index));
}

template <bool kFixed, class Tag, class Name, class Index, class Names>
PERFTRACK_ALWAYS_INLINE_ void CountAt(perftrack_module* module, const Name& category, Index given,
                                      const Names& names) noexcept {
  const auto index = AsInteger(given);
  const auto at = static_cast<std::size_t>(index);
  intptr_t cache = 0;
  // A span or a vector may have other names, or more of them, at the same address.
  if constexpr (!kFixed || !std::is_aggregate_v<Names>) {
    CountIndexed(nullptr, cache, module, category, index, names);
  } else if (PERFTRACK_UNLIKELY_(!PERFTRACK_TRY_ROW_(place_of<Tag>, at, SizeOf(names), cache))) {
    CountIndexed(&place_of<Tag>, cache, module, category, index, names);
  }
}

template <class Name, class Index, class Names>
constexpr bool CheckIndexed(const Name& category, Index index, const Names& names) noexcept {
  return ReadEveryByte(category, names[0], AsInteger(index), SizeOf(names)) != 0;
}

// The nearest number that the result type holds.
template <class Result, class Number>
PERFTRACK_ALWAYS_INLINE_ constexpr Result Clamp(const Number& number) noexcept {
  constexpr Result kHigh = static_cast<Result>(UINT64_MAX >> std::is_signed_v<Result>);
  constexpr Result kLow = ~kHigh;
  if constexpr (std::is_floating_point_v<Number>) {
    if (number >= static_cast<Number>(kHigh)) return kHigh;
    if (number <= static_cast<Number>(kLow)) return kLow;
    return __builtin_isnan(number) ? 0 : static_cast<Result>(number);
  } else if constexpr (std::is_enum_v<Number>) {
    return Clamp<Result>(AsInteger(number));
  } else if constexpr (std::is_class_v<Number>) {
    return Clamp<Result>(+number);  // Such as an atomic.
  } else {
    const __int128_t wide = number;
    return wide > kHigh ? kHigh : wide < kLow ? kLow : static_cast<Result>(wide);
  }
}

template <class... Place>
PERFTRACK_ALWAYS_INLINE_ void AddPreparedSteps(perftrack_module* module, uint64_t steps,
                                               const Place&... given) noexcept {
  const Piece place[] = {PieceOf(given)...};
  perftrack_add_vm_steps(module, steps, place);
}

template <class Instruction, class Function, class File, class Line>
PERFTRACK_ALWAYS_INLINE_ void AddVmSteps(perftrack_module* module, uint64_t steps,
                                         const Instruction& instruction, const Function& function,
                                         const File& file, const Line& line) noexcept {
  AddPreparedSteps(module, steps, Prepare(instruction), Prepare(function), Prepare(file),
                   Prepare(line));
}

}  // namespace perftrack::detail

#define PERFTRACK_AT_RUN_TIME_() (!__builtin_is_constant_evaluated())

// In a constant expression, __builtin_constant_p answers by the rules of the language, whatever the
// optimiser may prove later. It evaluates nothing.
#define PERFTRACK_IS_CONSTANT_(...) \
  __builtin_constant_p(::perftrack::detail::ReadEveryByte(__VA_ARGS__))

#define PERFTRACK_TARGET_(kind, ...)                                                     \
  __extension__({                                                                        \
    void* perftrack_target;                                                              \
    if constexpr (PERFTRACK_IS_CONSTANT_(__VA_ARGS__)) {                                 \
      struct PerftrackSite;                                                              \
      perftrack_target = PERFTRACK_CACHED_(::perftrack::detail::slot_of<PerftrackSite>); \
      if (PERFTRACK_UNLIKELY_(!perftrack_target)) {                                      \
        perftrack_target = ::perftrack::detail::WithPieces(                              \
            ::perftrack::detail::FillSlot{&::perftrack::detail::slot_of<PerftrackSite>,  \
                                          &perftrack_this_module, kind},                 \
            __VA_ARGS__);                                                                \
      }                                                                                  \
    } else {                                                                             \
      perftrack_target =                                                                 \
          ::perftrack::detail::KeyedTarget(&perftrack_this_module, kind, __VA_ARGS__);   \
    }                                                                                    \
    perftrack_target;                                                                    \
  })

#define PERFTRACK_COUNT_EVENT_(...)                                                         \
  if constexpr (PERFTRACK_IS_CONSTANT_(__VA_ARGS__)) {                                      \
    struct PerftrackSite;                                                                   \
    if (PERFTRACK_UNLIKELY_(                                                                \
            !PERFTRACK_TRY_COUNT_(::perftrack::detail::place_of<PerftrackSite>, 0))) {      \
      ::perftrack::detail::WithPieces(                                                      \
          ::perftrack::detail::CountConstant{&::perftrack::detail::place_of<PerftrackSite>, \
                                             &perftrack_this_module},                       \
          __VA_ARGS__);                                                                     \
    }                                                                                       \
  } else                                                                                    \
    perftrack_add_event(                                                                    \
        ::perftrack::detail::KeyedTarget(&perftrack_this_module, PERFTRACK_EVENT_, __VA_ARGS__))

#define PERFTRACK_COUNT_INDEXED_(category, index, names)                                         \
  struct PerftrackSite;                                                                          \
  constexpr bool perftrack_fixed =                                                               \
      PERFTRACK_IS_CONSTANT_(category, ::perftrack::detail::ReadAddress(names));                 \
  ::perftrack::detail::CountAt<perftrack_fixed, PerftrackSite>(&perftrack_this_module, category, \
                                                               index, names)

#define PERFTRACK_AS_COUNT_(number) ::perftrack::detail::Clamp<uint64_t>(number)
#define PERFTRACK_AS_VALUE_(number) ::perftrack::detail::Clamp<int64_t>(number)
#define PERFTRACK_ADD_VM_STEPS_(...) \
  ::perftrack::detail::AddVmSteps(&perftrack_this_module, __VA_ARGS__)
#define PERFTRACK_CHECK_KEY_(...) ::perftrack::detail::ReadEveryByte(__VA_ARGS__)
#define PERFTRACK_CHECK_INDEXED_(...) ::perftrack::detail::CheckIndexed(__VA_ARGS__)
#define PERFTRACK_CHECK_PLACE_(...) ::perftrack::detail::AddVmSteps(nullptr, 0, __VA_ARGS__)

#endif  // PERFTRACK_DETAIL_SITES_HPP_
