// The C++ side of the recording macros: see macros.h for what it supplies.
#ifndef PERFTRACK_DETAIL_SITES_HPP_
#define PERFTRACK_DETAIL_SITES_HPP_

#include <perftrack/detail/macros.h>

#include <perftrack/detail/pieces.hpp>

namespace perftrack::detail {

// A static variable inside an inline function would be an STB_GNU_UNIQUE symbol, and one of those
// stops a plug-in from ever being unloaded.
template <class Tag>
[[maybe_unused]] static uint32_t site = PERFTRACK_NO_SLOT_;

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

// A constant expression only if the array's address is one.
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
  return perftrack_keyed_target(module, kind, pieces, spare, sizeof...(Pieces));
}

template <class Name, class... Key>
PERFTRACK_ALWAYS_INLINE_ void* KeyedTarget(perftrack_module* module, unsigned kind,
                                           const Name& category, const Key&... key) noexcept {
  return Find(module, kind, CategoryPiece(category), PieceOf(Prepare(key))...);
}

// A call site, and the slot of its row to fill.
struct Slot {
  uint32_t* site;
  std::size_t index = 0;
  std::size_t width = 1;
};

template <class... Pieces>
PERFTRACK_ALWAYS_INLINE_ void* Fill(Slot slot, perftrack_module* module, unsigned kind,
                                    const Pieces&... given) noexcept {
  const Piece pieces[] = {given...};
  return perftrack_resolve_site(slot.site, slot.index, slot.width, module, kind, pieces,
                                sizeof...(Pieces));
}

template <class Name, class... Key>
PERFTRACK_ALWAYS_INLINE_ void* FirstTarget(Slot slot, perftrack_module* module, unsigned kind,
                                           const Name& category, const Key&... key) noexcept {
  return Fill(slot, module, kind, CategoryPiece(category), PieceOf(Prepare(key))...);
}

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

// Out of line, to keep an interpreter's dispatch small. `row` is null if the site may not cache.
template <class Index, class Names>
__attribute__((noinline)) static void* NamedTarget(uint32_t* row, perftrack_module* module,
                                                   CategoryName category, Index index,
                                                   const Names& names) noexcept {
  const auto at = static_cast<std::size_t>(index);
  const auto target = [&](const auto& key) {
    return row != nullptr && at < SizeOf(names)
               ? FirstTarget({row, at, SizeOf(names)}, module, PERFTRACK_EVENT_, category, key)
               : KeyedTarget(module, PERFTRACK_EVENT_, category, key);
  };
  if (at >= SizeOf(names)) return target(index);
  if constexpr (std::is_pointer_v<std::remove_reference_t<decltype(names[at])>>) {
    if (names[at] == nullptr) return target(index);
  } else if constexpr (SizedText<std::remove_cvref_t<decltype(names[at])>>) {
    if (names[at].data() == nullptr) return target(index);
  }
  return target(names[at]);
}

template <bool kFixed, class Tag, class Name, class Index, class Names>
PERFTRACK_ALWAYS_INLINE_ void* IndexedTarget(perftrack_module* module, const Name& category,
                                             Index given, const Names& names) noexcept {
  const auto index = AsInteger(given);
  if (!kFixed || SizeOf(names) > PERFTRACK_WIDEST_SITE_) {
    return NamedTarget(nullptr, module, category, index, names);
  }
  if (PERFTRACK_LIKELY_(static_cast<std::size_t>(index) < SizeOf(names))) {
    void* target = PERFTRACK_CACHED_(site<Tag>, static_cast<std::size_t>(index));
    if (PERFTRACK_LIKELY_(target)) return target;
  }
  return NamedTarget(&site<Tag>, module, category, index, names);
}

template <class Name, class Index, class Names>
constexpr bool CheckIndexed(const Name& category, Index index, const Names& names) noexcept {
  return ReadEveryByte(category, names[0], AsInteger(index), SizeOf(names)) != 0;
}

// The nearest number that the result type holds.
template <class Result, class Number>
PERFTRACK_ALWAYS_INLINE_ constexpr Result Clamp(Number number) noexcept {
  constexpr Result kHigh = std::is_signed_v<Result> ? INT64_MAX : UINT64_MAX;
  constexpr Result kLow = std::is_signed_v<Result> ? INT64_MIN : 0;
  if constexpr (std::is_floating_point_v<Number>) {
    if (number >= static_cast<Number>(kHigh)) return kHigh;
    if (number <= static_cast<Number>(kLow)) return kLow;
    return __builtin_isnan(number) ? 0 : static_cast<Result>(number);
  } else if constexpr (std::is_enum_v<Number>) {
    return Clamp<Result>(AsInteger(number));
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

#define PERFTRACK_IS_TRACKING_() PERFTRACK_LIKELY_(PERFTRACK_LOAD_(perftrack_tracking_on))

// In a constant expression, __builtin_constant_p answers by the rules of the language, whatever the
// optimiser may prove later. It evaluates nothing.
#define PERFTRACK_TARGET_(kind, ...)                                                      \
  __extension__({                                                                         \
    constexpr bool perftrack_fixed =                                                      \
        __builtin_constant_p(::perftrack::detail::ReadEveryByte(__VA_ARGS__));            \
    void* perftrack_target;                                                               \
    if constexpr (perftrack_fixed) {                                                      \
      struct PerftrackSite;                                                               \
      perftrack_target = PERFTRACK_CACHED_(::perftrack::detail::site<PerftrackSite>, 0);  \
      if (PERFTRACK_UNLIKELY_(!perftrack_target)) {                                       \
        perftrack_target =                                                                \
            ::perftrack::detail::FirstTarget({&::perftrack::detail::site<PerftrackSite>}, \
                                             &perftrack_this_module, kind, __VA_ARGS__);  \
      }                                                                                   \
    } else {                                                                              \
      perftrack_target =                                                                  \
          ::perftrack::detail::KeyedTarget(&perftrack_this_module, kind, __VA_ARGS__);    \
    }                                                                                     \
    perftrack_target;                                                                     \
  })

#define PERFTRACK_INDEXED_TARGET_(category, index, names)                                       \
  __extension__({                                                                               \
    struct PerftrackSite;                                                                       \
    constexpr bool perftrack_fixed = __builtin_constant_p(                                      \
        ::perftrack::detail::ReadEveryByte(category, ::perftrack::detail::ReadAddress(names))); \
    ::perftrack::detail::IndexedTarget<perftrack_fixed, PerftrackSite>(&perftrack_this_module,  \
                                                                       category, index, names); \
  })

#define PERFTRACK_AS_COUNT_(number) ::perftrack::detail::Clamp<uint64_t>(number)
#define PERFTRACK_AS_VALUE_(number) ::perftrack::detail::Clamp<int64_t>(number)
#define PERFTRACK_ADD_VM_STEPS_(...) \
  ::perftrack::detail::AddVmSteps(&perftrack_this_module, __VA_ARGS__)
#define PERFTRACK_CHECK_KEY_(...) ::perftrack::detail::ReadEveryByte(__VA_ARGS__)
#define PERFTRACK_CHECK_INDEXED_(...) ::perftrack::detail::CheckIndexed(__VA_ARGS__)
#define PERFTRACK_CHECK_PLACE_(...) ::perftrack::detail::AddVmSteps(nullptr, 0, __VA_ARGS__)

#endif  // PERFTRACK_DETAIL_SITES_HPP_
