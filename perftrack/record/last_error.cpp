// The text is behind a pthread key. A thread-local buffer would take static TLS, of which a library
// that is opened late gets very little.
#include "perftrack/record/last_error.hpp"

#include <perftrack/functions.h>
#include <pthread.h>

#include <cstring>

namespace perftrack::record {
namespace {

constexpr char kNoMemoryMessage[] = "out of memory";

constinit pthread_once_t error_key_once = PTHREAD_ONCE_INIT;
constinit pthread_key_t error_key{};
constinit bool has_error_key = false;

void FreeMessage(void* message) {
  if (message != kNoMemoryMessage) delete[] static_cast<char*>(message);
}

bool HasErrorKey() {
  pthread_once(&error_key_once,
               [] { has_error_key = pthread_key_create(&error_key, FreeMessage) == 0; });
  return has_error_key;
}

}  // namespace

void SetLastError(const char* message) noexcept {
  if (!HasErrorKey()) return;
  const std::size_t size = message != nullptr ? std::strlen(message) + 1 : 0;
  char* copy = message != nullptr ? new (std::nothrow) char[size] : nullptr;
  if (copy != nullptr) std::memcpy(copy, message, size);
  void* earlier = pthread_getspecific(error_key);
  const bool kept = pthread_setspecific(error_key, copy != nullptr ? copy : kNoMemoryMessage) == 0;
  FreeMessage(kept ? earlier : copy);
}

}  // namespace perftrack::record

const char* perftrack_last_error() noexcept {
  if (!perftrack::record::HasErrorKey()) return "the process has no pthread key left for a message";
  const void* message = pthread_getspecific(perftrack::record::error_key);
  return message != nullptr ? static_cast<const char*>(message) : "";
}
