#ifndef PERFTRACK_STORE_VIEW_HPP_
#define PERFTRACK_STORE_VIEW_HPP_

#include <span>
#include <vector>

#include "perftrack/store/layout.hpp"

namespace perftrack::store {

// The items that a store had published at one moment. It checks every bound, and throws Error with
// the place of a fault.
class View {
 public:
  // The first chunk starts with the header. A file is one chunk.
  explicit View(std::span<const std::string_view> chunks);

  const Header& header() const { return *reinterpret_cast<const Header*>(start_); }
  std::size_t bytes() const { return bytes_; }

  // Those of one shard come in the order of writing.
  template <class Visit>
  void ForEach(Visit visit) const {
    for (std::string_view rest : blocks_) {
      while (!rest.empty()) {
        const auto& item = *reinterpret_cast<const Item*>(rest.data());
        if (item.words == 0 || SizeOf(item) > rest.size())
          Fail(&item, "an item overruns its block");
        visit(item);
        rest.remove_prefix(SizeOf(item));
      }
    }
  }

  // The first item of each block.
  template <class Visit>
  void ForEachFirst(Visit visit) const {
    for (const std::string_view block : blocks_) {
      if (!block.empty()) visit(*reinterpret_cast<const Item*>(block.data()));
    }
  }

  template <class T>
  const T& As(const Item& item) const {
    const T& typed = reinterpret_cast<const T&>(item);
    std::size_t needed = sizeof(T);
    if (SizeOf(item) < needed) Fail(&item, "an item is too short");
    if constexpr (requires { typed.name; }) {
      needed = std::size_t{typed.name.text_at} + typed.name.key_size + typed.name.category_size +
               (typed.name.has_context != 0 ? sizeof(Name::context) : 0);
    } else if constexpr (std::is_same_v<T, Slots>) {
      needed += 16 * std::min<std::uint64_t>(typed.capacity, UINT32_MAX);
    }
    if (SizeOf(item) < needed) Fail(&item, "an item's contents overrun it");
    return typed;
  }

  // What the writer's pointer points to. Null if that was published after the view was taken.
  template <class T>
  const T* Follow(const T* pointer) const {
    return static_cast<const T*>(Find(reinterpret_cast<std::uintptr_t>(pointer), sizeof(T)));
  }

  [[noreturn]] void Fail(const void* where, std::string_view cause) const;

 private:
  const void* Find(std::uintptr_t address, std::size_t size) const;

  const char* start_;
  std::size_t bytes_ = 0;
  std::vector<std::string_view> blocks_;
  std::vector<std::pair<std::uintptr_t, std::string_view>> by_address_;
};

}  // namespace perftrack::store

#endif  // PERFTRACK_STORE_VIEW_HPP_
