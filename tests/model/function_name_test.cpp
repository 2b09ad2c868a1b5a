#include "perftrack/model/function_name.hpp"

#include <boost/test/unit_test.hpp>
#include <random>
#include <sstream>
#include <vector>

#include "tests/support/shell.hpp"

namespace perftrack::test {
namespace {

// With a "*" after a lambda's name.
std::string Spelled(std::string_view signature) {
  std::string key;
  const bool is_lambda =
      model::SpellFunction(signature, [&](std::string_view text) { key += text; });
  return key + (is_lambda ? "*" : "");
}

// Each function prints the key that it should have, and then what the compiler calls it.
constexpr std::string_view kUnit = R"unit(
#include <cstdint>
#include <cstdio>
#include <string>
#define IS(key) std::printf("%s\n%s\n", key, __PRETTY_FUNCTION__)

struct S {};
enum E { kA };
template <class...> struct List {};

void Short(short, unsigned short, unsigned, signed char, unsigned char) {
  IS("Short(short, unsigned short, unsigned int, signed char, unsigned char)");
}
void Long(long, unsigned long, long long, unsigned long long, long double, unsigned __int128) {
  IS("Long(long, unsigned long, long long, unsigned long long, long double, unsigned __int128)");
}
const char* Pointers(const char* const*, const int&, int&&, int* __restrict) {
  IS("Pointers(const char* const*, const int&, int&&, int*)");
  return "";
}
void Copies(const int, char* const, const List<const int, long>) {
  IS("Copies(int, char*, List<const int, long>)");
}
void Callbacks(char* (*)(void), void (S::*)(int) const, List<int(long)>, ...) {
  IS("Callbacks(char*(*)(), void(S::*)(int) const, List<int(long)>, ...)");
}
void Tags(struct S*, enum E, ::S, const ::S&) { IS("Tags(S*, E, S, const S&)"); }
void Standard(std::size_t, std::uint64_t, const std::string&, List<List<std::string>>) {
  IS("Standard(size_t, uint64_t, const std::string&, List<List<std::string>>)");
}

namespace outer {
struct Near {};
void Takes(Near, const outer::Near*, List<Near>) { IS("outer::Takes(Near, const Near*, List<Near>)"); }
struct Widget {
  struct Part {};
  void Add(Part, outer::Near, void (outer::Widget::*)()) const& {
    IS("outer::Widget::Add(Part, outer::Near, void(outer::Widget::*)()) const&");
  }
  void operator,(long) { IS("outer::Widget::operator,(long)"); }
  void operator<(const long) { IS("outer::Widget::operator<(long)"); }
  operator unsigned long() { IS("outer::Widget::operator unsigned long()"); return 0; }
  void Visit() const { [] { IS("outer::Widget::Visit()::<lambda()>*"); }(); }
};
}
namespace {
struct Hidden {};
void Private(Hidden) { IS("(anonymous namespace)::Private(Hidden)"); }
}

template <class T> void Generic(const char* key, size_t, std::string) { IS(key); }
template <class... T> void Pack(T&&...) { IS("Pack(T&&...) [T = {long, const char(&)[1]}]"); }
template <unsigned long N, char C> void Constants() { IS("Constants() [C = ';', N = 3]"); }
template <class T, class = void, std::enable_if_t<sizeof(T) == 1, int> = 0>
void Constrained(T) { IS("Constrained(T) [T = char]"); }
void Abbreviated(auto, const auto&) { IS("Abbreviated(auto, const auto&) [auto = long, auto = int]"); }
template <class T, int N> struct Box {
  using Value = T;
  template <class U> void Put(U, Value) { IS("Box<long, 2>::Put(U, Value) [N = 2, T = long, U = char]"); }
};
auto global = [](long) { IS("<lambda(long)>*"); };

int main(int, char**) {
  Short(0, 0, 0, 0, 0);
  Long(0, 0, 0, 0, 0, 0);
  Pointers(nullptr, 0, 0, nullptr);
  Copies(0, nullptr, {});
  Callbacks(nullptr, nullptr, {});
  Tags(nullptr, kA, {}, {});
  Standard(0, 0, "", {});
  outer::Takes({}, nullptr, {});
  outer::Widget widget;
  widget.Add({}, {}, nullptr);
  widget.operator,(0);
  widget.operator<(0);
  widget.operator unsigned long();
  widget.Visit();
  Private({});
  Generic<std::string>("Generic(const char*, size_t, std::string) [T = std::string]", 0, "");
  Generic<const Hidden>(
      "Generic(const char*, size_t, std::string) [T = const (anonymous namespace)::Hidden]", 0, "");
  Pack(1L, "");
  Constants<3, ';'>();
  Constrained('a');
  Abbreviated(1L, 1);
  Box<long, 2>().Put('a', 0);
  global(0);
  [](auto) mutable { IS("main(int, char**)::<lambda(auto)> [auto = short]*"); }(short{});
  []() mutable { [] { IS("main(int, char**)::<lambda()>::<lambda()>*"); }(); }();
}
)unit";

}  // namespace

