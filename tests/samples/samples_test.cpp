#include <boost/test/unit_test.hpp>

#include "tests/support/shell.hpp"

namespace perftrack::test {
namespace {

Outcome Sample(const std::string& command) {
  return Shell("cd " + Quote(SOURCE_DIR "/samples") + " && " + command);
}

// The number after `name` at the start of a line.
double Row(const std::string& report, const std::string& name) {
  const std::size_t at = report.find("\n" + name + " ");
  BOOST_REQUIRE_MESSAGE(at != std::string::npos, "no row " + name + " in\n" + report);
  return std::stod(report.substr(at + name.size() + 2));
}

}  // namespace

BOOST_AUTO_TEST_CASE(TheStoresFixRemovesMostOfItsMisses) {
  const std::string before = Sample("PERFTRACK_OUT=stderr store").err;
  const std::string after = Sample("PERFTRACK_OUT=stderr store --fix").err;
  BOOST_TEST(Row(before, "lookup") == 1'540'000);
  BOOST_TEST(Row(before, "miss") > 30 * Row(after, "miss"));
}

#ifdef HAS_COMMAND
BOOST_AUTO_TEST_CASE(TheStoresStacksNameTheGuiltyCallerWithItsMissRate) {
  const std::string row = Sample(
                              "perftrack run --by stack --match miss --per Cache/lookup --top 6 -- "
                              "store 2>&1 | grep Verify")
                              .out;
  BOOST_TEST(Contains(row, " 0.960  store.cpp:"), row);
}
#endif

BOOST_AUTO_TEST_CASE(TheRuntimesDumpShowsItsThrowsAndTheFixRemovesThem) {
  const std::string before = Sample("orders runtime/orders.txt").out;
  const std::string after = Sample("orders --fix runtime/orders.txt").out;
  // 13 items and 2 parcels lack the field, in 10,000 rounds. Parcels are the plug-in's.
  BOOST_TEST(Row(before, "runtime::MissingMember: Item.discount") == 130'000);
  BOOST_TEST(Row(before, "runtime::MissingMember: Parcel.insurance") == 20'000);
  BOOST_TEST(Row(before, "freight") == 10'000);
  BOOST_TEST(Contains(before, "measured in place"), before);
  BOOST_TEST(!Contains(before, "typical"));
  BOOST_TEST(!Contains(after, "Exceptions"));
  BOOST_TEST(Row(after, "The orders come to") == Row(before, "The orders come to"));
}

BOOST_AUTO_TEST_CASE(TimingSamples) {
  BOOST_TEST(Contains(Sample("functions").out, " 13069851-13069848 "));
  BOOST_TEST(Contains(Sample("distributions").out, "==== allocation size: 1000000\n"));
  BOOST_TEST(Contains(Sample("crossover").out, "Binary search wins from"));
}

BOOST_AUTO_TEST_CASE(AtRateOneTheVmsTablesAreExact) {
  const Outcome run = Sample("tinyvm --rate 1 vm/fib.vm 20");
  BOOST_TEST(run.out == "6765\n");
  // fib(20) makes fib(21) calls that return at once, and one fewer that recurse.
  constexpr double kLeaves = 10946;
  constexpr double kInner = kLeaves - 1;
  BOOST_TEST(Row(run.err, "fib.c:2:") == 4 * (kLeaves + kInner));
  BOOST_TEST(Row(run.err, "fib.c:3:") == 2 * kLeaves);
  BOOST_TEST(Row(run.err, "fib.c:4:") == 10 * kInner);
  BOOST_TEST(Row(run.err, "fib") == 6 * kLeaves + 14 * kInner);
  BOOST_TEST(Row(run.err, "main") == 5);
  BOOST_TEST(Row(run.err, "call") == 2 * kInner + 1);
  BOOST_TEST(Row(Sample("tinyvm --pairs vm/fib.vm 20").err, "push sub") == 2 * kInner);
}

BOOST_AUTO_TEST_CASE(TheVmTimesEachOpcodeAndCountsItExactly) {
  const std::string report = Sample("PERFTRACK_OUT=stdout tinyvm --time vm/fib.vm 20").out;
  BOOST_TEST(Row(report, "call") == 21891);
  BOOST_TEST(Contains(report, "Opcodes: call\n"), report);
  BOOST_TEST(!Contains(report, "Note:"));
}

BOOST_AUTO_TEST_CASE(TheVmsLoopIsSampledEvenly) {
  const Outcome run = Sample("tinyvm --instructions vm/countdown.vm 4000000 7");
  BOOST_TEST(run.status == 7);
  BOOST_TEST(!Contains(run.err, "# lines"));
  double total = 0;
  for (const char* name : {"load", "push", "sub", "dup", "store", "not", "if", "jump"}) {
    BOOST_TEST(std::abs(Row(run.err, name) - 4e6) < 360e3);  // Six standard deviations.
    total += Row(run.err, name);
  }
  BOOST_TEST(std::abs(total - 32e6) <= 1000);
}

BOOST_AUTO_TEST_CASE(TheVmRefusesWhatItCannotRun) {
  BOOST_TEST(Contains(Sample("tinyvm --rate 0 vm/fib.vm 2").err, "must be from 1"));
  const TempDir dir;
  WriteFile(dir / "bad.vm", "\ufeffFUNCTION main 0\r\n\r\nadd\r\n");
  const Outcome run = dir.Shell("tinyvm bad.vm");
  BOOST_TEST(run.status == 2);
  BOOST_TEST(run.err == "tinyvm: bad.vm:3: too few values are on the stack\n");
}

BOOST_AUTO_TEST_CASE(LuaScriptsAreProfiled) {
  const Outcome run = Sample("luaprofile lua/primes.lua 100000");
  BOOST_TEST(run.out == "9592\t9592\n");
  BOOST_TEST(Contains(run.err, "# functions\nis_prime (lua/primes.lua:3) "), run.err);
  BOOST_TEST(Contains(run.err, "# lines\nlua/primes.lua:5: "));
  BOOST_TEST(!Contains(run.err, "# instructions"));
}

}  // namespace perftrack::test
