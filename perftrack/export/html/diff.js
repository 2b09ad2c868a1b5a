// The page of a difference.

/** @param {ChangeRow} row */
function countChange(row) {
  return BigInt(row[6]) - BigInt(row[5]);
}

/**
 * @param {number | bigint} change
 * @param {string} text
 */
function trend(change, text) {
  return element("span", change > 0 ? "up" : change < 0 ? "down" : "", text);
}

/**
 * @param {Column<ChangeRow>[]} names
 * @param {ChangeRow[]} rows
 */
function changeTable(names, rows) {
  const time = (/** @type {ChangeRow} */ row) => row[7] ?? 0;
  const longest = largest(rows, time);
  // With no change in time to show, the bars show counts.
  const size = (/** @type {ChangeRow} */ row) =>
    longest > 0 ? time(row) : Number(countChange(row));
  const most = largest(rows, size);
  const plus = (/** @type {number | bigint} */ change) => (change > 0 ? "+" : "");
  /** @param {ChangeRow} row */
  const relative = (row) => {
    const change = countChange(row);
    if (row[4] === "new" || row[4] === "vanished") return badge(row[4]);
    if (!change || !Number(row[5])) return "";
    return trend(change, plus(change) + percent(Number(change), Number(row[5])));
  };
  /** @type {Column<ChangeRow>[]} */
  const figures = [
    textColumn(
      "Kind",
      (row) => row[3],
      (row) => badge(row[3]),
      "word",
    ),
    figureColumn("Before", (row) => exact(row[5])),
    figureColumn("After", (row) => exact(row[6])),
    figureColumn(
      "Change",
      countChange,
      (row) => plus(countChange(row)) + grouped(countChange(row)),
    ),
    figureColumn("%", (row) => Number(countChange(row)) / Number(row[5]) || 0, relative),
    figureColumn("Time", time, (row) => {
      const change = trend(time(row), timeText(row[3], row[7], row[8], plus(time(row))));
      return markOpen(change, row[9] && `open: ${row[9]}`);
    }),
    {
      title: "",
      type: "chart",
      show: (row) => bar(size(row), most, size(row) > 0 ? "up" : "down"),
    },
  ];
  return new Table([...names, ...figures], rows, 25);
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
  return [totals, keys];
}
