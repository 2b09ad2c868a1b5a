// Snapshots for the writers' tests, and ways to read their output back.
#ifndef TESTS_FORMAT_OUT_EXAMPLES_HPP_
#define TESTS_FORMAT_OUT_EXAMPLES_HPP_

#include <boost/test/tools/assertion_result.hpp>
#include <perftrack/tools/report.hpp>

#include "tests/support/shell.hpp"

namespace perftrack::test {

// Every kind, in round numbers. "main" takes 10 us, of which "parse" has 6, and "lex" 2 of those.
Snapshot Small();

// Small() after a change: "minor" rises, "major" vanishes, "full" is new, and "decode" is slower.
Snapshot SmallChanged();

// Names that mean something in some format, and names that escaping could confuse with them.
const std::vector<std::string>& AwkwardNames();

// Each of those as an event in the category "c", with counts 1, 2, 3 and so on.
Snapshot AwkwardEvents();

// Each of those as a category, key and module of every kind, and as a node and a notice.
Snapshot AwkwardEverywhere();

// Events "key 0", "key 1" and so on in the category "c", with counts that repeat, in no order.
Snapshot ManyEvents(std::size_t keys);

// Adds `values` to the measures, and their number to the count.
Record Measured(Record record, const std::vector<std::int64_t>& values, Measures measures = {});

std::string Report(const Snapshot& snapshot, const ReportOptions& options);
std::string DiffReport(const Snapshot& before, const Snapshot& after, const ReportOptions& options);

// What `command` prints, given `input` as the file "in". Fails the test if the command fails.
std::string Through(const std::string& command, std::string_view input);

std::vector<std::string> Lines(const std::string& text);

// Contains, with a message that shows both.
boost::test_tools::assertion_result Has(std::string_view text, std::string_view part);

}  // namespace perftrack::test

#define CHECK_HAS(text, part) BOOST_TEST(perftrack::test::Has(text, part))

#endif  // TESTS_FORMAT_OUT_EXAMPLES_HPP_
