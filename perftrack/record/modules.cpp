#include "perftrack/record/modules.hpp"

#include <array>
#include <climits>

#include "perftrack/model/key_text.hpp"
#include "perftrack/os/memory.hpp"
#include "perftrack/os/process.hpp"
#include "perftrack/store/layout.hpp"

namespace perftrack::record {
namespace {

constexpr std::uint32_t kOtherModule = kMostModules - 1;

// Filled from 1 up. Id 0 is in the tag of a unit that has none yet, and so of no cell.
constinit std::array<std::atomic<const char*>, kMostModules> names{};

std::uint32_t IdOf(std::string_view name) {
  char* copy = nullptr;
  for (std::uint32_t id = 1; id < kOtherModule; ++id) {
    const char* known = names[id].load(std::memory_order_acquire);
    if (known == nullptr) {
      if (copy == nullptr) copy = static_cast<char*>(os::AllocateForever(name.size() + 1));
      if (copy == nullptr) break;
      name.copy(copy, name.size());
      if (names[id].compare_exchange_strong(known, copy, std::memory_order_acq_rel)) return id;
    }
    if (name == known) return id;
  }
  return kOtherModule;
}

// Apart, so that its buffer is on the stack only once for each unit.
[[gnu::noinline]] std::uint32_t Register(const perftrack_module& module) {
  char path[PATH_MAX];
  const std::string_view name =
      module.name != nullptr ? module.name : os::ModuleName(&module, path);
  return IdOf(name.substr(0, PATH_MAX));
}

}  // namespace

std::uint32_t TagOf(perftrack_module& module) {
  std::uint32_t tag = store::Load(module.tag, std::memory_order_acquire);
  if (tag != 0) return tag;
  tag = Register(module) << store::kModuleShift;
  store::Store(module.tag, tag, std::memory_order_release);
  return tag;
}

std::string_view ModuleName(std::uint32_t id) {
  return id == kOtherModule ? model::kOtherKey : names[id].load(std::memory_order_acquire);
}

}  // namespace perftrack::record
