// The live file of a process. The core knows today's layout, and live_v1_reader.cpp the first.
#include "perftrack/import/live_reader.hpp"

#include <cstring>

#include "perftrack/cxx/live_file.hpp"
#include "perftrack/import/json_parser.hpp"
#include "perftrack/import/readers.hpp"
#include "perftrack/os/spare_file.hpp"

namespace perftrack::importing {
namespace {

std::vector<Snapshot> Read(os::InputFile& file, std::string& start) {
  for (auto size = file.Size(); size; size = file.Size()) {
    try {
      return ReadLiveBytes({file.Map(*size).get(), *size}, file);
    } catch (const Error&) {
      // The process may have extended the file, and then pointed to the part beyond this mapping.
      if (file.Size() <= size) throw;
    }
  }
  file.AppendRest(start, start.max_size());  // A string's memory has the alignment that is needed.
  return ReadLiveBytes(start);
}

}  // namespace

std::vector<Snapshot> ReadLiveBytes(std::string_view bytes, const os::InputFile& file) {
  if (bytes.starts_with(os::SpareFile::kMagic)) return ReadSpareFile(bytes, file);
  constexpr std::size_t kVersionAt = 16;
  std::uint32_t version = 0;
  if (bytes.size() >= kVersionAt + sizeof version) {
    std::memcpy(&version, bytes.data() + kVersionAt, sizeof version);
  }
  return {version == 1 ? ReadLiveVersion1(bytes)
                       : detail::ReadLiveFile({&bytes, 1}, file.IsLocked())};
}

void ReadLive(Source& source) {
  for (const Snapshot& snapshot : Read(source.file, source.json.text())) {
    const auto& processes = snapshot.origin().processes;
    source.sum.AddAndPrice(snapshot, processes.empty() ? "" : processes.front().host);
  }
}

}  // namespace perftrack::importing
