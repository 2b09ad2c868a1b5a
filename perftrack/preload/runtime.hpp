// Finds the C++ runtime's functions that the preloaded library stands in front of. That library
// links no runtime itself: libstdc++ would come ahead of libc++abi, and break its users.
#ifndef PERFTRACK_PRELOAD_RUNTIME_HPP_
#define PERFTRACK_PRELOAD_RUNTIME_HPP_

#define PERFTRACK_GNU_RETHROW_POINTER "_ZSt17rethrow_exceptionNSt15__exception_ptr13exception_ptrE"

namespace perftrack::preload {

enum class Function {
  kThrow,
  kRethrow,
  kGnuRethrowPointer,
  kLlvmRethrowPointer,
  kBeginCatch,
  kCurrentType,
  kGlobals,
  kCount,
};

// Looks up the runtime that the program was linked with, if it has one. Later on, that would clear
// an error that the program has yet to ask dlerror for.
void FindLinkedRuntime();

// The definition that the code at `caller` would have reached without this library.
void* FindAddress(Function function, const void* caller);

template <class Signature>
Signature* Find(Function function, const void* caller) {
  return reinterpret_cast<Signature*>(FindAddress(function, caller));
}

}  // namespace perftrack::preload

#endif  // PERFTRACK_PRELOAD_RUNTIME_HPP_
