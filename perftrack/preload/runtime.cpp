#include "perftrack/preload/runtime.hpp"

#include <dlfcn.h>
#include <link.h>

#include <atomic>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <initializer_list>
#include <iterator>

#include "perftrack/os/guards.hpp"

namespace perftrack::preload {
namespace {

constexpr const char* kNames[] = {"__cxa_throw",
                                  "__cxa_rethrow",
                                  PERFTRACK_GNU_RETHROW_POINTER,
                                  "__cxa_rethrow_primary_exception",
                                  "__cxa_begin_catch",
                                  "__cxa_current_exception_type",
                                  "__cxa_get_globals"};
constexpr auto kFunctions = static_cast<std::size_t>(Function::kCount);
static_assert(std::size(kNames) == kFunctions);

constinit std::atomic<void*> linked[kFunctions];

// An executable or a shared object.
struct Module {
  const char* name = nullptr;
  std::uintptr_t base = 0;
  std::uint64_t unloads = 0;  // Of any module so far. After one, another may have the same base.
};

// A program without a runtime may open plug-ins that each bring their own, so the answer depends on
// who asks. Each thread remembers the answers for a few modules.
struct Answers {
  Module module;
  void* addresses[kFunctions] = {};
};
constinit thread_local Answers remembered[8];
constinit thread_local std::size_t modules_seen = 0;

Module ModuleAt(const void* address) {
  struct Search {
    std::uintptr_t address;
    Module found;
  } search{reinterpret_cast<std::uintptr_t>(address), {}};
  dl_iterate_phdr(
      [](dl_phdr_info* module, std::size_t, void* context) {
        auto& [wanted, found] = *static_cast<Search*>(context);
        found.unloads = module->dlpi_subs;
        for (int i = 0; i < module->dlpi_phnum; ++i) {
          const auto& segment = module->dlpi_phdr[i];
          // A call that never returns may be the last instruction, so the end counts as inside.
          if (segment.p_type == PT_LOAD &&
              wanted - module->dlpi_addr - segment.p_vaddr <= segment.p_memsz) {
            found = {module->dlpi_name, module->dlpi_addr, module->dlpi_subs};
            return 1;
          }
        }
        return 0;
      },
      &search);
  return search.found;
}

Answers& AnswersFor(const Module& module) {
  for (Answers& answers : remembered) {
    if (answers.module.name == module.name && answers.module.base == module.base &&
        answers.module.unloads == module.unloads) {
      return answers;
    }
  }
  return remembered[modules_seen++ % std::size(remembered)] = {module};
}

// In a library that is already loaded, or in those that it needs.
void* FindIn(const char* library, const char* name) {
  // The executable's name is empty, and a search from there would find this library.
  if (library == nullptr || *library == '\0') return nullptr;
  void* handle = dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
  if (handle == nullptr) return nullptr;
  void* address = dlsym(handle, name);
  dlclose(handle);
  return address;
}

// In the loader's order: the global scope, and then what the caller needs. The last two are for
// code that leaves it to others to load a runtime.
void* LookUp(const char* name, const Module& caller) {
  const os::KeepErrno keep_errno;
  void* address = dlsym(RTLD_NEXT, name);
  for (const char* library : {caller.name, "libstdc++.so.6", "libc++abi.so.1"}) {
    if (address == nullptr) address = FindIn(library, name);
  }
  if (address != nullptr) return address;
  std::fprintf(stderr, "perftrack: no C++ runtime in this process has %s\n", name);
  std::abort();
}

}  // namespace

void FindLinkedRuntime() {
  for (std::size_t i = 0; i < kFunctions; ++i) linked[i] = dlsym(RTLD_NEXT, kNames[i]);
  dlerror();  // No runtime has them all, and the program must not see that as an error of its own.
}

void* FindAddress(Function function, const void* caller) {
  const auto index = static_cast<std::size_t>(function);
  if (void* address = linked[index].load(std::memory_order_relaxed)) return address;
  const Module module = ModuleAt(caller);
  if (void* address = AnswersFor(module).addresses[index]) return address;
  void* address = LookUp(kNames[index], module);
  return AnswersFor(module).addresses[index] = address;
}

}  // namespace perftrack::preload
