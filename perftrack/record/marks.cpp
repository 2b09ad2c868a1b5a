// The cases of sampled scopes that the inline code leaves to the library: new paths, recursion, and
// ends out of turn.
#include "perftrack/record/keys.hpp"
#include "perftrack/record/observer.hpp"
#include "perftrack/record/paths.hpp"
#include "perftrack/record/threads.hpp"

namespace perftrack::record {
namespace {

using store::Node;

// A scope that leaves the thread's mark as it is, such as direct recursion, has no mark of its own.
// It keeps the step that it interrupts in its anchor, and its end always comes here.
std::uintptr_t& SavedStep(std::uintptr_t anchor) {
  return *reinterpret_cast<std::uintptr_t*>(anchor);
}

// The thread's node, once those of scopes that a longjmp has left are cleared away.
Node& CurrentNode(Shard& shard, std::uintptr_t anchor, std::uintptr_t stack_pointer) {
  Node* node = &NodeAt(store::Load(shard.thread.shared.mark));
  if (node == &shard.thread.resting) {
    const os::KeepErrno keep_errno;
    store::Store(shard.thread.shared.mark, &shard.thread.root.mark, std::memory_order_seq_cst);
    observer::Wake();
    return shard.thread.root;
  }
  for (; node->role != store::Role::kRoot; node = node->parent) {
    const std::uintptr_t open = (node->recursive != 0 ? node->parent : node)->mark.anchor;
    if (open != anchor && !IsLeftBehind(shard, open, stack_pointer)) break;
    storage::Flag(store::kScopesOverlapped);
    store::Store(node->more_tasks, 0);
  }
  return *node;
}

// The open node of this key, if the new call is not inside it but in another coroutine or fiber.
Node* OverlappedNode(Shard& shard, Node& outer, const store::Body& body, std::uintptr_t anchor,
                     std::uintptr_t stack_pointer) {
  if (IsOnOwnStack(shard, anchor)) return nullptr;
  Node* node = PathOf(outer);
  while (node != nullptr && (node->body == nullptr || !IsSameKey(*node->body, body)))
    node = node->parent;
  if (node == nullptr || IsOnOwnStack(shard, node->mark.anchor)) return nullptr;
  return !IsOnOwnStack(shard, stack_pointer) &&
                 IsUpTheFiber(shard, node->mark.anchor, stack_pointer)
             ? nullptr
             : node;
}

// The key keeps the thread's time until the last of its tasks ends. Meanwhile the mark is on its
// recursive leaf, so that their ends cannot take the inline way.
perftrack_sampler BeginTask(Shard& shard, Node& node) {
  storage::Flag(store::kScopesOverlapped);
  CountCall(&node);
  ++std::atomic_ref(node.more_tasks);
  Node* leaf = Descend(shard, node, *node.body).node;
  if (leaf == nullptr || leaf->role != store::Role::kPath) leaf = &node;
  store::Store(leaf->mark.step, 0);
  store::Store(shard.thread.shared.mark, &leaf->mark, store::kRelease);
  return {&node.parent->mark, &node.mark};
}

// Says whether other tasks of the node are still open.
bool EndTask(Node& node, std::uintptr_t anchor) {
  std::atomic_ref more(node.more_tasks);
  std::uint32_t count = more;
  while (count != 0 && !more.compare_exchange_weak(count, count - 1)) continue;
  // A later task may get this one's address, and must not be taken for it.
  if (count != 0 && store::Load(node.mark.anchor) == anchor) store::Store(node.mark.anchor, 0);
  return count != 0;
}

bool IsInPath(const perftrack_mark* sought, const perftrack_mark* current) {
  for (const Node* node = &NodeAt(current); node != nullptr; node = node->parent) {
    if (&node->mark == sought) return true;
  }
  return false;
}

}  // namespace
}  // namespace perftrack::record

using namespace perftrack;
using namespace perftrack::record;

perftrack_sampler perftrack_v1_begin_sample(void* target, uintptr_t anchor) noexcept {
  Shard& shard = Shard::Current();
  store::Body& body = BodyAt(target);
  const auto stack_pointer = reinterpret_cast<uintptr_t>(__builtin_dwarf_cfa());
  store::Node& outer = CurrentNode(shard, anchor, stack_pointer);
  if (store::Node* open = OverlappedNode(shard, outer, body, anchor, stack_pointer))
    return BeginTask(shard, *open);
  store::Node* node = FindChild(shard, *PathOf(outer), body.item.id);
  const Position position =
      node != nullptr ? Position{node, nullptr} : Descend(shard, *PathOf(outer), body);
  CountCall(position.node);
  node = position.node != nullptr && position.node->role == store::Role::kFolded ? position.path
                                                                                 : position.node;
  if (node == nullptr || node == &outer || (node->recursive != 0 && outer.body == &body)) {
    SavedStep(anchor) = store::Load(outer.mark.step);
    store::Store(outer.mark.step, 0);
    store::Store(shard.thread.shared.mark, &outer.mark, store::kRelease);
    return {&outer.mark, nullptr};
  }
  // Recursion always comes here, since a scope that was left behind looks just like it.
  if (node->role == store::Role::kPath && node->recursive == 0) {
    // A signal handler must not find the new mark beside the old outer one, or the other way round.
    PERFTRACK_STORE_(body.shared.last.outer, nullptr);
    PERFTRACK_STORE_(body.shared.last.mark, &node->mark);
    PERFTRACK_STORE_(body.shared.last.outer, &outer.mark);
  }
  node->mark.anchor = anchor;
  store::Store(node->mark.step, 0);
  store::Store(shard.thread.shared.mark, &node->mark, store::kRelease);
  return {&outer.mark, &node->mark};
}

// `thread` is the one that began the scope. After a fork it is not in use, and may read as zeros.
void perftrack_v1_end_sample(perftrack_thread* thread, perftrack_mark* outer, perftrack_mark* mark,
                             uintptr_t anchor) noexcept {
  const perftrack_mark* current = store::Load(thread->mark, store::kAcquire);
  const perftrack_mark* own = mark != nullptr ? mark : outer;
  if (current == nullptr) return;
  if (current != own) storage::Flag(store::kScopesOverlapped);
  if (mark != nullptr && EndTask(NodeAt(mark), anchor)) return;
  // If it is not in the path, a scope around it has ended first, and has cleared it away.
  if (!IsInPath(&PathOf(NodeAt(own))->mark, current)) return;
  if (mark == nullptr) store::Store(outer->step, SavedStep(anchor), store::kRelease);
  store::Store(thread->mark, outer, store::kRelease);
}
