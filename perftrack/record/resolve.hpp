#ifndef PERFTRACK_RECORD_RESOLVE_HPP_
#define PERFTRACK_RECORD_RESOLVE_HPP_

#include "perftrack/record/shard.hpp"

namespace perftrack::record {

// The target, in the entry's shard, of a key that the key limit does not apply to; or null.
void* ResolveConstant(const Entry& entry, perftrack_module& module, unsigned kind,
                      std::span<const perftrack_piece> pieces);

// The same for the key that another shard's cell has.
void* ResolveLike(const Entry& entry, const perftrack_cell& cell);

}  // namespace perftrack::record

#endif  // PERFTRACK_RECORD_RESOLVE_HPP_
