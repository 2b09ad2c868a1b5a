// Every site reads perftrack_v1_tracking, and no other code of the headers does. So a module has
// sites if that name is among its dynamic symbols. Sites therefore need not register themselves.
#include "perftrack/record/loaded_modules.hpp"

#include <link.h>

#include <cstring>
#include <span>
#include <string_view>

#include "perftrack/os/guards.hpp"
#include "perftrack/text/scan.hpp"

namespace perftrack::record {
namespace {

// 0 if the module's dynamic section has no such entry.
std::uintptr_t DynamicEntry(const dl_phdr_info& module, ElfW(Sxword) tag) {
  for (const ElfW(Phdr) & segment : std::span(module.dlpi_phdr, module.dlpi_phnum)) {
    if (segment.p_type != PT_DYNAMIC) continue;
    const auto* entry = reinterpret_cast<const ElfW(Dyn)*>(module.dlpi_addr + segment.p_vaddr);
    for (; entry->d_tag != DT_NULL; ++entry) {
      if (entry->d_tag == tag) return entry->d_un.d_val;
    }
  }
  return 0;
}

bool HasSites(const dl_phdr_info& module) {
  const std::uintptr_t table = DynamicEntry(module, DT_STRTAB);
  // The recorder defines the name, and the library behind `run --exceptions` has sites of its own.
  if (table == 0 || IsOurs(module.dlpi_name)) return false;
  // The loader has made the address absolute only where it could write to the section.
  const auto* names =
      reinterpret_cast<const char*>(table < module.dlpi_addr ? table + module.dlpi_addr : table);
  constexpr char kName[] = "perftrack_v1_tracking";
  return memmem(names, DynamicEntry(module, DT_STRSZ), kName, sizeof kName) != nullptr;
}

}  // namespace

bool IsOurs(std::string_view path) {
  const std::string_view file = text::BaseName(path);
  return file.starts_with("libperftrack-recorder") || file.starts_with("libperftrack-exceptions");
}

bool AnyModuleHasSites() {
  const os::Unsanitized unsanitized;
  const auto visit = [](dl_phdr_info* module, std::size_t, void*) {
    return HasSites(*module) ? 1 : 0;
  };
  return dl_iterate_phdr(visit, nullptr) != 0;
}

}  // namespace perftrack::record
