#include "perftrack/record/observer.hpp"

#include <perftrack/functions.h>
#include <pthread.h>

#include <mutex>
#include <vector>

#include "perftrack/os/process.hpp"
#include "perftrack/record/keys.hpp"
#include "perftrack/record/paths.hpp"
#include "perftrack/record/slots.hpp"
#include "perftrack/record/threads.hpp"

// NOLINTNEXTLINE(bugprone-reserved-identifier): AddressSanitizer chose the name.
extern "C" [[gnu::weak, gnu::visibility("default")]] void* __asan_get_current_fake_stack();

namespace perftrack::record::observer {
namespace {

using store::Body;
using store::Load;
using store::Node;
using store::Store;

// The mean time between looks starts short, for short programs, and grows with the time so far.
constexpr std::uint64_t kShortestGap = 100'000;
constexpr std::uint64_t kLongestGap = 1'500'000;
constexpr std::uint64_t kLooksToDouble = 150;
// Any thread takes about this long to wake, whatever the others are doing, so it is no bias.
constexpr std::uint64_t kUsualDelay = 150'000;
// It rests once no scope has begun for this long, and then only checks now and again that the
// program still has a thread of its own.
constexpr std::uint64_t kIdleBeforeRest = 1'000'000'000;
constexpr std::uint64_t kRestingGap = 200'000'000;

constinit std::atomic<bool> wanted = false;

struct State {
  std::atomic<bool> started;
  std::atomic<bool> running;
  std::atomic<std::uint32_t> has_begun;
  std::atomic<std::uint32_t> awake;
  std::atomic<std::uint64_t> woken_ns;
  std::atomic<std::uint64_t> due_ns;  // When its next look should be.

