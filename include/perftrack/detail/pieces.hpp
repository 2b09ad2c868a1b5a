// From C++ values to the pieces of a key.
#ifndef PERFTRACK_DETAIL_PIECES_HPP_
#define PERFTRACK_DETAIL_PIECES_HPP_

#include <perftrack/detail/lookup.h>

#include <cerrno>
#include <exception>
#include <perftrack/category.hpp>
#include <type_traits>
#include <typeinfo>

namespace perftrack::detail {

using Piece = perftrack_piece;

PERFTRACK_ALWAYS_INLINE_ constexpr Piece Bytes(const char* text,
                                               unsigned type = PERFTRACK_PIECE_TEXT_) noexcept {
  if (text == nullptr) return {"(null)", 6, PERFTRACK_PIECE_TEXT_};
  return {text, __builtin_strlen(text), type};
}

// An array may be full, with no zero at its end.
template <std::size_t kSize>
PERFTRACK_ALWAYS_INLINE_ constexpr Piece BytesOfArray(const char* text) noexcept {
  std::size_t size = 0;
  if (__builtin_is_constant_evaluated()) {
    while (size < kSize && text[size] != '\0') ++size;
  } else {
    const void* end = __builtin_memchr(text, 0, kSize);
    size = end != nullptr ? static_cast<std::size_t>(static_cast<const char*>(end) - text) : kSize;
  }
  return {text, size, PERFTRACK_PIECE_TEXT_};
}

// For builds without RTTI, where only the compiler's name for this function tells the type.
template <class T>
PERFTRACK_ALWAYS_INLINE_ Piece StaticTypeName() noexcept {
  const char* name = __builtin_strchr(__PRETTY_FUNCTION__, '=') + 2;
  const char* end = __builtin_strchr(name, ';');
  if (end == nullptr) end = __builtin_strrchr(name, ']');
  return {name, static_cast<std::size_t>(end - name), PERFTRACK_PIECE_TEXT_};
}

template <class T>
PERFTRACK_ALWAYS_INLINE_ Piece DynamicTypeName([[maybe_unused]] const T& object) noexcept {
#ifdef __cpp_rtti
  return Bytes(typeid(object).name(), PERFTRACK_PIECE_TYPE_);
#else
  if constexpr (std::is_polymorphic_v<T>) {
    // By the Itanium ABI. It is there if the class itself was compiled with RTTI.
    const std::type_info* const* table = nullptr;
    __builtin_memcpy(&table, static_cast<const void*>(__builtin_addressof(object)), sizeof table);
    if (table[-1] != nullptr) return Bytes(table[-1]->name(), PERFTRACK_PIECE_TYPE_);
  }
  return StaticTypeName<T>();
#endif
}

// The type of the exception that an std::exception_ptr holds.
PERFTRACK_API Piece TypeOfThrown(const std::exception_ptr& thrown) noexcept;

// What the user's code made of a value, kept until the look-up is done.
template <class Result>
struct Converted {
  Result result{};
  bool failed = false;

  template <class Convert>
  PERFTRACK_ALWAYS_INLINE_ constexpr explicit Converted(Convert convert) noexcept {
    // Only a conversion that builds a string is likely to touch errno.
    constexpr bool kGuard = !std::is_trivially_copyable_v<Result>;
    int saved = 0;
    if (kGuard && !__builtin_is_constant_evaluated()) saved = errno;
#ifdef __cpp_exceptions
    try {
      convert(result);
    } catch (...) {
      failed = true;
    }
#else
    convert(result);
#endif
    if (kGuard && !__builtin_is_constant_evaluated()) errno = saved;
  }
};

// <perftrack/fmt.hpp> specialises this for what fmt can format.
template <class T>
struct Formatter;

// These keep look-up to the enum's own namespace.
void format_as() = delete;
void to_string() = delete;

// A plain enum converts to int, and from there to types that have nothing to do with it. This
// converts to the enum alone.
template <class Enum>
struct Exactly {
  template <class T>
  requires std::is_same_v<T, Enum>
  operator T() const;
};

template <class T>
using Probe = std::conditional_t<std::is_convertible_v<T, int>, Exactly<T>, T>;

template <class T>
concept HasFormatAs = std::is_enum_v<T> && requires(const Probe<T>& value) {
  format_as(value);
};
template <class T>
concept HasToString = std::is_enum_v<T> && requires(const Probe<T>& value) {
  to_string(value);
};

template <class T>
concept ByteLike = std::is_same_v < std::remove_cv_t<T>,
char8_t > || std::is_same_v<std::remove_cv_t<T>, unsigned char> ||
    std::is_same_v<std::remove_cv_t<T>, signed char>;

// The digits of a 128-bit number.
struct WideNumber {
  char digits[41] = {};
  std::size_t first = sizeof digits;

