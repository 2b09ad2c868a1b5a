#include "perftrack/import/json_parser.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/hex.hpp>
#include <limits>

namespace perftrack::importing {
namespace {

constexpr int kDeepest = 100;
constexpr std::string_view kCutShort = "the JSON is cut short";

// A tool that holds numbers as doubles writes the ends of the 64-bit ranges as these.
constexpr Int128 kRoundedUnsignedEnd = Int128{18'446'744'073'709'552} * 1000;
constexpr Int128 kRoundedSignedEnd = Int128{9'223'372'036'854'776} * 1000;

template <class Integer>
Integer Narrow(JsonValue value, Int128 rounded_end) {
  using Limits = std::numeric_limits<Integer>;
  const Int128 number = JsonParser::Wide(value);
  if (number == rounded_end) return Limits::max();
  if (number == -rounded_end && Limits::is_signed) return Limits::min();
  if (number < Limits::min() || number > Limits::max()) {
    JsonParser::ThrowExpected(fmt::format("a number from {} to {}", Limits::min(), Limits::max()),
                              value);
  }
  return static_cast<Integer>(number);
}

}  // namespace

void JsonParser::Parse(std::uint64_t first_line, const ReadRoot& read) {
  const std::size_t size = text::TrimEnd(text_).size();
  text_.resize(size);
  text_.append(simdjson::SIMDJSON_PADDING, '\0');
  json_ = text::WithoutByteOrderMark({text_.data(), size});
  decoded_.clear();
  try {
    Index(json_);
    read(Root());
    if (document_.current_location().get(place_) == simdjson::SUCCESS) {
      throw Error("more text follows the end of the JSON");
    }
  } catch (const Error& error) {
    if (place_ == nullptr) throw;
    const std::string_view before(json_.data(), std::min(place_, json_.data() + json_.size()));
    throw Error(fmt::format("line {}, column {}: {}",
                            first_line + std::count(before.begin(), before.end(), '\n'),
                            before.size() - before.rfind('\n'), error.what()));
  }
}

void JsonParser::Index(std::string_view json) {
  const auto index = [&](std::string_view part) {
    return parser_.iterate(part.data(), part.size(), part.size() + simdjson::SIMDJSON_PADDING)
        .get(document_);
  };
  place_ = nullptr;
  const simdjson::error_code error = index(json);
  if (error == simdjson::SUCCESS) return;
  // This stage tells no place. No string spans lines, so the faulty line also fails alone.
  while (!json.empty()) {
    const std::string_view line = json.substr(0, json.find('\n'));
    json.remove_prefix(std::min(line.size() + 1, json.size()));
    const simdjson::error_code found = index(line);
    if (found == simdjson::SUCCESS || found == simdjson::EMPTY) continue;
    place_ = line.data();
    if (found == simdjson::UTF8_ERROR) throw Error("this line is not valid UTF-8");
    if (found != simdjson::UNCLOSED_STRING) throw Error(simdjson::error_message(found));
    place_ += line.size();
    throw Error(json.empty() ? std::string(kCutShort) : "a string is not closed");
  }
  throw Error(simdjson::error_message(error));
}

JsonValue JsonParser::Root() {
  document_.rewind();
  place_ = json_.data() + json_.size();
  if (!json_.ends_with('}')) throw Error(fmt::format("{}, or other text follows it", kCutShort));
  return Take(document_.get_value());
}

void JsonParser::ParseFile(os::InputFile& file, std::string_view format, std::uint64_t newest,
                           std::string_view description, const ReadRoot& read) {
  // Before reading on, since a foreign file may be huge.
  const auto start = [&] { return text::TrimStart(text::WithoutByteOrderMark(text_)); };
  if (start().empty()) file.Append(text_, 4096);
  if (start().empty() || start().starts_with('{')) {
    file.AppendRest(text_, simdjson::SIMDJSON_MAXSIZE_BYTES);
  }
  if (start().empty()) throw Error("is empty");
  if (!start().starts_with('{')) {
    throw Error(fmt::format("is not {}: it starts with {}", description,
                            text::Excerpt(start().substr(0, start().find('\n')))));
  }
  Parse(1, [&](JsonValue) {
    CheckHeader(format, newest, description);
    read(Root());
  });
}

// In a pass of its own, because the fields before these may have another version's shape.
void JsonParser::CheckHeader(std::string_view format, std::uint64_t newest,
                             std::string_view description) {
  std::optional<std::string_view> found;
  std::optional<std::uint64_t> version;
  for (auto member : Open(Root())) {
    auto field = Take(member);
    place_ = field.key().raw() - 1;
    const std::string_view name = Take(field.unescaped_key());
    if (name == "format" && Token(field.value()).starts_with('"')) {
      found = Text(field.value());
    } else if (name == "version" && !Token(field.value()).starts_with('"')) {
      version = Unsigned(field.value());
    } else {
      Skip(field.value());
    }
    if (found && version) break;
  }
  place_ = nullptr;
  if (found != format) {
    throw Error(fmt::format(R"(is not {}: its "format" is {}, not "{}")", description,
                            found ? text::Excerpt(*found) : "missing", format));
  }
  version_ = version.value_or(0);
  if (version_ == 0) throw Error(R"(has no "version" number of 1 or more)");
  if (version_ > newest) {
    throw Error(
        fmt::format("has version {}, from a newer perftrack; this one reads up to version {}",
                    version_, newest));
  }
}

std::string_view JsonParser::HexText(JsonValue value) {
  if (Token(value) != "{") ThrowExpected("a string", value);
  std::string& bytes = decoded_.emplace_back();
  Object(value, Required("hex", [&](JsonValue hex) {
           if (!Token(hex).starts_with('"')) ThrowExpected("a string", hex);
           const std::string_view digits = Text(hex);
           try {
             boost::algorithm::unhex(digits.begin(), digits.end(), std::back_inserter(bytes));
           } catch (const boost::algorithm::hex_decode_error&) {
             ThrowExpected("pairs of hexadecimal digits", hex);
           }
         }));
  return bytes;
}

void JsonParser::Skip(JsonValue value, int depth) {
  if (depth > kDeepest) throw Error(fmt::format("values nest more than {} deep", kDeepest));
  const std::string_view token = Token(value);
  if (token == "{") {
    Members(value, [&](std::string_view, JsonValue member) { Skip(member, depth + 1); });
  } else if (token == "[") {
    Array(value, [&](JsonValue element) { Skip(element, depth + 1); });
  } else if (token.starts_with('"')) {
    Text(value);
  } else if (token != "true" && token != "false" && token != "null") {
    Real(value);
  }
}

std::uint64_t JsonParser::SpelledUnsigned(JsonValue value) {
  return Narrow<std::uint64_t>(value, kRoundedUnsignedEnd);
}

std::int64_t JsonParser::Signed(JsonValue value) {
  if (const auto plain = text::Parse<std::int64_t>(Token(value))) return *plain;
  return Narrow<std::int64_t>(value, kRoundedSignedEnd);
}

Int128 JsonParser::Wide(JsonValue value) {
  const auto number = text::ParseDecimal(Token(value));
  if (!number || !number->exact) ThrowExpected("a whole number of at most 128 bits", value);
  return number->nearest;
}

Int128 JsonParser::Scaled(JsonValue value, int scale) {
  const auto number = text::ParseDecimal(Token(value), scale);
  if (!number) ThrowExpected("a number in range", value);
  return number->nearest;
}

double JsonParser::Real(JsonValue value) {
  double number = 0;
  if (value.get_double().get(number) != simdjson::SUCCESS) ThrowExpected("a number", value);
  return number;
}

bool JsonParser::Flag(JsonValue value) {
  bool flag = false;
  if (value.get_bool().get(flag) != simdjson::SUCCESS) ThrowExpected("true or false", value);
  return flag;
}

void JsonParser::ThrowExpected(std::string_view what, JsonValue found) {
  std::string_view token = Token(found);
  const bool string = token.size() > 1 && text::Consume(token, "\"");
  if (string) token.remove_suffix(1);
  throw Error(fmt::format("expected {}, but found {}{}", what, string ? "the string " : "",
                          text::Excerpt(token)));
}

void JsonParser::ThrowMissing(std::string_view name) {
  throw Error(fmt::format(R"(this object has no "{}")", name));
}

void JsonParser::ThrowSyntax(simdjson::error_code error) {
  const char* const end = json_.data() + json_.size();
  if (document_.current_location().get(place_) != simdjson::SUCCESS || place_ >= end ||
      error == simdjson::INCOMPLETE_ARRAY_OR_OBJECT) {
    place_ = end;
    throw Error(std::string(kCutShort));
  }
  if (error != simdjson::TAPE_ERROR) throw Error(simdjson::error_message(error));
  throw Error("invalid JSON: a comma, colon, quote or bracket is missing or out of place");
}

}  // namespace perftrack::importing
