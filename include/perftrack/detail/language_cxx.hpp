// What sites.h needs from C++11: which keys are constant, and the variables of a site.
#ifndef PERFTRACK_DETAIL_LANGUAGE_CXX_HPP_
#define PERFTRACK_DETAIL_LANGUAGE_CXX_HPP_

#include <perftrack/detail/amounts.hpp>
#include <perftrack/detail/pieces.hpp>

#define PERFTRACK_AMOUNT_(number) ::perftrack::detail::Amount(number)
#define PERFTRACK_INDEX_(number) ::perftrack::detail::Index(number)
#define PERFTRACK_CATEGORY_(category) ::perftrack::detail::CategoryPiece(category)
#define PERFTRACK_SIZE_OF_(names) ::perftrack::detail::SizeOf(names)
#define PERFTRACK_CHECK_KEY_(...) ::perftrack::detail::CheckKey(__VA_ARGS__)

namespace perftrack {
namespace detail {

template <class Name, std::size_t kSize>
PERFTRACK_ALWAYS_INLINE_ constexpr std::size_t SizeOf(const Name (&)[kSize]) noexcept {
  return kSize;
}

template <class Names>
PERFTRACK_ALWAYS_INLINE_ constexpr std::size_t SizeOf(const Names& names) noexcept {
  static_assert(std::is_class<Names>::value, "The names must be an array of known size.");
  return names.size();
}

template <class Name, class... Key>
PERFTRACK_ALWAYS_INLINE_ int CheckKey(const Name& category, const Key&... key) noexcept {
  static_assert(sizeof...(Key) >= 1 && sizeof...(Key) < 64, "A key has from 1 to 63 pieces.");
  const Piece pieces[] = {CategoryPiece(category), PieceOf(Prepare(key))...};
  return pieces[0].shape != 0;
}

}  // namespace detail
}  // namespace perftrack

#if PERFTRACK_ENABLED

#include <perftrack/detail/routes.h>

