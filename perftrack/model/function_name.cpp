#include "perftrack/model/function_name.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "perftrack/text/scan.hpp"

namespace perftrack::model {
namespace {

using Text = std::string_view;

constexpr auto kNone = Text::npos;
constexpr Text kAnonymousNamespace = "(anonymous namespace)";
constexpr Text kClangLambdas[] = {"(anonymous class)::operator()", "(lambda)::operator()"};
constexpr Text kIntegerWords[] = {"signed", "unsigned", "char", "short", "int", "long", "__int128"};
// The standard libraries' inline namespaces, which only some compilers show.
constexpr Text kInlineNamespaces[] = {"__cxx11", "_V2", "__debug", "__1", "__ndk1", "__fs"};
// Only one of the two compilers repeats these from the source.
constexpr Text kNeedlessWords[] = {"struct",   "class",      "union",  "enum",
                                   "typename", "__restrict", "mutable"};

bool IsOneOf(Text word, std::span<const Text> words) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

using text::Consume;
using text::IsDigit;

bool IsWordByte(char byte) {
  return byte == '_' || byte == '$' || IsDigit(byte) || (byte & 0x80) != 0 ||
         ((byte | ' ') >= 'a' && (byte | ' ') <= 'z');
}

bool IsStandardInteger(Text word) {
  static constexpr Text kSigned[] = {"int8_t", "int16_t", "int32_t", "int64_t", "intptr_t"};
  return word == "size_t" || word == "ssize_t" || word == "ptrdiff_t" ||
         IsOneOf(word.substr(word.starts_with('u') ? 1 : 0), kSigned);
}

// g++ sometimes spells out the default arguments of std::string and std::string_view.
bool SkipStringArguments(Text& text) {
  return Consume(text, "<char>") || Consume(text, "<char, std::char_traits<char> >") ||
         Consume(text, "<char, std::char_traits<char>, std::allocator<char> >");
}

// A token is a word, a character literal, a compiler's name for something unnamed, or punctuation.
// The result may be past the end of the text.
std::size_t TokenSize(Text text) {
  if (text.starts_with("::") || text.starts_with("->")) return 2;
  if (text.starts_with("{anonymous}")) return text.find('}') + 1;
  if (text.starts_with(kAnonymousNamespace)) return kAnonymousNamespace.size();
  for (const Text lambda : kClangLambdas) {
    if (text.starts_with(lambda)) return lambda.size();
  }
  if (text.starts_with("(lambda at ")) return std::min(text.find(')'), text.size()) + 1;
  if (text.starts_with('\'')) {
    return std::min(text.find('\'', text.starts_with("'\\") ? 3 : 2), text.size()) + 1;
  }
  // g++ numbers each `auto` parameter, as "auto:14".
  if (text.starts_with("auto:")) return text.find_first_not_of("0123456789", 5);
  std::size_t size = 0;
  while (size < text.size() && IsWordByte(text[size])) ++size;
  // These must not pass for brackets or separators.
  if (text.substr(0, size) == "operator") return text.find_first_not_of("<=>-,", size);
  return std::max<std::size_t>(size, 1);
}

// The token is empty at the end of the text.
Text TakeToken(Text& text) {
  while (Consume(text, " ")) continue;
  const Text token = text.substr(0, TokenSize(text));
  text.remove_prefix(token.size());
  return token;
}

Text PeekToken(Text text) { return TakeToken(text); }

// 1 for a bracket that opens, and -1 for one that closes.
int Nesting(Text token) {
  if (token.size() != 1) return 0;
  return Text("(<[{").find(token) != kNone ? 1 : Text(")>]}").find(token) != kNone ? -1 : 0;
}

// The parts of "static int ns::Box<T>::Get(long) const [with T = char]".
struct Signature {
  Text function;              // "ns::Box<T>::Get(long) const"
  Text name;                  // "ns::Box<T>::Get"
  Text scope;                 // "ns::Box<T>::"
  Text arguments;             // "T = char"
  bool is_gcc_style = false;  // Then the arguments follow "with", and ";" parts them.
};

// Where the closing " [...]" opens.
std::size_t ArgumentsStart(Text text) {
  if (!text.ends_with(']')) return kNone;
  int depth = 0;
  for (std::size_t at = text.size(); at-- > 1;) {
    depth += text[at] == ']' ? 1 : text[at] == '[' ? -1 : 0;
    if (depth == 0) return text[at - 1] == ' ' && text.find(" = ", at) != kNone ? at : kNone;
  }
  return kNone;
}

// The return type ends at the last space that is in no bracket and before the first parameter list.
// One that wraps around the name, as in "int (*f())()", stays.
void FindName(Signature& signature) {
  const Text text = signature.function;
  std::size_t start = 0;
  std::size_t scope_end = 0;
  int depth = 0;
  for (Text rest = text; !rest.empty();) {
    if (depth == 0 && rest.starts_with(' ')) start = text.size() - rest.size() + 1;
    const Text token = TakeToken(rest);
    const std::size_t end = text.size() - rest.size();
    const std::size_t at = end - token.size();
    if (depth == 0) {
      const Text name = text.substr(start, at - start);
      const bool is_operator = token.starts_with("operator") &&
                               token.find_first_not_of("<=>-,", Text("operator").size()) == kNone;
      if (is_operator || IsOneOf(token, kClangLambdas) ||
          (token == "(" && !name.empty() && name != "decltype")) {
        signature.name = text.substr(start, (is_operator ? text.find('(', at) : at) - start);
        signature.scope = text.substr(start, std::max(scope_end, start) - start);
        break;
      }
      if (token == "(" && rest.find_first_of("*&") == 0) return;
      if (name.empty() && (token == "*" || token == "&")) start = end;
      if (token == "::") scope_end = end;
    }
    depth += Nesting(token);
  }
  if (depth == 0 && start < text.size()) signature.function.remove_prefix(start);
}

void SplitList(Text text, Signature& signature) {
  signature.function = text;
  if (const std::size_t open = ArgumentsStart(text); open != kNone) {
    signature.function = text.substr(0, open - 1);
    signature.arguments = text.substr(open + 1, text.size() - open - 2);
    signature.is_gcc_style = Consume(signature.arguments, "with ");
  }
  FindName(signature);
}

// One "NAME = VALUE" from the brackets at the end of a signature.
struct Argument {
  Text name;  // Empty if it says nothing of which function this is.
  Text value;
};

Argument TakeArgument(Text& arguments, bool is_gcc_style) {
  Text whole = arguments;
  for (int depth = 0; !arguments.empty();) {
    const Text token = TakeToken(arguments);
    depth += Nesting(token);
    if (is_gcc_style ? token == ";" : token == "," && depth == 0) {
      whole.remove_suffix(arguments.size() + 1);
      break;
    }
  }
  const std::size_t equals = whole.find(" = ");
  if (equals == kNone) return {};
  // g++ puts the type before a constant's name, and the dots before a pack's.
  const Text subject = whole.substr(0, equals);
  Text name = subject.substr(subject.find_last_of(" .") + 1);
  const Text value = whole.substr(equals + 3);
  // g++ also explains typedefs and decltypes, and lists the unnamed parameters of enable_if.
  const bool is_note = name.find("::") != kNone || name.ends_with(')') || IsStandardInteger(name);
  const bool is_constraint =
      name.starts_with('<') && (value == "void" || subject.find("enable_if") != kNone);
  if (is_note || is_constraint) return {};
  if (name.starts_with("auto:") || name.ends_with(":auto")) name = "auto";
  return {name, value};
}

bool HasToken(Text text, Text token) {
  while (!text.empty()) {
    if (TakeToken(text) == token) return true;
  }
  return false;
}

// g++ lists a member's own template arguments, then those of its class, and then only typedefs.
void DropMemberTypedefs(Signature& signature) {
  if (!signature.is_gcc_style) return;
  const Text of_class =
      signature.scope.substr(std::min(signature.scope.find('<'), signature.scope.size()));
  std::size_t typedefs = 0;
  for (Text rest = signature.arguments; !rest.empty();) {
    const Text name = TakeArgument(rest, true).name;
    if (!name.empty() && HasToken(of_class, name)) typedefs = rest.size();
  }
  signature.arguments.remove_suffix(typedefs == 0 ? 0 : typedefs + 1);
}

// Whether the `const` before `rest` is on a parameter itself, and so no part of the function's
// type.
bool IsConstOfParameter(Text rest) {
  bool same_parameter = true;
  for (int depth = 0; !rest.empty();) {
    const Text token = TakeToken(rest);
    if (depth == 0 && same_parameter) {
      if (token == "*" || token == "&" || token == "(" || token == "[") return false;
      same_parameter = token != ",";
    }
    depth += Nesting(token);
    if (depth < 0) return token == ")";
  }
  return false;
}

// Takes the function's own scope from the start of a type, as g++ does. clang++ writes that scope
// without its template arguments.
bool SkipScope(Text& type, Text scope) {
  if (scope.empty()) return false;
  Text rest = type;
  while (!scope.empty()) {
    const Text token = TakeToken(scope);
    if (token == "<" && !rest.starts_with('<')) {
      for (int depth = 1; depth > 0 && !scope.empty();) depth += Nesting(TakeToken(scope));
    } else if (TakeToken(rest) != token) {
      return false;
    }
  }
  if (rest.starts_with('*')) return false;  // A pointer to a member needs its class.
  type = rest;
  return true;
}

class Speller {
 public:
  Speller(Text pretty_function, TextSink append) : append_(append) {
    SplitList(pretty_function, signature_);
    DropMemberTypedefs(signature_);
  }

