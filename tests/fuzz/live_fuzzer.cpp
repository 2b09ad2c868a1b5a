// Calls the live readers on memory from the heap, where a read out of bounds is seen; in the last
// page of a mapping it would not be.
#include <sstream>
#include <vector>

#include "perftrack/cxx/live_file.hpp"
#include "perftrack/import/live_reader.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::vector<char> aligned(data, data + size);
  const std::string_view bytes(aligned.data(), aligned.size());
  try {
    std::ostringstream out;
    if (!perftrack::detail::IsLiveFile(bytes)) return 0;
    for (const auto& snapshot : perftrack::importing::ReadLiveBytes(bytes)) Save(snapshot, out);
  } catch (const perftrack::Error&) {
    return 0;
  }
  return 0;
}
