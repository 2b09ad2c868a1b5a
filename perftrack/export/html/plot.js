// The distribution of one key: each value if it has few, or else a histogram with percentiles.

const PLOT_BINS = 72;
// Each has a line of its own above the bars, so that no two labels can meet.
const DRAWN_MARKS = ["p50", "p90", "p99"];

/**
 * The bins that the buckets fall in, and each value's position from 0 to 1. The axis is logarithmic
 * unless the values are few, and asinh lets it pass through zero.
 * @param {Plot} data
 */
function binValues({ percentiles, buckets }) {
  const [min, max] = [percentiles[0][2], percentiles[percentiles.length - 1][2]];
  const linear = max - min < PLOT_BINS;
  const bend = linear ? (/** @type {number} */ value) => value - min : Math.asinh;
  const [start, end] = [bend(min - 0.5), bend(max + 0.5)];
  const position = (/** @type {number} */ value) =>
    end > start ? Math.min(1, Math.max(0, (bend(value) - start) / (end - start))) : 0.5;
  // More bars than buckets would look like more samples than there are.
  const bins = new Float64Array(linear ? max - min + 1 : Math.min(PLOT_BINS, buckets.length));
  for (const [low, high, count] of buckets) {
    // A bucket is spread over the bins that it covers, or the plot would show false stripes.
    const [from, to] = [position(low - 0.5) * bins.length, position(high + 0.5) * bins.length];
    if (from === to) bins[Math.min(Math.floor(from), bins.length - 1)] += count;
    for (let bin = Math.floor(from); from < to && bin < to; bin++) {
      bins[bin] += (count * (Math.min(to, bin + 1) - Math.max(from, bin))) / (to - from);
    }
  }
  return { bins, position, linear };
}

/**
 * @param {string} key
 * @param {Plot} data
 */
function histogram(key, data) {
  const { bins, position, linear } = binValues(data);
  const tallest = Math.max(...bins);
  const area = element("div", "plot");
  area.setAttribute("role", "img");
  area.setAttribute("aria-label", `Histogram of ${key}`);
  for (const count of bins) {
    const column = element("span", count > tallest * 1e-12 ? "bin" : "bin empty");
    column.style.height = cssPercent(count / tallest);
    area.append(column);
  }
  for (const [name, , value] of data.percentiles) {
    if (!DRAWN_MARKS.includes(name)) continue;
    const at = position(value);
    const line = element("span", at > 0.8 ? "mark late" : "mark", element("span", "", name));
    line.style.left = cssPercent(at);
    line.style.setProperty("--line-number", String(DRAWN_MARKS.indexOf(name)));
    area.append(line);
  }
  const [min, max] = [data.percentiles[0][1], data.percentiles.at(-1)?.[1] ?? ""];
  const labels = [min, linear ? "" : "log scale", max];
  return [area, element("div", "axis", ...labels.map((label) => element("span", "", label)))];
}

/** @param {Plot["few"]} few */
function valueBars(few) {
  const most = Math.max(...few.map(([, count]) => Number(count)));
  const cells = few.flatMap(([value, count, share]) => [
    element("span", "value-label", grouped(value)),
    bar(Number(count) / most),
    element("span", "", `${grouped(count)} ×`),
    element("span", "hint", share),
  ]);
  return element("div", "few", ...cells);
}

/**
 * @param {string} key
 * @param {Plot} data
 */
function plot(key, data) {
  const percentiles = data.percentiles.map(([name, text]) =>
    element("div", "", element("dt", "", name), element("dd", "", text)),
  );
  const caption = element(
    "figcaption",
    "",
    element("span", "name", key),
    element("span", "hint", grouped(data.note)),
    element("dl", "", ...percentiles),
  );
  const drawing = data.few.length ? [valueBars(data.few)] : histogram(key, data);
  return element("figure", "", caption, ...drawing);
}
