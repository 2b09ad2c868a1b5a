#ifndef PERFTRACK_ERROR_HPP_
#define PERFTRACK_ERROR_HPP_

#include <perftrack/detail/attributes.h>

#include <stdexcept>

namespace perftrack {

// How everything but recording reports failure. The message names the file, if any, and the cause.
class PERFTRACK_API Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace perftrack

#endif  // PERFTRACK_ERROR_HPP_
