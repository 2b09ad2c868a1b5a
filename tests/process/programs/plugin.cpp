// Call sites in inline functions and templates, where static variables would pin the plug-in.
#include <perftrack/note.hpp>

const char* const kNames[] = {"indexed"};

struct Thing {
  virtual ~Thing() = default;
};

template <class T>
inline void Note(const T& thing) {
  PERFTRACK_PROFILE_FUNCTION();
  PERFTRACK_SAMPLE_SCOPE("scopes", "sampled");
  PERFTRACK_NOTE_EVENT(perftrack::Categories::Binding, "constant");
  PERFTRACK_NOTE_EVENT(perftrack::Categories::Binding, perftrack::TypeOf(thing));
  PERFTRACK_NOTE_INDEXED(perftrack::Categories::Binding, 0, kNames);
  perftrack::NoteEvent(perftrack::Categories::Binding, "function");
}

extern "C" void RunPlugin() { Note(Thing()); }
