// The log of OCaml's instrumented runtime, up to version 4.10. See docs/importing.md.
#include <fmt/format.h>

#include <algorithm>
#include <atomic>

#include "perftrack/import/readers.hpp"
#include "perftrack/import/tally.hpp"
#include "perftrack/model/arithmetic.hpp"
#include "perftrack/text/scan.hpp"

namespace perftrack::importing {
namespace {

constexpr std::string_view kCategory = "ocaml";
constexpr std::string_view kHeader = "==== OCAML INSTRUMENTATION DATA";

struct Totals {
  std::uint64_t events = 0;
  Distribution values;
};

Kind KindOf(std::string_view tag) {
  if (tag.back() == '@') return Kind::kEvent;
  return tag.back() == '#' ? Kind::kValue : Kind::kTimer;
}

// Takes an integer, and the spaces that must follow it, from the front of `rest`.
bool TakeNumber(std::string_view& rest, std::int64_t& number) {
  const char* const end = rest.data() + rest.size();
  const auto [next, error] = std::from_chars(rest.data(), end, number);
  if (error != std::errc() || next == end || !text::IsSpace(*next)) return false;
  rest = text::TrimStart({next, end});
  return true;
}

// `fields` is what follows "@@".
void AddDataLine(std::string_view line, std::string_view fields, Tally<Totals>& tally) {
  std::string_view tag = text::TrimStart(text::TrimEnd(fields));
  std::int64_t a = 0;
  std::int64_t b = 0;
  if (!TakeNumber(tag, a) || !TakeNumber(tag, b) ||
      std::any_of(tag.begin(), tag.end(), text::IsSpace)) {
    throw Error(fmt::format(R"(expected "@@ A B TAG" with 64-bit integers, but found {})",
                            text::Excerpt(line)));
  }
  const Kind kind = KindOf(tag);
  if (kind == Kind::kEvent) {
    if (b < 0) throw Error(fmt::format("{} has a negative count", text::Excerpt(tag)));
    return model::AddTo(tally[tag].events, static_cast<std::uint64_t>(b));
  }
  if (kind == Kind::kTimer && __builtin_sub_overflow(b, a, &b)) {
    throw Error(fmt::format("the duration of {} does not fit in 64 bits", text::Excerpt(tag)));
  }
  tally[tag].values.Add(b);
}

}  // namespace

bool ImportOcaml(Reading& reading) {
  std::atomic<bool> is_log = false;
  std::atomic<bool> cut_short = false;
  const auto read = [&](const Line& line, Tally<Totals>& tally) {
    std::string_view rest = text::TrimStart(line.text);
    const bool is_data = text::Consume(rest, "@@");
    if ((is_data || rest.starts_with(kHeader)) && !is_log) is_log = true;
    if (!line.terminated) {
      cut_short = is_data || !rest.empty();
    } else if (is_data) {
      AddDataLine(line.text, rest, tally);
    }
  };
  const auto keep = [&](std::string_view tag, Totals totals) {
    if (const Kind kind = KindOf(tag); kind == Kind::kEvent) {
      reading.sum.Add(Record{kCategory, tag, totals.events});
    } else {
      reading.sum.AddMeasured(kCategory, tag, kind, std::move(totals.values));
    }
  };
  const std::uint64_t lines = TallyLines<Totals>(reading.file, read, keep);
  if (cut_short) {
    reading.warnings.push_back(
        fmt::format("line {}: skipped, because it has no newline and so was cut short", lines));
  }
  return is_log;
}

}  // namespace perftrack::importing
