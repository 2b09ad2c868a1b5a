// A live view of totals and rates.
#ifndef PERFTRACK_TOOLS_TOP_HPP_
#define PERFTRACK_TOOLS_TOP_HPP_

#include <chrono>
#include <filesystem>
#include <perftrack/tools/filter.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace perftrack {

// What `perftrack top` shows, apart from any terminal or clock.
class PERFTRACK_CXX_API TopView {
 public:
  explicit TopView(std::string title);

  // Rates are the growth since the previous snapshot, which was taken `elapsed` before this one.
  void Update(const Snapshot& snapshot, std::chrono::duration<double> elapsed);

  // Shows why the snapshot is old or empty, until the next Update.
  void ShowProblem(std::string message);

  // Takes bytes as a terminal sends them. Returns false if they ask to quit.
  bool Press(std::string_view keys);

  // Exactly `rows` lines of escaped text, none wider than `columns`.
  std::vector<std::string> Render(std::size_t columns, std::size_t rows) const;

 private:
  // A key, or the total of a category.
  struct Row {
    std::span<const Record> records;
    std::uint64_t count;
    double rate;
    double time;
  };

  void Edit(char key);
  void SelectRows();
  void AddTable(std::vector<Row> rows, std::size_t room, bool with_keys, std::size_t width,
                std::vector<std::string>& lines) const;
  std::string Footer() const;

  std::string title_;
  std::string problem_;
  Snapshot now_;
  Snapshot before_;
  Snapshot matches_;    // What the filter keeps of `now_`.
  double elapsed_ = 0;  // 0 until there are two snapshots.
  bool updated_ = false;
  char order_ = 'c';  // The key that chose it.
  bool editing_ = false;
  std::string typed_;
  std::string pattern_;
  std::string bad_pattern_;
  Filter filter_;
  std::vector<Row> keys_;
  std::vector<Row> totals_;
};

struct TopOptions {
  std::chrono::milliseconds interval = std::chrono::seconds(1);
  Filter filter{};
};

// Shows the PERFTRACK_OUT `directory` on the terminal until the user quits. Returns 0, or 128 + N
// if signal N ended it. Without a terminal, it prints a report of each interval to stdout. Throws
// Error if the directory exists and its first reading fails. Like Run, it takes over the process's
// signals meanwhile.
PERFTRACK_CXX_API int Top(const std::filesystem::path& directory, const TopOptions& options = {});

}  // namespace perftrack

#endif  // PERFTRACK_TOOLS_TOP_HPP_