  template <class Number>
  PERFTRACK_ALWAYS_INLINE_ constexpr explicit WideNumber(Number number) noexcept {
    const bool negative = number < Number{1} && number != 0;
    do {
      const int digit = static_cast<int>(number % 10);
      digits[--first] = static_cast<char>('0' + (negative ? -digit : digit));
    } while ((number /= 10) != 0);
    if (negative) digits[--first] = '-';
  }
};

// Returns a Piece, or an object that PieceOf takes one from.
template <class Qualified>
PERFTRACK_ALWAYS_INLINE_ constexpr auto Prepare(const Qualified& value) noexcept {
  using T = std::remove_cv_t<Qualified>;
  using Element = std::remove_cv_t<std::remove_pointer_t<std::decay_t<T>>>;
  constexpr bool kPoints = std::is_pointer_v<std::decay_t<T>>;
  if constexpr (std::is_same_v<T, Piece>) {
    return value;
  } else if constexpr (kPoints && std::is_same_v<Element, char>) {
    // An array of one is the C idiom for text that runs past the end of its struct.
    if constexpr (std::extent_v < T >> 1)
      return BytesOfArray<std::extent_v<T>>(value);
    else
      return Bytes(value);
  } else if constexpr (kPoints && ByteLike<Element>) {
    const auto* text = reinterpret_cast<const char*>(+value);
    if constexpr (std::extent_v < T >> 1)
      return BytesOfArray<std::extent_v<T>>(text);
    else
      return Bytes(text);
  } else if constexpr (std::is_null_pointer_v<T>) {
    return Bytes(nullptr);
  } else if constexpr (std::is_same_v<T, bool>) {
    return value ? Bytes("true") : Bytes("false");
  } else if constexpr (std::is_same_v<T, char> || std::is_same_v<T, char8_t>) {
    return Piece{nullptr, static_cast<unsigned char>(value), PERFTRACK_PIECE_CHAR_};
  } else if constexpr (std::is_same_v<T, wchar_t> || std::is_same_v<T, char16_t> ||
                       std::is_same_v<T, char32_t>) {
    return Piece{nullptr, static_cast<uint32_t>(value) | PERFTRACK_CODE_POINT_,
                 PERFTRACK_PIECE_CHAR_};
  } else if constexpr (std::is_same_v<T, float>) {
    return Piece{nullptr, __builtin_bit_cast(uint32_t, +value), PERFTRACK_PIECE_FLOAT_};
  } else if constexpr (std::is_floating_point_v<T>) {
    return Piece{nullptr, __builtin_bit_cast(uint64_t, static_cast<double>(value)),
                 PERFTRACK_PIECE_DOUBLE_};
  } else if constexpr (std::is_same_v<T, __int128_t> || std::is_same_v<T, __uint128_t>) {
    return WideNumber(value);
  } else if constexpr (std::is_integral_v<T>) {
    return Piece{nullptr, static_cast<uint64_t>(value),
                 std::is_signed_v<T> ? PERFTRACK_PIECE_SIGNED_ : PERFTRACK_PIECE_UNSIGNED_};
  } else if constexpr (std::is_same_v<T, Categories>) {
    return Bytes(BuiltInName(value));
  } else if constexpr (HasFormatAs<T>) {
    return Converted<std::decay_t<decltype(format_as(value))>>(
        [&](auto& result) { result = format_as(value); });
  } else if constexpr (HasToString<T>) {
    return Converted<std::decay_t<decltype(to_string(value))>>(
        [&](auto& result) { result = to_string(value); });
  } else if constexpr (std::is_enum_v<T>) {
    return Prepare(+static_cast<std::underlying_type_t<T>>(value));
  } else if constexpr (std::is_base_of_v<std::exception, T>) {
    return DynamicTypeName(value);
  } else if constexpr (std::is_same_v<T, std::exception_ptr>) {
    return TypeOfThrown(value);
  } else if constexpr (requires { Bytes(value.name()), value.hash_code(); }) {
    return Bytes(value.name(), PERFTRACK_PIECE_TYPE_);  // std::type_info and std::type_index.
  } else if constexpr (requires {
                         requires SizedText<T> && std::is_aggregate_v<T> && sizeof(T) == T{}.size();
                       }) {
    return BytesOfArray<sizeof(T)>(value.data());  // std::array.
  } else if constexpr (SizedText<T>) {
    return Piece{value.data(), static_cast<uint64_t>(value.size()), PERFTRACK_PIECE_TEXT_};
  } else if constexpr (requires { requires ByteLike<typename T::traits_type::char_type>; }) {
    return Piece{reinterpret_cast<const char*>(value.data()), value.size(), PERFTRACK_PIECE_TEXT_};
  } else if constexpr (requires { Bytes(value.c_str()); }) {
    return Bytes(value.c_str());
  } else {
    static_assert(
        requires { sizeof(Formatter<T>); },
        "perftrack cannot use this type in a key. If fmt can format it, include "
        "<perftrack/fmt.hpp>. To key by its type, pass perftrack::TypeOf(value).");
    return Formatter<T>::Format(value);
  }
}

PERFTRACK_ALWAYS_INLINE_ constexpr Piece PieceOf(const Piece& piece) noexcept { return piece; }

PERFTRACK_ALWAYS_INLINE_ constexpr Piece PieceOf(const WideNumber& number) noexcept {
  return {number.digits + number.first, sizeof number.digits - number.first, PERFTRACK_PIECE_TEXT_};
}

template <class Result>
PERFTRACK_ALWAYS_INLINE_ constexpr Piece PieceOf(const Converted<Result>& converted) noexcept {
  static_assert(std::is_same_v<decltype(Prepare(converted.result)), Piece>,
                "An enum's format_as or to_string must return a string or a number.");
  return converted.failed ? Bytes("(unprintable)") : Prepare(converted.result);
}

template <class Name>
PERFTRACK_ALWAYS_INLINE_ constexpr Piece CategoryPiece(const Name& category) noexcept {
  static_assert(std::is_convertible_v<const Name&, CategoryName>,
                "A category is a perftrack::Category or a string.");
  return Prepare(category);
}

}  // namespace perftrack::detail

#endif  // PERFTRACK_DETAIL_PIECES_HPP_
