// Preloaded by `perftrack run --exceptions`. It stands in front of the C++ runtime's three ways to
// throw, counts, and calls on. Because it links the runtime itself, RTLD_NEXT finds one even in a C
// program that opens C++ code with RTLD_LOCAL.
#include <cxxabi.h>
#include <dlfcn.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <perftrack/note.hpp>
#include <typeinfo>

#include "perftrack/os/guards.hpp"
#include "perftrack/preload/names.hpp"

#define PERFTRACK_RETHROW_EXCEPTION "_ZSt17rethrow_exceptionNSt15__exception_ptr13exception_ptrE"

namespace perftrack::preload {

// They have names of their own in C++, as compilers differ on how the runtime's are declared. An
// exception_ptr that is passed by value is passed by address.
PERFTRACK_API void Throw(void* object, const std::type_info* type,
                         void (*destroy)(void*)) __asm__("__cxa_throw");
PERFTRACK_API void Rethrow() __asm__("__cxa_rethrow");
PERFTRACK_API void RethrowPointer(std::exception_ptr* thrown) __asm__(PERFTRACK_RETHROW_EXCEPTION);

// Only LLVM's runtime has this.
__attribute__((weak, visibility("default"))) void* LlvmPrimaryException() __asm__(
    "__cxa_current_primary_exception");

namespace {

// The definition that this library hides. A guarded static could deadlock with a thread that throws
// from inside dlopen.
template <class Function>
class Next {
 public:
  constexpr explicit Next(const char* name) : name_(name) {}

  Function* Get() {
    if (function_ == nullptr) function_ = reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name_));
    return function_;
  }

 private:
  const char* name_;
  std::atomic<Function*> function_ = nullptr;
};

constinit Next<decltype(Throw)> next_throw("__cxa_throw");
constinit Next<decltype(Rethrow)> next_rethrow("__cxa_rethrow");
constinit Next<decltype(RethrowPointer)> next_rethrow_pointer(PERFTRACK_RETHROW_EXCEPTION);

// Null if what is being handled is no C++ exception, as when a thread is cancelled. GNU's
// __cxa_current_exception_type does not check for that, and LLVM's exception_ptr is another type.
const std::type_info* HandledType() {
  const bool is_ours = &LlvmPrimaryException != nullptr || std::current_exception() != nullptr;
  return is_ours ? abi::__cxa_current_exception_type() : nullptr;
}

void NoteRethrow(const std::type_info* type) {
  if (type != nullptr) PERFTRACK_NOTE_EVENT(Categories::Exceptions, *type, " (rethrown)");
}

void LeaveLinkToProgram() {
  const char* directory = secure_getenv("PERFTRACK_OUT");
  struct stat file {};
  char program[PATH_MAX] = {};
  if (directory == nullptr || stat("/proc/self/exe", &file) != 0 ||
      readlink("/proc/self/exe", program, sizeof program - 1) <= 0) {
    return;
  }
  char link[PATH_MAX];
  std::snprintf(link, sizeof link, "%s/%s/%jx-%jx", directory, kProgramsFolder,
                std::uintmax_t{file.st_dev}, std::uintmax_t{file.st_ino});
  [[maybe_unused]] const int failed = symlink(program, link);
}

[[gnu::constructor]] void Start() {
  const os::KeepErrno keep_errno;
  // Later on, dlsym would clear an error that the program has yet to ask dlerror for.
  next_throw.Get();
  next_rethrow.Get();
  next_rethrow_pointer.Get();
  LeaveLinkToProgram();
}

}  // namespace

void Throw(void* object, const std::type_info* type, void (*destroy)(void*)) {
  if (type != nullptr) PERFTRACK_NOTE_EVENT(Categories::Exceptions, *type);
  next_throw.Get()(object, type, destroy);
}

void Rethrow() {
  NoteRethrow(HandledType());
  next_rethrow.Get()();
}

void RethrowPointer(std::exception_ptr* thrown) {
  if (*thrown) NoteRethrow(thrown->__cxa_exception_type());
  next_rethrow_pointer.Get()(thrown);
}

}  // namespace perftrack::preload
