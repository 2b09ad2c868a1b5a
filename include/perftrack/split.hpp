// A split divides each key's figures into parts, such as one for each thread. The parts of a key
// always add up to its whole.
#ifndef PERFTRACK_SPLIT_HPP_
#define PERFTRACK_SPLIT_HPP_

#include <perftrack/cxx_api.hpp>
#if PERFTRACK_HAS_CXX_API

#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <vector>

namespace perftrack {

enum class Split : std::uint8_t { kModule, kProcess, kThread, kScope, kStack, kInterval };
constexpr Split kSplits[] = {Split::kModule, Split::kProcess, Split::kThread,
                             Split::kScope,  Split::kStack,   Split::kInterval};

// "module", "process", "thread", "scope", "stack" or "interval".
constexpr std::string_view SplitName(Split split) {
  constexpr std::string_view kNames[] = {"module", "process", "thread",
                                         "scope",  "stack",   "interval"};
  return kNames[static_cast<std::size_t>(split)];
}

// A set of splits.
class Splits {
 public:
  constexpr Splits() = default;
  constexpr Splits(std::initializer_list<Split> splits) {
    for (const Split split : splits) bits_ |= Bit(split);
  }

  constexpr bool empty() const { return bits_ == 0; }
  constexpr bool Has(Split split) const { return (bits_ & Bit(split)) != 0; }
  constexpr Splits With(Splits others) const { return FromBits(bits_ | others.bits_); }
  constexpr Splits Without(Splits others) const { return FromBits(bits_ & ~others.bits_); }

  // In the order of Split.
  std::vector<Split> List() const {
    std::vector<Split> list;
    for (const Split split : kSplits) {
      if (Has(split)) list.push_back(split);
    }
    return list;
  }

  friend constexpr bool operator==(Splits, Splits) = default;

 private:
  static constexpr unsigned Bit(Split split) { return 1U << static_cast<unsigned>(split); }
  static constexpr Splits FromBits(unsigned bits) {
    Splits splits;
    splits.bits_ = bits;
    return splits;
  }

  unsigned bits_ = 0;
};

// A record's part in each split but the module, or empty where that was not recorded.
// docs/file-formats.md gives the form of each text.
struct Context {
  std::string_view process{};
  std::string_view thread{};
  std::string_view scope{};
  std::string_view stack{};
  std::string_view interval{};

  friend bool operator==(const Context&, const Context&) = default;
};

namespace detail {

// The field for any split but the module.
constexpr std::string_view Context::*FieldOf(Split split) {
  constexpr std::string_view Context::*kFields[] = {nullptr,          &Context::process,
                                                    &Context::thread, &Context::scope,
                                                    &Context::stack,  &Context::interval};
  return kFields[static_cast<std::size_t>(split)];
}

}  // namespace detail

// The part that a Record, a CallNode or a Change is in.
template <class Item>
constexpr std::string_view PartOf(const Item& item, Split split) {
  if (split == Split::kModule) return item.module;
  return item.context != nullptr ? item.context->*detail::FieldOf(split) : std::string_view();
}

}  // namespace perftrack

#endif  // PERFTRACK_HAS_CXX_API
#endif  // PERFTRACK_SPLIT_HPP_
