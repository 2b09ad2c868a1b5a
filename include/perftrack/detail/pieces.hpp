// From C++ values to the pieces of a key, in standard C++11.
#ifndef PERFTRACK_DETAIL_PIECES_HPP_
#define PERFTRACK_DETAIL_PIECES_HPP_

#include <perftrack/detail/abi.h>

#include <cerrno>
#include <cstring>
#include <exception>
#include <perftrack/category.hpp>
#include <type_traits>
#include <typeinfo>

namespace perftrack {
namespace detail {

using Piece = perftrack_piece;

// Of the overloads that a type fits, the one that takes the highest rank is chosen.
template <int kRank>
struct Rank : Rank<kRank - 1> {};
template <>
struct Rank<0> {};

template <class T, class... Others>
struct IsAnyOf : std::false_type {};
template <class T, class First, class... Others>
struct IsAnyOf<T, First, Others...>
    : std::integral_constant<bool, std::is_same<T, First>::value || IsAnyOf<T, Others...>::value> {
};

#ifdef __cpp_char8_t
using Char8 = char8_t;
#else
using Char8 = char;
#endif
template <class T>
using IsByte = IsAnyOf<T, char, Char8, signed char, unsigned char>;

#ifdef __SIZEOF_INT128__
template <class T>
using IsWide = IsAnyOf<T, __int128_t, __uint128_t>;
#else
template <class T>
using IsWide = IsAnyOf<T>;
#endif
template <class T>
using IsInteger = std::integral_constant<bool, std::is_integral<T>::value || IsWide<T>::value>;

PERFTRACK_ALWAYS_INLINE_ Piece Text(const void* data, std::size_t size) noexcept {
  return {reinterpret_cast<uintptr_t>(data), static_cast<int64_t>(size)};
}

PERFTRACK_ALWAYS_INLINE_ Piece String(const void* text, std::size_t array_size = 0) noexcept {
  return perftrack_pointer(text,
                           PERFTRACK_STRING_ + PERFTRACK_TYPES_ * static_cast<int64_t>(array_size));
}

struct FunctionName {
  const char* text;
};

// For builds without RTTI, where only the compiler's name for this function tells the type.
template <class T>
PERFTRACK_ALWAYS_INLINE_ Piece StaticTypeName() noexcept {
#ifdef __GNUC__
  const char* name = std::strchr(__PRETTY_FUNCTION__, '=') + 2;
  const char* end = std::strchr(name, ';');
  return Text(name,
              static_cast<std::size_t>((end != nullptr ? end : std::strrchr(name, ']')) - name));
#else
  return Piece();
#endif
}

template <class T>
PERFTRACK_ALWAYS_INLINE_ Piece DynamicTypeName(const T& object) noexcept {
#ifdef __cpp_rtti
  static_cast<void>(object);
  return perftrack_pointer(typeid(object).name(), PERFTRACK_TYPE_NAME_);
#else
  // The Itanium ABI puts the type_info just before the vtable's entries. It is null unless the
  // class itself was compiled with RTTI.
  const void* address = &reinterpret_cast<const char&>(object);
  const std::type_info* type =
      std::is_polymorphic<T>::value
          ? (*static_cast<const std::type_info* const* const*>(address))[-1]
          : nullptr;
  return type != nullptr ? perftrack_pointer(type->name(), PERFTRACK_TYPE_NAME_)
                         : StaticTypeName<T>();
#endif
}

// What the user's code made of a value, kept until the look-up is done.
template <class Result>
struct Converted {
  template <class Convert>
  PERFTRACK_ALWAYS_INLINE_ explicit Converted(Convert convert) noexcept {
    // Only a conversion that builds a string is likely to touch errno.
    const int saved = std::is_class<Result>::value ? errno : 0;
#ifdef __cpp_exceptions
    try {
      convert(result);
    } catch (...) {
      failed = true;
    }
#else
    convert(result);
#endif
    if (std::is_class<Result>::value) errno = saved;
  }

  Result result{};
  bool failed = false;
};

// The digits of a 128-bit number.
struct WideNumber {
  template <class Number>
  PERFTRACK_ALWAYS_INLINE_ explicit WideNumber(Number number) noexcept {
    const bool negative = number < Number{1} && number != 0;
    do {
      const int digit = static_cast<int>(number % 10);
      digits[--first] = static_cast<char>('0' + (negative ? -digit : digit));
    } while ((number /= 10) != 0);
    if (negative) digits[--first] = '-';
  }

