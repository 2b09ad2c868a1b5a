#include "perftrack/record/sites.hpp"

#include <array>
#include <climits>

#include "perftrack/os/binary.hpp"
#include "perftrack/os/memory.hpp"
#include "perftrack/record/context.hpp"
#include "perftrack/record/lock.hpp"
#include "perftrack/record/storage.hpp"
#include "perftrack/store/choice.hpp"

namespace perftrack::record {
namespace {

// Under Lock. Both last through a fork, since sites remember them. A module whose id is 0, for
// want of another, reads as "(other)".
constinit std::array<const store::Fact*, 4096> modules{};
constinit std::uint64_t site_count = 0;

std::uint16_t ModuleId(std::string_view name) {
  for (std::size_t id = 1; id < modules.size(); ++id) {
    if (modules[id] == nullptr)
      modules[id] = storage::AddFact(store::Type::kModule, id, {{}, {}, name}, 0);
    if (modules[id] == nullptr) break;
    if (NameOf(*modules[id]).key == name) return static_cast<std::uint16_t>(id);
  }
  return 0;
}

bool IsImmutable(const perftrack_site& site, const perftrack_piece& text) {
  return text.value == 0 || os::IsImmutable(reinterpret_cast<const void*>(text.value), &site);
}

void RegisterFirst(perftrack_site& site, Pieces pieces, std::uint64_t mask) {
  std::string path(PATH_MAX, '\0');
  const std::string_view module =
      site.module != nullptr ? site.module : os::ModuleName(&site, path);
  // Without a usual category, a site always calls perftrack_v1_find, which alone knows of contexts.
  const bool in_context = context::IsWanted();
  const bool has_category = !in_context && ((mask & 1) != 0 || IsImmutable(site, pieces[0]));
  const std::uint64_t flags =
      (IsChosen(pieces[0]) ? 0 : tag::kIgnored) | (in_context ? tag::kInContext : 0);
  const std::uint64_t fixed_category = in_context ? mask & 1 : 0;
  mask &= ~(UINT64_MAX << (pieces.size() - 1) << 1) & ~std::uint64_t{1};
  if (std::popcount(mask) + 1U == pieces.size()) mask = 0;  // A signature needs one term at least.
  const Lock lock;
  if (store::Load(site.tag) != 0) return;
  auto* fixed =
      static_cast<FixedPieces*>(os::AllocateForever(sizeof(FixedPieces) + pieces.size_bytes()));
  if (fixed == nullptr) throw std::bad_alloc();
  *fixed = {mask | fixed_category, pieces.size()};
  std::copy(pieces.begin(), pieces.end(), reinterpret_cast<perftrack_piece*>(fixed + 1));
  site.module_id = ModuleId(module.substr(0, PATH_MAX));
  store::Store(site.fixed, fixed, store::kRelease);
  if (has_category) store::Store(site.category.value, pieces[0].value);
  if (has_category) store::Store(site.category.shape, pieces[0].shape, store::kRelease);
  store::Store(site.tag, ++site_count << tag::kIdShift | flags, store::kRelease);
}

}  // namespace

void Register(perftrack_site& site, Pieces pieces, std::uint64_t fixed) {
  if (store::Load(site.tag, store::kAcquire) == 0) RegisterFirst(site, pieces, fixed);
  ForEachVarying(site, pieces, [&](const perftrack_piece& piece, std::size_t number) {
    if (model::IsString(piece) && !tag::IsByText(store::Load(site.tag), number) &&
        !IsImmutable(site, piece)) {
      std::atomic_ref(site.tag) |= std::uint64_t{1} << (tag::kByTextShift + number);
    }
  });
}

bool IsChosen(const perftrack_piece& category) {
  const std::string_view choice = GetSettings().choice;
  if (choice.empty()) return true;
  const std::string_view text = model::BytesOf(category);
  bool any_wanted = false;
  std::optional<bool> verdict;
  store::ForEachChosen(choice, [&](std::string_view name, bool wanted, std::uint64_t bit) {
    any_wanted |= wanted;
    if (name != text) return;
    verdict = wanted;
    if (storage::Open() && (store::Load(storage::Header().matched) & bit) == 0)
      std::atomic_ref(storage::Header().matched) |= bit;
  });
  return verdict.value_or(!any_wanted);
}

SpelledName::SpelledName(const perftrack_site& site, Pieces pieces)
    : label_{site.module_id, site.kind,
             model::TypeOf(pieces[0]) == PERFTRACK_BUILT_IN_ && site.kind == PERFTRACK_EVENT_,
             model::TypeOf(pieces[1]) == PERFTRACK_FUNCTION_},
      chosen_(IsChosen(pieces[0])),
      category_(model::AsRecorded(model::BytesOf(pieces[0]))),
      key_(model::AsRecorded(model::Spell(pieces.subspan(1)))) {}

}  // namespace perftrack::record
