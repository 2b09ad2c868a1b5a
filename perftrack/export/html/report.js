// The page of one snapshot.

const KIND_NOUNS = { event: "event", value: "value", timer: "call", sampled: "call" };
const CARDS_AT_ONCE = 24;

/** @param {number} calls */
function openLabel(calls) {
  return calls ? `${grouped(calls)} open` : "";
}

/**
 * @param {Section[]} sections
 * @param {(section: Section) => void} open
 */
function overview(sections, open) {
  const longest = largest(sections, (section) => section.time ?? 0);
  // With no time to show, the bars show counts.
  const size = (/** @type {Section} */ section) =>
    longest > 0 ? (section.time ?? 0) : Number(section.count);
  const most = largest(sections, size);
  /** @type {Column<Section>[]} */
  const columns = [
    textColumn(
      "Category",
      (s) => s.category,
      (s) => button("link", s.category, () => open(s)),
    ),
    textColumn(
      "Kind",
      (s) => s.kind,
      (s) => badge(s.kind),
      "word",
    ),
    figureColumn("Keys", (s) => s.rows.length),
    figureColumn("Count", (s) => exact(s.count)),
    figureColumn(
      "Time",
      (s) => s.time ?? 0,
      (s) => markOpen(timeText(s.kind, s.time, s.margin), openLabel(s.open)),
    ),
    {
      title: "",
      type: "chart",
      show: (s) => bar(size(s), most, longest > 0 && s.kind !== "timer" ? "estimated" : "measured"),
    },
  ];
  const legend = [
    element("span", "hint", element("i", "measured"), "measured self time"),
    element("span", "hint", element("i", "estimated"), "~ estimated"),
  ];
  const node =
    longest > 0
      ? panel("overview", "Where the time goes", ...legend)
      : panel("overview", "Categories");
  node.append(element("div", "card", new Table(columns, sections, 12).node));
  return node;
}

/** @param {KeyRow} row */
function hasPlot(row) {
  return Boolean(row[4]?.marks.length);
}

/**
 * The columns after the key. The table opens sorted by the first.
 * @param {Section} section
 */
function keyFigures({ kind, rows, count, time, lowerBounds }) {
  const isScope = kind === "timer" || kind === "sampled";
  const unit = isScope ? duration : quantity;
  /** @type {(title: string, value: (measures: Measures) => Exact) => Column<KeyRow>} */
  const measure = (title, value) => {
    const of = (/** @type {KeyRow} */ row) =>
      row[4]?.marks.length ? Number(value(row[4])) : -Infinity;
    return figureColumn(title, of, (row) => (of(row) === -Infinity ? "" : unit(of(row))));
  };
  const atLeast = new Set(lowerBounds.map((index) => rows[index]));
  /** @type {Column<KeyRow>} */
  const counts = figureColumn(
    isScope ? "Calls" : "Count",
    (row) => exact(row[2]),
    (row) => (atLeast.has(row) ? ">=" : "") + grouped(row[2]),
  );
  const total = (/** @type {KeyRow} */ row) => timeText(kind, row[3] ?? 0, row[4]?.margin ?? 0);
  /** @type {Column<KeyRow>} */
  const times = figureColumn(
    isScope ? "Total" : "Time",
    (row) => row[3] ?? 0,
    (row) => markOpen(total(row), openLabel(row[4]?.open ?? 0)),
  );
  /** @type {Column<KeyRow>} */
  const share = figureColumn(
    "Share",
    (row) => exact(row[2]),
    (row) => percent(Number(row[2]), Number(count)),
  );
  /** @type {Column<KeyRow>} */
  const self = figureColumn(
    "Self",
    (row) => row[4]?.self ?? 0,
    (row) => {
      const own = row[4]?.self ?? null;
      return own === null || !total(row) ? "" : (kind === "sampled" ? "~" : "") + duration(own);
    },
  );
  const spread = [
    measure("Mean", (m) => m.mean),
    measure("p50", (m) => m.marks[1]),
    measure("p99", (m) => m.marks[3]),
    measure("Max", (m) => m.marks[5]),
  ];
  const size = (/** @type {KeyRow} */ row) => (isScope ? (row[3] ?? 0) : Number(row[2]));
  const most = largest(rows, size);
  /** @type {Column<KeyRow>} */
  const chart = {
    title: "",
    type: "chart",
    show: (row) => bar(size(row), most, kind === "sampled" ? "estimated" : "measured"),
  };
  // Of sampled scopes, only those in older files have percentiles.
  const scope = [times, self, counts, ...(rows.some(hasPlot) ? spread : []), chart];
  return {
    event: [counts, share, ...(time ? [times] : []), chart],
    value: [counts, share, ...spread, chart],
    timer: scope,
    sampled: scope,
  }[kind];
}

