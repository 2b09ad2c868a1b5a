// A profile of plain and recursive functions, and of one too quick to time at every call.
#include <perftrack/perftrack.hpp>

namespace {

int Fib(int n) {
  PERFTRACK_PROFILE_FUNCTION();
  return n < 1 ? 1 : Fib(n - 1) + Fib(n - 2);
}

std::uint64_t CollatzSteps(std::uint64_t n) {
  PERFTRACK_SAMPLE_SCOPE("Quick", "CollatzSteps");
  std::uint64_t steps = 0;
  for (; n != 1; ++steps) n = n % 2 == 0 ? n / 2 : 3 * n + 1;
  return steps;
}

std::uint64_t LongestCollatz(std::uint64_t limit) {
  PERFTRACK_PROFILE_FUNCTION();
  std::uint64_t longest = 0;
  for (std::uint64_t n = 1; n < limit; ++n) longest = std::max(longest, CollatzSteps(n));
  return longest;
}

void Work() {
  PERFTRACK_PROFILE_FUNCTION();
  for (int i = 0; i < 3; ++i) std::cout << "Fib(30) = " << Fib(30) << "\n";
  std::cout << "The longest chain has " << LongestCollatz(300'000) << " steps.\n\n";
}

}  // namespace

int main() {
  Work();
  perftrack::DumpProfile();
}
