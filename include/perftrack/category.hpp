// Categories group keys. Two categories are the same when their names are.
#ifndef PERFTRACK_CATEGORY_HPP_
#define PERFTRACK_CATEGORY_HPP_

#include <perftrack/detail/abi.h>

#include <cstddef>
#include <type_traits>

// Compilers have this in every language mode, and the standard library from C++20 on.
#if defined(__GNUC__) && (__GNUC__ >= 9 || defined(__clang__))
#define PERFTRACK_IS_CONSTANT_EVALUATED_() __builtin_is_constant_evaluated()
#elif defined(__cpp_lib_is_constant_evaluated)
#define PERFTRACK_IS_CONSTANT_EVALUATED_() std::is_constant_evaluated()
#else
#define PERFTRACK_IS_CONSTANT_EVALUATED_() false
#endif

namespace perftrack {

// The built-in categories, in the order of reports. Any string is a category too.
enum class Categories : unsigned char {
  Temporary,
  ReflectedTypes,
  Exceptions,
  Properties,
  Fields,
  Methods,
  Compiler,
  DelegateCreate,
  DictInvoke,
  OperatorInvoke,
  OverAllocate,
  Rules,
  RuleEvaluation,
  Binding,
  BindingSlow,
  BindingFast,
  BindingTarget,
  Count,
};

namespace detail {

template <bool kCondition>
using If = typename std::enable_if<kCondition, int>::type;

// std::string, std::string_view and their like, known by shape because <string_view> alone would
// double the time it takes to include note.hpp.
template <class T, class = int>
struct IsSizedText : std::false_type {};
template <class T>
struct IsSizedText<
    T, If<std::is_convertible<decltype(std::declval<const T&>().data()), const char*>::value &&
          std::is_convertible<decltype(std::declval<const T&>().size()), std::size_t>::value>>
    : std::true_type {};

// This avoids a table of names, since an unoptimised build would keep one even if it were unused.
PERFTRACK_ALWAYS_INLINE_ constexpr const char* BuiltInName(Categories category) noexcept {
#define PERFTRACK_NAME_(name) category == Categories::name ? #name:
  return PERFTRACK_NAME_(Temporary) PERFTRACK_NAME_(ReflectedTypes) PERFTRACK_NAME_(Exceptions)
      PERFTRACK_NAME_(Properties) PERFTRACK_NAME_(Fields) PERFTRACK_NAME_(Methods)
          PERFTRACK_NAME_(Compiler) PERFTRACK_NAME_(DelegateCreate) PERFTRACK_NAME_(DictInvoke)
              PERFTRACK_NAME_(OperatorInvoke) PERFTRACK_NAME_(OverAllocate) PERFTRACK_NAME_(Rules)
                  PERFTRACK_NAME_(RuleEvaluation) PERFTRACK_NAME_(Binding)
                      PERFTRACK_NAME_(BindingSlow) PERFTRACK_NAME_(BindingFast)
                          PERFTRACK_NAME_(BindingTarget) PERFTRACK_NAME_(Count) "(unknown)";
#undef PERFTRACK_NAME_
}

PERFTRACK_ALWAYS_INLINE_ constexpr std::size_t Length(const char* text) noexcept {
#ifdef __GNUC__
  return __builtin_strlen(text);
#else
  return *text == 0 ? 0 : 1 + Length(text + 1);
#endif
}

constexpr bool SameBytes(const char* a, const char* b, std::size_t size) noexcept {
  return size <= 1
             ? size == 0 || *a == *b
             : SameBytes(a, b, size / 2) && SameBytes(a + size / 2, b + size / 2, size - size / 2);
}

#if PERFTRACK_ENABLED
PERFTRACK_INLINE_ const char* KeepName(const char* name, std::size_t size) noexcept {
  return perftrack_v1_keep_name(name, size);
}
#else
// There may be no library, so each thread keeps the names that it has seen.
static inline const char* KeepName(const char* name, std::size_t size) noexcept {
  struct Kept {
    const Kept* next;
    std::size_t size;
    char* name;
  };
  static thread_local const Kept* first = nullptr;
  for (const Kept* kept = first; kept != nullptr; kept = kept->next) {
    if (kept->size == size && SameBytes(kept->name, name, size)) return kept->name;
  }
  first = new Kept{first, size, new char[size + 1]()};
  for (std::size_t i = 0; i < size; ++i) first->name[i] = name[i];
  return first->name;
}
#endif

}  // namespace detail

// A parameter that takes any way of naming a category. It borrows the text.
class CategoryName {
 public:
  PERFTRACK_ALWAYS_INLINE_ constexpr CategoryName(const char* name) noexcept
      : data_(name != nullptr ? name : "(null)"), size_(detail::Length(data_)) {}
  PERFTRACK_ALWAYS_INLINE_ constexpr CategoryName(Categories category) noexcept
      : CategoryName(detail::BuiltInName(category)) {}
  template <class Text, detail::If<detail::IsSizedText<Text>::value> = 0>
  PERFTRACK_ALWAYS_INLINE_ constexpr CategoryName(const Text& name) noexcept
      : data_(name.data()), size_(static_cast<std::size_t>(name.size())) {}

  PERFTRACK_ALWAYS_INLINE_ constexpr const char* data() const noexcept { return data_; }
  PERFTRACK_ALWAYS_INLINE_ constexpr std::size_t size() const noexcept { return size_; }

 private:
  const char* data_;
  std::size_t size_;
};

// A category to keep in a variable. It outlives the string it was made from.
class Category {
 public:
  constexpr Category(Categories category) noexcept
      : data_(detail::BuiltInName(category)), size_(detail::Length(data_)), built_in_(true) {}
  template <class Name, detail::If<std::is_convertible<const Name&, CategoryName>::value> = 0>
  constexpr Category(const Name& name) noexcept
      : data_(PERFTRACK_IS_CONSTANT_EVALUATED_()
                  ? CategoryName(name).data()
                  : detail::KeepName(CategoryName(name).data(), CategoryName(name).size())),
        size_(data_ != nullptr ? CategoryName(name).size() : 0),
        built_in_(false) {}

  PERFTRACK_ALWAYS_INLINE_ constexpr const char* data() const noexcept { return data_; }
  PERFTRACK_ALWAYS_INLINE_ constexpr std::size_t size() const noexcept { return size_; }
  // Whether it was made from one of Categories, and not from a string that spells the same.
  PERFTRACK_ALWAYS_INLINE_ constexpr bool is_built_in() const noexcept { return built_in_; }

  friend constexpr bool operator==(const Category& a, const Category& b) noexcept {
    return a.size_ == b.size_ && detail::SameBytes(a.data_, b.data_, a.size_);
  }
  friend constexpr bool operator!=(const Category& a, const Category& b) noexcept {
    return !(a == b);
  }

 private:
  const char* data_;
  std::size_t size_;
  bool built_in_;
};

}  // namespace perftrack

#endif  // PERFTRACK_CATEGORY_HPP_
