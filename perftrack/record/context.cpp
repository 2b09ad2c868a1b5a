#include "perftrack/record/context.hpp"

#include <perftrack/functions.h>

#include "perftrack/record/keys.hpp"
#include "perftrack/record/pinned_context.hpp"
#include "perftrack/record/threads.hpp"

namespace perftrack::record::context {
namespace {

using store::Load;
using store::Node;

// The innermost sampled scope that a longjmp has not left, or null.
const Node* OpenSample(Shard& shard, std::uintptr_t stack_pointer) {
  const Node* node = &NodeAt(Load(shard.thread.shared.mark));
  for (; node->role != store::Role::kRoot; node = node->parent) {
    const std::uintptr_t anchor = (node->recursive != 0 ? node->parent : node)->mark.anchor;
    if (anchor >= stack_pointer || !IsLeftBehind(shard, anchor, stack_pointer)) return node;
  }
  return nullptr;
}

}  // namespace

// Timers and sampled scopes keep separate trees. To tell which is the inner, a timer notes the
// sampled scope around it when another first begins inside it.
std::uint32_t InnermostScope(Shard& shard, std::uintptr_t stack_pointer, bool begins_sample) {
  const Node* sample = OpenSample(shard, stack_pointer);
  Frame* timer = OpenTimerAround(shard, stack_pointer);
  if (timer == nullptr) return sample != nullptr ? sample->item.id : store::kNoScope;
  if (const std::uint64_t serial = Load(timer->shared.serial); timer->noted_serial != serial) {
    if (begins_sample) {
      timer->noted_serial = serial;
      timer->sample_around = sample;
    }
  } else if (sample != nullptr && sample != timer->sample_around) {
    return sample->item.id;
  }
  return timer->shared.node->item.id;
}

Word WithBareScope(Shard& shard, Word context) {
  const auto id = static_cast<std::uint32_t>(context);
  const store::Body* body = id != store::kNoScope ? shard.Find<store::Body>(kBodyTag, id) : nullptr;
  if (body == nullptr) return context;
  store::Name scope = NameOf(*body->cell);
  scope.context = 0;
  void* bare = TargetOf(shard, scope, Need::kConstant);
  return context - id + (bare != nullptr ? BodyAt(bare).item.id : store::kNoKey);
}

}  // namespace perftrack::record::context

using namespace perftrack::record;

std::uint64_t perftrack_private_context() noexcept {
  Shard* shard = perftrack_is_tracking() != 0 && context::IsWanted() ? OwnShard() : nullptr;
  const auto stack_pointer = reinterpret_cast<std::uintptr_t>(__builtin_dwarf_cfa());
  return shard != nullptr ? context::Now(*shard, stack_pointer, false) : 0;
}

void perftrack_private_pin_context(std::uint64_t context) noexcept {
  if (Shard& shard = Shard::Current(); shard.is_owned()) shard.pinned_context = context;
}
