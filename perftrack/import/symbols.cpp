#include "perftrack/import/symbols.hpp"

#include <dwarf.h>
#include <elfutils/libdwelf.h>
#include <elfutils/libdwfl.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <boost/core/demangle.hpp>
#include <cstring>
#include <filesystem>
#include <map>

#include "perftrack/os/build.hpp"

namespace perftrack::importing {
namespace {

namespace fs = std::filesystem;

// A path in a snapshot may name anything, such as a pipe that would never answer.
int OpenRegular(const fs::path& path) {
  std::error_code unknown;
  return fs::is_regular_file(path, unknown) ? open(path.c_str(), O_RDONLY | O_CLOEXEC) : -1;
}

// libdw's standard search would also ask servers. This looks only in /usr/lib/debug, and for a
// file beside the binary that has its build id.
int FindDebugFile(Dwfl_Module* module, void** user, const char* name, Dwarf_Addr base,
                  const char* path, const char* link, GElf_Word crc, char** found) {
  const int by_id = dwfl_build_id_find_debuginfo(module, user, name, base, path, link, crc, found);
  const unsigned char* id = nullptr;
  GElf_Addr ignored = 0;
  const int size = dwfl_module_build_id(module, &id, &ignored);
  if (by_id >= 0 || link == nullptr || path == nullptr || size <= 0) return by_id;
  for (const char* folder : {".", ".debug"}) {
    const int file = OpenRegular(fs::path(path).parent_path() / folder / link);
    if (file < 0) continue;
    Elf* elf = elf_begin(file, ELF_C_READ_MMAP, nullptr);
    const void* other = nullptr;
    const bool same =
        dwelf_elf_gnu_build_id(elf, &other) == size && std::memcmp(id, other, size) == 0;
    elf_end(elf);
    if (same) return file;
    close(file);
  }
  return -1;
}

std::string BuildOfFile(Elf* elf, const std::string& path) {
  std::size_t size = 0;
  std::size_t count = 0;
  const char* bytes = elf_rawfile(elf, &size);
  const Elf64_Phdr* segments = elf64_getphdr(elf);
  if (bytes == nullptr || segments == nullptr || elf_getphdrnum(elf, &count) != 0) return "";
  return os::BuildOf(
      {segments, count},
      [&](const os::Segment& segment) {
        return std::string_view(bytes, size)
            .substr(std::min<std::size_t>(segment.p_offset, size), segment.p_filesz);
      },
      path);
}

// A copy that the optimiser made has a suffix such as ".cold", and a symbol may have a version.
std::string Demangled(std::string_view symbol) {
  std::string name = std::string(symbol.substr(0, symbol.find('@', 1))) + '.';
  std::size_t end = name.size() - 1;
  for (const char* suffix :
       {".cold.", ".part.", ".isra.", ".constprop.", ".lto_priv.", ".llvm.", ".localalias."}) {
    end = std::min(end, name.find(suffix));
  }
  name.resize(end);
  return name.starts_with("_Z") ? boost::core::demangle(name.c_str()) : name;
}

std::string NameOf(Dwarf_Die& function) {
  Dwarf_Attribute attribute;
  for (const unsigned name : {DW_AT_linkage_name, DW_AT_MIPS_linkage_name}) {
    if (const char* text = dwarf_formstring(dwarf_attr_integrate(&function, name, &attribute)))
      return Demangled(text);
  }
  const char* plain = dwarf_diename(&function);
  return plain != nullptr ? plain : "(unnamed)";
}

std::string PositionOf(const char* file, Dwarf_Word line) {
  if (file == nullptr || line == 0) return "";
  return fmt::format("{}:{}", fs::path(file).lexically_normal().native(), line);
}

// Where an inlined function was called.
std::string CallOf(Dwarf_Die& unit, Dwarf_Die& inlined) {
  Dwarf_Attribute attribute;
  Dwarf_Word file = 0;
  Dwarf_Word line = 0;
  Dwarf_Files* files = nullptr;
  if (dwarf_formudata(dwarf_attr(&inlined, DW_AT_call_file, &attribute), &file) != 0 ||
      dwarf_formudata(dwarf_attr(&inlined, DW_AT_call_line, &attribute), &line) != 0 ||
      dwarf_getsrcfiles(&unit, &files, nullptr) != 0) {
    return "";
  }
  return PositionOf(dwarf_filesrc(files, file, nullptr, nullptr), line);
}

// Entries by the code that they cover. libdw's own look-ups need a section that clang leaves out,
// and miss the functions of local classes.
class CodeIndex {
 public:
  void Add(Dwarf_Die entry) {
    Dwarf_Addr base = 0;
    Dwarf_Addr start = 0;
    Dwarf_Addr end = 0;
    for (std::ptrdiff_t at = 0; (at = dwarf_ranges(&entry, at, &base, &start, &end)) > 0;) {
      // Code that the linker has dropped is left at the very start.
      if (start > 1 && start < end) by_start_.try_emplace(start, end, entry);
    }
  }