namespace perftrack {
namespace detail {

// A static variable inside an inline function would be an STB_GNU_UNIQUE symbol, and one of those
// stops a plug-in from ever being unloaded. It is not allowed in a constexpr function either.
namespace {

template <class Tag, int kKind, int kRoute>
struct SiteOf {
  static perftrack_site site;
};
template <class Tag, int kKind, int kRoute>
perftrack_site SiteOf<Tag, kKind, kRoute>::site = PERFTRACK_NEW_SITE_(kKind, kRoute);

// A unit that names `started` initialises it as its module is loaded.
template <class Unused>
struct Observer {
  static const bool started;
};
template <class Unused>
const bool Observer<Unused>::started = (perftrack_v1_start_observer(), true);

}  // namespace

// A call of this is a constant expression only if the text of the argument is constant.
constexpr bool ReadString(const char* text) noexcept { return text == nullptr || *text != 0; }
template <class T,
          If<std::is_convertible<const T&, const char*>::value && !std::is_class<T>::value> = 0>
constexpr bool Read(const T& text, Rank<2>) noexcept {
  return ReadString(text);
}
constexpr bool Read(Categories category, Rank<2>) noexcept { return category != Categories(); }
constexpr bool Read(FunctionName name, Rank<2>) noexcept { return name.text != nullptr; }
template <class T, If<std::is_arithmetic<T>::value || IsUnnamedEnum<T>::value> = 0>
constexpr bool Read(const T& number, Rank<2>) noexcept {
  return number < T() || T() < number;
}
template <class T, If<IsSizedText<T>::value> = 0>
constexpr bool Read(const T& text, Rank<1>) noexcept {
  return text.size() == 0 || *text.data() != 0;
}
template <class T>
bool Read(const T&, Rank<0>) noexcept {
  return false;
}

// The result must depend on each argument. Where it does not, g++ 16 takes even a comparison of
// unknown addresses for a constant.
constexpr int CountTrue() noexcept { return 0; }
template <class... Bools>
constexpr int CountTrue(bool first, Bools... rest) noexcept {
  return (first ? 1 : 0) + CountTrue(rest...);
}

template <class... Key>
constexpr int ReadAll(const Key&... key) noexcept {
  return CountTrue(Read(key, Rank<2>())...);
}

// Whether the number of names is a part of their type, as with std::array. A vector, a span or a
// table of the user's own may have other names, or more of them, at the same address later.
template <class Names>
struct IsArray : std::is_array<Names> {};
template <template <class, std::size_t> class Array, class Name, std::size_t kSize>
struct IsArray<Array<Name, kSize>>
    : std::integral_constant<bool, sizeof(Array<Name, kSize>) == kSize * sizeof(Name) &&
                                       (kSize > 2 || std::is_trivial<Array<Name, kSize>>::value)> {
};

// A constant expression only if `names` is always the same variable. The library checks that it is
// a static one.
template <class Names, If<IsArray<Names>::value> = 0>
constexpr bool ReadAddress(const Names& names, const char& elsewhere) noexcept {
  return static_cast<const void*>(&names) == &elsewhere;
}
template <class Names, If<!IsArray<Names>::value> = 0>
bool ReadAddress(const Names&, const char&) noexcept {
  return false;
}

// A string literal has the same type as any other const array, so only the source text tells them
// apart. This is a byte that describes one argument of a macro: 0 if there is none, the size of its
// array if it is spelled as a plain literal, and otherwise 255.
template <std::size_t kSize>
constexpr uint64_t Spelling(const char (&source)[kSize]) noexcept {
  return kSize == 1 ? 0 : source[0] == '"' && kSize < 255 ? kSize - 2 : 255;
}

// A bit for each piece that is a string literal: it is spelled as one, and its array has the size
// that the spelling implies. Where the pieces and the spellings do not pair up, as with a comma in
// a template's arguments, only the top bit is set.
template <uint64_t kSpellings, class... Pieces>
struct Literals : std::integral_constant<unsigned, kSpellings == 0 ? 0 : 1U << 31> {};
template <uint64_t kSpellings, class Piece, class... Rest>
struct Literals<kSpellings, Piece, Rest...> {
  static constexpr unsigned kRest = Literals<(kSpellings >> 8), Rest...>::value;
  static constexpr unsigned value =
      kSpellings == 0 || kRest >> 31 != 0
          ? 1U << 31
          : kRest << 1 |
                (std::extent<Piece>::value == (kSpellings & 255) && (kSpellings & 255) != 255);
};

template <class... Pieces>
PERFTRACK_ALWAYS_INLINE_ void* FindPieces(perftrack_site* site, unsigned fixed,
                                          Pieces... given) noexcept {
  static_assert(sizeof...(Pieces) >= 2 && sizeof...(Pieces) <= 64,
                "A key has from 1 to 63 pieces.");
  const Piece pieces[] = {given...};
  Piece spare[sizeof...(Pieces)];
  return perftrack_find(site, pieces, spare, sizeof...(Pieces), fixed);
}

template <uint64_t kSpellings, class Name, class... Key>
PERFTRACK_ALWAYS_INLINE_ void* Find(perftrack_site* site, const Name& category,
                                    const Key&... key) noexcept {
  return FindPieces(site, sizeof...(Key) < 7 ? Literals<kSpellings, Name, Key...>::value & 127 : 0,
                    CategoryPiece(category), PieceOf(Prepare(key))...);
}

template <class... Prepared>
PERFTRACK_ALWAYS_INLINE_ void AddPreparedSteps(perftrack_site* site, Piece steps,
                                               const Prepared&... given) noexcept {
  const Piece where[] = {PieceOf(given)...};
  perftrack_v1_add_vm_steps(site, steps, where);
}

template <class... Where>
PERFTRACK_ALWAYS_INLINE_ void AddVmSteps(perftrack_site* site, Piece steps,
                                         const Where&... where) noexcept {
  static_assert(sizeof...(Where) == 4, "A step has an instruction, a function, a file and a line.");
  AddPreparedSteps(site, steps, Prepare(where)...);
}

template <class Names>
static Piece NameAt(const void* names, std::size_t index) noexcept {
  static_assert(std::is_trivially_destructible<decltype(std::declval<const Names&>()[0])>::value,
                "The table must hold its names: operator[] may not return a temporary string.");
  return Prepare((*static_cast<const Names*>(names))[index]);
}

// Out of line, to keep an interpreter's dispatch small.
template <class Count, Count* kCount, class Names, class... Indexes>
__attribute__((noinline)) static void CountNamed(perftrack_site* site, const Names& names,
                                                 Piece category, Indexes... indexes) noexcept {
  const perftrack_names table = {&names, SizeOf(names), NameAt<Names>};
  kCount(site, category, indexes..., &table);
}

struct TimerGuard : perftrack_timer {
  PERFTRACK_ALWAYS_INLINE_ ~TimerGuard() { perftrack_close_timer(this); }
};

struct SampleGuard {
  PERFTRACK_ALWAYS_INLINE_ ~SampleGuard() { perftrack_close_sample(&sample); }
  perftrack_sample sample;
};

}  // namespace detail
}  // namespace perftrack

