#include <boost/test/unit_test.hpp>
#include <random>

#include "perftrack/text/escape.hpp"
#include "perftrack/text/hash.hpp"
#include "perftrack/text/units.hpp"

namespace perftrack::text {

BOOST_AUTO_TEST_CASE(EscapeKeepsTextAndShowsTheRest) {
  BOOST_TEST(Escape("naïve → 名") == "naïve → 名");
  BOOST_TEST(Escape("a\\b\n\x1b[0m\xff\xc2\x9b") == R"(a\\b\n\x1b[0m\xff\xc2\x9b)");
}

BOOST_AUTO_TEST_CASE(EscapeIsReversibleAndValid) {
  std::mt19937 random(4);
  for (int round = 0; round < 20000; ++round) {
    std::string bytes(random() % 12, '\0');
    for (char& byte : bytes) {
      byte = random() % 2 == 0 ? static_cast<char>(random()) : "\\xn0a"[random() % 5];
    }
    BOOST_REQUIRE(Unescape(Escape(bytes)) == bytes);
    BOOST_REQUIRE(IsUtf8(Escape(bytes)));
  }
}

BOOST_AUTO_TEST_CASE(EveryByteOfATextCounts) {
  for (std::size_t size = 1; size < 130; ++size) {
    const std::vector<char> text(size, 'x');
    for (std::size_t at = 0; at < size; ++at) {
      std::vector<char> other = text;
      BOOST_REQUIRE(SameText({text.data(), size}, {other.data(), size}));
      other[at] = 'y';
      BOOST_REQUIRE(!SameText({text.data(), size}, {other.data(), size}));
      BOOST_REQUIRE(HashText({text.data(), size}) != HashText({other.data(), size}));
    }
  }
}

BOOST_AUTO_TEST_CASE(Units) {
  BOOST_TEST(Duration(461) == "461ns");
  BOOST_TEST(Duration(87'360) == "87.4us");
  BOOST_TEST(Duration(999'700) == "1.00ms");
  BOOST_TEST(Duration(-1.8e18) == "-1800000ks");
  BOOST_TEST(Quantity(2112) == "2.11k");
  BOOST_TEST(Quantity(6.5) == "6.50");
}

}  // namespace perftrack::text
