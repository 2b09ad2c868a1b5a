#ifndef PERFTRACK_MODEL_TEXT_POOL_HPP_
#define PERFTRACK_MODEL_TEXT_POOL_HPP_

#include <algorithm>
#include <memory_resource>
#include <string_view>
#include <vector>

#include "perftrack/model/flat_index.hpp"
#include "perftrack/model/parts.hpp"
#include "perftrack/text/hash.hpp"

namespace perftrack::model {

using text::HashText;
using text::SameText;

// Owns copies of text, which never move for as long as it lives.
class TextPool {
 public:
  std::string_view Copy(std::string_view text) {
    auto* copy = static_cast<char*>(memory_.allocate(std::max<std::size_t>(text.size(), 1), 1));
    std::copy(text.begin(), text.end(), copy);
    return {copy, text.size()};
  }

  // One copy for all equal texts, so that their addresses can stand for them.
  std::string_view Share(std::string_view text) {
    const auto [number, added] = index_.FindOrAdd(
        HashText(text), [&](std::size_t other) { return SameText(shared_[other], text); });
    if (added) shared_.push_back(Copy(text));
    return shared_[number];
  }

  // The same for contexts. The empty one is null.
  const Context* Share(const Context* context) {
    if (ContextText{context} == ContextText{nullptr}) return nullptr;
    std::uint64_t hash = 0;
    for (const std::string_view part : ContextText{context}.parts()) hash = HashText(part, hash);
    const auto [number, added] = context_index_.FindOrAdd(
        hash, [&](std::size_t other) { return *contexts_[other] == *context; });
    if (added) {
      auto* copy = new (memory_.allocate(sizeof(Context), alignof(Context))) Context(*context);
      for (const Split split : kContextSplits) PartIn(*copy, split) = Share(PartIn(*copy, split));
      contexts_.push_back(copy);
    }
    return contexts_[number];
  }

 private:
  std::pmr::monotonic_buffer_resource memory_;
  FlatIndex index_;
  std::vector<std::string_view> shared_;
  FlatIndex context_index_;
  std::vector<const Context*> contexts_;
};

}  // namespace perftrack::model

#endif  // PERFTRACK_MODEL_TEXT_POOL_HPP_
