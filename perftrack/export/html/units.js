// Numbers as people read them, the same in every locale.

/** @param {Exact} value */
function exact(value) {
  return typeof value === "string" ? BigInt(value) : value;
}

/** @param {Exact | bigint} value */
function grouped(value) {
  return String(value).replace(/\B(?=(\d{3})+$)/g, ",");
}

/**
 * @param {Exact} count
 * @param {string} noun
 */
function counted(count, noun) {
  return `${grouped(count)} ${noun}${Number(count) === 1 ? "" : "s"}`;
}

/**
 * @param {number} value
 * @param {string[]} units Each a thousand times the one before.
 */
function scaled(value, units) {
  let unit = 0;
  for (; Math.abs(value) >= 999.5 && unit + 1 < units.length; unit++) value /= 1000;
  const whole = Math.abs(value) >= 99.95 || (unit === 0 && Number.isInteger(value));
  return value.toFixed(whole ? 0 : Math.abs(value) >= 9.995 ? 1 : 2) + units[unit];
}

/** @param {number} nanoseconds */
function duration(nanoseconds) {
  return scaled(nanoseconds, [" ns", " µs", " ms", " s", " ks"]);
}

/** @param {number} value */
function quantity(value) {
  return scaled(value, ["", "k", "M", "G", "T", "P"]);
}

/**
 * @param {number} part
 * @param {number} whole
 */
function percent(part, whole) {
  return `${(whole === 0 ? 0 : (100 * part) / whole).toFixed(1)}%`;
}

/**
 * A time, marked if it is an estimate.
 * @param {Kind} kind
 * @param {number | null} nanoseconds
 * @param {number} margin
 * @param {string} sign
 */
function timeText(kind, nanoseconds, margin, sign = "") {
  if (kind === "value" || nanoseconds === null) return "";
  if (kind !== "timer" && nanoseconds === 0 && margin === 0) return "";
  const mark = kind === "timer" ? "" : sign || nanoseconds < 0 ? "~ " : "~";
  const time = mark + sign + duration(nanoseconds);
  return kind === "sampled" ? `${time} ± ${duration(margin)}` : time;
}
