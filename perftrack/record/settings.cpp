#include "perftrack/record/settings.hpp"

#include <fmt/format.h>
#include <perftrack/detail/abi.h>
#include <pthread.h>
#include <strings.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>

#include "perftrack/os/ancestors.hpp"
#include "perftrack/os/spare_file.hpp"
#include "perftrack/record/complain.hpp"
#include "perftrack/store/choice.hpp"

unsigned char perftrack_v1_tracking = 1;
// An executable gets its own copy of the switch, which the name above then means. A plug-in that is
// opened with RTLD_DEEPBIND reads the original, which only this name reaches.
extern "C" [[gnu::alias("perftrack_v1_tracking"),
             gnu::visibility("hidden")]] unsigned char perftrack_original_tracking;

namespace perftrack {
namespace record {
namespace {

constinit Settings settings;

std::string_view Variable(const char* name) {
  const char* value = secure_getenv(name);
  return value != nullptr ? value : "";
}

std::uint64_t Number(const char* name, std::uint64_t usual, std::uint64_t most) {
  const std::string_view text = Variable(name);
  if (text.empty()) return usual;
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (end == text.data() + text.size() && error == std::errc() && number >= 1 && number <= most) {
    return number;
  }
  Complain({name, " must be a whole number from 1 to ", fmt::format_int(most).c_str(), "; using ",
            fmt::format_int(usual).c_str()});
  return usual;
}

bool Is(std::string_view value, const char* word) { return strcasecmp(value.data(), word) == 0; }

// A descendant of `run` may have been given a directory of its own, and is then not run's concern.
void ReadRun(std::string_view out) {
  std::string_view rest = Variable(os::SpareFile::kVariable);
  const auto take = [&](auto& number) {
    const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), number);
    if (error != std::errc() || *end != ':') return false;
    rest.remove_prefix(static_cast<std::size_t>(end + 1 - rest.data()));
    return true;
  };
  if (RunSettings run; take(run.spare_descriptor) && take(run.spare_inode) && rest == out) {
    settings.run = run;
  }
}

void ReadDestination(std::string_view out) {
  if (out.empty()) return;
  if (Is(out, "stdout") || Is(out, "stderr")) {
    settings.destination = Is(out, "stdout") ? Destination::kStdout : Destination::kStderr;
    return;
  }
  settings.destination = Destination::kDirectory;
  char* const path = settings.directory;
  std::size_t size = 0;
  if (out.front() != '/' && (os::DirectoryWhereSet("PERFTRACK_OUT", out, {path, PATH_MAX - 1}) ||
                             getcwd(path, PATH_MAX - 1) != nullptr)) {
    size = std::string_view(path).size();
    path[size++] = '/';
  }
  out.copy(path + size, PATH_MAX - 1 - size);
  ReadRun(out);
}

bool IsOff(std::string_view value) {
  return Is(value, "0") || Is(value, "off") || Is(value, "false") || Is(value, "no");
}
bool IsOn(std::string_view value) {
  return Is(value, "1") || Is(value, "on") || Is(value, "true") || Is(value, "yes");
}

void ReadSplits() {
  store::ForEachChosen(Variable("PERFTRACK_BY"), [](std::string_view name, bool wanted, auto) {
    for (const Split split : kSplits) {
      if (!wanted || split == Split::kInterval || name.size() != SplitName(split).size() ||
          strncasecmp(name.data(), SplitName(split).data(), name.size()) != 0)
        continue;
      settings.by = settings.by.With({split});
      return;
    }
    Complain({"PERFTRACK_BY has \"", name.substr(0, 40),
              "\", which is not module, process, thread, scope or stack"});
  });
  // Those of Open MPI, of PMIx, and of MPICH and its kin.
  for (const char* name : {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK"}) {
    if (!settings.rank) settings.rank = text::Parse<std::uint32_t>(Variable(name));
  }
  settings.rank_pid = getpid();
}

void ReadEnvironment() {
  const std::string_view tracking = Variable("PERFTRACK");
  if (IsOff(tracking)) {
    SwitchTracking(false);
  } else if (!IsOn(tracking)) {
    // A copy, since some servers write their title over the environment.
    static char choice[4096];
    settings.choice = {choice, tracking.copy(choice, sizeof choice)};
  }
  ReadSplits();
  settings.observer = !IsOff(Variable("PERFTRACK_OBSERVER"));
  settings.max_memory = Number("PERFTRACK_MAX_MEMORY", 1024, 1 << 20) << 20;
  ReadDestination(Variable("PERFTRACK_OUT"));
  settings.max_keys = Number("PERFTRACK_MAX_KEYS", 4'000'000, 1'000'000'000);
  settings.vm_rate = Number("PERFTRACK_VM_RATE", 1000, INT32_MAX);
}

}  // namespace

const Settings& GetSettings() {
  static constinit pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, ReadEnvironment);
  return settings;
}

void SwitchTracking(bool on) {
  for (volatile unsigned char* copy : {&perftrack_v1_tracking, &perftrack_original_tracking}) {
    __atomic_store_n(copy, on ? 1 : 0, __ATOMIC_RELAXED);
  }
}

}  // namespace record
}  // namespace perftrack
