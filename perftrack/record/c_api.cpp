// The functions of <perftrack/functions.h> that read what was recorded, and printf-style keys.
#include <perftrack/perftrack.h>
#include <sys/mman.h>

#include <cstdarg>
#include <perftrack/dump.hpp>
#include <sstream>

#include "perftrack/os/guards.hpp"
#include "perftrack/os/memory.hpp"
#include "perftrack/record/last_error.hpp"
#include "perftrack/record/readings.hpp"
#include "perftrack/record/stdio_stream.hpp"

struct perftrack_watch {
  perftrack::record::Growth growth;
};

namespace {

using namespace perftrack;
using record::StatusOf;

struct OwnedReport : perftrack_report {
  std::string storage;
};

Snapshot Current() { return Snapshot(record::TakeSnapshot()); }

template <class Write>
int Dump(FILE* file, Write write) {
  return StatusOf([&] {
    record::StdioStream out(file != nullptr ? file : stdout);
    write(Current(), out);
  });
}

const char* Text(const char* text) { return CategoryName(text).data(); }

}  // namespace

int perftrack_set_cost(const char* category, double seconds) noexcept {
  const CategoryName name = category;
  return perftrack_set_cost_sized(name.data(), name.size(), seconds);
}

int perftrack_set_cost_sized(const char* category, size_t category_size, double seconds) noexcept {
  return StatusOf([&] {
    const std::string_view name(category, category_size);
    const CostModel checked = CostModel().Set(name, std::chrono::duration<double>(seconds));
    record::SetCost(name, checked.prices()[0].lowest_fs);
  });
}

int perftrack_reset() noexcept { return StatusOf(record::Reset); }

int perftrack_save(const char* path) noexcept {
  return StatusOf([&] { Save(Current(), path != nullptr ? path : ""); });
}

int perftrack_count(const char* category, const char* key, uint64_t* count) noexcept {
  return StatusOf([&] { *count = Current().Count(category, Text(key)); });
}

int perftrack_dump_stats(FILE* file) noexcept {
  return Dump(file, [](const Snapshot& now, std::ostream& out) { DumpStats(now, out); });
}

int perftrack_dump_profile(FILE* file) noexcept {
  return Dump(file, [](const Snapshot& now, std::ostream& out) { DumpProfile(now, out); });
}

int perftrack_dump_distributions(FILE* file) noexcept {
  return Dump(file, [](const Snapshot& now, std::ostream& out) { DumpDistributions(now, out); });
}

int perftrack_dump_vm_profile(FILE* file) noexcept { return perftrack_dump_vm_tables(file, ~0U); }

int perftrack_dump_vm_tables(FILE* file, unsigned tables) noexcept {
  return Dump(file, [&](const Snapshot& now, std::ostream& out) {
    DumpVmProfile(now, out,
                  {(tables & PERFTRACK_VM_FUNCTIONS) != 0, (tables & PERFTRACK_VM_LINES) != 0,
                   (tables & PERFTRACK_VM_INSTRUCTIONS) != 0});
  });
}

int perftrack_report_stats(perftrack_report** report) noexcept {
  return StatusOf([&] {
    std::ostringstream out;
    out.exceptions(std::ios::badbit);  // Otherwise it would swallow std::bad_alloc.
    DumpStats(Current(), out);
    auto owned = std::make_unique<OwnedReport>();
    owned->storage = std::move(out).str();
    owned->text = owned->storage.data();
    owned->size = owned->storage.size();
    *report = owned.release();
  });
}

void perftrack_report_free(perftrack_report* report) noexcept {
  delete static_cast<OwnedReport*>(report);
}

int perftrack_watch_start(perftrack_watch** watch) noexcept {
  return StatusOf([&] { *watch = std::make_unique<perftrack_watch>().release(); });
}

int perftrack_watch_count(const perftrack_watch* watch, const char* category, size_t category_size,
                          const char* key, size_t key_size, uint64_t* count) noexcept {
  std::optional<std::string_view> name;
  if (key != nullptr) name.emplace(key, key_size);
  return StatusOf([&] { *count = watch->growth.Count({category, category_size}, name); });
}

void perftrack_watch_free(perftrack_watch* watch) noexcept { delete watch; }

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
