// Throws in every way, and knows nothing of perftrack.
#include <pthread.h>

#include <cstdio>
#include <exception>
#include <stdexcept>
#include <vector>

struct Oops {};

template <class Work>
static int Catches(Work work) {
  try {
    work();
  } catch (...) {
    return 1;
  }
  return 0;
}

// Ending a thread unwinds it with what is no C++ exception. LLVM's runtime cannot rethrow that.
static void* RethrowThreadExit(void*) {
#ifdef __GLIBCXX__
  try {
    pthread_exit(nullptr);
  } catch (...) {
    throw;
  }
#endif
  return nullptr;
}

extern "C" int ThrowAll() {
  int caught = 0;
  for (int i = 0; i < 3; ++i) caught += Catches([] { throw 7; });
  caught += Catches([] { return std::vector<int>().at(1); });
  try {
    throw Oops();
  } catch (const Oops&) {
    caught += Catches([] { throw; });
    caught += Catches([] { std::rethrow_exception(std::current_exception()); });
  }
  pthread_t thread{};
  pthread_create(&thread, nullptr, RethrowThreadExit, nullptr);
  pthread_join(thread, nullptr);
  std::printf("caught %d\n", caught);
  return 0;
}

int main() { return ThrowAll(); }
