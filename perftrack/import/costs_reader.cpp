// The costs file, as docs/file-formats.md specifies it.
#include <fmt/format.h>

#include <perftrack/tools/load.hpp>

#include "perftrack/import/json_parser.hpp"
#include "perftrack/os/file.hpp"
#include "perftrack/text/escape.hpp"

namespace perftrack {
namespace {

using importing::JsonParser;
using importing::JsonValue;

void ReadCosts(JsonParser& json, JsonValue object, CostModel& costs) {
  json.Members(object, [&](std::string_view name, JsonValue seconds) {
    const std::string category = text::Unescape(name);
    const std::size_t known = costs.prices().size();
    costs.Set(category, std::chrono::duration<double>(JsonParser::Real(seconds)),
              CostSource::kFile);
    if (costs.prices().size() == known) {
      throw Error(fmt::format("{} is given twice", text::Excerpt(category)));
    }
  });
}

}  // namespace

CostModel LoadCosts(const std::filesystem::path& path) try {
  os::InputFile file(path);
  JsonParser json;
  CostModel costs;
  json.ParseFile(file, "perftrack-costs", 1, "a costs file", [&](JsonValue root) {
    json.Object(root, importing::Required("seconds_per_event", [&](JsonValue object) {
                  ReadCosts(json, object, costs);
                }));
  });
  return costs;
} catch (const Error& error) {
  throw Error(os::AboutFile(path, error.what()));
}

}  // namespace perftrack
