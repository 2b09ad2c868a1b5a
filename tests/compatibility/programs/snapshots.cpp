// Passes standard containers to and from the C++ library.
#include <perftrack/perftrack.hpp>

int main() {
  PERFTRACK_NOTE_EVENT("GC", "minor");
  const perftrack::Snapshot snapshot = perftrack::TakeSnapshot();
  for (const auto category : snapshot.categories()) std::cout << category << "\n";
}
