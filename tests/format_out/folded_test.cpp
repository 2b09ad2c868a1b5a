#include <boost/test/unit_test.hpp>
#include <regex>
#include <set>

#include "tests/format_out/examples.hpp"

namespace perftrack::test {

BOOST_AUTO_TEST_CASE(FoldedKeepsEventsAndTimeApart) {
  BOOST_TEST(Report(Small(), {.format = "folded"}) == "Binding;miss 500\nGC;major 3\nGC;minor 9\n");
  BOOST_TEST(Report(Small(), {.format = "folded", .call_tree = true}) ==
             "main 4000\nmain;parse 4000\nmain;parse;lex 2000\n");
  CHECK_HAS(Report(Small(), {.format = "folded", .by = {Split::kModule}, .call_tree = true}),
            "app`main;app`parse;lib.so`lex 2000\n");
}

BOOST_AUTO_TEST_CASE(FoldedTreeOrdersSiblingsByTime) {
  SnapshotBuilder builder;
  builder.Add(std::vector<CallNode>{{CallNode::kNoParent, "A", "pass 1", "", 1, 1},
                                    {0, "A", "x", "", 1, 2},
                                    {0, "B", "x", "", 1, 0},
                                    {2, "A", "y", "", 1, 5},
                                    {CallNode::kNoParent, "A", "z", "", 1, 9}});
  // The tree lacks the time of "lone", but has that of "tiny" under some other key.
  builder.Add(Measured({"A", "z", 0, Kind::kTimer}, {9}, {.self_ns = 9}));
  builder.Add(Measured({"A", "tiny", 0, Kind::kTimer}, {8}, {.self_ns = 8}));
  builder.Add(Measured({"A", "lone", 0, Kind::kTimer}, {3, 4}, {.self_ns = 7}));
  BOOST_TEST(Report(builder.Build(), {.format = "folded", .call_tree = true}) ==
             "A:z 9\n[A:pass 1] 1\n[A:pass 1];B:x;A:y 5\n[A:pass 1];A:x 2\nA:lone 7\n");
}

BOOST_AUTO_TEST_CASE(FoldedKeysStayOneFrameEach) {
  const std::regex stack_and_count(R"(c;([^;]+) \d+)");
  const std::regex second_count(R"(\s\d+(\.\d*)?$)");
  std::set<std::string> frames;
  for (const std::string& line : Lines(Report(AwkwardEvents(), {.format = "folded"}))) {
    std::smatch parts;
    BOOST_REQUIRE_MESSAGE(std::regex_match(line, parts, stack_and_count), line);
    BOOST_TEST(!std::regex_search(parts.str(1), second_count), line);
    frames.insert(parts[1]);
  }
  BOOST_TEST(frames.size() == AwkwardNames().size());
  BOOST_TEST(frames.contains("[gen 2]"));
}

}  // namespace perftrack::test
