#ifndef PERFTRACK_RECORD_REGISTRY_HPP_
#define PERFTRACK_RECORD_REGISTRY_HPP_

namespace perftrack::record {

// In a forked child: drops all that the parent's threads may have been changing, locks included,
// and starts from zero. Nothing is held across the fork, so the parent never waits.
void StartAfterFork();

// A part of that. The names that were handed out stay valid.
void ForgetCategoryNames();

}  // namespace perftrack::record

#endif  // PERFTRACK_RECORD_REGISTRY_HPP_