  void WriteFunction() {
    Text rest = signature_.function;
    const std::size_t after_name = rest.size() - signature_.name.size();
    while (rest.size() > after_name) {
      // g++ writes Box<T>::Get where clang++ writes Box<char>::Get.
      const Text token = TakeToken(rest);
      if (rest.starts_with("::") || !WriteValueOf(token)) Write(token, rest);
    }
    int depth = 0;
    bool in_clang_lambda = false;
    while (!rest.empty()) {
      while (Consume(rest, " ")) continue;
      if (depth > 0 && last_ != ':' && SkipScope(rest, signature_.scope)) continue;
      const Text token = TakeToken(rest);
      depth += Nesting(token);
      // Only g++ says that the function around a lambda or a local class is const.
      if (depth == 0 && token == "const" && rest.starts_with("::")) continue;
      if (depth == 0 && IsOneOf(token, kClangLambdas)) {
        Emit("<lambda");
        in_clang_lambda = true;
      } else if (depth == 0 && token == ")" && std::exchange(in_clang_lambda, false)) {
        Emit(")>");
        Consume(rest, " const");
      } else {
        Write(token, rest);
      }
    }
  }

  // In order of name, since the compilers disagree on whether a member's or its class's come first.
  void WriteArguments() {
    const auto comes_before = [](const Argument& a, const Argument& b) {
      return a.name != b.name ? a.name < b.name : a.value.data() < b.value.data();
    };
    Argument written;
    while (true) {
      Argument next;
      for (Text rest = signature_.arguments; !rest.empty();) {
        const Argument argument = TakeArgument(rest, signature_.is_gcc_style);
        if (argument.name.empty() || !comes_before(written, argument)) continue;
        if (next.name.empty() || comes_before(argument, next)) next = argument;
      }
      if (next.name.empty()) break;
      append_(written.name.empty() ? " [" : ", ");
      append_(next.name);
      append_(IsPack(next.value) ? " = {" : " = ");
      last_ = ' ';
      WriteValue(next.value);
      if (IsPack(next.value)) append_("}");
      written = next;
    }
    if (!written.name.empty()) append_("]");
  }