#define PERFTRACK_AT_RUN_TIME_() (!PERFTRACK_IS_CONSTANT_EVALUATED_())

// In a constant expression, __builtin_constant_p answers by the rules of the language, whatever the
// optimiser may prove later. It evaluates nothing.
#define PERFTRACK_IS_CONSTANT_(...) __builtin_constant_p(::perftrack::detail::ReadAll(__VA_ARGS__))
#define PERFTRACK_IS_FIXED_(category, names) \
  PERFTRACK_IS_CONSTANT_(category, ::perftrack::detail::ReadAddress(names, 0))

#define PERFTRACK_SITE_ PerftrackSite::site
#define PERFTRACK_DECLARE_SITE_(kind, route, constant) \
  struct PerftrackTag;                                 \
  constexpr bool perftrack_constant = (constant);      \
  using PerftrackSite =                                \
      ::perftrack::detail::SiteOf<PerftrackTag, kind,  \
                                  perftrack_constant ? (route) : PERFTRACK_VARYING_>

#define PERFTRACK_SPELLING_(x, byte) ::perftrack::detail::Spelling(#x) << (8 * (byte))
#define PERFTRACK_SPELLINGS_(a, b, c, d, e, f, g, h, ...)                              \
  (PERFTRACK_SPELLING_(a, 0) | PERFTRACK_SPELLING_(b, 1) | PERFTRACK_SPELLING_(c, 2) | \
   PERFTRACK_SPELLING_(d, 3) | PERFTRACK_SPELLING_(e, 4) | PERFTRACK_SPELLING_(f, 5) | \
   PERFTRACK_SPELLING_(g, 6) | PERFTRACK_SPELLING_(h, 7))
#define PERFTRACK_FIND_(site, ...) \
  ::perftrack::detail::Find<PERFTRACK_SPELLINGS_(__VA_ARGS__, , , , , , , , )>(site, __VA_ARGS__)
#define PERFTRACK_VM_STEPS_(...) ::perftrack::detail::AddVmSteps(__VA_ARGS__)
#define PERFTRACK_COUNT_NAMED_(count, category, names, ...) \
  ::perftrack::detail::CountNamed<decltype(count), count>(  \
      &PERFTRACK_SITE_, names, PERFTRACK_CATEGORY_(category), __VA_ARGS__)

#define PERFTRACK_FUNCTION_NAME_ \
  ::perftrack::detail::FunctionName { __PRETTY_FUNCTION__ }
#define PERFTRACK_TIMER_GUARD_(name) ::perftrack::detail::TimerGuard name
#define PERFTRACK_SAMPLE_GUARD_(name, opened) const ::perftrack::detail::SampleGuard name = {opened}
#define PERFTRACK_NEED_OBSERVER_(name) \
  static_cast<void>(&::perftrack::detail::Observer<void>::started)

#endif  // PERFTRACK_ENABLED

#endif  // PERFTRACK_DETAIL_LANGUAGE_CXX_HPP_
