// Loads the files that it is given, good and bad, on several threads.
#include <iostream>
#include <perftrack/tools.hpp>

int main(int argc, char** argv) {
  for (int i = 1; i < argc; ++i) {
    try {
      std::cout << perftrack::Load(argv[i], {.from = "lines", .weighted = true}).Total("lines");
    } catch (const perftrack::Error& error) {
      std::cout << " " << error.what();
    }
  }
}
