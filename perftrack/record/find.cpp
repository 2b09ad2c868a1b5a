// The route of a key that may vary: from a site and its pieces to the key's target.
#include <cstdarg>
#include <cstdio>
#include <memory>

#include "perftrack/record/keys.hpp"
#include "perftrack/record/sites.hpp"
#include "perftrack/record/slots.hpp"

namespace perftrack::record {
namespace {

// Room on the stack for the parts of some pieces. Room for all 64 would take a page.
#define PERFTRACK_ROOM_FOR(pieces) \
  static_cast<Part*>(__builtin_alloca((pieces).size() * sizeof(Part)))

[[gnu::noinline]] void* FindNew(perftrack_site& site, Pieces pieces) {
  // Leaving out a category that varies takes no system call. A constant key is counted unnamed.
  if (store::Load(site.tag) != 0 && site.route != PERFTRACK_COUNTED_ && !IsChosen(pieces[0]))
    return nullptr;
  return OnSlowPath([&](Shard& shard) -> void* {
    Register(site, pieces);
    const SpelledName spelled(site, pieces);
    if (site.route == PERFTRACK_COUNTED_ && CountInSlot(shard, site, spelled)) return nullptr;
    if (!spelled.chosen()) return nullptr;
    if (site.route == PERFTRACK_CACHED_ && HasSlot(shard, site)) {
      return FillSlot(shard, site, TargetOf(shard, spelled.name(), Need::kConstant));
    }
    const Signature signature = Sign(site, pieces, PERFTRACK_ROOM_FOR(pieces));
    // A signal handler may have added it, or the site may have changed how it signs.
    if (const store::Cell* cell = signature.FindIn(shard)) return TargetIn(*cell, site.kind);
    const bool constant = site.route == PERFTRACK_COUNTED_ || site.route == PERFTRACK_CACHED_;
    return TargetOf(shard, spelled.name(), constant ? Need::kConstant : Need::kDetail,
                    signature.size() <= model::kLongestKey ? &signature : nullptr);
  });
}

[[gnu::noinline]] void* FindPair(perftrack_site* site, perftrack_piece category,
                                 perftrack_piece key) {
  const perftrack_piece pieces[] = {category, key};
  return perftrack_v1_find(site, pieces, 2);
}

// What Sign and FindIn come to for the usual category and one piece.
PERFTRACK_ALWAYS_INLINE_ void* FindPart(perftrack_site* site, std::uint64_t site_tag,
                                        perftrack_piece key, const Part& part) {
  const Signature signature{{&part, 1}, site_tag + part.shape, part.Hash(site_tag)};
  const store::Cell* cell = signature.FindIn(Shard::Current());
  return PERFTRACK_LIKELY_(cell != nullptr) ? TargetIn(*cell, site->kind)
                                            : FindPair(site, site->category, key);
}

bool IsShortText(const perftrack_piece& key) {
  return key.shape >= 4 && key.shape <= static_cast<std::int64_t>(text::kShortText);
}

// Apart, so that the others do not save the registers that these need.
[[gnu::noinline]] void* FindShortText(perftrack_site* site, std::uint64_t site_tag,
                                      perftrack_piece key) {
  if (!IsShortText(key)) __builtin_unreachable();
  return FindPart(site, site_tag, key, Part::Text(model::BytesOf(key), 0));
}

[[gnu::noinline]] void* FindAnyText(perftrack_site* site, std::uint64_t site_tag,
                                    perftrack_piece key) {
  return FindPart(site, site_tag, key, Part::Of(key, true));
}

}  // namespace
}  // namespace perftrack::record

using namespace perftrack;
using namespace perftrack::record;

void* perftrack_v1_find_one(perftrack_site* site, perftrack_piece category,
                            perftrack_piece key) noexcept {
  const uint64_t site_tag = store::Load(site->tag, store::kAcquire);
  if (PERFTRACK_UNLIKELY_(site_tag == 0 || !IsUsualCategory(*site, category)))
    return FindPair(site, category, key);
  if (IsShortText(key)) return FindShortText(site, site_tag, key);
  if (key.shape >= 0 || (tag::IsByText(site_tag, 1) && model::IsString(key)))
    return FindAnyText(site, site_tag, key);
  return FindPart(site, site_tag, key, Part::Word(key));
}

void* perftrack_v1_find(perftrack_site* site, const perftrack_piece* given, size_t count) noexcept {
  const Pieces pieces(given, count);
  if ((store::Load(site->tag) & tag::kIgnored) != 0 && site->route != PERFTRACK_COUNTED_ &&
      IsUsualCategory(*site, pieces[0]))
    return nullptr;
  const store::Cell* cell =
      Sign(*site, pieces, PERFTRACK_ROOM_FOR(pieces)).FindIn(Shard::Current());
  return PERFTRACK_LIKELY_(cell != nullptr) ? TargetIn(*cell, site->kind) : FindNew(*site, pieces);
}

void* perftrack_v1_find_printed(perftrack_site* site, perftrack_piece category, const char* format,
                                ...) noexcept {
  const os::KeepErrno keep_errno;
  char usual[1024];
  va_list arguments;
  va_start(arguments, format);
  const int size =
      std::vsnprintf(usual, sizeof usual, format != nullptr ? format : "(null)", arguments);
  va_end(arguments);
  const std::size_t room = static_cast<std::size_t>(size) + 1;
  const std::unique_ptr<char[]> large(room > sizeof usual ? new (std::nothrow) char[room]
                                                          : nullptr);
  if (large) {
    va_start(arguments, format);
    std::vsnprintf(large.get(), room, format, arguments);
    va_end(arguments);
  } else if (size < 0 || room > sizeof usual) {
    return perftrack_v1_find_one(site, category,
                                 perftrack_pointer("(unprintable)", PERFTRACK_STRING_));
  }
  return perftrack_v1_find_one(site, category,
                               {reinterpret_cast<uintptr_t>(large ? large.get() : usual), size});
}
