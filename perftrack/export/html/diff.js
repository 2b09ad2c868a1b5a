// The page of a difference. A row is about one figure, which its colour, percentage and bar all
// refer to.

/** @param {ChangeRow} row */
function riseOf([, , , , , , before, after]) {
  return BigInt(after ?? 0) - BigInt(before ?? 0);
}

/**
 * As a share of the earlier figure; 0 if there was none.
 * @param {ChangeRow} row
 */
function relativeRise(row) {
  const [, , , , , , before, after] = row;
  return Number(before) && after !== null ? Number(riseOf(row)) / Math.abs(Number(before)) : 0;
}

/**
 * The class that colours a row's change. One within the margin has none.
 * @param {ChangeRow} row
 */
function direction(row) {
  const rise = Number(riseOf(row));
  return Math.abs(rise) <= row[8] ? "" : rise > 0 ? "up" : "down";
}

/** @param {ChangeRow} row */
function isDuration([, , , kind, , figure]) {
  return figure === "time" || (figure !== "count" && kind !== "value");
}

/** @param {number | bigint} change */
function plus(change) {
  return change > 0 ? "+" : "";
}

/**
 * @param {ChangeRow} row
 * @param {"before" | "after"} side
 */
function sideText(row, side) {
  const [, , , kind, , figure, before, after, , , , lowerBound] = row;
  const amount = side === "before" ? before : after;
  if (amount === null) return "";
  if (!isDuration(row)) return ([side, "both"].includes(lowerBound) ? ">=" : "") + grouped(amount);
  return (figure === "time" && kind !== "timer" ? "~" : "") + duration(Number(amount));
}

/** @param {ChangeRow} row */
function changeCell(row) {
  const [, , , kind, , figure, , , margin, , open] = row;
  const rise = riseOf(row);
  const text = isDuration(row)
    ? timeText(figure === "time" ? kind : "timer", Number(rise), margin, plus(rise))
    : plus(rise) + grouped(rise);
  return markOpen(element("span", direction(row), text), open && `open: ${open}`);
}

/** @param {ChangeRow} row */
function relativeCell(row) {
  const status = row[4];
  if (status === "new" || status === "vanished") return badge(status);
  const share = relativeRise(row);
  return share ? element("span", direction(row), plus(share) + percent(share, 1)) : "";
}

/**
 * @param {Column<ChangeRow>[]} names
 * @param {ChangeRow[]} rows
 */
function changeTable(names, rows) {
  // Figures have different units, so each has its own scale for the bars.
  /** @type {Map<string, number>} */
  const scales = new Map();
  for (const row of rows) {
    const size = Math.abs(Number(row[7]) - Number(row[6]));
    scales.set(row[5], Math.max(scales.get(row[5]) ?? 0, size));
  }
  /** @type {(title: string, side: "before" | "after", index: 6 | 7) => Column<ChangeRow>} */
  const sideColumn = (title, side, index) =>
    figureColumn(
      title,
      (row) => exact(row[index] ?? 0),
      (row) => sideText(row, side),
    );
  /** @type {Column<ChangeRow>[]} */
  const figures = [
    textColumn(
      "Kind",
      (row) => row[3],
      (row) => badge(row[3]),
      "word",
    ),
    textColumn("Figure", (row) => row[5], undefined, "word"),
    sideColumn("Before", "before", 6),
    sideColumn("After", "after", 7),
    figureColumn("Change", riseOf, changeCell),
    figureColumn("%", relativeRise, relativeCell),
    {
      title: "",
      type: "chart",
      show: (row) =>
        bar(direction(row) ? Number(riseOf(row)) : 0, scales.get(row[5]) ?? 0, direction(row)),
    },
  ];
  /** @type {Column<ChangeRow>} */
  const cost = figureColumn(
    "Cost",
    (row) => row[9],
    (row) => timeText("event", row[9], 0, plus(row[9])),
  );
  return new Table([...names, ...figures, ...(rows.some((row) => row[9]) ? [cost] : [])], rows, 25);
}

/** @param {DiffData} data */
function diffPanels(data) {
  if (data.changes.length === 0) return [element("p", "", "Nothing changed.")];
  /** @type {Column<ChangeRow>} */
  const category = textColumn("Category", (row) => row[2]);
  const totals = panel("overview", "Change by category");
  totals.append(element("div", "card", changeTable([category], data.totals).node));

  /** @type {Column<ChangeRow>[]} */
  const names = [textColumn("Key", (row) => row[0]), category];
  if (data.byModule) names.push(textColumn("Module", (row) => row[1]));
  const table = changeTable(names, data.changes);
  const search = searchBox((query) =>
    table.filter((row) =>
      [row[0], row[1], row[2]].some((name) => name.toLowerCase().includes(query)),
    ),
  );
  const leftOut = data.leftOut ? `${counted(data.leftOut, "smaller change")} left out` : "";
  const keys = panel("keys", "Keys", element("span", "hint", leftOut), search);
  keys.append(element("div", "card", table.node));
  if (data.standouts.length === 0) return [totals, keys];
  const standouts = panel("standouts", "Largest relative changes among the smaller keys");
  standouts.append(element("div", "card", changeTable(names, data.standouts).node));
  return [totals, keys, standouts];
}
