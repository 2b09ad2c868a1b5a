// Threads take snapshots at once, and each frees those of the others. All of them use the
// recorder's heap, which a build with a sanitizer leaves out.
#include <mutex>
#include <perftrack/perftrack.hpp>
#include <thread>
#include <vector>

using namespace perftrack;

int main() {
  for (std::size_t size = 1; size <= 300; ++size) {
    for (std::size_t i = 0; i < size; ++i) PERFTRACK_NOTE_VALUE("v", i * i, std::string(size, 'k'));
  }
  const Snapshot expected = TakeSnapshot();
  std::mutex mutex;
  Snapshot shared = expected;
  int same = 0;
  const auto read = [&] {
    for (int round = 0; round < 50; ++round) {
      Snapshot snapshot = TakeSnapshot();
      const std::lock_guard lock(mutex);
      std::swap(snapshot, shared);
      if (std::equal(snapshot.begin(), snapshot.end(), expected.begin(), expected.end())) ++same;
    }
  };
  std::vector<std::thread> threads(4);
  for (std::thread& thread : threads) thread = std::thread(read);
  for (std::thread& thread : threads) thread.join();
  std::cout << expected.Total("v") << " " << same;
}
