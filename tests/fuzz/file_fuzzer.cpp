// Hands each input as a file to the reader that FUZZ_FORMAT names. It must be refused with an
// Error, or else give something that survives saving and loading.
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <perftrack/tools/load.hpp>
#include <sstream>

namespace {

constexpr std::string_view kFormat = FUZZ_FORMAT;

// Replaces the contents of a file in memory, and returns its name.
std::string AsFile(std::string_view bytes) {
  static const int file = memfd_create("input", 0);
  if (ftruncate(file, 0) != 0 || pwrite(file, bytes.data(), bytes.size(), 0) != std::ssize(bytes)) {
    std::abort();
  }
  return "/proc/self/fd/" + std::to_string(file);
}

template <class Read, class Check>
void Try(Read read, Check check) {
  decltype(read()) result;
  try {
    result = read();
  } catch (const perftrack::Error&) {
    return;
  }
  if (!check(result)) std::abort();
}

bool SnapshotSurvives(const perftrack::Snapshot& snapshot) {
  std::ostringstream out;
  perftrack::Save(snapshot, out);
  return perftrack::Load(AsFile(out.str())) == snapshot;
}

bool CostsSurvive(const perftrack::CostModel& costs) {
  std::ostringstream out;
  perftrack::SaveCosts(costs, out);
  return perftrack::LoadCosts(AsFile(out.str())).prices().size() == costs.prices().size();
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  if (kFormat == "costs") {
    Try([&] { return perftrack::LoadCosts(AsFile(bytes)); }, CostsSurvive);
    return 0;
  }
  perftrack::LoadOptions options{.from = kFormat == "json" ? "" : std::string(kFormat)};
  Try([&] { return perftrack::Load(AsFile(bytes), options); }, SnapshotSurvives);
  if (kFormat == "lines") {
    options.weighted = true;
    Try([&] { return perftrack::Load(AsFile(bytes), options); }, SnapshotSurvives);
  }
  return 0;
}
