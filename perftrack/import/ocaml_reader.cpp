// The log of OCaml's instrumented runtime, up to version 4.10. See docs/importing.md.
#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <optional>

#include "perftrack/import/readers.hpp"
#include "perftrack/import/tally.hpp"
#include "perftrack/model/arithmetic.hpp"
#include "perftrack/text/hash.hpp"
#include "perftrack/text/scan.hpp"

namespace perftrack::importing {
namespace {

constexpr std::string_view kCategory = "ocaml";
constexpr std::string_view kHeader = "==== OCAML INSTRUMENTATION DATA";

// A number of words, which OCaml logs without the "#" that marks its other values.
constexpr std::string_view kUnmarkedValue = "major/mark/slice/remain";

struct Totals {
  std::optional<Kind> kind;  // Set once the tag has been checked, which spares its later lines.
  std::uint64_t events = 0;
  Distribution values;
};

Kind KindOf(std::string_view tag) {
  if (tag.back() == '@') return Kind::kEvent;
  return tag.back() == '#' || tag == kUnmarkedValue ? Kind::kValue : Kind::kTimer;
}

// The number that eight bytes spell, if all of them are digits.
std::optional<std::uint64_t> EightDigits(const char* bytes) {
  static_assert(std::endian::native == std::endian::little);
  constexpr std::uint64_t kEachByte = 0x0101010101010101;
  std::uint64_t word = text::LoadWord(bytes) ^ ('0' * kEachByte);
  // A digit is now a byte from 0 to 9, which stays below 16 when 6 is added.
  if (((word | (word + 6 * kEachByte)) & (0xf0 * kEachByte)) != 0) return std::nullopt;
  // Each step joins neighbours: into pairs, then fours, then all eight.
  word = (10 * word + (word >> 8)) & 0x00ff00ff00ff00ff;
  word = (100 * word + (word >> 16)) & 0x0000ffff0000ffff;
  return (10'000 * word + (word >> 32)) & 0xffffffff;
}

// Takes an integer, and the spaces that must follow it, from the front of `rest`. Most of a log is
// time stamps of 19 digits and padding to that width, so both are taken eight bytes at a time.
bool TakeNumber(std::string_view& rest, std::int64_t& number) {
  const char* const end = rest.data() + rest.size();
  const char* next = rest.data();
  std::uint64_t plain = 0;
  for (; end - next >= 8; next += 8) {
    const auto eight = EightDigits(next);
    if (!eight) break;
    plain = 100'000'000 * plain + *eight;
  }
  for (; next != end && text::IsDigit(*next); ++next) plain = 10 * plain + (*next - '0');
  number = static_cast<std::int64_t>(plain);
  // Nineteen digits always fit in 64 unsigned bits. Anything unusual is read again with care.
  if (next == rest.data() || next - rest.data() > 19 || number < 0) [[unlikely]] {
    const auto careful = std::from_chars(rest.data(), end, number);
    if (careful.ec != std::errc()) return false;
    next = careful.ptr;
  }
  if (next == end || !text::IsSpace(*next)) return false;
  while (end - next >= 8 && text::LoadWord(next) == text::LoadWord("        ")) next += 8;
  rest = text::TrimStart({next, end});
  return true;
}

[[noreturn]] void ThrowMalformed(std::string_view line) {
  throw Error(fmt::format(R"(expected "@@ A B TAG" with 64-bit integers, but found {})",
                          text::Excerpt(line)));
}

// `fields` is what follows "@@".
void AddDataLine(std::string_view line, std::string_view fields, Tally<Totals>& tally) {
  std::string_view tag = text::TrimStart(text::TrimEnd(fields));
  std::int64_t a = 0;
  std::int64_t b = 0;
  if (!TakeNumber(tag, a) || !TakeNumber(tag, b)) ThrowMalformed(line);
  Totals& totals = tally[tag];
  if (!totals.kind) {
    if (std::any_of(tag.begin(), tag.end(), text::IsSpace)) ThrowMalformed(line);
    totals.kind = KindOf(tag);
  }
  if (totals.kind == Kind::kEvent) {
    if (b < 0) throw Error(fmt::format("{} has a negative count", text::Excerpt(tag)));
    return model::AddTo(totals.events, static_cast<std::uint64_t>(b));
  }
  if (totals.kind == Kind::kTimer && __builtin_sub_overflow(b, a, &b)) {
    throw Error(fmt::format("the duration of {} does not fit in 64 bits", text::Excerpt(tag)));
  }
  totals.values.Add(b);
}

}  // namespace

bool ImportOcaml(Source& source) {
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
      source.sum.Add(Record{kCategory, tag, totals.events});
    } else {
      source.sum.AddMeasured(kCategory, tag, kind, std::move(totals.values));
    }
  };
  const std::uint64_t lines = TallyLines<Totals>(source.file, read, keep);
  if (cut_short) {
    source.losses.push_back(
        fmt::format("line {}: the log is cut short, so its later counts are missing", lines));
  }
  return is_log;
}

}  // namespace perftrack::importing