/**
 * @param {Section} section
 * @param {boolean} byModule
 */
function keyCard(section, byModule) {
  const { category, kind, rows } = section;
  const figure = element("div", "");
  const showPlot = (/** @type {KeyRow} */ [key, , , , measures]) => {
    if (measures)
      figure.replaceChildren(plot(key, measures, kind === "value" ? quantity : duration));
  };
  const pick = (/** @type {KeyRow} */ row) => {
    showPlot(row);
    figure.scrollIntoView({ block: "nearest" });
  };
  const figures = keyFigures(section);
  /** @type {Column<KeyRow>[]} */
  const names = [
    textColumn(
      "Key",
      (row) => row[0],
      (row) => (hasPlot(row) ? button("link", row[0], () => pick(row)) : row[0]),
    ),
  ];
  if (byModule) names.push(textColumn("Module", (row) => row[1]));
  const table = new Table([...names, ...figures], rows, 10);
  table.sort(figures[0]);
  // The longest timer is often called once, which makes a dull plot.
  const leaders = table.rows.slice(0, table.rowsAtOnce).filter(hasPlot);
  const first = leaders.find((row) => (row[4]?.buckets.length ?? 0) > 1) ?? leaders[0];
  if (first) showPlot(first);

  const totals = [
    counted(section.count, KIND_NOUNS[kind]),
    timeText(kind, section.time, section.margin),
  ];
  const hint = element("span", "hint", totals.filter(Boolean).join(" · "));
  const header = element("header", "", element("h3", "name", category), badge(kind), hint);
  return { table, node: element("article", "card", header, table.node, figure) };
}

/** @param {ReportData} data */
function keyPanel({ sections, byModule }) {
  /** @type {Map<Section, ReturnType<typeof keyCard>>} */
  const cards = new Map();
  /** @type {Section | undefined} */
  let only;
  let query = "";
  let limit = CARDS_AT_ONCE;
  const list = element("div", "cards");
  const showAll = button("more", "Show all categories", () => open(undefined));
  const more = button("more", "Show more categories", () => {
    limit += CARDS_AT_ONCE;
    draw();
  });
  const search = searchBox((text) => {
    query = text;
    draw();
  });
  const node = panel("keys", "Keys", showAll, search);
  node.append(list, more);

  function draw() {
    const keep = (/** @type {KeyRow} */ row) =>
      !query || row[0].toLowerCase().includes(query) || row[1].toLowerCase().includes(query);
    const matches = (only ? [only] : sections).filter((section) => section.rows.some(keep));
    const nodes = matches.slice(0, limit).map((section) => {
      const card = cards.get(section) ?? keyCard(section, byModule);
      cards.set(section, card);
      card.table.filter(keep);
      return card.node;
    });
    list.replaceChildren(...(nodes.length ? nodes : [element("p", "hint", "No key matches.")]));
    more.hidden = matches.length <= limit;
    showAll.hidden = !only;
  }

  /** @param {Section | undefined} section */
  function open(section) {
    only = section;
    draw();
    node.scrollIntoView();
    search.focus({ preventScroll: true });
  }

  draw();
  return { node, open };
}

/** @param {ReportData} data */
function reportPanels(data) {
  const flame = [];
  if (data.tree.length) flame.push(new FlameGraph(data.tree, "timer").node);
  if (data.sampledTree.length) flame.push(new FlameGraph(data.sampledTree, "sampled").node);
  if (data.sections.length === 0) return [element("p", "", "Nothing was recorded."), ...flame];
  const keys = keyPanel(data);
  return [overview(data.sections, keys.open), ...flame, keys.node];
}
