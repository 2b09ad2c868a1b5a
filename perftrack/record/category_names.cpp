#include <oneapi/tbb/concurrent_unordered_set.h>

#include <perftrack/category.hpp>
#include <string_view>

#include "perftrack/os/guards.hpp"
#include "perftrack/record/forever_allocator.hpp"
#include "perftrack/record/registry.hpp"

namespace perftrack::detail {
namespace {

using Names =
    tbb::concurrent_unordered_set<std::string_view, std::hash<std::string_view>, std::equal_to<>,
                                  record::ForeverAllocator<std::string_view>>;

constinit std::atomic<Names*> all_names = nullptr;

}  // namespace

const char* KeepName(const char* data, std::size_t size) noexcept {
  const os::KeepErrno keep_errno;
  const os::Unsanitized unsanitized;
  try {
    Names& names = record::Lasting(all_names);
    const std::string_view name(data, size);
    if (const auto found = names.find(name); found != names.end()) return found->data();
    char* copy = record::ForeverAllocator<char>().allocate(size + 1);
    name.copy(copy, size);
    return names.insert({copy, size}).first->data();
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}

}  // namespace perftrack::detail

void perftrack::record::ForgetCategoryNames() { detail::all_names = nullptr; }

// The containers' only call into libtbb, made here when they run out of memory. With a hidden copy,
// users' programs need not load that library, which is a fifth of what perftrack adds to a start.
void tbb::detail::r1::throw_exception(exception_id) { throw std::bad_alloc(); }
