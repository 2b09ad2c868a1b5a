#include <sys/mman.h>
#include <unistd.h>

#include <perftrack/fmt.hpp>
#include <random>
#include <typeindex>

#include "perftrack/text/hash.hpp"
#include "tests/record/fixtures.hpp"

namespace shapes {

struct Shape {
  virtual ~Shape() = default;
};
struct Circle : Shape {};
struct Point {
  int x;
  int y;
};

enum class Plain : char { kSeven = 7 };
enum class Colour { kRed, kBroken };
enum Opcode { kAdd = 5 };
struct Value {
  Value(int) {}
};
inline std::string to_string(const Value&) { return "unrelated"; }
enum Tint { kTint };
inline const char* to_string(Tint) { return "tint"; }
enum class Side { kLeft };

std::string to_string(Colour colour) {
  if (colour == Colour::kBroken) throw std::runtime_error("no name");
  return "red";
}
constexpr const char* format_as(Side) { return "left"; }

}  // namespace shapes

template <>
struct fmt::formatter<shapes::Point> : fmt::formatter<int> {
  auto format(shapes::Point point, fmt::format_context& context) const {
    return fmt::format_to(context.out(), "({}, {})", point.x, point.y);
  }
};

namespace perftrack::test {
namespace {

template <class... Pieces>
std::string KeyOf(const Pieces&... pieces) {
  Reset();
  for (int i = 0; i < 2; ++i) PERFTRACK_NOTE_EVENT("keys", pieces...);
  const Counts counts = CountsOf("keys");
  BOOST_REQUIRE(counts.size() == 1U);
  BOOST_TEST(counts.begin()->second == 2U);
  return counts.begin()->first;
}

PERFTRACK_ALWAYS_INLINE_ void Helper(const char* key) { PERFTRACK_NOTE_EVENT("varies", key); }

template <std::size_t kSize>
void ArrayHelper(const char (&key)[kSize]) {
  PERFTRACK_NOTE_EVENT("varies", key);
}

struct Named {
  const char name[16];
  void Note() const { PERFTRACK_NOTE_EVENT("varies", name); }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(keys, Fresh)

BOOST_AUTO_TEST_CASE(Strings) {
  const char* null = nullptr;
  const char full[3] = {'a', 'b', 'c'};
  const unsigned char* bytes = reinterpret_cast<const unsigned char*>("raw");
  BOOST_TEST(KeyOf("a", std::string("b"), std::string_view("cd", 1), 'e') == "abce");
  BOOST_TEST(KeyOf(null, nullptr) == "(null)(null)");
  BOOST_TEST(KeyOf(full, bytes, u8"é", std::u8string(u8"!")) == "abcrawé!");
  BOOST_TEST(KeyOf(std::array{'a', '\0', 'x'}, L'b', U'é') == "abé");
  BOOST_TEST(KeyOf(std::filesystem::path("a/b")) == "a/b");
  BOOST_TEST(KeyOf(std::string("a\0\xff", 3)) == std::string("a\0\xff", 3));
  BOOST_TEST(KeyOf(std::string_view()).empty());
}

BOOST_AUTO_TEST_CASE(NumbersAndEnums) {
  BOOST_TEST(KeyOf(true, ' ', -3, ' ', std::uint8_t{200}, ' ', UINT64_MAX) ==
             "true -3 200 18446744073709551615");
  BOOST_TEST(KeyOf(0.1F, ' ', 0.1, ' ', 2.5L) == "0.1 0.1 2.5");
  BOOST_TEST(KeyOf(-(Int128{1} << 100)) == "-1267650600228229401496703205376");
  BOOST_TEST(KeyOf(shapes::Plain::kSeven, shapes::Colour::kRed, shapes::Side::kLeft) == "7redleft");
  BOOST_TEST(KeyOf(shapes::kAdd, shapes::kTint) == "5tint");
  BOOST_TEST(KeyOf(shapes::Colour::kBroken) == "(unprintable)");
  BOOST_TEST(KeyOf(shapes::Point{1, 2}) == "(1, 2)");
}

BOOST_AUTO_TEST_CASE(Types) {
  const shapes::Circle circle;
  const shapes::Shape& shape = circle;
  const std::out_of_range thrown("not part of the key");
  const std::exception& error = thrown;
  BOOST_TEST(KeyOf(TypeOf(shape), " ", typeid(int), " ", std::type_index(typeid(char))) ==
             "shapes::Circle int char");
  BOOST_TEST(KeyOf(error) == "std::out_of_range");
  BOOST_TEST(KeyOf(std::make_exception_ptr(7)) == "int");
}

BOOST_AUTO_TEST_CASE(KeysThatLookConstantButVary) {
  char buffer[8] = "x";
  for (const bool flag : {true, false}) {
    buffer[0] = flag ? 'x' : 'y';
    PERFTRACK_NOTE_EVENT("varies", buffer);
    PERFTRACK_NOTE_EVENT("varies", flag ? "ab" : "cd");
    PERFTRACK_NOTE_EVENT(flag ? "varies" : "elsewhere", "literal");
    PERFTRACK_NOTE_EVENT(flag ? Categories::Rules : Categories::Count, "literal");
  }
  Helper("a");
  Helper("b");
  ArrayHelper("c");
  ArrayHelper("d");
  Named{"e"}.Note();
  Named{"f"}.Note();
  Counts once;
  for (const char* key : {"x", "y", "ab", "cd", "literal", "a", "b", "c", "d", "e", "f"})
    once[key] = 1;
  ExpectCounts("varies", once);
  ExpectCounts(Categories::Count, {{"literal", 1}});
}

// A site passes its literals only once, and knows them by how the macro's arguments are spelled.
BOOST_AUTO_TEST_CASE(AComparisonOfReferencesIsNoConstant) {
  const auto note = [](const int& a, const int& b) { PERFTRACK_NOTE_EVENT("same", &a == &b); };
  const int numbers[2] = {};
  note(numbers[0], numbers[0]);
  note(numbers[0], numbers[1]);
  ExpectCounts("same", {{"true", 1}, {"false", 1}});
}

BOOST_AUTO_TEST_CASE(OnlyTrueLiteralsAreFixed) {
  char buffer[] = "p";
  for (int turn = 0; turn < 4; ++turn) {
    const bool odd = turn % 2 != 0;
    buffer[0] = odd ? 'p' : 'q';
    PERFTRACK_NOTE_EVENT("spelled", "a", buffer, "\n", odd ? "x" : "y");
    PERFTRACK_NOTE_EVENT("spelled", "bc"[turn % 2], &"def"[turn % 2]);
    // The comma in the template's arguments puts the spelling of "g" beside the second buffer.
    PERFTRACK_NOTE_EVENT("spelled", std::integral_constant<int, 1>::value, "g", buffer);
    PERFTRACK_NOTE_EVENT("spelled", "1", "2", "3", "4", "5", "6", "7", buffer);
  }
  ExpectCounts("spelled", {{"ap\nx", 2},
                           {"aq\ny", 2},
                           {"bdef", 2},
                           {"cef", 2},
                           {"1gp", 2},
                           {"1gq", 2},
                           {"1234567p", 2},
                           {"1234567q", 2}});
}

BOOST_AUTO_TEST_CASE(ASiteThatHasSeenLiteralsStillReadsABuffer) {
  const auto note = [](const char* category, const char* key) {
    PERFTRACK_NOTE_EVENT(category, key, "!");
  };
  static char buffer[] = "a";
  note("mixed", "a");
  note("mixed", buffer);
  buffer[0] = 'b';
  note("mixed", buffer);
  note("mixed", "a");
  note(buffer, "a");
  buffer[0] = 'c';
  note(buffer, "a");
  ExpectCounts("mixed", {{"a!", 3}, {"b!", 1}});
  ExpectCounts("c", {{"a!", 1}});
}

BOOST_AUTO_TEST_CASE(EqualTextIsOneKeyAndBordersMatter) {
  const std::string a = "a";
  PERFTRACK_NOTE_EVENT("text", "a", 7);
  PERFTRACK_NOTE_EVENT("text", "a7");
  PERFTRACK_NOTE_EVENT("text", a, '7');
  PERFTRACK_NOTE_EVENT("text", "", a + "7");
  PERFTRACK_NOTE_EVENT("tex", "t" + a + "7");
  ExpectCounts("text", {{"a7", 4}});
  ExpectCounts("tex", {{"ta7", 1}});
}

// These first and last bytes make one factor of the hash zero.
BOOST_AUTO_TEST_CASE(CollidingHashesStayApart) {
  Counts expected;
  for (char byte = 'a'; byte <= 'z'; ++byte) {
    std::string key = std::string("\x2f\x94\xbd\xf8") + std::string(32, '.') + "\x84\x1d\xf6\xa0";
    key[5] = byte;
    BOOST_TEST(text::HashText(key, byte) ==
               text::HashText(expected.empty() ? key : expected.begin()->first));
    expected[key] = 2;
  }
  for (int round = 0; round < 2; ++round) {
    for (const auto& [key, count] : expected) PERFTRACK_NOTE_EVENT("collide", key);
  }
  ExpectCounts("collide", expected);
}

BOOST_AUTO_TEST_CASE(LongKeysAreCutAndStayApart) {
  const std::string longest(4096, 'x');
  const std::string large(20000, 'x');
  BOOST_TEST(KeyOf(longest) == longest);
  BOOST_TEST(KeyOf(large, "a").size() == 4096U);
  BOOST_TEST(TakeSnapshot().Count("keys", large + "a") == 2U);
  BOOST_TEST(KeyOf(large, "a") != KeyOf(large, "b"));
  BOOST_TEST(KeyOf(large, "a", large) != KeyOf(large, "b", large));
  BOOST_TEST(KeyOf(longest, longest) != KeyOf(longest, longest, longest));
  BOOST_TEST(KeyOf(large, 12, longest) == KeyOf(large + "1", "2" + longest));
}

BOOST_AUTO_TEST_CASE(NoByteOutsideAKeyIsRead) {
  const auto page = static_cast<std::size_t>(getpagesize());
  auto* const pages =
      static_cast<char*>(mmap(nullptr, 3 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  BOOST_REQUIRE(mprotect(pages + page, page, PROT_READ | PROT_WRITE) == 0);
  std::fill_n(pages + page, page, 'x');
  Counts expected;
  for (std::size_t size = 0; size <= 130; ++size) {
    for (const char* start : {pages + page, pages + 2 * page - size}) {
      const std::string_view key(start, size);
      PERFTRACK_NOTE_EVENT("edges", key);
      PERFTRACK_NOTE_EVENT("edges", key, key);
      ++expected[std::string(size, 'x')];
      ++expected[std::string(2 * size, 'x')];
    }
  }
  munmap(pages, 3 * page);
  ExpectCounts("edges", expected);
}

BOOST_AUTO_TEST_CASE(RandomKeysAgreeWithAMap) {
  std::mt19937 random(5);
  Counts expected;
  for (int i = 0; i < 60000; ++i) {
    std::string key(random() % 70, 'a');
    if (!key.empty()) key[random() % key.size()] = static_cast<char>(random() % 8);
    const std::size_t cut = random() % (key.size() + 1);
    if (i % 2 == 0)
      PERFTRACK_NOTE_EVENT("random", key);
    else
      PERFTRACK_NOTE_EVENT("random", key.substr(0, cut), key.substr(cut));
    ++expected[key];
  }
  BOOST_TEST((CountsOf("random") == expected));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace perftrack::test
