// The allocation sizes and pause times of a toy collector.
#include <perftrack/perftrack.hpp>
#include <random>

namespace {

class Heap {
 public:
  void Allocate(std::size_t size, int lifetime) {
    PERFTRACK_NOTE_VALUE("GC", size, "allocation size");
    objects_.push_back({std::vector<char>(size), lifetime});
    if ((young_bytes_ += size) > kNurseryBytes) Collect();
  }

 private:
  static constexpr std::size_t kNurseryBytes = 1 << 20;

  struct Object {
    std::vector<char> bytes;
    int lifetime;  // In collections.
  };

  void Collect() {
    PERFTRACK_TIME_SCOPE("GC", "pause");
    for (Object& object : objects_) --object.lifetime;
    std::erase_if(objects_, [](const Object& object) { return object.lifetime < 0; });
    young_bytes_ = 0;
  }

  std::vector<Object> objects_;
  std::size_t young_bytes_ = 0;
};

}  // namespace

int main() {
  std::mt19937 random(1);
  std::lognormal_distribution<double> size(4.5, 1.3);
  std::geometric_distribution<int> lifetime(0.7);
  Heap heap;
  for (int i = 0; i < 1'000'000; ++i) {
    heap.Allocate(8 + static_cast<std::size_t>(size(random)), lifetime(random));
  }
  perftrack::DumpDistributions();
}
