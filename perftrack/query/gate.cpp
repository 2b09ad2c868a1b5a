#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <perftrack/tools/gate.hpp>
#include <perftrack/tools/query.hpp>

#include "perftrack/model/arithmetic.hpp"
#include "perftrack/model/key_text.hpp"
#include "perftrack/model/notices.hpp"
#include "perftrack/model/snapshot_data.hpp"
#include "perftrack/model/vm_categories.hpp"
#include "perftrack/query/broken_run.hpp"
#include "perftrack/query/delta.hpp"
#include "perftrack/text/escape.hpp"
#include "perftrack/text/scan.hpp"
#include "perftrack/text/units.hpp"

namespace perftrack {
namespace {

constexpr int kDecimals = 9;
constexpr Int128 kHundredPercent = 100'000'000'000;

Int128 ParsePercent(std::string_view given) {
  const auto number =
      text::ParseDecimal(given.substr(0, given.size() - (given.ends_with('%') ? 1 : 0)), kDecimals);
  if (!number || !number->exact || number->nearest < 0) {
    throw Error(fmt::format("{} is not a percentage of 0 or more with at most nine decimals",
                            text::Excerpt(given)));
  }
  return number->nearest;
}

// Applies the limit to the figures of two snapshots.
class Inspector {
 public:
  // `whole_before` is not filtered, so it still has its "(other)" keys.
  Inspector(Int128 billionths, const GateOptions& options, const Snapshot& whole_before,
            Verdict& verdict)
      : billionths_(billionths),
        options_(options),
        whole_before_(whole_before),
        verdict_(verdict) {}

  void Inspect(const Snapshot& before, const Snapshot& after) {
    bool anything_checked = false;
    divisor_ = Divisors(after).name();
    for (const query::Delta& total : query::TotalDeltas(before, after)) {
      if (model::IsVmCategory(total.category)) continue;
      anything_checked = true;
      const auto old_keys = before.records(total.category, total.kind);
      const auto new_keys = after.records(total.category, total.kind);
      const std::vector<Figure> figures = Judgeable(total, before.origin(), after.origin());
      CheckTotal(total, figures);
      // A new category is one breach, and not one for each key.
      if (!total.before.present && IsReported(total)) continue;
      other_ = whole_before_.Find(total.category, model::kOtherKey, total.kind);
      model::ForEachPair(old_keys, new_keys, {}, [&](model::RecordPair pair) {
        if (pair.after == nullptr && pair.before->kind != Kind::kValue) return;
        if (!total.per && !model::Differ(pair)) return;
        query::Delta key = query::KeyDelta(pair, {});
        key.per = total.per;
        key.before.divisor = total.before.divisor;
        key.after.divisor = total.after.divisor;
        for (const Figure figure : figures) CheckKey(key, total, figure);
      });
    }
    if (before.empty() && after.empty()) return;
    if (!anything_checked) return Doubt("there are only vm.* categories, which it does not check");
    for (const Figure figure : options_.on) {
      const auto has = [&](const Record& record) { return FigureOf(record, figure).has_value(); };
      if (std::none_of(before.begin(), before.end(), has) &&
          std::none_of(after.begin(), after.end(), has)) {
        Doubt(fmt::format("no key has a {}, which --on asks for", FigureName(figure)));
      }
    }
  }

 private:
  void Doubt(std::string doubt) { verdict_.doubts.push_back(std::move(doubt)); }

  bool IsReported(const query::Delta& total) const {
    return !verdict_.breaches.empty() && verdict_.breaches.back().kind == total.kind &&
           verdict_.breaches.back().category == total.category;
  }

  // Whether `rise` is more than the allowed percentage of `base`. After Per, both have been
  // multiplied by the old divisor, `unit`, to stay whole numbers. So the least change is too.
  bool Exceeds(Int128 rise, Int128 base, std::uint64_t unit) const {
    if (rise <= 0 || rise < query::Times(options_.min_change, unit)) return false;
    Int128 scaled = 0;
    Int128 allowed = 0;
    if (!__builtin_mul_overflow(rise, kHundredPercent, &scaled) &&
        !__builtin_mul_overflow(base, base < 0 ? -billionths_ : billionths_, &allowed)) {
      return scaled > allowed;
    }
    return static_cast<double>(rise) * static_cast<double>(kHundredPercent) >
           std::abs(static_cast<double>(base) * static_cast<double>(billionths_));
  }

  static bool IsRatio(const query::Delta& delta, Figure figure) {
    return delta.per && query::AddsUp(figure);
  }

  Breach BreachOf(const query::Delta& delta, Figure figure) const {
    const bool ratio = IsRatio(delta, figure);
    return {.category = std::string(delta.category),
            .kind = delta.kind,
            .before = delta.before.OrZero(figure),
            .after = delta.after.OrZero(figure),
            .figure = figure,
            .limit = static_cast<double>(billionths_) / 1e9,
            .divisor = ratio ? divisor_ : "",
            .divisor_before = ratio ? delta.before.divisor : 1,
            .divisor_after = ratio ? delta.after.divisor : 1};
  }

  // The figures to check. A time of sampled scopes that some run only counted is a doubt instead.
  std::vector<Figure> Judgeable(const query::Delta& total, const Origin& before,
                                const Origin& after) {
    std::vector<Figure> figures = figures_;
    if (total.kind != Kind::kSampled || !total.before.present || !total.after.present)
      return figures;
    const auto lacks_time = [&](const query::Side& side, const Origin& origin) {
      return (!side[Figure::kTime] && total.Has(Figure::kTime)) ||
             std::count(origin.notices.begin(), origin.notices.end(), model::kNoObserverNotice) !=
                 0;
    };
    const bool in_old = lacks_time(total.before, before);
    if ((in_old || lacks_time(total.after, after)) && std::erase(figures, Figure::kTime) != 0) {
      Doubt(fmt::format("{}: {} has calls, but no time for them", text::Escape(total.category),
                        in_old ? "OLD" : "NEW"));
    }
    return figures;
  }

