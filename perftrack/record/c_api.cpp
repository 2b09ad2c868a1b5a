// The functions of <perftrack/perftrack.h>.
#include <perftrack/perftrack.h>
#include <sys/mman.h>

#include <cstdarg>
#include <perftrack/perftrack.hpp>

#include "perftrack/os/guards.hpp"
#include "perftrack/os/memory.hpp"
#include "perftrack/record/stdio_stream.hpp"

namespace {

using namespace perftrack;

// Small, because a library with initial-exec variables has all of them in scarce static space.
constinit thread_local char last_error[200];

template <class Action>
int Report(Action action) {
  try {
    action();
    return 0;
  } catch (const std::exception& error) {
    // The cause is at the end.
    const std::string_view message = error.what();
    const std::size_t size = std::min(message.size(), sizeof last_error - 1);
    last_error[message.copy(last_error, size, message.size() - size)] = '\0';
    return -1;
  }
}

template <class Write>
int Dump(FILE* file, Write write) {
  return Report([&] {
    record::StdioStream out(file != nullptr ? file : stdout);
    write(out);
  });
}

const char* Text(const char* text) { return CategoryName(text).data(); }

}  // namespace

void perftrack_set_tracking(int on) noexcept { SetTracking(on != 0); }

int perftrack_is_tracking() noexcept { return IsTracking() ? 1 : 0; }

int perftrack_set_vm_rate(int64_t rate) noexcept {
  return Report([&] { SetVmRate(rate); });
}

int perftrack_set_cost(const char* category, double seconds) noexcept {
  return Report([&] { SetCost(category, std::chrono::duration<double>(seconds)); });
}

int perftrack_reset() noexcept { return Report(Reset); }

int perftrack_save(const char* path) noexcept {
  return Report([&] { Save(TakeSnapshot(), path != nullptr ? path : ""); });
}

int perftrack_count(const char* category, const char* key, uint64_t* count) noexcept {
  return Report([&] { *count = TakeSnapshot().Count(category, Text(key)); });
}

int perftrack_dump_stats(FILE* file) noexcept {
  return Dump(file, [](std::ostream& out) { DumpStats(out); });
}

int perftrack_dump_profile(FILE* file) noexcept {
  return Dump(file, [](std::ostream& out) { DumpProfile(out); });
}

int perftrack_dump_distributions(FILE* file) noexcept {
  return Dump(file, [](std::ostream& out) { DumpDistributions(out); });
}

int perftrack_dump_vm_profile(FILE* file) noexcept { return perftrack_dump_vm_tables(file, ~0U); }

int perftrack_dump_vm_tables(FILE* file, unsigned tables) noexcept {
  return Dump(file, [&](std::ostream& out) {
    DumpVmProfile(out, {(tables & PERFTRACK_VM_FUNCTIONS) != 0, (tables & PERFTRACK_VM_LINES) != 0,
                        (tables & PERFTRACK_VM_INSTRUCTIONS) != 0});
  });
}

const char* perftrack_last_error() noexcept { return last_error; }

void* perftrack_resolve_printf(perftrack_module* module, perftrack_piece category,
                               const char* format, ...) noexcept {
  const os::KeepErrno keep_errno;
  const auto resolve = [&](const char* key, int size) {
    const perftrack_piece pieces[] = {
        category, size < 0
                      ? detail::Bytes("(unprintable)")
                      : perftrack_piece{key, static_cast<uint64_t>(size), PERFTRACK_PIECE_TEXT_}};
    return perftrack_resolve(module, PERFTRACK_EVENT_, pieces, 2);
  };
  char usual[1024];
  va_list arguments;
  va_start(arguments, format);
  const int size = std::vsnprintf(usual, sizeof usual, Text(format), arguments);
  va_end(arguments);
  if (size < static_cast<int>(sizeof usual)) return resolve(usual, size);

  const std::size_t room = static_cast<std::size_t>(size) + 1;
  auto* large = static_cast<char*>(os::MapZeros(room, os::Use::kDense));
  if (large == nullptr) return resolve(nullptr, -1);
  va_start(arguments, format);
  std::vsnprintf(large, room, format, arguments);
  va_end(arguments);
  void* target = resolve(large, size);
  munmap(large, room);
  return target;
}
