// The native call stacks of PERFTRACK_BY=stack. The recorder keeps only each frame's binary and
// offset, and the tools name them later.
#ifndef PERFTRACK_RECORD_STACKS_HPP_
#define PERFTRACK_RECORD_STACKS_HPP_

#include "perftrack/record/shard.hpp"

namespace perftrack::record {

// The id of the stack that led into the library, or 0 if there was no memory for it. The shard is
// the calling thread's.
std::uint32_t CurrentStack(Shard& shard);

}  // namespace perftrack::record

#endif  // PERFTRACK_RECORD_STACKS_HPP_
