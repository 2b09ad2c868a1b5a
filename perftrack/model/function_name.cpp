#include "perftrack/model/function_name.hpp"

#include <algorithm>

namespace perftrack::model {
namespace {

constexpr auto kNone = std::string_view::npos;

bool IsWordByte(char byte) {
  return byte == '_' || (byte >= '0' && byte <= '9') ||
         ((byte | ' ') >= 'a' && (byte | ' ') <= 'z');
}

bool StartsOperator(std::string_view text, std::size_t at) {
  constexpr std::string_view kWord = "operator";
  return text.substr(at).starts_with(kWord) && (at == 0 || !IsWordByte(text[at - 1])) &&
         at + kWord.size() < text.size() && !IsWordByte(text[at + kWord.size()]);
}

// The return type ends at the last space that is in no bracket and before the first parameter list.
std::size_t NameStart(std::string_view text) {
  std::size_t start = 0;
  int depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char byte = text[at];
    if (depth == 0) {
      if (StartsOperator(text, at)) break;
      // Parentheses also stand in "(anonymous namespace)", "decltype(x)" and "int (*f())()".
      const bool follows_name = at > start && (IsWordByte(text[at - 1]) || text[at - 1] == '>');
      if (byte == '(' && follows_name && text.substr(start, at - start) != "decltype") break;
      if (byte == '(' && text.substr(at + 1).find_first_of("*&") == 0) return 0;
      if (byte == ' ' || (at == start && (byte == '*' || byte == '&'))) start = at + 1;
    }
    if (byte == '(' || byte == '<' || byte == '{') ++depth;
    if (byte == ')' || byte == '}' || (byte == '>' && at > 0 && text[at - 1] != '-')) --depth;
  }
  return depth == 0 && start < text.size() ? start : 0;
}

// Where the closing " [...]" opens.
std::size_t ArgumentsStart(std::string_view text) {
  if (!text.ends_with(']')) return kNone;
  int depth = 0;
  for (std::size_t at = text.size(); at-- > 1;) {
    depth += text[at] == ']' ? 1 : text[at] == '[' ? -1 : 0;
    if (depth == 0) return text[at - 1] == ' ' && text.find(" = ", at) != kNone ? at : kNone;
  }
  return kNone;
}

}  // namespace

FunctionName ParseFunctionName(std::string_view signature) {
  FunctionName name;
  if (const std::size_t open = ArgumentsStart(signature); open != kNone) {
    name.arguments = signature.substr(open + 1, signature.size() - open - 2);
    if (name.arguments.starts_with("with ")) name.arguments.remove_prefix(5);
    signature = signature.substr(0, open - 1);
  }
  name.qualified = signature.substr(NameStart(signature));
  name.is_lambda = name.qualified.starts_with("<lambda");
  for (const char* mark : {"::<lambda", "(anonymous class)::operator()", "(lambda)::operator()"}) {
    name.is_lambda |= name.qualified.find(mark) != kNone;
  }
  return name;
}

std::string_view TakeTemplateArgument(std::string_view& arguments) {
  const std::string_view first = arguments.substr(0, arguments.find("; "));
  arguments.remove_prefix(std::min(first.size() + 2, arguments.size()));
  // A parameter is "T", or "TYPE N"; a typedef has a qualified name and nothing after it.
  const std::string_view subject = first.substr(0, first.find(" = "));
  const std::string_view last_word = subject.substr(subject.rfind(' ') + 1);
  return last_word.find("::") == kNone ? first : std::string_view();
}

}  // namespace perftrack::model
