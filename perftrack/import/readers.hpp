// One function for each format that can be read. They throw Error with the place and the cause;
// the caller adds the file's name.
#ifndef PERFTRACK_IMPORT_READERS_HPP_
#define PERFTRACK_IMPORT_READERS_HPP_

#include <perftrack/tools/load.hpp>
#include <string>
#include <vector>

#include "perftrack/import/sum.hpp"
#include "perftrack/os/input_file.hpp"

namespace perftrack::importing {

class JsonParser;

// One file on its way into a sum.
struct Source {
  os::InputFile& file;
  const LoadOptions& options;
  JsonParser& json;
  Sum& sum;
  std::vector<std::string> warnings{};
  std::vector<std::string> losses{};  // Why counts are missing. They stay in the snapshot.
};

// For these two, `json.text()` holds the bytes that were read to tell them apart.
void ReadSnapshot(Source& source);
void ReadLive(Source& source);

// These return whether the file held anything of their format.
bool ImportLines(Source& source);
bool ImportLlvm(Source& source);
bool ImportOcaml(Source& source);
bool ImportStats(Source& source);

}  // namespace perftrack::importing

#endif  // PERFTRACK_IMPORT_READERS_HPP_
