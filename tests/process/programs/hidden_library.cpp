#include <perftrack/note.hpp>

namespace {

const struct Static {
  Static() { PERFTRACK_NOTE_EVENT("life", "library constructor"); }
  ~Static() { PERFTRACK_NOTE_EVENT("life", "library destructor"); }
} kStatic;

}  // namespace

__attribute__((visibility("default"))) void CallLibrary() { PERFTRACK_NOTE_EVENT("life", "call"); }