  std::mutex looking;  // For the rest. Recording never takes it.
  bool by_hand;
  Shard* shard;
  std::uint64_t last_look_ns;
};

constinit State state{};

void Add(store::Counter& counter, std::uint64_t amount) {
  Store(counter.count, counter.count + amount);
}

std::uint64_t SquareMicroseconds(std::uint64_t ns) {
  return static_cast<std::uint64_t>(
      std::min(static_cast<double>(ns) * static_cast<double>(ns) / 1e6, 1e18));
}

// The observer's own body for a mark's step, which is a slot or the address of a thread's body.
Body* BodyOfStep(Shard& shard, std::uintptr_t step) {
  if (step >= kMostSlots)
    return BodyOf(shard, *reinterpret_cast<Body*>(step)->cell, Need::kConstant);
  const store::Fact* name = NameOfSlot(static_cast<std::uint32_t>(step));
  void* target = name != nullptr ? TargetOf(shard, NameOf(*name), Need::kConstant) : nullptr;
  return target != nullptr ? &BodyAt(target) : nullptr;
}

// Where the observer keeps what it sees of a thread that is in a scope.
Shard& ShardFor(Shard& watched) {
  if (watched.number() != 0 && watched.observed == nullptr)
    watched.observed = Shard::Create(watched.number());
  return watched.observed != nullptr ? *watched.observed : *state.shard;
}

// The observer's position for a thread's node, with the steps that its scopes are in.
Position PositionOf(Shard& shard, const Node& node) {
  if (node.role == store::Role::kRoot) return {nullptr, &shard.thread.root};
  Position position = PositionOf(shard, *node.parent);
  const auto descend = [&](Body* body) {
    const Position below = body != nullptr ? Descend(shard, *position.path, *body) : Position{};
    if (below.node != nullptr) position = below;
  };
  if (node.body != nullptr) descend(BodyOf(shard, *node.body->cell, Need::kConstant));
  // With tracking off, the steps go on and the mark keeps an old one.
  const std::uintptr_t step = Load(node.mark.step, store::kAcquire);
  if (step != 0 && perftrack_is_tracking() != 0) descend(BodyOfStep(shard, step));
  return position;
}

void Charge(Node& node, std::uint64_t ns, std::uint64_t late_ns) {
  auto& observed = reinterpret_cast<store::ObservedNode&>(node);
  Add(node.self_ns, ns);
  Add(observed.squares, SquareMicroseconds(ns));
  Add(observed.late_ns, late_ns);
}

// One look, which stands for `elapsed` nanoseconds up to `now`. Call it under `looking`.
void Look(std::uint64_t now, std::uint64_t elapsed, std::uint64_t late) {
  const os::Unsanitized unsanitized;
  if (FirstShard() == nullptr) return;
  if (state.shard == nullptr) state.shard = Shard::Create();
  if (state.shard == nullptr) return storage::Flag(store::kNoObserver);
  store::Observations& all = storage::Header().observations;
  Add(all.elapsed, elapsed);
  Add(all.squares, SquareMicroseconds(elapsed));
  for (Shard* shard = FirstShard(); shard != nullptr; shard = shard->Next()) {
    if (!shard->is_owned()) continue;
    const std::uint64_t ns = std::min(elapsed, Clock::Elapsed(shard->created_ns, now));
    Add(all.thread_time, ns);
    Add(all.late, std::min(late, ns));
    const Node& mark = NodeAt(Load(shard->thread.shared.mark, store::kAcquire));
    if (mark.role == store::Role::kRoot) continue;
    const Position position = PositionOf(ShardFor(*shard), mark);
    if (position.node == nullptr) continue;
    Charge(*position.node, ns, std::min(late, ns));
    if (position.node->role == store::Role::kFolded) Charge(*position.path, ns, std::min(late, ns));
  }
}

// A look that is not at a random moment may be biased, so all of its time counts as lateness, which
// widens the margin.
void LookNow(bool at_random) {
  const std::lock_guard lock(state.looking);
  if (state.by_hand) return;
  const std::uint64_t now = os::Nanoseconds();
  const std::uint64_t last =
      std::max<std::uint64_t>(std::exchange(state.last_look_ns, now), state.woken_ns);
  const std::uint64_t elapsed = Clock::Elapsed(last, now);
  const std::uint64_t late =
      Clock::Elapsed(std::max<std::uint64_t>(state.due_ns, last) + kUsualDelay, now);
  Look(now, elapsed, at_random ? std::min(late, elapsed) : elapsed);
  storage::NoteRunning(now);
}

// Arranges for the next scope of each idle thread to call Wake. Returns true if no scope has begun
// since the last call of this function.
bool ArmAlarms() {
  bool idle = true;
  for (Shard* shard = FirstShard(); shard != nullptr; shard = shard->Next()) {
    perftrack_mark* found = &shard->thread.root.mark;
    const bool armed = std::atomic_ref(shard->thread.shared.mark)
                           .compare_exchange_strong(found, &shard->thread.resting.mark);
    idle = idle && !armed && found == &shard->thread.resting.mark;
  }
  return idle;
}

// The observer's loop. It returns only once this is the last thread, and the C library then ends
// the process.
void* Run(void*) {
  pthread_setname_np(pthread_self(), "perftrack");
  state.has_begun = 1;
  os::Wake(state.has_begun);
  os::AskToWakeOnTime();
  std::uint64_t random = os::RandomWord();
  std::uint64_t busy_ns = 0;  // How long it has been awake, in all.
  std::uint64_t work_ns = 0;
  std::uint64_t next_check = 0;
  std::uint64_t next_rest = 0;
  bool rested = true;
  for (std::uint64_t now = os::Nanoseconds();; now = os::Nanoseconds()) {
    if (now >= next_check) {
      if (os::IsLastThread(MainHasEnded())) return nullptr;
      next_check = now + kRestingGap;
    }
    if (state.awake == 0) {
      os::Wait(state.awake, 0, kRestingGap);
      next_rest = os::Nanoseconds() + kIdleBeforeRest;
      rested = true;
      continue;
    }
    if (now >= next_rest) {
      next_rest = now + kIdleBeforeRest;
      if (ArmAlarms()) {
        state.awake = 0;
        // A scope that began just before that has not woken it.
        if (!ArmAlarms()) state.awake = 1;
        continue;
      }
    }
    // With very many threads, a look takes so long that there must be fewer.
    const std::uint64_t mean =
        std::max(std::clamp(busy_ns / kLooksToDouble, kShortestGap, kLongestGap), 50 * work_ns);
    const std::uint64_t gap = mean / 2 + Draw(random, mean);
    // If it was slow to come out of its rest, it is late already.
    state.due_ns = std::exchange(rested, false) ? state.woken_ns + gap : now + gap;
    os::Wait(state.awake, 1, Clock::Elapsed(now, state.due_ns));
    busy_ns += gap;
    const std::uint64_t before = os::Nanoseconds();
    LookNow(true);
    work_ns = std::min(os::Nanoseconds() - before, work_ns + work_ns / 16 + 100);
  }
}

}  // namespace

void StartIfWanted() {
  if (!wanted || !GetSettings().observer || perftrack_is_tracking() == 0 ||
      state.started.exchange(true))
    return;
  const os::KeepErrno keep_errno;
  WatchThisThread();
  // The thread inherits this mask, and so never takes one of the program's signals.
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  pthread_t thread;
  state.running = pthread_create(&thread, nullptr, Run, nullptr) == 0;
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  if (!state.running) return;
  pthread_detach(thread);
  // AddressSanitizer allocates as a thread starts, and a fork just then would hang the child.
  if (&__asan_get_current_fake_stack != nullptr) os::Wait(state.has_begun, 0, kRestingGap);
  // A scope may have run already, in an initialiser. The first look then stands for its time too.
  std::atomic_ref(storage::Header().flags) &= ~std::uint32_t{store::kNoObserver};
}

void Wake() {
  if (!state.running) storage::Flag(store::kNoObserver);
  if (state.awake != 0) return;
  state.due_ns = state.woken_ns = os::Nanoseconds();
  state.awake = 1;
  os::Wake(state.awake);
}

void CatchUp() {
  const std::uint64_t overdue = Clock::Elapsed(state.due_ns, os::Nanoseconds());
  if (state.running && state.awake != 0 && overdue > kLongestGap) LookNow(false);
}

void Restart() {
  new (&state) State{};
  // ThreadSanitizer ends a forked child that starts a thread.
  if (AnnotateIgnoreWritesBegin == nullptr) StartIfWanted();
}

}  // namespace perftrack::record::observer

using namespace perftrack::record;

void perftrack_v1_start_observer() noexcept {
  observer::wanted = true;
  observer::StartIfWanted();
}

void perftrack_private_observe(std::uint64_t elapsed_ns, std::uint64_t late_ns) noexcept {
  const std::lock_guard lock(observer::state.looking);
  observer::state.by_hand = true;
  if (elapsed_ns != 0) observer::Look(INT64_MAX, elapsed_ns, late_ns);
}
