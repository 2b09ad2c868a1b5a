#include <boost/algorithm/string/join.hpp>

#include "perftrack/text/width.hpp"
#include "tests/cli/workspace.hpp"

namespace perftrack::test {
namespace {

BOOST_FIXTURE_TEST_SUITE(top, Workspace)

TopView Example() {
  TopView view("dir");
  view.Update(Snapshot{{"GC", "big", 900}, {"GC", "fast", 10}, {"GC", "reset", 50}}, {});
  view.Update(WithCosts(Snapshot{{"GC", "big", 902},
                                 {"GC", "fast", 110},
                                 {"GC", "reset", 5},
                                 {"Fields", "\x1b[2J", 1}},
                        CostModel::Dlr()),
              std::chrono::seconds(2));
  return view;
}

std::string Screen(const TopView& view) {
  return boost::algorithm::join(view.Render(80, 24), "\n");
}

// In a short window the keys are the only table.
std::string FirstKey(const TopView& view) { return view.Render(80, 10)[3]; }

BOOST_AUTO_TEST_CASE(RatesAreGrowthOverTime) {
  const std::string screen = Screen(Example());
  CHECK_HAS(screen, " 1017        51            GC\n");
  CHECK_HAS(screen, " 110        50            GC        fast\n");
  CHECK_HAS(screen, " 5         0            GC        reset\n");
}

BOOST_AUTO_TEST_CASE(NestedTimersCountOnceInTheirTotal) {
  const auto timer = [](const char* key, std::int64_t total_ns, Int128 self_ns) {
    const auto measures = std::make_shared<Measures>(Measures{.self_ns = self_ns});
    measures->values.Add(total_ns);
    return Record{"t", key, 1, Kind::kTimer, "", measures};
  };
  TopView view("dir");
  view.Update(Snapshot{timer("outer", 5000, 2000), timer("inner", 3000, 3000)}, {});
  CHECK_HAS(Screen(view), "5.00us  t (timer)\n");
}

BOOST_AUTO_TEST_CASE(KeysSortFilterAndQuit) {
  TopView view = Example();
  CHECK_HAS(FirstKey(view), "big");
  for (const auto& [keys, first] : {std::pair{"r", "fast"},
                                    {"t", "~1.81us"},
                                    {"c\x1b[1;2t", "big"},
                                    {"n", R"(\x1b[2J)"},
                                    {"/^rq\x7f\r", "reset"},
                                    {"/big\x1b", "reset"},
                                    {"/\rc", "big"}}) {
    BOOST_TEST(view.Press(keys));
    CHECK_HAS(FirstKey(view), first);
  }
  view.Press("/(\r");
  CHECK_HAS(Screen(view), "bad regular expression");
  BOOST_TEST(!view.Press("\x1bq"));
}

BOOST_AUTO_TEST_CASE(ItFitsAnyWindow) {
  const TopView view = Example();
  for (std::size_t size = 0; size < 60; ++size) {
    const std::vector<std::string> lines = view.Render(size, size / 2);
    BOOST_TEST(lines.size() == size / 2);
    for (const std::string& line : lines) BOOST_TEST(text::DisplayWidth(line) <= size);
  }
}

BOOST_AUTO_TEST_CASE(ItFollowsADirectoryInATerminal) {
  InTerminal("perftrack top --interval 50ms live", R"sh(
      see 'Waiting for records'
      PERFTRACK_OUT=live cli_recorder fork; see ' 8 .* Work +step'
      cp old.json live; see minor
      keys / ^ma Enter; see '1 key matching'
      term resize-window -x 30 -y 8; see '^q quit.{23}>$'
      term resize-window -x 60 -y 20
      echo '{' >live/bad.json; see 'bad.json'
      keys q; see 'status 0')sh");
}

BOOST_AUTO_TEST_CASE(TheTerminalIsRestoredOnEveryExit) {
  for (const auto& [action, status] :
       {std::pair{"keys q", 0},
        {"keys C-c", 130},
        {"kill $(<pid)", 143},
        {"keys C-z; await '! screen | grep -q quit'; "
         "await 'grep -q stopped /proc/$(<pid)/status'; kill -CONT $(<pid); see quit; keys q",
         0}}) {
    BOOST_TEST(InTerminal("trap : INT; trap : TSTP; stty -g >before\n"
                          "sh -c 'echo $$ >pid; exec perftrack top old.json'\n"
                          "status=$?; stty -g >after; (exit $status)",
                          fmt::format("see minor; {}; see 'status {}'; cmp before after && "
                                      "term display -p '#{{alternate_on}} #{{cursor_flag}}'",
                                      action, status)) == "0 1\n");
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace perftrack::test
