// The objects that the scope macros declare.
#ifndef PERFTRACK_DETAIL_SCOPES_HPP_
#define PERFTRACK_DETAIL_SCOPES_HPP_

#include <perftrack/detail/sites.hpp>

#define PERFTRACK_JOIN_(a, b) a##b
#define PERFTRACK_NUMBERED_(name, number) PERFTRACK_JOIN_(name, number)
#define PERFTRACK_QUOTE_(text) #text
#define PERFTRACK_QUOTED_(text) PERFTRACK_QUOTE_(text)

#if PERFTRACK_ENABLED

namespace perftrack::detail {

class TimedScope {
 public:
  PERFTRACK_ALWAYS_INLINE_ explicit TimedScope(void* target) noexcept {
    perftrack_open_timer(&timer_, target);
  }
  TimedScope(const TimedScope&) = delete;
  TimedScope& operator=(const TimedScope&) = delete;
  PERFTRACK_ALWAYS_INLINE_ ~TimedScope() { perftrack_close_timer(&timer_); }

 private:
  perftrack_timer timer_;
};

// Whoever has set a sampler's `open` owns its timing state, even after moving to another thread.
class SampledScope {
 public:
  PERFTRACK_ALWAYS_INLINE_ explicit SampledScope(void* target) noexcept
      : sampler_(static_cast<perftrack_sampler*>(target)) {
    if (PERFTRACK_UNLIKELY_(sampler_ == nullptr)) return;
    perftrack_sampler& sampler = *sampler_;
    const auto address = reinterpret_cast<uintptr_t>(this);
    const uint64_t call = sampler.values.calls.count + 1;
    if (PERFTRACK_LIKELY_(__atomic_load_n(&sampler.open, __ATOMIC_ACQUIRE) == 0) &&
        PERFTRACK_LIKELY_(call < sampler.next_timed)) {
      PERFTRACK_STORE_(sampler.open, address);
      PERFTRACK_STORE_(sampler.values.calls.count, call);
      return;
    }
    const uintptr_t open = perftrack_begin_sample(&sampler, address);
    if (open == 0) {
      sampler_ = nullptr;
    } else if (open != address) {
      // Two readings with nothing between measure, here and now, what a reading costs.
      sampler.readings[0] = perftrack_read_fenced();
      sampler.readings[1] = perftrack_read_fenced();
    }
  }
  SampledScope(const SampledScope&) = delete;
  SampledScope& operator=(const SampledScope&) = delete;

  PERFTRACK_ALWAYS_INLINE_ ~SampledScope() {
    perftrack_sampler* const sampler = sampler_;
    if (PERFTRACK_UNLIKELY_(sampler == nullptr)) return;
    if (PERFTRACK_UNLIKELY_(PERFTRACK_LOAD_(sampler->open) & 1)) {
      perftrack_end_sample(sampler, perftrack_read_fenced());
    }
    __atomic_store_n(&sampler->open, 0, __ATOMIC_RELEASE);
  }

 private:
  perftrack_sampler* sampler_;
};

}  // namespace perftrack::detail

#define PERFTRACK_SCOPE_(Scope, kind, ...)                                       \
  ::perftrack::detail::Scope PERFTRACK_NUMBERED_(perftrack_scope_, __COUNTER__)( \
      PERFTRACK_IS_TRACKING_() ? PERFTRACK_TARGET_(kind, __VA_ARGS__) : nullptr)

#else

#define PERFTRACK_SCOPE_(Scope, kind, ...) PERFTRACK_NEVER_(PERFTRACK_CHECK_KEY_(__VA_ARGS__))

#endif  // PERFTRACK_ENABLED

#define PERFTRACK_PROFILE_FUNCTION_()                                                          \
  PERFTRACK_SCOPE_(TimedScope, PERFTRACK_TIMER_, "Functions",                                  \
                   ::perftrack::detail::Bytes(__PRETTY_FUNCTION__, PERFTRACK_PIECE_FUNCTION_), \
                   __FILE__ ":" PERFTRACK_QUOTED_(__LINE__))

#endif  // PERFTRACK_DETAIL_SCOPES_HPP_
