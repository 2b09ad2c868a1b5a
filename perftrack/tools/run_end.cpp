#include "perftrack/tools/run_end.hpp"

#include <fmt/format.h>

#include <fstream>

#include "perftrack/store/layout.hpp"

namespace perftrack::tools {

void NoteEnd(const std::filesystem::path& directory, const os::JobEnd& end) {
  // With exec, one process has several files. Only the latest ran until the end.
  std::fstream latest;
  std::uint64_t latest_ns = 0;
  std::error_code ignored;
  for (const std::filesystem::path& path :
       std::filesystem::directory_iterator(directory, ignored)) {
    if (path.extension() != ".live" ||
        path.filename().native().find(fmt::format("-{}-", end.pid)) == std::string::npos)
      continue;
    std::fstream file(path, std::ios::in | std::ios::out | std::ios::binary);
    store::Header header{};
    file.read(reinterpret_cast<char*>(&header), sizeof header);
    if (!file || header.version != store::kVersion ||
        header.pid != static_cast<std::uint32_t>(end.pid) || header.started_ns < latest_ns)
      continue;
    latest = std::move(file);
    latest_ns = header.started_ns;
  }
  latest.seekp(offsetof(store::Header, seen_ns))
      .write(reinterpret_cast<const char*>(&end.end_ns), sizeof end.end_ns);
}

}  // namespace perftrack::tools
