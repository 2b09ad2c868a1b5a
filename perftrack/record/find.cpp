// The route of a key that may vary: from a site and its pieces to the key's target.
#include <cstdarg>
#include <cstdio>
#include <memory>

#include "perftrack/record/context.hpp"
#include "perftrack/record/keys.hpp"
#include "perftrack/record/sites.hpp"
#include "perftrack/record/slots.hpp"
#include "perftrack/record/threads.hpp"

namespace perftrack::record {
namespace {

// Room on the stack for the terms of some pieces, and a context. Room for all 64 would take a page.
#define PERFTRACK_ROOM_FOR(pieces) \
  (static_cast<Term*>(__builtin_alloca(((pieces).size() + 1) * sizeof(Term))))

bool IsConstant(const perftrack_site& site) {
  return site.route == PERFTRACK_COUNTED_ || site.route == PERFTRACK_CACHED_;
}

// What Sign comes to for one term.
PERFTRACK_ALWAYS_INLINE_ Signature SignTerm(std::uint64_t site_tag, const Term& term) {
  return {{&term, 1}, site_tag + term.shape, term.Hash(site_tag)};
}

// `room` has one more term than there are pieces. A constant key needs only the context.
PERFTRACK_ALWAYS_INLINE_ Signature SignInContext(const perftrack_site& site, Pieces pieces,
                                                 context::Word context, Term* room) {
  if (IsConstant(site)) return SignTerm(store::Load(site.tag), *room = Term::OfContext(context));
  const Signature key = Sign(site, pieces, room);
  const Term& last = room[key.terms.size()] = Term::OfContext(context);
  return {{room, key.terms.size() + 1},
          key.tag - key.terms.back().shape + last.shape,
          last.Hash(key.hash)};
}

// The key gets a cell with no context first, so that it can be counted when a part is refused.
[[gnu::noinline]] void* AddInContext(Shard& shard, perftrack_site& site, Pieces pieces,
                                     context::Word context) noexcept {
  Term* const room = PERFTRACK_ROOM_FOR(pieces);
  if (storage::HasFlag(store::kSplitLimitMet)) {
    if (const store::Cell* whole = SignInContext(site, pieces, 0, room).FindIn(shard))
      return TargetIn(*whole, site.kind);
  }
  if (!IsChosen(pieces[0])) return nullptr;
  const context::Untimed untimed(shard, true);
  return OnSlowPath([&](Shard&) -> void* {
    Register(site, pieces, 0);
    const SpelledName spelled(site, pieces);
    store::Name name = spelled.name();
    const auto find = [&](context::Word word, auto add) {
      const Signature signature = SignInContext(site, pieces, word, room);
      if (const store::Cell* cell = signature.FindIn(shard)) return TargetIn(*cell, site.kind);
      return add(signature.size() <= model::kLongestKey ? &signature : nullptr);
    };
    void* const whole = find(0, [&](const Signature* signature) {
      return TargetOf(shard, name, IsConstant(site) ? Need::kConstant : Need::kDetail, signature);
    });
    if (whole == nullptr || NameOf(CellOf(whole, site.kind)) != name ||
        CellOf(whole, site.kind).name.late != 0)
      return whole;
    void* const part = find(context, [&](const Signature* signature) {
      name.context = context::WithBareScope(shard, context);
      return TargetOfPart(shard, name, signature);
    });
    return part != nullptr ? part : whole;
  });
}

[[gnu::noinline]] void* FindInAnyContext(perftrack_site& site, Pieces pieces,
                                         std::uintptr_t stack_pointer) noexcept {
  const std::uint64_t site_tag = store::Load(site.tag);
  if ((site_tag & tag::kIgnored) != 0 && (IsConstant(site) || !IsChosen(pieces[0]))) return nullptr;
  Shard* shard = OwnShard();
  if (shard == nullptr) return nullptr;
  const context::Word context =
      context::Now(*shard, stack_pointer, site.kind == PERFTRACK_SAMPLED_);
  const store::Cell* cell =
      SignInContext(site, pieces, context, PERFTRACK_ROOM_FOR(pieces)).FindIn(*shard);
  return PERFTRACK_LIKELY_(cell != nullptr) ? TargetIn(*cell, site.kind)
                                            : AddInContext(*shard, site, pieces, context);
}

template <auto kFind, class... Arguments>
[[gnu::noinline, gnu::flatten]] PERFTRACK_MASKED void* WithMasks(Arguments... arguments) noexcept {
  return kFind(true, arguments...);
}

template <auto kFind, class... Arguments>
[[gnu::noinline]] void* WithoutMasks(Arguments... arguments) noexcept {
  return kFind(false, arguments...);
}

// Calls the copy of `kFind` that was compiled for this processor.
template <auto kFind, class... Arguments>
PERFTRACK_ALWAYS_INLINE_ void* Search(Arguments... arguments) {
  return PERFTRACK_LIKELY_(text::masked::available) ? WithMasks<kFind>(arguments...)
                                                    : WithoutMasks<kFind>(arguments...);
}

// There are shorter ways for the usual case of --by scope: a plain timer, and at most one piece
// that varies. This gives the scope in that case, and otherwise 0.
PERFTRACK_ALWAYS_INLINE_ std::uint32_t UsualScope(const perftrack_site& site,
                                                  std::uintptr_t stack_pointer) {
  const Shard& shard = Shard::Current();
  const bool by_scope_alone = shard.by.Has(Split::kScope) && !shard.by.Has(Split::kStack) &&
                              shard.pinned_context == 0 && site.kind != PERFTRACK_SAMPLED_;
  return PERFTRACK_LIKELY_(by_scope_alone) ? context::PlainScope(shard, stack_pointer) : 0;
}

PERFTRACK_ALWAYS_INLINE_ void* FindOneInScope(bool masks, perftrack_site* site, Pieces pieces,
                                              std::uintptr_t stack_pointer) noexcept {
  const std::uint32_t scope = UsualScope(*site, stack_pointer);
  if (PERFTRACK_LIKELY_(scope != 0 && pieces.size() == 2 && FixedPieces::Of(*site).mask == 1)) {
    const std::uint64_t site_tag = store::Load(site->tag);
    const Term terms[] = {Term::Of(pieces[1], tag::IsByText(site_tag, 0), masks),
                          Term::OfContext(scope)};
    const Signature signature{terms, site_tag + tag::kHasCategory + terms[1].shape,
                              terms[1].Hash(terms[0].Hash(site_tag))};
    if (const store::Cell* cell = signature.FindIn(Shard::Current()))
      return TargetIn(*cell, site->kind);
  }
  return FindInAnyContext(*site, pieces, stack_pointer);
}

[[gnu::noinline]] void* FindInContext(perftrack_site& site, Pieces pieces,
                                      std::uintptr_t stack_pointer) noexcept {
  if (PERFTRACK_UNLIKELY_(!IsConstant(site)))
    return Search<FindOneInScope>(&site, pieces, stack_pointer);
  if (const std::uint32_t scope = UsualScope(site, stack_pointer); PERFTRACK_LIKELY_(scope != 0)) {
    const store::Cell* cell =
        SignTerm(store::Load(site.tag), Term::OfContext(scope)).FindIn(Shard::Current());
    if (PERFTRACK_LIKELY_(cell != nullptr)) return TargetIn(*cell, site.kind);
  }
  return FindInAnyContext(site, pieces, stack_pointer);
}

[[gnu::noinline]] void* FindNew(perftrack_site& site, Pieces pieces, unsigned fixed) noexcept {
  // Leaving out a category that varies takes no system call. A constant key is counted unnamed.
  if (store::Load(site.tag) != 0 && site.route != PERFTRACK_COUNTED_ && !IsChosen(pieces[0]))
    return nullptr;
  return OnSlowPath([&](Shard& shard) -> void* {
    Register(site, pieces, fixed);
    const SpelledName spelled(site, pieces);
    if (site.route == PERFTRACK_COUNTED_ && CountInSlot(shard, site, spelled)) return nullptr;
    if (!spelled.chosen()) return nullptr;
    if (site.route == PERFTRACK_CACHED_ && HasSlot(shard, site)) {
      return FillSlot(shard, site, TargetOf(shard, spelled.name(), Need::kConstant));
    }
    const Signature signature = Sign(site, pieces, PERFTRACK_ROOM_FOR(pieces));
    // A signal handler may have added it, or the site may have changed how it signs.
    if (const store::Cell* cell = signature.FindIn(shard)) return TargetIn(*cell, site.kind);
    return TargetOf(shard, spelled.name(), IsConstant(site) ? Need::kConstant : Need::kDetail,
                    signature.size() <= model::kLongestKey ? &signature : nullptr);
  });
}

// Puts the site's fixed pieces back around the one or two that vary.
[[gnu::noinline]] void* FindWithFixed(perftrack_site* site, perftrack_piece first,
                                      perftrack_piece second) noexcept {
  if ((store::Load(site->tag) & tag::kIgnored) != 0 && site->route != PERFTRACK_COUNTED_)
    return nullptr;
  store::Load(site->category.shape, store::kAcquire);  // The site has read it with no order.
  const FixedPieces& fixed = FixedPieces::Of(*site);
  perftrack_piece pieces[10];  // Only the first eight can be fixed.
  std::copy_n(fixed.pieces().begin(), fixed.count, pieces);
  for (std::size_t i = 1; i < fixed.count; ++i) {
    if ((fixed.mask >> i & 1) == 0) pieces[i] = std::exchange(first, second);
  }
  return FindNew(*site, {pieces, fixed.count}, 0);
}

PERFTRACK_ALWAYS_INLINE_ void* FindTerm(perftrack_site* site, std::uint64_t site_tag,
                                        perftrack_piece only, const Term& term) {
  const store::Cell* cell = SignTerm(site_tag, term).FindIn(Shard::Current());
  return PERFTRACK_LIKELY_(cell != nullptr) ? TargetIn(*cell, site->kind)
                                            : FindWithFixed(site, only, {});
}

// Text that is hashed and compared with no branch on its size.
PERFTRACK_ALWAYS_INLINE_ bool IsShortText(const perftrack_piece& piece,
                                          bool masks = text::masked::available) {
  const auto size = static_cast<std::uint64_t>(piece.shape);
  return masks ? size <= text::masked::kMostBytes : size >= 4 && size <= text::kShortText;
}

// Each sort of key has its own copy of the search, which saves only the registers that it needs.

PERFTRACK_ALWAYS_INLINE_ void* FindShortText(bool masks, perftrack_site* site,
                                             perftrack_piece only) noexcept {
  if (!IsShortText(only, masks)) __builtin_unreachable();
  return FindTerm(site, store::Load(site->tag), only, Term::Text(model::BytesOf(only), 0, masks));
}

PERFTRACK_ALWAYS_INLINE_ void* FindAnyText(bool masks, perftrack_site* site,
                                           perftrack_piece only) noexcept {
  return FindTerm(site, store::Load(site->tag), only,
                  Term::Text(model::BytesOf(only), model::TypeOf(only), masks));
}

PERFTRACK_ALWAYS_INLINE_ void* FindTerms(perftrack_site* site, std::uint64_t site_tag,
                                         perftrack_piece first, perftrack_piece second,
                                         const Term& a, const Term& b) {
  const Term terms[] = {a, b};
  const store::Cell* cell =
      Signature{terms, site_tag + b.shape, b.Hash(a.Hash(site_tag))}.FindIn(Shard::Current());
  return PERFTRACK_LIKELY_(cell != nullptr) ? TargetIn(*cell, site->kind)
                                            : FindWithFixed(site, first, second);
}

PERFTRACK_ALWAYS_INLINE_ void* FindShortTexts(bool masks, perftrack_site* site,
                                              perftrack_piece first,
                                              perftrack_piece second) noexcept {
  if (!IsShortText(first, masks) || !IsShortText(second, masks)) __builtin_unreachable();
  return FindTerms(site, store::Load(site->tag), first, second,
                   Term::Text(model::BytesOf(first), 0, masks),
                   Term::Text(model::BytesOf(second), 0, masks));
}

PERFTRACK_ALWAYS_INLINE_ void* FindAnyTwo(bool masks, perftrack_site* site, perftrack_piece first,
                                          perftrack_piece second) noexcept {
  const std::uint64_t site_tag = store::Load(site->tag);
  return FindTerms(site, site_tag, first, second,
                   Term::Of(first, tag::IsByText(site_tag, 0), masks),
                   Term::Of(second, tag::IsByText(site_tag, 1), masks));
}

PERFTRACK_ALWAYS_INLINE_ void* FindPieces(bool masks, perftrack_site* site,
                                          Pieces pieces) noexcept {
  const store::Cell* cell =
      Sign(*site, pieces, PERFTRACK_ROOM_FOR(pieces), masks).FindIn(Shard::Current());
  return PERFTRACK_LIKELY_(cell != nullptr) ? TargetIn(*cell, site->kind)
                                            : FindNew(*site, pieces, 0);
}

[[gnu::noinline]] void* FindFirst(perftrack_site& site, Pieces pieces, unsigned fixed,
                                  std::uintptr_t stack_pointer) noexcept {
  if (!context::IsWanted()) return FindNew(site, pieces, fixed);
  const void* registered = OnSlowPath([&](Shard&) {
    Register(site, pieces, fixed);
    return &site;
  });
  return registered != nullptr ? FindInContext(site, pieces, stack_pointer) : nullptr;
}

}  // namespace
}  // namespace perftrack::record

