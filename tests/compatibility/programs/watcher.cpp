// watcher [PLUG-IN]: prints whether it is recording, and what a watch says. With a plug-in, it does
// so again after loading it, and after unloading it.
#include <dlfcn.h>

#include <perftrack/perftrack.hpp>

namespace {

void Ask(const perftrack::Watch& watch) {
  std::cout << perftrack::IsRecording() << " ";
  try {
    std::cout << watch.Count("Cache", "miss") << "\n";
  } catch (const perftrack::Error& error) {
    std::cout << error.what() << "\n";
  }
}

}  // namespace

int main(int argc, char** argv) {
  const perftrack::Watch watch;
  Ask(watch);
  if (argc == 1) return 0;
  PERFTRACK_NOTE_EVENT("Cache", "miss");
  void* plugin = dlopen(argv[1], RTLD_NOW);
  if (plugin == nullptr) return 1;
  Ask(watch);
  dlclose(plugin);
  Ask(watch);
}
