// Every macro, with arguments that nothing else uses. With BARE, the same program without them.
#include <cstdio>
#ifndef BARE
extern "C" {
#include <perftrack/perftrack.h>
}

static int Helper() { return std::puts("evaluated"); }
static const char* const kNames[] = {"indexed name"};
#endif

struct Shape {
  virtual ~Shape() = default;
};

inline int Work(int index) {
#ifndef BARE
  using perftrack::Categories;
  PERFTRACK_PROFILE_FUNCTION();
  PERFTRACK_TIME_SCOPE("secret timer", index);
  PERFTRACK_SAMPLE_SCOPE(Categories::Binding, "secret sample");
  if (index > 9)
    PERFTRACK_NOTE_EVENT(Categories::Binding, "secret constant");
  else
    PERFTRACK_NOTE_EVENT("secret", "type ", perftrack::TypeOf(index), " ", Helper() > 0, 'c', 1.5F);
  PERFTRACK_NOTE_EVENT("secret", perftrack::TypeOf(Shape()));
  char small[3] = {static_cast<char>('a' + index)};
  PERFTRACK_NOTE_EVENT("secret", small);
  PERFTRACK_NOTE_EVENTS("secret", Helper(), "bytes");
  PERFTRACK_NOTE_EVENTF("secret", "%d", Helper());
  PERFTRACK_NOTE_INDEXED("secret", index, kNames);
  PERFTRACK_NOTE_PAIR("secret pair", index, 0, kNames);
  PERFTRACK_SAMPLE_INDEXED("secret step", index, kNames);
  PERFTRACK_NOTE_EVENT("secret", std::bad_cast());
  PERFTRACK_NOTE_VALUE("secret", 2.0, "real");
  PERFTRACK_NOTE_VALUE("secret", Helper(), "value");
  PERFTRACK_VM_STEP("secret op", "f", "file", index);
  PERFTRACK_VM_SAMPLE(2, "secret op", "f", "file", index);
#endif
  return index * 3;
}

int main(int argc, char**) { return Work(argc - 1); }
