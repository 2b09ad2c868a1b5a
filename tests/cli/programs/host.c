// A C program that keeps its C++ plug-in, and so the C++ runtime, out of the global scope.
#include <dlfcn.h>
#include <stddef.h>

int main(void) {
  void* plugin = dlopen("./plugin.so", RTLD_NOW | RTLD_LOCAL);
  if (plugin == NULL) return 1;
  int (*throw_all)(void) = NULL;
  *(void**)&throw_all = dlsym(plugin, "ThrowAll");
  return throw_all();
}
