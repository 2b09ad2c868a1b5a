#ifndef TESTS_SUPPORT_SCOPES_SNAPSHOT_HPP_
#define TESTS_SUPPORT_SCOPES_SNAPSHOT_HPP_

#include <perftrack/snapshot.hpp>

namespace perftrack::test {

// Every way in which a snapshot can hold time, in round numbers:
//
//   Phase       timers: "main" is open, and calls "parse", "lex" and "parse" again
//   Reset       a timer that began before a reset, and so has time and no call
//   time        imported timers, whose nesting is unknown
//   Methods     an open sampled scope, which calls those of Fields
//   Fields      sampled scopes beside events; "rare" has a margin and no estimate
//   Ops         a sampled scope that was only counted
//   Exceptions  events that were measured in place
Snapshot ScopesSnapshot();

}  // namespace perftrack::test

#endif  // TESTS_SUPPORT_SCOPES_SNAPSHOT_HPP_
