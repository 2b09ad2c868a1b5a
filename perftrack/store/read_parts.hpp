#ifndef PERFTRACK_STORE_READ_PARTS_HPP_
#define PERFTRACK_STORE_READ_PARTS_HPP_

#include <map>
#include <perftrack/record.hpp>
#include <unordered_map>

#include "perftrack/model/text_pool.hpp"
#include "perftrack/store/view.hpp"

namespace perftrack::store {

// The text of the parts that a store's counts are in.
class PartNames {
 public:
  PartNames(const View& view, model::TextPool& text);

  // Those that the process was asked to record.
  Splits splits() const { return splits_; }

  // Takes an item that names a part, and says whether it was one.
  bool Read(const Item& item);

  // For a name with this context, which is in the scope of that record. Its thread is "(other)".
  const Context* ContextOf(std::uint64_t context, const Record* scope);

  // The number of the thread that wrote an item, or 0.
  std::uint32_t ThreadOf(const Item& item) const;
  const Context* InThread(const Context& context, std::uint32_t thread);

 private:
  std::string_view StackText(std::uint32_t id);

  const View& view_;
  model::TextPool& text_;
  Splits splits_;
  std::string_view process_;
  std::map<const Item*, std::uint32_t> owners_;  // By the first item of each block.
  std::unordered_map<std::uint32_t, std::string_view> threads_;
  std::unordered_map<std::uint64_t, Name> binaries_;
  std::unordered_map<std::uint32_t, const Stack*> stacks_;
  std::unordered_map<std::uint64_t, const Context*> contexts_;
};

}  // namespace perftrack::store

#endif  // PERFTRACK_STORE_READ_PARTS_HPP_
