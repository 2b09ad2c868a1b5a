// Categories group keys. Two categories are the same when their names are.
#ifndef PERFTRACK_CATEGORY_HPP_
#define PERFTRACK_CATEGORY_HPP_

#include <perftrack/detail/attributes.h>

#include <cstddef>
#include <type_traits>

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

// std::string, std::string_view and their like, known by shape because <string_view> alone would
// double the time it takes to include note.hpp.
template <class T>
concept SizedText = requires(const T& text) {
  static_cast<const char*>(text.data());
  static_cast<std::size_t>(text.size());
};

PERFTRACK_ALWAYS_INLINE_ constexpr const char* BuiltInName(Categories category) noexcept {
  // A switch and not a table, which an unoptimised build would keep even if unused.
  switch (category) {
#define PERFTRACK_NAME_(name) \
  case Categories::name:      \
    return #name
    PERFTRACK_NAME_(Temporary);
    PERFTRACK_NAME_(ReflectedTypes);
    PERFTRACK_NAME_(Exceptions);
    PERFTRACK_NAME_(Properties);
    PERFTRACK_NAME_(Fields);
    PERFTRACK_NAME_(Methods);
    PERFTRACK_NAME_(Compiler);
    PERFTRACK_NAME_(DelegateCreate);
    PERFTRACK_NAME_(DictInvoke);
    PERFTRACK_NAME_(OperatorInvoke);
    PERFTRACK_NAME_(OverAllocate);
    PERFTRACK_NAME_(Rules);
    PERFTRACK_NAME_(RuleEvaluation);
    PERFTRACK_NAME_(Binding);
    PERFTRACK_NAME_(BindingSlow);
    PERFTRACK_NAME_(BindingFast);
    PERFTRACK_NAME_(BindingTarget);
    PERFTRACK_NAME_(Count);
#undef PERFTRACK_NAME_
  }
  return "(unknown)";
}

// A lasting copy of the name, shared by all who ask for it.
PERFTRACK_API const char* KeepName(const char* data, std::size_t size) noexcept;

}  // namespace detail

// A parameter that takes any way of naming a category. It borrows the text.
class CategoryName {
 public:
  PERFTRACK_ALWAYS_INLINE_ constexpr CategoryName(const char* name) noexcept
      : data_(name != nullptr ? name : "(null)"), size_(__builtin_strlen(data_)) {}
  PERFTRACK_ALWAYS_INLINE_ constexpr CategoryName(Categories category) noexcept
      : CategoryName(detail::BuiltInName(category)) {}
  template <detail::SizedText Text>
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
  template <class Name>
  requires std::is_convertible_v<const Name&, CategoryName>
  constexpr Category(const Name& source) noexcept {
    const CategoryName name = source;
    data_ = std::is_constant_evaluated() || std::is_same_v<Name, Categories>
                ? name.data()
                : detail::KeepName(name.data(), name.size());
    size_ = data_ != nullptr ? name.size() : 0;
  }

  PERFTRACK_ALWAYS_INLINE_ constexpr const char* data() const noexcept { return data_; }
  PERFTRACK_ALWAYS_INLINE_ constexpr std::size_t size() const noexcept { return size_; }

  friend constexpr bool operator==(const Category& a, const Category& b) noexcept {
    return a.size_ == b.size_ && (a.size_ == 0 || __builtin_memcmp(a.data_, b.data_, a.size_) == 0);
  }

 private:
  const char* data_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace perftrack

#endif  // PERFTRACK_CATEGORY_HPP_
