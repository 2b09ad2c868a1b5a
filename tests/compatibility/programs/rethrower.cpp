// An exception_ptr works only if one runtime serves both the throw and the library.
#include <cstdio>
#include <exception>
#include <stdexcept>

extern "C" void PassException() {
  std::exception_ptr kept;
  try {
    throw std::length_error("the message");
  } catch (...) {
    kept = std::current_exception();
  }
  try {
    std::rethrow_exception(kept);
  } catch (const std::length_error& error) {
    std::printf("caught %s\n", error.what());
  }
}
