// Loads, runs and unloads a plug-in three times. Fails if it is not really unloaded.
#include <dlfcn.h>

int main(int, char** argv) {
  for (int round = 0; round < 3; ++round) {
    void* plugin = dlopen(argv[1], RTLD_NOW);
    if (plugin == nullptr) return 1;
    reinterpret_cast<void (*)()>(dlsym(plugin, "RunPlugin"))();
    dlclose(plugin);
    if (dlopen(argv[1], RTLD_NOW | RTLD_NOLOAD) != nullptr) return 2;
  }
}
