// The live file of a process. The core knows its layout; this gets the bytes to it.
#include "perftrack/import/json_parser.hpp"
#include "perftrack/import/readers.hpp"
#include "perftrack/store/live_file.hpp"

namespace perftrack::format {
namespace {

Snapshot Read(os::InputFile& file, std::string& start) {
  for (auto size = file.Size(); size; size = file.Size()) {
    try {
      return detail::ReadLiveFile({file.Map(*size).get(), *size});
    } catch (const Error&) {
      // The process may have extended the file, and then pointed to the part beyond this mapping.
      if (file.Size() <= size) throw;
    }
  }
  file.AppendRest(start, start.max_size());  // A string's memory has the alignment that is needed.
  return detail::ReadLiveFile(start);
}

}  // namespace

void ReadLive(Reading& reading) {
  const Snapshot snapshot = Read(reading.file, reading.json.text());
  const auto& processes = snapshot.origin().processes;
  reading.sum.AddAndPrice(snapshot, processes.empty() ? "" : processes.front().host);
}

}  // namespace perftrack::format