  void CheckTotal(const query::Delta& total, std::span<const Figure> figures) {
    const query::Delta whole = total.CrossMultiplied();
    for (const Figure figure : figures) {
      if (Breach breach = BreachOf(total, figure);
          whole.Direction(figure) > 0 &&
          Exceeds(whole.Rise(figure), whole.before.OrZero(figure), breach.divisor_before)) {
        verdict_.breaches.push_back(std::move(breach));
      }
    }
  }

  void CheckKey(const query::Delta& key, const query::Delta& total, Figure figure) {
    if (key.Direction(figure) <= 0) return;
    const std::uint64_t unit = IsRatio(key, figure) ? key.before.divisor : 1;
    const std::uint64_t old_unit = IsRatio(key, figure) ? key.after.divisor : 1;
    const Int128 rise = key.per ? key.CrossMultiplied().Rise(figure) : key.Rise(figure);
    const bool adds_up = query::AddsUp(figure);
    if (!adds_up && !(key.before[figure] && key.after[figure])) return;

    const Int128 old = query::Times(key.before.OrZero(figure), old_unit);
    const Int128 old_total = query::Times(total.before.OrZero(figure), old_unit);
    const bool from_nothing = adds_up && old == 0;
    if (!Exceeds(rise, from_nothing ? old_total : old, unit)) return;

    Breach breach = BreachOf(key, figure);
    breach.key = key.key;
    if (from_nothing) breach.old_total = total.before.OrZero(figure);

    // Past the key limit, any of the old "(other)" may have been this key's.
    const bool partly_unnamed =
        adds_up && key.key != model::kOtherKey && (key.before.lower_bound || !key.before.present);
    const Int128 unnamed =
        partly_unnamed
            ? query::Times(std::max<Int128>(FigureOf(other_, figure).value_or(0), 0), old_unit)
            : 0;
    Int128 highest_old = old;
    model::AddTo(highest_old, unnamed);
    if (Exceeds(rise - unnamed, from_nothing ? old_total : highest_old, unit)) {
      verdict_.breaches.push_back(std::move(breach));
    } else if (Exceeds(rise, old_total, unit)) {
      Doubt(fmt::format("{}; but OLD may have the rest in {}. Raise PERFTRACK_MAX_KEYS",
                        breach.Describe(), model::kOtherKey));
    }
  }

  Int128 billionths_;
  const GateOptions& options_;
  const Snapshot& whole_before_;
  Verdict& verdict_;
  std::vector<Figure> figures_ =
      options_.on.empty() ? std::vector{Figure::kCount, Figure::kSum} : options_.on;
  std::string divisor_;
  Record other_;  // Of the category at hand, in the earlier snapshot.
};

}  // namespace

std::string Breach::Describe() const {
  const bool in_ns = query::IsDuration(kind, figure);
  const auto ratio = [](Int128 number, std::uint64_t by) {
    return static_cast<double>(number) / static_cast<double>(by);
  };
  const auto amount = [&](Int128 number, std::uint64_t by) {
    if (in_ns) return text::Duration(ratio(number, by));
    return divisor.empty() ? fmt::to_string(number) : fmt::format("{:.6g}", ratio(number, by));
  };
  const std::string rose = fmt::format(
      "{}{}: the {}{} {}{} rose from {} to {}", text::Escape(category),
      key ? fmt::format(": \"{}\"", text::Escape(*key)) : "", key ? "" : "total ", KindName(kind),
      FigureName(figure), divisor.empty() ? "" : " per " + text::Escape(divisor),
      amount(before, divisor_before), amount(after, divisor_after));
  if (old_total) {
    return fmt::format("{}, which is more than {}% of the category's old total of {}", rose, limit,
                       amount(*old_total, divisor_before));
  }
  if (before == 0) return rose + ", and no rise from zero is allowed";
  const double old = ratio(before, divisor_before);
  return fmt::format("{} (+{:.6g}%), which is more than {}%", rose,
                     text::Percent(ratio(after, divisor_after) - old, std::abs(old)), limit);
}

Gate::Gate(std::string_view percent, GateOptions options)
    : billionths_(ParsePercent(percent)), options_(std::move(options)) {
  std::vector<Figure>& on = options_.on;
  std::sort(on.begin(), on.end());
  on.erase(std::unique(on.begin(), on.end()), on.end());
}

Verdict Gate::Judge(const Snapshot& before, const Snapshot& after) const {
  Verdict verdict{.doubts = query::SignsOfBrokenRun(before, after)};
  // Both runs may truly have had no events. A filter that matches nothing then raises no doubt.
  if (before.empty() && after.empty()) return verdict;

  std::array sides{model::OneRecordPerKey(before), model::OneRecordPerKey(after)};
  if (std::count(options_.on.begin(), options_.on.end(), Figure::kTime) != 0) {
    sides = model::PriceAlike(sides[0], sides[1]);
  }
  for (std::string& miss : options_.filter.Misses(sides)) verdict.doubts.push_back(std::move(miss));
  Inspector(billionths_, options_, sides[0], verdict)
      .Inspect(options_.filter.Apply(sides[0]), options_.filter.Apply(sides[1]));
  return verdict;
}

}  // namespace perftrack
