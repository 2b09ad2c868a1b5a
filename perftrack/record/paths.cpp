#include "perftrack/record/paths.hpp"

#include "perftrack/model/key_text.hpp"
#include "perftrack/record/storage.hpp"
#include "perftrack/record/threads.hpp"

namespace perftrack::record {
namespace {

using store::Body;
using store::Node;
using store::Role;

// For each shard. Past these, only the first path of each key and the heavy ones are added.
constexpr std::size_t kMostPaths = 50'000;
constexpr std::uint32_t kDeepestPath = 1000;

bool IsInPath(const Node& path, const Body& body) {
  for (const Node* node = &path; node->role != Role::kRoot; node = node->parent) {
    if (node->body != nullptr && IsSameKey(*node->body, body)) return true;
  }
  return false;
}

// A filler has no body. With no tag, the node is found as its parent's child.
Node* FindOrAdd(Shard& shard, Role role, Node& parent, Body* body, bool recursive,
                std::uint64_t tag = 0) {
  const std::uint32_t key = body != nullptr ? body->item.id : store::kFillerKey;
  if (tag == 0) tag = ~reinterpret_cast<std::uintptr_t>(&parent);
  if (Node* known = shard.Find<Node>(tag, key)) return known;
  const SlowPath slow;
  if (!slow) return nullptr;
  // The observer's shard is the one that no thread owns.
  const bool observed = !shard.is_owned();
  Node* added = shard.AddLinked<Node>(
      observed ? store::Type::kObservedNode : store::Type::kNode, key, tag,
      role == Role::kPath ? Need::kDetail : Need::kTotals,
      [&](Node& node) {
        node.parent = &parent;
        node.body = body;
        node.depth = parent.depth + 1;
        node.role = role;
        node.recursive = recursive ? 1 : 0;
      },
      observed ? sizeof(store::ObservedNode) - sizeof(Node) : 0);
  if (added != nullptr && role == Role::kPath) {
    ++shard.path_count;
    body->has_path = 1;
  }
  return added;
}

}  // namespace

bool IsSameKey(const Body& a, const Body& b) {
  if (&a == &b) return true;
  if (a.cell == nullptr || b.cell == nullptr ||
      (a.cell->name.label.module == b.cell->name.label.module &&
       (a.cell->name.has_context | b.cell->name.has_context) == 0)) {
    return a.item.id == b.item.id;
  }
  return NameOf(*a.cell).key == NameOf(*b.cell).key &&
         NameOf(*a.cell).category == NameOf(*b.cell).category;
}

Position Descend(Shard& shard, Node& path, Body& body, bool folded_above) {
  if (Node* known = FindChild(shard, path, body.item.id)) return {known, PathOf(*known)};
  const bool recursive = folded_above || IsInPath(path, body);
  const bool below_filler = path.role == Role::kFiller;
  if (!below_filler && path.depth < kDeepestPath &&
      (shard.path_count < kMostPaths || body.has_path == 0 || path.role == Role::kRoot) &&
      budget::Allows(0, Need::kDetail)) {
    if (Node* added = FindOrAdd(shard, Role::kPath, path, &body, recursive))
      return {added, PathOf(*added)};
  }
  Node* filler = below_filler ? &path : FindOrAdd(shard, Role::kFiller, path, nullptr, false);
  Node* folded = FindOrAdd(shard, Role::kFolded, shard.thread.root, &body, recursive,
                           recursive ? kFoldedRecursiveTag : kFoldedTag);
  return filler != nullptr && folded != nullptr ? Position{folded, filler} : Position{};
}

Node* NodeOfSteps(Shard& shard, Body& body) {
  return FindOrAdd(shard, Role::kSteps, shard.thread.root, &body, false, kStepsTag);
}

Node* AddHeavyPath(Shard& shard, Node& path, Body& body) {
  if (shard.path_count >= 2 * kMostPaths || path.depth >= kDeepestPath) return nullptr;
  return FindOrAdd(shard, Role::kPath, path, &body, IsInPath(path, body));
}

}  // namespace perftrack::record
