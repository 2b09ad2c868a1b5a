#ifndef PERFTRACK_RECORD_RESOLVE_HPP_
#define PERFTRACK_RECORD_RESOLVE_HPP_

#include "perftrack/record/shard.hpp"

namespace perftrack::record {

// The target, in the entry's shard, of the key that another shard's cell has; or null.
void* ResolveLike(const Entry& entry, const perftrack_cell& cell);

}  // namespace perftrack::record

#endif  // PERFTRACK_RECORD_RESOLVE_HPP_
