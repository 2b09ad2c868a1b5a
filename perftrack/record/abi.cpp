// Programs have these offsets compiled in. If one must change, so must the ABI's version.
#include <perftrack/detail/abi.h>

#include <perftrack/record.hpp>

#define PERFTRACK_AT(type, field, offset) \
  static_assert(offsetof(perftrack_##type, field) == (offset))

PERFTRACK_AT(piece, shape, 8);
PERFTRACK_AT(site, kind, 4);
PERFTRACK_AT(site, route, 5);
PERFTRACK_AT(site, module, 8);
PERFTRACK_AT(site, category, 16);
PERFTRACK_AT(mark, step, 8);
PERFTRACK_AT(mark, calls, 16);
PERFTRACK_AT(thread, vm_countdown, 8);
PERFTRACK_AT(sampler, mark, 8);
PERFTRACK_AT(octave, edge, 8);
PERFTRACK_AT(octave, counts, 16);
PERFTRACK_AT(buckets, span, 8);
PERFTRACK_AT(buckets, sum_low, 16);
PERFTRACK_AT(buckets, newest, 24);
PERFTRACK_AT(buckets, octaves, 32);
PERFTRACK_AT(body, buckets, 16);
PERFTRACK_AT(timer, frame, 0);
PERFTRACK_AT(current, slots, 0);
PERFTRACK_AT(current, thread, 8);
PERFTRACK_AT(names, size, 8);
PERFTRACK_AT(names, name, 16);
static_assert(sizeof(perftrack_site) == 48 && sizeof(perftrack_slots) == 8 &&
              sizeof(perftrack_timer) == 40);
static_assert(PERFTRACK_FUNCTION_ == 10 && PERFTRACK_CACHED_ == 3);
static_assert(PERFTRACK_VALUE_ == static_cast<int>(perftrack::Kind::kValue) &&
              PERFTRACK_TIMER_ == static_cast<int>(perftrack::Kind::kTimer) &&
              PERFTRACK_SAMPLED_ == static_cast<int>(perftrack::Kind::kSampled));
