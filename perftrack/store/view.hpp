#ifndef PERFTRACK_STORE_VIEW_HPP_
#define PERFTRACK_STORE_VIEW_HPP_

#include <span>
#include <vector>

#include "perftrack/store/layout.hpp"

namespace perftrack::store {

// The records that a store had published at one moment. It checks every bound, and throws Error
// with the place of a fault.
class View {
 public:
  // The first chunk starts with the header. A file is one chunk.
  explicit View(std::span<const std::string_view> chunks);

  const Header& header() const { return *reinterpret_cast<const Header*>(start_); }
  std::size_t bytes() const { return bytes_; }

  // Calls `visit(type, record)` for each record; those of one shard come in the order of writing.
  template <class Visit>
  void ForEach(Visit visit) const {
    for (std::string_view rest : blocks_) {
      while (!rest.empty()) {
        const auto& record = *reinterpret_cast<const perftrack_record*>(rest.data());
        if (record.words == 0 || SizeOf(record) > rest.size())
          Fail(&record, "a record overruns its block");
        visit(static_cast<Type>(record.type), record);
        rest.remove_prefix(SizeOf(record));
      }
    }
  }

  template <class T>
  const T& As(const perftrack_record& record) const {
    if (SizeOf(record) < sizeof(T)) Fail(&record, "a record is too short");
    const T& typed = reinterpret_cast<const T&>(record);
    if constexpr (std::is_same_v<T, perftrack_cell>) {
      if (std::size_t{typed.text_at} + typed.category_size + typed.key_size > SizeOf(record)) {
        Fail(&record, "a key overruns its record");
      }
    } else if constexpr (std::is_same_v<T, Counters>) {
      if (typed.size > (SizeOf(record) - sizeof(T)) / 16)
        Fail(&record, "counters overrun their record");
    } else if constexpr (std::is_same_v<T, Place>) {
      if (sizeof(T) + typed.module_size + typed.category_size + typed.key_size > SizeOf(record)) {
        Fail(&record, "a key overruns its record");
      }
    } else if constexpr (requires { typed.name_size; }) {
      if (typed.name_size > SizeOf(record) - sizeof(T)) Fail(&record, "a name overruns its record");
    }
    return typed;
  }

  [[noreturn]] void Fail(const void* place, std::string_view cause) const;

 private:
  static std::size_t SizeOf(const perftrack_record& record) {
    return std::size_t{record.words} * 8;
  }

  const char* start_;
  std::size_t bytes_ = 0;
  std::vector<std::string_view> blocks_;
};

}  // namespace perftrack::store

#endif  // PERFTRACK_STORE_VIEW_HPP_
