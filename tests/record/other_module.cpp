#include <functional>
#include <perftrack/note.hpp>

namespace perftrack::test {

void NoteInOtherModule() { PERFTRACK_NOTE_EVENT("modules", "key"); }

void TimeInOtherModule(const std::function<void()>& inside) {
  PERFTRACK_TIME_SCOPE("t", "shared");
  inside();
}

}  // namespace perftrack::test
