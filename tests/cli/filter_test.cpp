#include "tests/cli/workspace.hpp"

namespace perftrack::test {
namespace {

BOOST_FIXTURE_TEST_SUITE(filter, Workspace)

BOOST_AUTO_TEST_CASE(PatternsSeeAllOfAKey) {
  const auto keeps = [](const char* pattern, std::string_view key) {
    return Filter({}, pattern).Keeps({"c", key, 1});
  };
  BOOST_TEST(keeps("^(a|b)*c$", std::string(4095, 'a') + 'c'));
  BOOST_TEST(!keeps("^(a|b)*c$", std::string(4096, 'a')));
  BOOST_TEST(keeps("z$", std::string_view("a\0\xffz", 4)));
  BOOST_TEST(!keeps("a$", std::string_view("a\0z", 3)));
  BOOST_TEST(!keeps("bc+", std::string_view("abc", 2)));
  BOOST_TEST(keeps("^$", {}));
  BOOST_TEST(keeps(R"(\\d)", R"(a\d)"));
  BOOST_CHECK_THROW(Filter({}, R"(\d+)"), Error);
}

BOOST_AUTO_TEST_CASE(JoiningPatternsNeverChangesABackReference) {
  CHECK_HAS(Out(R"(perftrack report --match '(m)a.*\1' --match minor old.json)"), "minor");
  CHECK_HAS(Refusal(R"(perftrack report --match '(a)' --match '(o)\1' old.json)"),
            "only the first");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace perftrack::test