  void AddFunctionsIn(Dwarf_Die parent) {
    std::vector<Dwarf_Die> pending{parent};
    while (!pending.empty()) {
      Dwarf_Die child = pending.back();
      pending.pop_back();
      for (int end = dwarf_child(&child, &child); end == 0; end = dwarf_siblingof(&child, &child)) {
        if (dwarf_tag(&child) == DW_TAG_subprogram) Add(child);
        if (dwarf_haschildren(&child) > 0) pending.push_back(child);
      }
    }
  }

  Dwarf_Die* At(Dwarf_Addr address) {
    auto found = by_start_.upper_bound(address);
    return found != by_start_.begin() && address < (--found)->second.first ? &found->second.second
                                                                           : nullptr;
  }

 private:
  std::map<Dwarf_Addr, std::pair<Dwarf_Addr, Dwarf_Die>> by_start_;
};

class DwarfSymbols : public Symbols {
 public:
  bool Open(const std::string& path, std::string_view build) {
    const int file = session_ ? OpenRegular(path) : -1;
    if (file < 0) return false;
    module_ = dwfl_report_elf(session_.get(), "", path.c_str(), file, 0, true);
    if (module_ == nullptr) close(file);
    dwfl_report_end(session_.get(), nullptr, nullptr);
    Elf* elf = dwfl_module_getelf(module_, &bias_);
    if (elf == nullptr || BuildOfFile(elf, path) != build) return false;
    for (Dwarf_Die* unit = nullptr;
         (unit = dwfl_module_nextcu(module_, unit, &debug_bias_)) != nullptr;) {
      units_.Add(*unit);
    }
    return true;
  }

  std::vector<Frame> At(std::uint64_t address) override {
    std::vector<Frame> frames = FromDebugInformation(address + bias_ - debug_bias_);
    GElf_Off offset = 0;
    GElf_Sym symbol{};
    const char* name =
        dwfl_module_addrinfo(module_, address + bias_, &offset, &symbol, nullptr, nullptr, nullptr);
    // Without the function's own symbol, libdw gives the nearest one.
    const bool covers = name != nullptr && offset < symbol.st_size;
    // Only the symbol has the scope and the parameters of a private C++ function.
    if (covers && (frames.empty() || std::string_view(name).starts_with("_Z"))) {
      frames.resize(std::max<std::size_t>(frames.size(), 1));
      frames.front().function = Demangled(name);
    }
    return frames;
  }

 private:
  std::vector<Frame> FromDebugInformation(Dwarf_Addr address) {
    Dwarf_Die* unit = units_.At(address);
    if (unit == nullptr) return {};
    const auto [functions, added] = functions_.try_emplace(unit->addr);
    if (added) functions->second.AddFunctionsIn(*unit);
    const Dwarf_Die* function = functions->second.At(address);
    if (function == nullptr) return {};

    Dwarf_Die scope = *function;
    std::vector<Frame> frames{{NameOf(scope)}};
    for (int end = dwarf_child(&scope, &scope); end == 0;) {
      if (dwarf_haspc(&scope, address) <= 0) {
        end = dwarf_siblingof(&scope, &scope);
        continue;
      }
      if (dwarf_tag(&scope) == DW_TAG_inlined_subroutine) {
        frames.back().position = CallOf(*unit, scope);
        frames.push_back({NameOf(scope)});
      }
      end = dwarf_child(&scope, &scope);
    }
    int number = 0;
    if (Dwarf_Line* line = dwarf_getsrc_die(unit, address); dwarf_lineno(line, &number) == 0)
      frames.back().position = PositionOf(dwarf_linesrc(line, nullptr, nullptr), number);
    return frames;
  }

  static constexpr Dwfl_Callbacks kCallbacks{dwfl_build_id_find_elf, FindDebugFile,
                                             dwfl_offline_section_address, nullptr};

  std::unique_ptr<Dwfl, decltype(&dwfl_end)> session_{dwfl_begin(&kCallbacks), dwfl_end};
  Dwfl_Module* module_ = nullptr;
  Dwarf_Addr bias_ = 0;
  Dwarf_Addr debug_bias_ = 0;
  CodeIndex units_;
  std::map<const void*, CodeIndex> functions_;  // By unit.
};

}  // namespace

std::unique_ptr<Symbols> Symbols::Open(const std::string& path, std::string_view build) {
  auto symbols = std::make_unique<DwarfSymbols>();
  return symbols->Open(path, build) ? std::move(symbols) : nullptr;
}

}  // namespace perftrack::importing
