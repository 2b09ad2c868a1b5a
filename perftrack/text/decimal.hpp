#ifndef PERFTRACK_TEXT_DECIMAL_HPP_
#define PERFTRACK_TEXT_DECIMAL_HPP_

#include <perftrack/distribution.hpp>

#include "perftrack/text/output.hpp"

namespace perftrack::text {

// Writes `number` / 10^`decimals` exactly, with no trailing zero after the point.
void WriteDecimal(Output& out, Int128 number, std::size_t decimals);

}  // namespace perftrack::text

#endif  // PERFTRACK_TEXT_DECIMAL_HPP_