  bool IsLambda() const {
    const auto has = [&](Text mark) { return signature_.function.find(mark) != kNone; };
    return signature_.function.starts_with("<lambda") || has("::<lambda") ||
           std::any_of(std::begin(kClangLambdas), std::end(kClangLambdas), has);
  }

 private:
  bool IsPack(Text value) const {
    return signature_.is_gcc_style ? value.starts_with('{') && value.ends_with('}')
                                   : value.starts_with('<') && value.ends_with('>');
  }

  void WriteValue(Text value) {
    if (IsPack(value)) value = value.substr(1, value.size() - 2);
    while (!value.empty()) {
      const Text token = TakeToken(value);
      Write(token, value);
    }
  }

  bool WriteValueOf(Text parameter) {
    if (!signature_.is_gcc_style || parameter.empty()) return false;
    for (Text rest = signature_.arguments; !rest.empty();) {
      const Argument argument = TakeArgument(rest, true);
      if (argument.name != parameter) continue;
      WriteValue(argument.value);
      return true;
    }
    return false;
  }

  // Writes the token in the common spelling, with what belongs to it at the start of `rest`.
  void Write(Text token, Text& rest) {
    if (token.empty() || IsOneOf(token, kNeedlessWords)) return;
    if (token == "const" && last_ != ')' && IsConstOfParameter(rest)) return;
    if (token == "void" && last_ == '(' && rest.starts_with(')')) return;
    if (token == "::" && Text(" (<,").find(last_) != kNone) return;
    if (IsOneOf(token, kInlineNamespaces) && Consume(rest, "::")) return;
    if (token == "std" && rest.starts_with("::") && IsStandardInteger(PeekToken(rest.substr(2)))) {
      rest.remove_prefix(2);
    } else if (IsOneOf(token, kIntegerWords)) {
      WriteInteger(token, rest);
    } else if (token.starts_with("basic_string") && SkipStringArguments(rest)) {
      Emit(token.substr(Text("basic_").size()));
    } else if (IsDigit(token[0])) {
      Emit(token.substr(0, token.find_last_not_of("UL") + 1));
    } else if (token == "{anonymous}") {
      Emit(kAnonymousNamespace);
    } else {
      Emit(token.starts_with("auto:") ? "auto" : token);
    }
    // The global scope's "::" would otherwise join the word before it.
    Consume(rest, " ::");
  }