  char digits[41] = {};
  std::size_t first = sizeof digits;
};

// <perftrack/fmt.hpp> specialises this for what fmt can format.
template <class T, class = int>
struct Formatted {
  static_assert(sizeof(T) == 0,
                "perftrack cannot use this type in a key. If fmt can format it, include "
                "<perftrack/fmt.hpp>. To key by its type, pass perftrack::TypeOf(value).");
  explicit Formatted(const T&);
};

// These keep look-up to the enum's own namespace.
void format_as() = delete;
void to_string() = delete;

// A plain enum converts to int, and from there to types that have nothing to do with it. This
// converts to the enum alone.
template <class Enum>
struct Exactly {
  template <class T, If<std::is_same<T, Enum>::value> = 0>
  operator T() const;
};
template <class T>
using Probe =
    const typename std::conditional<std::is_convertible<T, int>::value, Exactly<T>, T>::type&;

template <class Enum, class = decltype(format_as(std::declval<Probe<Enum>>()))>
auto NameOf(Enum value, Rank<2>) -> decltype(format_as(value)) {
  return format_as(value);
}
template <class Enum, class = decltype(to_string(std::declval<Probe<Enum>>()))>
auto NameOf(Enum value, Rank<1>) -> decltype(to_string(value)) {
  return to_string(value);
}
template <class Enum>
void NameOf(Enum, Rank<0>);

template <class Enum>
using NameType = typename std::decay<decltype(NameOf(Enum(), Rank<2>()))>::type;
template <class T, bool = std::is_enum<T>::value>
struct IsUnnamedEnum : std::false_type {};
template <class T>
struct IsUnnamedEnum<T, true> : std::is_void<NameType<T>> {};

// Each of these gives a Piece, or an object that PieceOf takes one from.
#define PERFTRACK_FROM_(Result, rank, ...)  \
  template <class T, If<(__VA_ARGS__)> = 0> \
  PERFTRACK_ALWAYS_INLINE_ Result From(const T& value, Rank<rank>) noexcept

PERFTRACK_FROM_(Piece, 5, std::is_same<T, Piece>::value) { return value; }
PERFTRACK_FROM_(Piece, 5, std::is_same<T, FunctionName>::value) {
  return perftrack_pointer(value.text, PERFTRACK_FUNCTION_);
}
PERFTRACK_FROM_(Piece, 5, std::is_same<T, Categories>::value) {
  return perftrack_pointer(BuiltInName(value), PERFTRACK_BUILT_IN_);
}
PERFTRACK_FROM_(Piece, 5, std::is_same<T, bool>::value) { return String(value ? "true" : "false"); }
PERFTRACK_FROM_(Piece, 5, IsAnyOf<T, char, Char8>::value) {
  return perftrack_word(static_cast<unsigned char>(value), PERFTRACK_BYTE_);
}
PERFTRACK_FROM_(Piece, 5, IsAnyOf<T, wchar_t, char16_t, char32_t>::value) {
  return perftrack_word(static_cast<uint32_t>(value), PERFTRACK_CODE_POINT_);
}
PERFTRACK_FROM_(WideNumber, 5, IsWide<T>::value) { return WideNumber(value); }
PERFTRACK_FROM_(Piece, 4, std::is_integral<T>::value) {
  return perftrack_word(static_cast<uint64_t>(value),
                        std::is_signed<T>::value ? PERFTRACK_SIGNED_ : PERFTRACK_UNSIGNED_);
}
PERFTRACK_FROM_(Piece, 4, std::is_floating_point<T>::value) {
  constexpr bool kFloat = std::is_same<T, float>::value;
  const auto real = static_cast<typename std::conditional<kFloat, float, double>::type>(value);
  typename std::conditional<kFloat, uint32_t, uint64_t>::type bits = 0;
  std::memcpy(&bits, &real, sizeof bits);
  return perftrack_word(bits, kFloat ? PERFTRACK_FLOAT_ : PERFTRACK_DOUBLE_);
}
PERFTRACK_FROM_(Piece, 4, IsUnnamedEnum<T>::value) {
  return From(+static_cast<typename std::underlying_type<T>::type>(value), Rank<4>());
}
PERFTRACK_FROM_(Converted<NameType<T>>, 3, std::is_enum<T>::value) {
  return Converted<NameType<T>>([&](NameType<T>& name) { name = NameOf(value, Rank<2>()); });
}
PERFTRACK_FROM_(Piece, 4, std::is_same<T, std::nullptr_t>::value) { return String(value); }
PERFTRACK_FROM_(
    Piece, 4,
    IsByte<typename std::remove_cv<
            typename std::remove_pointer<typename std::decay<T>::type>::type>::type>::value &&
        !std::is_arithmetic<T>::value) {
  // An array of one is the C idiom for text that runs past the end of its struct.
  return String(value, std::extent<T>::value == 1 ? 0 : std::extent<T>::value);
}
PERFTRACK_FROM_(Piece, 4, std::is_base_of<std::exception, T>::value) {
  return DynamicTypeName(value);
}
PERFTRACK_FROM_(Piece, 4, std::is_same<T, std::exception_ptr>::value) {
  if (!value) return String(nullptr);
#ifdef __GLIBCXX__
  return perftrack_pointer(value.__cxa_exception_type()->name(), PERFTRACK_TYPE_NAME_);
#else
#ifdef __cpp_exceptions
  try {
    std::rethrow_exception(value);
  } catch (const std::exception& error) {
    return DynamicTypeName(error);
  } catch (...) {
  }
#endif
  return String("(unprintable)");
#endif
}
// std::type_info and std::type_index.
PERFTRACK_FROM_(Piece, 3,
                std::is_same<decltype(void(std::declval<const T&>().hash_code()),
                                      std::declval<const T&>().name()),
                             const char*>::value) {
  return perftrack_pointer(value.name(), PERFTRACK_TYPE_NAME_);
}
// A std::array holds its characters itself, and they end at the first zero.
PERFTRACK_FROM_(Piece, 3, IsSizedText<T>::value&& std::is_trivial<T>::value && alignof(T) == 1) {
  return sizeof(T) == value.size() ? String(value.data(), sizeof(T))
                                   : Text(value.data(), value.size());
}
PERFTRACK_FROM_(Piece, 2, IsSizedText<T>::value) {
  return Text(value.data(), static_cast<std::size_t>(value.size()));
}
PERFTRACK_FROM_(Piece, 2,
                !IsSizedText<T>::value && IsByte<typename T::traits_type::char_type>::value) {
  return Text(value.data(), value.size());
}
PERFTRACK_FROM_(
    Piece, 1, std::is_convertible<decltype(std::declval<const T&>().c_str()), const char*>::value) {
  return String(value.c_str());
}
#undef PERFTRACK_FROM_

template <class T>
PERFTRACK_ALWAYS_INLINE_ Formatted<T> From(const T& value, Rank<0>) noexcept {
  return Formatted<T>(value);
}

template <class T>
PERFTRACK_ALWAYS_INLINE_ auto Prepare(const T& value) noexcept -> decltype(From(value, Rank<5>())) {
  return From(value, Rank<5>());
}

PERFTRACK_ALWAYS_INLINE_ Piece PieceOf(Piece piece) noexcept { return piece; }

PERFTRACK_ALWAYS_INLINE_ Piece PieceOf(const WideNumber& number) noexcept {
  return Text(number.digits + number.first, sizeof number.digits - number.first);
}

template <class Result>
PERFTRACK_ALWAYS_INLINE_ Piece PieceOf(const Converted<Result>& converted) noexcept {
  static_assert(std::is_same<decltype(Prepare(converted.result)), Piece>::value,
                "An enum's format_as or to_string must return a string or a number.");
  return converted.failed ? String("(unprintable)") : Prepare(converted.result);
}

PERFTRACK_ALWAYS_INLINE_ Piece CategoryPiece(const Category& category) noexcept {
  return category.is_built_in() ? perftrack_pointer(category.data(), PERFTRACK_BUILT_IN_)
                                : Prepare(category);
}

template <class Name>
PERFTRACK_ALWAYS_INLINE_ Piece CategoryPiece(const Name& category) noexcept {
  static_assert(std::is_convertible<const Name&, CategoryName>::value,
                "A category is a perftrack::Category or a string.");
  return Prepare(category);
}

}  // namespace detail
}  // namespace perftrack

#endif  // PERFTRACK_DETAIL_PIECES_HPP_
