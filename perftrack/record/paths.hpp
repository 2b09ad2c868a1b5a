// The call trees of timers and of sampled scopes, as nodes in a shard.
#ifndef PERFTRACK_RECORD_PATHS_HPP_
#define PERFTRACK_RECORD_PATHS_HPP_

#include "perftrack/record/shard.hpp"
#include "perftrack/record/storage.hpp"

namespace perftrack::record {

// Where a call goes in the tree. Both are null if there was no memory.
struct Position {
  store::Node* node;  // It is counted here.
  store::Node* path;  // The calls inside it hang here. It is a filler if the node is folded.
};

PERFTRACK_ALWAYS_INLINE_ store::Node& NodeAt(const perftrack_mark* mark) {
  return *store::Around<store::Node>(mark, offsetof(store::Node, mark));
}

PERFTRACK_ALWAYS_INLINE_ store::Node* PathOf(store::Node& node) {
  return node.recursive != 0 ? node.parent : &node;
}

PERFTRACK_ALWAYS_INLINE_ store::Node* FindChild(const Shard& shard, const store::Node& path,
                                                std::uint32_t key) {
  return shard.Find<store::Node>(~reinterpret_cast<std::uintptr_t>(&path), key);
}

// Calls are recursive whichever modules and contexts they are in, so this goes by the text.
bool IsSameKey(const store::Body& a, const store::Body& b);

// The position of a call of `body` below `path`. It takes the slow path only to add a node.
// `folded_above` says that the key is open in a call that the path has left out.
Position Descend(Shard& shard, store::Node& path, store::Body& body, bool folded_above = false);

// Adds the node for a call that was folded, but has proved heavy. Null if that cannot be.
store::Node* AddHeavyPath(Shard& shard, store::Node& path, store::Body& body);

// The node that counts the steps of this key, or null.
store::Node* NodeOfSteps(Shard& shard, store::Body& body);

// With a null node, it counts the call as dropped.
inline void CountCall(store::Node* node) {
  if (PERFTRACK_UNLIKELY_(node == nullptr)) return storage::Count(storage::Header().dropped);
  PERFTRACK_ADD_(node->mark.calls, 1);
}

}  // namespace perftrack::record

#endif  // PERFTRACK_RECORD_PATHS_HPP_
