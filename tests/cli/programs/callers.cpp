// A program, or with PLUGIN a plug-in, whose events and throws have known stacks.
#include <dlfcn.h>
#include <unistd.h>

#include <cstdlib>
#include <perftrack/note.hpp>
#include <stdexcept>
#include <string_view>

namespace store {

[[gnu::always_inline]] inline void Miss(int key) { PERFTRACK_NOTE_EVENT("Cache", "miss ", key); }

[[gnu::noinline]] void Get(int key) {
  Miss(key);
  __asm__ volatile("");  // No tail call.
}

[[gnu::noinline]] void Deep(int depth) {
  depth == 0 ? Get(0) : Deep(depth - 1);
  __asm__ volatile("");
}

[[gnu::noinline]] void Fail(int code) {
  if (code > 0) throw std::runtime_error("failed");
}

}  // namespace store

#ifdef PLUGIN
extern "C" void PLUGIN() {
  store::Get(2);
  __asm__ volatile("");
}
#else
int main(int argc, char** argv) {
  const std::string_view work = argc > 1 ? argv[1] : "";
  for (int i = 0; i < argc + 2; ++i) store::Get(1);
  if (work == "crash") std::abort();
  if (work == "deep") store::Deep(1000);
  for (int i = 0; work == "throw" && i < argc + 3; ++i) {
    try {
      store::Fail(argc);
    } catch (const std::exception&) {
    }
  }
  for (int i = 2; work == "plugins" && i + 1 < argc; i += 2) {
    void* plugin = dlopen(argv[i], RTLD_NOW);
    if (i + 2 == argc && chdir("/") != 0) return 1;
    reinterpret_cast<void (*)()>(dlsym(plugin, argv[i + 1]))();
    dlclose(plugin);
  }
}
#endif
