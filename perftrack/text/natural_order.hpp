#ifndef PERFTRACK_TEXT_NATURAL_ORDER_HPP_
#define PERFTRACK_TEXT_NATURAL_ORDER_HPP_

#include <string_view>

namespace perftrack::text {

// By bytes, except that numbers go by their value: "-1", "2", "2.5", "10", "a9", "a10".
struct NaturalOrder {
  bool operator()(std::string_view a, std::string_view b) const;
};

}  // namespace perftrack::text

#endif  // PERFTRACK_TEXT_NATURAL_ORDER_HPP_
