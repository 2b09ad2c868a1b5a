#ifndef PERFTRACK_MODEL_NOTICES_HPP_
#define PERFTRACK_MODEL_NOTICES_HPP_

#include <algorithm>
#include <span>
#include <string>

namespace perftrack::model {

constexpr const char* kNoObserverNotice =
    "Sampled scopes are counted, but their time is missing: the thread that observes them "
    "could not run, or PERFTRACK_OBSERVER=0 switched it off.";

// Files of version 1 and text dumps have no field for missing counts, so their notices must tell.
inline bool SayCountsAreMissing(std::span<const std::string> notices) {
  return std::any_of(notices.begin(), notices.end(), [](const std::string& notice) {
    return notice.find(" are missing: ") != std::string::npos ||
           notice.ends_with("their later records are missing.");
  });
}

}  // namespace perftrack::model

#endif  // PERFTRACK_MODEL_NOTICES_HPP_
