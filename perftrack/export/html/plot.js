// A histogram of one distribution, with its percentiles.

const MARK_NAMES = ["min", "p50", "p90", "p99", "p99.9", "max"];
const PLOT_BINS = 72;

/**
 * The bins that the buckets fall in, and each value's position from 0 to 1. The axis is logarithmic
 * unless the values are few, and asinh lets it pass through zero.
 * @param {Measures} measures
 */
function binValues({ marks, buckets }) {
  const [min, max] = [Number(marks[0]), Number(marks[5])];
  const linear = max - min < PLOT_BINS;
  const bend = linear ? (/** @type {number} */ value) => value - min : Math.asinh;
  const [start, end] = [bend(min - 0.5), bend(max + 0.5)];
  const position = (/** @type {number} */ value) =>
    end > start ? Math.min(1, Math.max(0, (bend(value) - start) / (end - start))) : 0.5;
  const bins = new Float64Array(linear ? max - min + 1 : PLOT_BINS);
  for (const [low, high, count] of buckets) {
    // A bucket is spread over the bins that it covers, or the plot would show their beat.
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
 * @param {Measures} measures
 * @param {(value: number) => string} unit
 */
function plot(key, measures, unit) {
  const caption = element("figcaption", "", element("span", "name", key));
  const { bins, position, linear } = binValues(measures);
  const tallest = Math.max(...bins);
  const area = element("div", "plot");
  for (const count of bins) {
    const column = element("span", count > tallest * 1e-12 ? "bin" : "bin empty");
    column.style.height = cssPercent(count / tallest);
    area.append(column);
  }

  const figures = element("dl", "");
  let labelled = -1;
  measures.marks.forEach((mark, i) => {
    const value = element("dd", "", unit(Number(mark)));
    value.title = grouped(mark);
    figures.append(element("div", "", element("dt", "", MARK_NAMES[i]), value));
    const at = position(Number(mark));
    if (i === 0 || i === 5 || at - labelled < 0.05) return;
    labelled = at;
    const line = element(
      "span",
      at > 0.9 ? "mark late" : "mark",
      element("span", "", MARK_NAMES[i]),
    );
    line.style.left = cssPercent(at);
    area.append(line);
  });
  caption.append(figures);
  area.setAttribute("role", "img");
  area.setAttribute("aria-label", `Histogram of ${key}`);
  const labels = [
    unit(Number(measures.marks[0])),
    linear ? "" : "log scale",
    unit(Number(measures.marks[5])),
  ];
  const axis = element("div", "axis", ...labels.map((label) => element("span", "", label)));
  return element("figure", "", caption, area, axis);
}
