#include "perftrack/record/stacks.hpp"

#include <gnu/libc-version.h>
#include <sys/auxv.h>

#include <array>

#include "perftrack/os/build.hpp"
#include "perftrack/record/keys.hpp"
#include "perftrack/record/loaded_modules.hpp"
#include "perftrack/record/lock.hpp"

namespace perftrack::record {
namespace {

// The calls by which the C library starts main or a thread. Once known, they end the unwinding.
constinit std::array<std::atomic<std::uintptr_t>, 8> starting_calls{};

// The fingerprint of each binary, by its id. They last through a fork, as their facts do.
constinit std::array<std::atomic<std::uint64_t>, 4096> binaries{};
constinit std::atomic<std::uint32_t> stack_count = 0;

// Another plug-in may come to lie at the address of one that was unloaded, or have its path.
std::uint64_t FingerprintOf(const os::Binary& binary) {
  if (binary.IsExecutable()) return 1;
  const auto segments = binary.Segments();
  std::string_view build = os::BuildIdOf(segments, [&](auto& s) { return binary.BytesOf(s); });
  if (build.empty())
    build = {reinterpret_cast<const char*>(segments.data()), segments.size_bytes()};
  return text::HashText(binary.name(), text::HashText(build)) | 2;
}

// The first id that is this binary's or is free, or 0.
std::uint64_t PlaceOf(std::uint64_t fingerprint) {
  for (std::size_t id = 1; id < binaries.size(); ++id) {
    if (const std::uint64_t known = binaries[id]; known == fingerprint || known == 0) return id;
  }
  return 0;
}

[[gnu::noinline]] void AddBinary(const os::Binary& binary, std::uint64_t fingerprint) {
  OnSlowPath([&](Shard&) {
    std::string buffer(PATH_MAX, '\0');
    std::string path(binary.Path(buffer));
    // The program may have changed its directory since it opened a plug-in.
    const os::Uninterrupted uninterrupted;
    if (!path.starts_with('/')) path = os::MappedPath(binary.start()).value_or(path);
    const std::string build = os::BuildOf(
        binary.Segments(), [&](auto& s) { return binary.BytesOf(s); },
        binary.IsExecutable() ? "/proc/self/exe" : path);
    const Lock lock;
    const std::uint64_t id = PlaceOf(fingerprint);
    if (id != 0 && binaries[id] == 0 &&
        storage::AddFact(store::Type::kBinary, id, {{}, build, path}, 0) != nullptr) {
      binaries[id] = fingerprint;
    }
    return nullptr;
  });
}

std::uint64_t IdOf(const os::Binary& binary) {
  if (!binary) return 0;
  const std::uint64_t fingerprint = FingerprintOf(binary);
  if (const std::uint64_t id = PlaceOf(fingerprint); id == 0 || binaries[id] == fingerprint)
    return id;
  AddBinary(binary, fingerprint);
  const std::uint64_t id = PlaceOf(fingerprint);
  return binaries[id] == fingerprint ? id : 0;
}

std::uint32_t StackOf(Shard& shard, std::span<const std::uint64_t> frames) {
  const auto hash = static_cast<std::uint32_t>(
      text::HashText({reinterpret_cast<const char*>(frames.data()), frames.size_bytes()}));
  const auto* stack = shard.Probe<store::Stack>(hash, [&](const store::Link& link) {
    if (link.hash != hash || link.tag != kStackTag) return false;
    const auto known = FramesOf(*store::Around<store::Stack>(&link, offsetof(store::Stack, link)));
    return std::equal(frames.begin(), frames.end(), known.begin(), known.end());
  });
  if (stack != nullptr) return stack->item.id;
  if (storage::HasFlag(store::kSplitLimitMet)) return 0;
  stack = static_cast<store::Stack*>(OnSlowPath([&](Shard&) -> void* {
    if (!shard.MakeRoom(Need::kSplit)) return nullptr;
    auto* added = shard.Add<store::Stack>(
        store::Type::kStack, 0, frames.size_bytes(), Need::kSplit, [&](store::Stack& item) {
          item.item.id = ++stack_count;
          std::copy(frames.begin(), frames.end(), store::WordsAfter(item));
        });
    if (added != nullptr) shard.Insert(added->link, {hash, added->item.id, kStackTag});
    return added;
  }));
  return stack != nullptr ? stack->item.id : 0;
}

}  // namespace

_Unwind_Reason_Code Calls::Add(_Unwind_Context* frame, void* found) {
  Calls& calls = *static_cast<Calls*>(found);
  int interrupted = 0;
  const std::uintptr_t next = _Unwind_GetIPInfo(frame, &interrupted);
  if (next == 0) return _URC_NO_REASON;
  const std::uintptr_t call = interrupted != 0 ? next : next - 1;
  for (const auto& start : starting_calls) {
    const std::uintptr_t known = start.load(std::memory_order_relaxed);
    if (known == call) return _URC_NORMAL_STOP;
    if (known == 0) break;
  }
  calls.frames_[calls.size_++] = call;
  return calls.size_ < calls.frames_.size() ? _URC_NO_REASON : _URC_NORMAL_STOP;
}

// Above main are _start and two frames of the C library. Above a thread's function are two.
void Calls::DropStartingCalls() {
  const os::Binary libc = os::Binary::At(gnu_get_libc_version());
  const auto outermost = [&] { return size_ != 0 ? frames_[size_ - 1] : 0; };
  if (outermost() - getauxval(AT_ENTRY) < 128) --size_;
  std::uintptr_t call = 0;
  for (int dropped = 0; dropped < 2 && libc.Holds(outermost()); ++dropped) {
    call = frames_[--size_];
  }
  for (auto& start : starting_calls) {
    if (std::uintptr_t known = 0;
        call == 0 || start.compare_exchange_strong(known, call) || known == call)
      return;
  }
}

// Turns the calls into the frames of a store::Stack, and leaves out perftrack's own.
std::span<const std::uint64_t> Calls::Locate() {
  std::size_t first = std::min<std::size_t>(size_, 1);  // The one that unwinds is always ours.
  os::Binary binary;
  std::uint64_t id = 0;
  bool ours = false;
  for (std::size_t i = first; i < std::min(size_, kMostFrames); ++i) {
    std::uint64_t& frame = frames_[i];
    if (!binary.Holds(frame)) {
      binary = os::Binary::At(reinterpret_cast<const void*>(frame));
      ours = i == first && binary && !binary.IsExecutable() && IsOurs(binary.name());
      id = ours ? 0 : IdOf(binary);
    }
    if (ours) ++first;
    frame = id != 0 ? id << store::Stack::kBinaryShift | (frame - binary.bias()) : 0;
  }
  if (size_ > kMostFrames) frames_.back() = store::Stack::kDeeper;
  return std::span(frames_).subspan(first, size_ - first);
}

std::uint32_t Calls::End(Shard& shard, bool is_whole) {
  shard.unwinding = false;
  if (is_whole) DropStartingCalls();
  return StackOf(shard, Locate());
}

}  // namespace perftrack::record
