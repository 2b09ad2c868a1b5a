#ifndef PERFTRACK_IMPORT_SYMBOLS_HPP_
#define PERFTRACK_IMPORT_SYMBOLS_HPP_

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace perftrack::importing {

// The symbols and debug information of one binary, through libdw.
class Symbols {
 public:
  struct Frame {
    std::string function;
    std::string position{};  // "FILE:LINE", if that is known.
  };

  // Null unless the file is the build that os::BuildOf describes so.
  static std::unique_ptr<Symbols> Open(const std::string& path, std::string_view build);

  virtual ~Symbols() = default;

  // The function at an address of the file, and then those that were inlined into it there. Empty
  // if no symbol covers the address.
  virtual std::vector<Frame> At(std::uint64_t address) = 0;
};

}  // namespace perftrack::importing

#endif  // PERFTRACK_IMPORT_SYMBOLS_HPP_
