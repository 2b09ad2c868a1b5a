// LLVM's statistics as JSON, which `clang -save-stats` writes. See docs/importing.md.
#include <fmt/format.h>

#include "perftrack/import/json_parser.hpp"
#include "perftrack/import/line_blocks.hpp"
#include "perftrack/import/readers.hpp"

namespace perftrack::importing {
namespace {

// With -ftime-report, each timer has a "wall", "user" and "sys" in seconds, and may have a "mem"
// and an "instr". Only the first becomes a timer, so that no time is counted twice.
void AddTimerFigure(Sum& sum, std::string_view category, std::string_view key, JsonValue value) {
  const bool wall = key.ends_with(".wall");
  const bool seconds = wall || key.ends_with(".user") || key.ends_with(".sys");
  const Int128 figure = JsonParser::Scaled(value, seconds ? 9 : 0);
  if (figure < INT64_MIN || figure > INT64_MAX) {
    JsonParser::ThrowExpected("a number that fits in 64 bits", value);
  }
  Distribution values;
  values.Add(static_cast<std::int64_t>(figure));
  sum.AddMeasured(category, key, wall ? Kind::kTimer : Kind::kValue, std::move(values));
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
    sum.Add(Record{category, key, JsonParser::Unsigned(value)});
  }
}

}  // namespace

bool ImportLlvm(Reading& reading) {
  JsonParser& json = reading.json;
  std::string& object = json.text();
  object.clear();
  std::uint64_t first_line = 0;
  const auto parse = [&] {
    try {
      json.Parse(first_line, [&](JsonValue root) {
        json.Members(root, [&](auto name, JsonValue v) { AddStatistic(reading.sum, name, v); });
      });
    } catch (const Error& error) {
      throw PlacedError(error.what());
    }
    object.clear();
  };
  // The objects are flat and no string spans lines, so a line that ends in a brace ends one. That
  // lets any number of them stream through a pipe.
  ForEachLine(reading.file, [&](std::string_view line, std::uint64_t number) {
    line = text::TrimEnd(line);
    if (object.empty()) {
      if (line.empty()) return;
      if (!text::TrimStart(line).starts_with('{')) {
        throw Error(
            fmt::format("expected a JSON object of statistics, but found {}", text::Excerpt(line)));
      }
      first_line = number;
    }
    object.append(line).push_back('\n');
    if (line.ends_with('}')) parse();
  });
  if (!object.empty()) parse();
  return first_line != 0;
}

}  // namespace perftrack::importing
