// LLVM's statistics among other output: the JSON of `clang -save-stats` and of Swift, and the
// table of `-stats`. See docs/importing.md.
#include <fmt/format.h>

#include <optional>

#include "perftrack/import/json_parser.hpp"
#include "perftrack/import/line_blocks.hpp"
#include "perftrack/import/llvm_statistic.hpp"
#include "perftrack/import/llvm_table_reader.hpp"
#include "perftrack/import/readers.hpp"

namespace perftrack::importing {
namespace {

// With -ftime-report, each timer has a "wall", "user" and "sys" in seconds, and may have a "mem"
// and an "instr".
void AddTimerFigure(Sum& sum, std::string_view category, std::string_view key, JsonValue value) {
  const bool seconds = key.ends_with(".wall") || key.ends_with(".user") || key.ends_with(".sys");
  const Int128 figure = JsonParser::Scaled(value, seconds ? 9 : 0);
  if (figure < INT64_MIN || figure > INT64_MAX) {
    JsonParser::ThrowExpected("a number that fits in 64 bits", value);
  }
  Distribution values;
  values.Add(static_cast<std::int64_t>(figure));
  sum.AddMeasured(category, key, seconds ? Kind::kTimer : Kind::kValue, std::move(values));
}

void AddStatistic(Sum& sum, std::string_view name, JsonValue value) {
  const std::size_t dot = name.find('.');
  if (dot == std::string_view::npos) {
    throw Error(fmt::format(R"(expected a name such as "pass.NumThings", but found {})",
                            text::Excerpt(name)));
  }
  const std::string_view category = name.substr(0, dot);
  const std::string_view key = name.substr(dot + 1);
  if (category == "time" && key.find('.') != std::string_view::npos) {
    AddTimerFigure(sum, category, key, value);
  } else {
    AddLlvmStatistic(sum, category, key, JsonParser::Unsigned(value));
  }
}

// What follows the colon, if the text starts as `"pass.NumThings": 1` does.
std::optional<std::string_view> AfterName(std::string_view text) {
  if (!text::Consume(text, "\"")) return std::nullopt;
  const std::size_t end = text.find('"');
  if (end == std::string_view::npos || text.find('.') > end) return std::nullopt;
  text = text::TrimStart(text.substr(end + 1));
  if (!text::Consume(text, ":")) return std::nullopt;
  return text::TrimStart(text);
}

// Picks the JSON objects of statistics out of a file's lines. They are flat and no string spans
// lines, so a line that ends in a brace ends one. That lets any number stream through a pipe.
class ObjectReader {
 public:
  explicit ObjectReader(Source& source) : json_(source.json), sum_(source.sum) {}

  // Returns whether the line belongs to an object.
  bool Read(std::string_view line, std::uint64_t number) {
    if (place_ != Place::kInObject) LookForStart(text::TrimStart(line), number);
    if (place_ == Place::kOutside) return false;
    json_.text().append(line).push_back('\n');
    if (place_ == Place::kAfterBrace) return false;
    if (text::TrimEnd(line).ends_with('}')) Parse();
    return true;
  }

  // Returns whether there was an object.
  bool Finish() {
    if (place_ == Place::kInObject || (place_ == Place::kAfterBrace && !other_output_)) Parse();
    return found_;
  }

 private:
  enum class Place { kOutside, kAfterBrace, kInObject };

  // Source code and other JSON have braces too, so what follows the brace decides. Where there has
  // been nothing but statistics, any object is taken for more, so that a damaged one is reported.
  void LookForStart(std::string_view line, std::uint64_t number) {
    if (text::Consume(line, "{")) {
      place_ = Place::kAfterBrace;
      first_line_ = number;
      json_.text().clear();
    }
    line = text::TrimStart(line);
    if (line.empty()) return;
    const bool expected = !other_output_ && (found_ || line.starts_with('}'));
    const auto value = AfterName(line);
    if (place_ == Place::kAfterBrace && (expected || value)) {
      place_ = Place::kInObject;
    } else if (value && value->find_first_of("0123456789") == 0) {
      throw Error(fmt::format("{} is outside any JSON object of statistics", text::Excerpt(line)));
    } else {
      place_ = Place::kOutside;
      other_output_ = true;
    }
  }

  void Parse() {
    try {
      json_.Parse(first_line_, [&](JsonValue root) {
        json_.Members(root, [&](auto name, JsonValue value) { AddStatistic(sum_, name, value); });
      });
    } catch (const Error& error) {
      throw PlacedError(error.what());
    }
    place_ = Place::kOutside;
    found_ = true;
  }

  JsonParser& json_;
  Sum& sum_;
  Place place_ = Place::kOutside;
  std::uint64_t first_line_ = 0;
  bool found_ = false;
  bool other_output_ = false;
};

}  // namespace

bool ImportLlvm(Source& source) {
  ObjectReader objects(source);
  LlvmTableReader tables(source);
  bool disabled = false;
  ForEachLine(source.file, [&](std::string_view line, std::uint64_t number) {
    line = text::WithoutByteOrderMark(line);  // Each file that cat has joined may have one.
    if (objects.Read(line, number)) return;
    tables.Read(line, number);
    if (line.starts_with("Statistics are disabled.")) disabled = true;
  });
  const bool found = objects.Finish() || tables.found();
  if (disabled && !found) {
    throw Error(
        "is from an LLVM that keeps no statistics; use one built with assertions, or with "
        "-DLLVM_FORCE_ENABLE_STATS=ON");
  }
  return found;
}

}  // namespace perftrack::importing
