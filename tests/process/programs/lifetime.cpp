// Records at every stage of a program's life, and from inside operator new.
#include <cstdlib>
#include <perftrack/perftrack.hpp>
#include <thread>

void CallLibrary();

namespace {

constexpr std::size_t kMarkedSize = 12345;

const struct Static {
  Static() { PERFTRACK_NOTE_EVENT("life", "constructor"); }
  ~Static() { PERFTRACK_NOTE_EVENT("life", "destructor"); }
} kStatic;

}  // namespace

// ThreadSanitizer's runtime has an operator new that cannot be replaced.
#ifndef PERFTRACK_TSAN_
[[gnu::noinline]] void* operator new(std::size_t size) {
  PERFTRACK_NOTE_EVENT(size == kMarkedSize ? "life" : "new", "new ", size);
  PERFTRACK_NOTE_EVENT("new", typeid(std::thread), size);
  if (void* memory = std::malloc(size)) return memory;
  throw std::bad_alloc();
}
void* operator new(std::size_t size, const std::nothrow_t&) noexcept { return std::malloc(size); }
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t) noexcept { std::free(memory); }
#endif

int main() {
  std::thread([] {
    void* volatile memory = operator new(kMarkedSize);
    operator delete(memory);
  }).join();
  CallLibrary();
  PERFTRACK_NOTE_EVENT("life", "call");
  PERFTRACK_NOTE_EVENT(perftrack::Categories::Exceptions, "priced while operator new records");
  std::atexit([] { PERFTRACK_NOTE_EVENT("life", "atexit"); });
  const perftrack::Snapshot snapshot = perftrack::TakeSnapshot();
  return snapshot.records("life").front().module == "libhidden_library.so" ? 0 : 1;
}
