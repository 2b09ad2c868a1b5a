// Small aids that several suites use.
#ifndef TESTS_SUPPORT_CHECKS_HPP_
#define TESTS_SUPPORT_CHECKS_HPP_

#include <locale>
#include <perftrack/error.hpp>
#include <string>

namespace perftrack::test {

struct DecimalComma : std::numpunct<char> {
  char do_decimal_point() const override { return ','; }
  char do_thousands_sep() const override { return '.'; }
  std::string do_grouping() const override { return "\3"; }
};

template <class Action>
std::string ErrorOf(Action action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace perftrack::test

#endif  // TESTS_SUPPORT_CHECKS_HPP_