using namespace perftrack;
using namespace perftrack::record;

void* perftrack_v1_find_one(perftrack_site* site, perftrack_piece only) noexcept {
  if (PERFTRACK_LIKELY_(IsShortText(only))) return Search<FindShortText>(site, only);
  const uint64_t site_tag = store::Load(site->tag);
  if (PERFTRACK_UNLIKELY_(only.shape >= 0) ||
      PERFTRACK_UNLIKELY_(tag::IsByText(site_tag, 0) && model::IsString(only))) {
    return Search<FindAnyText>(site, only);
  }
  return FindTerm(site, site_tag, only, Term::Word(only));
}

void* perftrack_v1_find_two(perftrack_site* site, perftrack_piece first,
                            perftrack_piece second) noexcept {
  return IsShortText(first) && IsShortText(second) ? Search<FindShortTexts>(site, first, second)
                                                   : Search<FindAnyTwo>(site, first, second);
}

void* perftrack_v1_find(perftrack_site* site, const perftrack_piece* given, size_t count,
                        unsigned fixed) noexcept {
  const Pieces pieces(given, count);
  const auto stack_pointer = reinterpret_cast<uintptr_t>(__builtin_dwarf_cfa());
  const uint64_t site_tag = store::Load(site->tag, store::kAcquire);
  if (PERFTRACK_UNLIKELY_(site_tag == 0)) return FindFirst(*site, pieces, fixed, stack_pointer);
  if (PERFTRACK_UNLIKELY_((site_tag & (tag::kIgnored | tag::kInContext)) != 0)) {
    if (PERFTRACK_LIKELY_((site_tag & tag::kInContext) != 0))
      return FindInContext(*site, pieces, stack_pointer);
    if (site->route != PERFTRACK_COUNTED_ && IsUsualCategory(*site, pieces[0])) return nullptr;
  }
  return Search<FindPieces>(site, pieces);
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
  }
  const char* text = large ? large.get() : usual;
  const perftrack_piece pieces[] = {category,
                                    size < 0 || (room > sizeof usual && !large)
                                        ? perftrack_pointer("(unprintable)", PERFTRACK_STRING_)
                                        : perftrack_piece{reinterpret_cast<uintptr_t>(text), size}};
  return perftrack_v1_find(site, pieces, 2, 0);
}