  // The words of an integer type come in any order, and "int" may be left out.
  void WriteInteger(Text word, Text& rest) {
    Text sign;
    Text size = "int";
    for (;; word = TakeToken(rest)) {
      if (word.ends_with("signed")) {
        sign = word;
      } else if (word != "int") {
        size = word == "long" && size == "long" ? "long long" : word;
      }
      if (!IsOneOf(PeekToken(rest), kIntegerWords)) break;
    }
    if (sign == "unsigned" || (sign == "signed" && size == "char")) Emit(sign);
    Emit(size);
  }

  // A space goes after a comma, and before a word unless that opens a list or continues a name.
  void Emit(Text text) {
    const bool is_word = IsWordByte(text[0]) || text == kAnonymousNamespace;
    const bool ends_type = IsWordByte(last_) || Text("*&>)").find(last_) != kNone;
    if (last_ == ',' || (is_word && ends_type)) append_(" ");
    append_(text);
    last_ = text == "operator," ? ' ' : text.back();
  }

  TextSink append_;
  Signature signature_;
  char last_ = ' ';  // The last byte that was written.
};

}  // namespace

bool SpellFunction(std::string_view pretty_function, TextSink append) {
  if (pretty_function.find('(') == kNone) {
    append(pretty_function);
    return false;
  }
  Speller speller(pretty_function, append);
  speller.WriteFunction();
  speller.WriteArguments();
  return speller.IsLambda();
}

}  // namespace perftrack::model
