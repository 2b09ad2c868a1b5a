#ifndef PERFTRACK_TOOLS_ENVIRONMENT_HPP_
#define PERFTRACK_TOOLS_ENVIRONMENT_HPP_

#include <unistd.h>

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace perftrack::tools {

// A copy of this process's environment, to change for a program.
class Environment {
 public:
  Environment() {
    for (char** entry = environ; entry != nullptr && *entry != nullptr; ++entry) {
      entries_.emplace_back(*entry);
    }
  }

  // Empty if unset.
  std::string Get(const std::string& name) const {
    const auto entry = std::find_if(entries_.begin(), entries_.end(), Defines{name});
    return entry == entries_.end() ? "" : entry->substr(name.size() + 1);
  }

  void Set(const std::string& name, const std::string& value) {
    std::erase_if(entries_, Defines{name});
    entries_.push_back(name + '=' + value);
  }

  // Adds to the end of a list that colons separate.
  void Append(const std::string& name, const std::string& item) {
    const std::string list = Get(name);
    Set(name, list.empty() ? item : list + ':' + item);
  }

  const std::vector<std::string>& entries() const { return entries_; }

 private:
  struct Defines {
    const std::string& name;
    bool operator()(const std::string& entry) const { return entry.starts_with(name + '='); }
  };

  std::vector<std::string> entries_;
};

}  // namespace perftrack::tools

#endif  // PERFTRACK_TOOLS_ENVIRONMENT_HPP_
