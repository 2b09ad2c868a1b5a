// The native call stacks of PERFTRACK_BY=stack. The recorder keeps only each frame's binary and
// offset, and the tools name them later.
#ifndef PERFTRACK_RECORD_STACKS_HPP_
#define PERFTRACK_RECORD_STACKS_HPP_

#include <unwind.h>

#include <array>

#include "perftrack/record/threads.hpp"

namespace perftrack::record {

// The calls that led into the library.
class Calls {
 public:
  static constexpr std::size_t kMostFrames = 128;

  // Returns the id of their stack, or 0 if there was no memory for it. The shard is the calling
  // thread's. It is inline, since each frame to unwind takes over 100 ns.
  PERFTRACK_ALWAYS_INLINE_ std::uint32_t Find(Shard& shard) {
    // The unwinder may hold a lock, which a signal handler or a recording allocator must not await.
    if (SlowPath::IsHeld() || std::exchange(shard.unwinding, true))
      return store::Stack::kInterrupted;
    return End(shard, _Unwind_Backtrace(Add, this) == _URC_END_OF_STACK);
  }

 private:
  static _Unwind_Reason_Code Add(_Unwind_Context* frame, void* calls);
  std::uint32_t End(Shard& shard, bool is_whole);
  void DropStartingCalls();
  std::span<const std::uint64_t> Locate();

  // Return addresses, less one so that they are inside their calls. The innermost comes first.
  std::array<std::uint64_t, kMostFrames + 1> frames_;
  std::size_t size_ = 0;
};

}  // namespace perftrack::record

#endif  // PERFTRACK_RECORD_STACKS_HPP_
