// Uses all that works with any standard and standard library.
#include <perftrack/perftrack.hpp>
#include <sstream>
#include <string>

int main(int argc, char**) {
  PERFTRACK_NOTE_EVENT("GC", "forgotten");
  const perftrack::Watch first;
  perftrack::Reset();
  const std::string key = "minor";
  for (int i = 0; i < 3; ++i) PERFTRACK_NOTE_EVENT("GC", key);
  PERFTRACK_NOTE_EVENT("GC", "major");
  perftrack::SetCost(std::string("GC"), std::chrono::milliseconds(500));

  perftrack::Watch watch;
  watch = first;
  std::cout << watch.Count("GC", key) << " of " << watch.Total("GC") << "\n";
  std::ostringstream report;
  perftrack::DumpStats(report);
  std::cout << report.str() << std::flush;

  if (argc == 1) return 0;
#ifdef __cpp_exceptions
  try {
    perftrack::SetCost("GC", std::chrono::seconds(-1));
  } catch (const perftrack::Error& error) {
    std::cerr << "caught: " << error.what() << "\n";
    return 1;
  }
#else
  perftrack::SetCost("GC", std::chrono::seconds(-1));
#endif
}
