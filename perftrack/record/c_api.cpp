// The functions of <perftrack/functions.h> that switch tracking and read what was recorded.
#include <fmt/format.h>
#include <perftrack/functions.h>

#include <perftrack/dump.hpp>
#include <perftrack/error.hpp>
#include <sstream>

#include "perftrack/os/file.hpp"
#include "perftrack/record/last_error.hpp"
#include "perftrack/record/loaded_modules.hpp"
#include "perftrack/record/observer.hpp"
#include "perftrack/record/readings.hpp"
#include "perftrack/record/settings.hpp"
#include "perftrack/record/sites.hpp"
#include "perftrack/record/stdio_stream.hpp"
#include "perftrack/text/escape.hpp"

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

// A watch that could count nothing would pass any test that expects zero.
void RequireRecording(std::string_view category) {
  const auto fail = [&](std::string_view cause) {
    throw Error(fmt::format("a Watch cannot count \"{}\": {}", text::Escape(category), cause));
  };
  if (!record::AnyModuleHasSites())
    fail("no loaded code has recording compiled in. Under NDEBUG, define PERFTRACK_ENABLED as 1");
  if (perftrack_is_tracking() == 0) fail("tracking is off, by SetTracking or PERFTRACK=0");
  if (!record::IsChosen({reinterpret_cast<std::uintptr_t>(category.data()), std::ssize(category)}))
    fail("the variable PERFTRACK leaves that category out");
}

}  // namespace

void perftrack_set_tracking(int on) noexcept {
  record::GetSettings();
  record::SwitchTracking(on != 0);
  record::observer::StartIfWanted();
}

int perftrack_is_tracking() noexcept {
  return __atomic_load_n(&perftrack_v1_tracking, __ATOMIC_RELAXED);
}

int perftrack_is_recording() noexcept {
  return perftrack_is_tracking() != 0 && record::AnyModuleHasSites() ? 1 : 0;
}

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

int perftrack_save_and_reset(const char* path) noexcept {
  return StatusOf([&] {
    // An empty path would fail only at the rename, when the interval has been taken.
    if (path == nullptr || *path == 0) os::ThrowFileError("", "cannot create", ENOENT);
    os::ReplaceFile(path, [](std::ostream& out) { Save(Snapshot(record::TakeAndReset()), out); });
  });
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
  return StatusOf([&] {
    RequireRecording({category, category_size});
    *count = watch->growth.Count({category, category_size}, name);
  });
}

void perftrack_watch_free(perftrack_watch* watch) noexcept { delete watch; }
