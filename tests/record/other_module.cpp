#include <functional>
#include <perftrack/note.hpp>

static void Init() { PERFTRACK_PROFILE_FUNCTION(); }

namespace perftrack::test {

void InitInOtherModule() { Init(); }

void NoteInOtherModule() { PERFTRACK_NOTE_EVENT("modules", "key"); }

void TimeInOtherModule(const std::function<void()>& inside) {
  PERFTRACK_TIME_SCOPE("t", "shared");
  inside();
}

}  // namespace perftrack::test
