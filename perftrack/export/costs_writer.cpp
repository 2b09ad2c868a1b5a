// The costs file, as docs/file-formats.md specifies it.
#include <perftrack/tools/load.hpp>
#include <utility>

#include "perftrack/text/json.hpp"

namespace perftrack {

void SaveCosts(const CostModel& costs, std::ostream& stream) {
  text::Output out(stream);
  out.Write(R"({
  "format": "perftrack-costs",
  "version": 1,
  "seconds_per_event": {)");
  std::string_view separator = "\n    ";
  for (const Price& price : costs.prices()) {
    out.Write(std::exchange(separator, ",\n    "));
    // The name of a member can only be a string, so other bytes are spelled as in reports.
    text::WriteJsonText(out, text::Escape(price.category));
    out.Print(": {}", static_cast<double>(price.lowest_fs) / 1e15);
  }
  out.Write("\n  }\n}\n");
  out.Finish();
}

}  // namespace perftrack
