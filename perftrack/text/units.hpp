// Numbers as people read them.
#ifndef PERFTRACK_TEXT_UNITS_HPP_
#define PERFTRACK_TEXT_UNITS_HPP_

#include <string>

namespace perftrack::text {

// Nanoseconds as "87.4us", in ns, us, ms, s or ks.
std::string Duration(double nanoseconds, int digits = 3);

// A number as "2.11k", in k, M, G, T or P.
std::string Quantity(double number, int digits = 3);

// 100 * part / whole, or 0 if the whole is 0.
double Percent(double part, double whole);

}  // namespace perftrack::text

#endif  // PERFTRACK_TEXT_UNITS_HPP_