BOOST_AUTO_TEST_SUITE(function_name)

BOOST_AUTO_TEST_CASE(BothCompilersSignaturesLoseTheirReturnType) {
  const std::pair<const char*, const char*> cases[] = {
      {"int Fib(int)", "Fib(int)"},
      {"static const char *A::Get(int)", "A::Get(int)"},
      {"virtual std::function<int(int)> A<T>::Get() const [with T = int]",
       "A<int>::Get() const [T = int]"},
      {"void (anonymous namespace)::F()", "(anonymous namespace)::F()"},
      {"unsigned int {anonymous}::F()", "(anonymous namespace)::F()"},
      {"A::operator const char*() const", "A::operator const char*() const"},
      {"void *operator new[](std::size_t)", "operator new[](size_t)"},
      {"void* operator new [](std::size_t)", "operator new[](size_t)"},
      {"decltype(auto) F(T &) [T = int[2]]", "F(T&) [T = int[2]]"},
      {"decltype ((x + 1)) F(T) [with T = int; decltype ((x + 1)) = int]", "F(T) [T = int]"},
      {"void (* F(int))(char)", "void(* F(int))(char)"},
      {"void (*F(int))(char)", "void(* F(int))(char)"},
      {"A::A(int (&)[3])", "A::A(int(&)[3])"}};
  for (const auto& [signature, name] : cases) BOOST_TEST(Spelled(signature) == name);
}

BOOST_AUTO_TEST_CASE(BothCompilersGiveTheSameKeys) {
  const TempDir dir;
  WriteFile(dir / "unit.cpp", kUnit);
  for (const std::string compiler : {"g++", "clang++"}) {
    const Outcome outcome = dir.Shell(compiler + " -std=c++20 unit.cpp && ./a.out");
    BOOST_REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
    std::istringstream lines(outcome.out);
    int functions = 0;
    for (std::string key, signature; getline(lines, key) && getline(lines, signature);
         ++functions) {
      BOOST_TEST_CONTEXT(compiler << ": " << signature) { BOOST_TEST(Spelled(signature) == key); }
    }
    BOOST_TEST(functions == 24);
  }
}

BOOST_AUTO_TEST_CASE(OtherLibrariesAndVersionsAreSpelledAlike) {
  BOOST_TEST(Spelled("void F(T) [T = std::__1::basic_string<char>]") == "F(T) [T = std::string]");
  BOOST_TEST(Spelled("int F(void)") == "F()");
  BOOST_TEST(Spelled("auto F()::(lambda)::operator()(long) const") == "F()::<lambda(long)>*");
}

BOOST_AUTO_TEST_CASE(ANameFromCIsLeftAlone) {
  for (const char* name : {"main", "operator", "class", "mutable", "size_t", "größe", ""}) {
    BOOST_TEST(Spelled(name) == name);
  }
}

BOOST_AUTO_TEST_CASE(DifferentFunctionsStayApart) {
  const std::pair<const char*, const char*> cases[] = {
      {"void F(char)", "void F(signed char)"},
      {"void F(long int)", "void F(long long int)"},
      {"void F(const int *)", "void F(int *const)"},
      {"void F(A<const int>)", "void F(A<int>)"},
      {"void A::F() const", "void A::F()"},
      {"void a::b::F(a::X)", "void a::b::F(a::b::X)"},
      {"void F() [with T = int; scalar_t = float]", "void F() [with T = int; scalar_t = double]"},
      {"void F() [with int <anonymous> = 1]", "void F() [with int <anonymous> = 2]"},
      {"void F() [with char C = ' ']", "void F() [with char C = ',']"},
      {"void F(T) [T = (lambda at a.cpp:1:2)]", "void F(T) [T = (lambda at a.cpp:1:9)]"}};
  for (const auto& [one, other] : cases) BOOST_TEST(Spelled(one) != Spelled(other));
}

// Spelling must end, throw nothing and stay inside the text, whatever a later compiler prints.
BOOST_AUTO_TEST_CASE(AnyTextCanBeSpelled) {
  constexpr const char* kParts[] = {" ",     "(",           ")",
                                    "<",     ">",           "{",
                                    "}",     "]",           " [with ",
                                    " [",    " = ",         "; ",
                                    ",",     "*",           "::",
                                    "T",     "long ",       "const",
                                    "std",   "operator",    "(lambda at ",
                                    "auto:", "'",           "\\",
                                    "3U",    "{anonymous}", "(lambda)::operator()"};
  std::mt19937 random(1);
  for (int trial = 0; trial < 20'000; ++trial) {
    std::string text;
    for (auto parts = random() % 14; parts > 0; --parts)
      text += kParts[random() % std::size(kParts)];
    if (trial % 2 == 0) text += " [with T = " + text + "]";
    BOOST_REQUIRE_LE(Spelled(text).size(), text.size() * (text.size() + 2));
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace perftrack::test
