// Reading JSON of a known shape with simdjson's On Demand parser.
//
// On Demand hands over the text of numbers, which may need 128 bits. It checks only what it is
// asked for, so values that no reader wants are walked all the same.
#ifndef PERFTRACK_IMPORT_JSON_PARSER_HPP_
#define PERFTRACK_IMPORT_JSON_PARSER_HPP_

#include <simdjson.h>

#include <cstring>
#include <deque>
#include <functional>
#include <perftrack/error.hpp>
#include <string>

#include "perftrack/os/input_file.hpp"
#include "perftrack/text/scan.hpp"

namespace perftrack::importing {

using JsonValue = simdjson::ondemand::value;

// A member of an object, and the function that reads its value.
template <class Read>
struct JsonField {
  std::string_view name;
  bool required;
  Read read;
};

template <class Read>
JsonField<Read> Required(std::string_view name, Read read) {
  return {name, true, read};
}

template <class Read>
JsonField<Read> Optional(std::string_view name, Read read) {
  return {name, false, read};
}

// Keeps its memory from one document to the next. An Error that a reading function throws leaves
// Parse with the line and column in front.
class JsonParser {
 public:
  using ReadRoot = std::function<void(JsonValue)>;

  // The document, for the caller to fill.
  std::string& text() { return text_; }

  // The text is one object, and starts on line `first_line` of its file.
  void Parse(std::uint64_t first_line, const ReadRoot& read);

  // Parses one of perftrack's own files, of which text() holds any first part. Its "format" must be
  // `format`, or the message says that it is not `description`, and its "version" at most `newest`.
  void ParseFile(os::InputFile& file, std::string_view format, std::uint64_t newest,
                 std::string_view description, const ReadRoot& read);

  // Of the file that ParseFile is reading.
  std::uint64_t version() const { return version_; }

  // Calls `read(name, value)` for each member.
  template <class Read>
  void Members(JsonValue object, Read read) {
    for (auto member : Open(object)) {
      auto field = Take(member);
      place_ = field.key().raw() - 1;
      read(Take(field.unescaped_key()), field.value());
    }
  }

  // Reads the fields in the order of the file, and passes over unknown ones.
  template <class... Reads>
  void Object(JsonValue object, const JsonField<Reads>&... fields) {
    const char* const start = object.raw_json_token().data();
    unsigned seen = 0;
    for (auto member : Open(object)) {
      auto field = Take(member);
      const char* const raw = field.key().raw();
      place_ = raw - 1;
      unsigned bit = FirstBit([&](auto name) { return Spells(raw, name); }, fields...);
      if (bit == 0) {
        const std::string_view unescaped = Take(field.unescaped_key());
        bit = FirstBit([&](auto name) { return name == unescaped; }, fields...);
        if (bit == 0) Skip(field.value());
      }
      if ((seen & bit) != 0) throw Error("this field is given twice");
      seen |= bit;
      unsigned each = 1;
      (void)((bit == each ? (fields.read(field.value()), true) : (each <<= 1, false)) || ...);
    }
    place_ = start;
    ((fields.required && (seen & 1) == 0 ? ThrowMissing(fields.name) : void(seen >>= 1)), ...);
  }

  template <class Read>
  void Array(JsonValue array, Read read) {
    for (auto element : Expect(array.get_array(), array, "an array")) {
      JsonValue value = Take(element);
      place_ = value.raw_json_token().data();
      read(value);
    }
  }

  // A string, or {"hex":"..."}. The bytes last until the next document.
  std::string_view Text(JsonValue value) {
    std::string_view string;
    if (*value.raw_json_token().data() != '"') return HexText(value);
    if (value.get_string().get(string) != simdjson::SUCCESS) {
      throw Error("a string has a wrong escape");
    }
    return string;
  }

  // Whole numbers, in any notation.
  static std::uint64_t Unsigned(JsonValue value) {
    std::uint64_t number = 0;
    return value.get_uint64().get(number) == simdjson::SUCCESS ? number : SpelledUnsigned(value);
  }
  static std::int64_t Signed(JsonValue value);
  static Int128 Wide(JsonValue value);

  // The whole number nearest to the value times ten to the power `scale`.
  static Int128 Scaled(JsonValue value, int scale);

  static double Real(JsonValue value);

  static bool Flag(JsonValue value);

  static bool IsNull(JsonValue value) { return Token(value) == "null"; }

  [[noreturn]] static void ThrowExpected(std::string_view what, JsonValue found);

 private:
  // The quote after the name must be there, and simdjson's padding makes it safe to look for.
  static bool Spells(const char* raw, std::string_view name) {
    return raw[name.size()] == '"' && std::memcmp(raw, name.data(), name.size()) == 0;
  }

  // The bit of the first field whose name matches, or 0.
  template <class Matches, class... Fields>
  static unsigned FirstBit(Matches matches, const Fields&... fields) {
    unsigned bit = 1;
    return ((matches(fields.name) || (bit <<= 1, false)) || ...) ? bit : 0;
  }

  template <class T>
  T Take(simdjson::simdjson_result<T> result) {
    if (result.error() != simdjson::SUCCESS) ThrowSyntax(result.error());
    return std::move(result).value_unsafe();
  }

  template <class T>
  T Expect(simdjson::simdjson_result<T> result, JsonValue value, std::string_view what) {
    if (result.error() == simdjson::INCORRECT_TYPE) ThrowExpected(what, value);
    return Take(result);
  }

  simdjson::ondemand::object Open(JsonValue value) {
    return Expect(value.get_object(), value, "an object");
  }

  static std::string_view Token(JsonValue value) { return text::TrimEnd(value.raw_json_token()); }
  static std::uint64_t SpelledUnsigned(JsonValue value);
  [[noreturn]] static void ThrowMissing(std::string_view name);
  [[noreturn]] void ThrowSyntax(simdjson::error_code error);

  void Index(std::string_view json);
  JsonValue Root();
  void CheckHeader(std::string_view format, std::uint64_t newest, std::string_view description);
  std::string_view HexText(JsonValue value);
  void Skip(JsonValue value, int depth = 0);

  std::string text_;
  std::string_view json_;        // The text without a byte order mark, blank end or padding.
  const char* place_ = nullptr;  // What is being read, for messages.
  std::uint64_t version_ = 0;
  std::deque<std::string> decoded_;
  simdjson::ondemand::parser parser_;
  simdjson::ondemand::document document_;
};

}  // namespace perftrack::importing

#endif  // PERFTRACK_IMPORT_JSON_PARSER_HPP_
