#ifndef PERFTRACK_MODEL_RENAME_PARTS_HPP_
#define PERFTRACK_MODEL_RENAME_PARTS_HPP_

#include <map>
#include <perftrack/snapshot.hpp>

#include "perftrack/model/snapshot_data.hpp"

namespace perftrack::model {

// The sum of `edit(item)` for each record and call node, with the same origin.
template <class Edit>
Snapshot EditEach(const Snapshot& snapshot, Edit edit) {
  SnapshotBuilder builder;
  for (const Record& record : snapshot) builder.Add(edit(record));
  std::vector<CallNode> tree;
  for (const CallNode& node : snapshot.call_tree()) tree.push_back(edit(node));
  builder.Add(tree);
  builder.Add(snapshot.origin());
  return builder.Build();
}

// The new name of a part, which is never empty at the call. Empty means that the split goes.
using RenamePart = std::function<std::string(Split split, std::string_view part)>;

// The snapshot with its parts renamed, and those added up that then have one name. `rename` is
// called once for each. A record with no part in one of `filled` gets the part "(unknown)".
inline Snapshot RenameParts(const Snapshot& snapshot, const RenamePart& rename,
                            Splits filled = {}) {
  std::map<std::pair<Split, std::string_view>, std::string> names;
  const auto renamed = [&](Split split, std::string_view part) -> std::string_view {
    if (part.empty()) return filled.Has(split) ? "(unknown)" : "";
    const auto [entry, added] = names.try_emplace({split, part});
    if (added) entry->second = rename(split, part);
    return entry->second;
  };
  std::map<const Context*, Context> contexts;
  const auto rename_item = [&](auto item) {
    const auto [entry, added] = contexts.try_emplace(item.context);
    for (const Split split : kContextSplits) {
      if (added) PartIn(entry->second, split) = renamed(split, PartOf(item, split));
    }
    item.module = renamed(Split::kModule, item.module);
    item.context = &entry->second;
    return item;
  };
  const std::optional<Divisor>& divisor = snapshot.data()->divisor;
  if (!divisor) return EditEach(snapshot, rename_item);
  return WithDivisor(EditEach(snapshot, rename_item),
                     Divisor{divisor->name, EditEach(divisor->counts, rename_item)});
}

}  // namespace perftrack::model

#endif  // PERFTRACK_MODEL_RENAME_PARTS_HPP_
