// Preloaded by `perftrack run --exceptions`. It stands in front of the C++ runtime's ways to throw
// and to catch. Each throw is an event, and its nanoseconds until the catch are a value with the
// same key. Run turns those values into the events' costs.
#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>
#include <unwind.h>

#include <algorithm>
#include <climits>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <optional>
#include <perftrack/note.hpp>
#include <typeinfo>

#include "perftrack/os/guards.hpp"
#include "perftrack/preload/names.hpp"
#include "perftrack/preload/runtime.hpp"
#include "perftrack/record/pinned_context.hpp"

namespace perftrack::preload {

// They have names of their own in C++, as compilers differ on how the runtime's are declared.
#pragma GCC visibility push(default)
void Throw(void* object, const std::type_info* type, void (*destroy)(void*)) __asm__("__cxa_throw");
void Rethrow() __asm__("__cxa_rethrow");
void GnuRethrowPointer(void* pointer) __asm__(PERFTRACK_GNU_RETHROW_POINTER);
void LlvmRethrowPointer(void* object) __asm__("__cxa_rethrow_primary_exception");
void* BeginCatch(_Unwind_Exception* exception) __asm__("__cxa_begin_catch");
#pragma GCC visibility pop

namespace {

std::int64_t Nanoseconds() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1'000'000'000 + now.tv_nsec;
}

// An exception between its throw and its catch.
struct Flight {
  const std::type_info* type = nullptr;  // Null for std::rethrow_exception, until the catch tells.
  const char* suffix = "";               // Of the key.
  std::uint64_t context = 0;
  std::int64_t start_ns = 0;
};

constexpr const char* kRethrown = " (rethrown)";

// A thread's exceptions in flight. There are several when a destructor throws during unwinding.
class Flights {
 public:
  void Start(const std::type_info* type, const char* suffix, std::uint64_t context) {
    // One whose catch was in a hidden runtime stays for ever, so the oldest makes room.
    if (size_ == std::size(stack_)) std::copy(stack_ + 1, stack_ + size_--, stack_);
    stack_[size_++] = {type, suffix, context, Nanoseconds()};
  }

  // The latest that may have this type. There is none if the throw was in a hidden runtime.
  std::optional<Flight> End(const std::type_info* type) {
    for (std::size_t i = size_; i-- != 0;) {
      if (stack_[i].type != type && stack_[i].type != nullptr) continue;
      size_ = i;
      return stack_[i];
    }
    return std::nullopt;
  }

  // Takes the time of an inner exception out of those around it, so that none counts twice.
  void Exclude(std::int64_t nanoseconds) {
    for (std::size_t i = 0; i < size_; ++i) stack_[i].start_ns += nanoseconds;
  }

  void Forget() { size_ = 0; }

 private:
  Flight stack_[32];
  std::size_t size_ = 0;
};

constinit thread_local Flights flights;

// The runtime's record of the last catch, if that was of no C++ exception, as when a thread is
// cancelled. GNU's __cxa_current_exception_type does not check for that, and returns rubbish.
constinit thread_local const void* foreign_catch = nullptr;

// By the Itanium ABI, the low half of the class is "C++" and a byte of the runtime's own.
bool IsCxx(const _Unwind_Exception& exception) {
  return (exception.exception_class >> 8 & 0xffffff) == ('C' << 16 | '+' << 8 | '+');
}

// By the same ABI, it is the first member of the runtime's globals.
const void* CurrentCatch(const void* caller) {
  return *Find<const void**()>(Function::kGlobals, caller)();
}

const std::type_info* CurrentType(const void* caller) {
  if (foreign_catch != nullptr && foreign_catch == CurrentCatch(caller)) return nullptr;
  return Find<const std::type_info*()>(Function::kCurrentType, caller)();
}

void NoteThrow(const std::type_info& type, const char* suffix) {
  PERFTRACK_NOTE_EVENT(Categories::Exceptions, type, suffix);
}

void StartThrow(const std::type_info* type, const char* suffix) {
  if (type == nullptr) return;
  const std::uint64_t context = perftrack_private_context();
  perftrack_private_pin_context(context);
  NoteThrow(*type, suffix);
  perftrack_private_pin_context(0);
  flights.Start(type, suffix, context);
}

void EndThrow(const std::type_info* type, std::int64_t end_ns) {
  const std::optional<Flight> flight = type != nullptr ? flights.End(type) : std::nullopt;
  if (!flight) return;
  perftrack_private_pin_context(flight->context);
  if (flight->type == nullptr) NoteThrow(*type, flight->suffix);
  PERFTRACK_NOTE_VALUE(Categories::Exceptions, end_ns - flight->start_ns, *type, flight->suffix);
  perftrack_private_pin_context(0);
  flights.Exclude(end_ns - flight->start_ns);
}

void RethrowPointer(Function function, void* pointer, const void* caller) {
  const auto next = Find<void(void*)>(function, caller);
  if (pointer != nullptr) flights.Start(nullptr, kRethrown, perftrack_private_context());
  next(pointer);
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
  FindLinkedRuntime();
  LeaveLinkToProgram();
  // A throw that is under way at a fork is the parent's.
  pthread_atfork(nullptr, nullptr, [] { flights.Forget(); });
}

}  // namespace

// Each throw ends in a tail call, which leaves no frame of this library to unwind.
void Throw(void* object, const std::type_info* type, void (*destroy)(void*)) {
  const auto next = Find<decltype(Throw)>(Function::kThrow, __builtin_return_address(0));
  StartThrow(type, "");
  next(object, type, destroy);
}

void Rethrow() {
  const void* caller = __builtin_return_address(0);
  const auto next = Find<decltype(Rethrow)>(Function::kRethrow, caller);
  StartThrow(CurrentType(caller), kRethrown);
  next();
}

void GnuRethrowPointer(void* pointer) {
  RethrowPointer(Function::kGnuRethrowPointer, pointer, __builtin_return_address(0));
}

void LlvmRethrowPointer(void* object) {
  RethrowPointer(Function::kLlvmRethrowPointer, object, __builtin_return_address(0));
}

void* BeginCatch(_Unwind_Exception* exception) {
  const std::int64_t end_ns = Nanoseconds();
  const void* caller = __builtin_return_address(0);
  void* object = Find<decltype(BeginCatch)>(Function::kBeginCatch, caller)(exception);
  if (!IsCxx(*exception)) {
    foreign_catch = CurrentCatch(caller);
    return object;
  }
  // The memory of a foreign exception that has ended may now hold this one.
  if (foreign_catch != nullptr && foreign_catch == CurrentCatch(caller)) foreign_catch = nullptr;
  EndThrow(CurrentType(caller), end_ns);
  return object;
}

}  // namespace perftrack::preload
