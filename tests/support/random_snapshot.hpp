#ifndef TESTS_SUPPORT_RANDOM_SNAPSHOT_HPP_
#define TESTS_SUPPORT_RANDOM_SNAPSHOT_HPP_

#include <perftrack/snapshot.hpp>
#include <random>

namespace perftrack::test {

// Every kind of record, a call tree and an origin, with arbitrary bytes and extreme numbers. Names
// repeat often enough that two such snapshots overlap.
Snapshot RandomSnapshot(std::mt19937_64& random);

}  // namespace perftrack::test

#endif  // TESTS_SUPPORT_RANDOM_SNAPSHOT_HPP_
