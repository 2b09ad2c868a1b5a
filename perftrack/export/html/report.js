// The page of one snapshot.

const CARDS_AT_ONCE = 24;
const STRIPS_AT_ONCE = 6;

/**
 * @param {TableData} whole
 * @param {Span[]} intervals
 * @param {Choices} choices
 */
function overviewPanel(whole, intervals, choices) {
  const card = element("div", "card");
  const open = (/** @type {string} */ category) => {
    choices.set({ category }, "pushState");
    document.getElementById("keys")?.scrollIntoView();
    document.querySelector("input")?.focus({ preventScroll: true });
  };
  choices.watch(["since", "until"], () => {
    const span = chosenWindow(choices);
    const data = span ? tableInWindow(whole, intervals, span) : whole;
    card.replaceChildren(new Table(data, 12, (row) => () => open(row[0][0])).node);
  });
  const node = panel("overview", whole.title);
  if (whole.columns[0].addsUp === "time") {
    node.firstElementChild?.append(
      element("span", "hint", element("i", "measured"), "measured self time"),
      element("span", "hint", element("i", "estimated"), "~ estimated"),
    );
  }
  node.append(card);
  return node;
}

/**
 * @param {string} id
 * @param {TableData} tree
 * @param {Choices} choices
 */
function treePanel(id, tree, choices) {
  const hint = element("span", "hint", "Click or Enter zooms, arrows move, Esc resets");
  const asTable = element("details", "", element("summary", "hint", "As a table"));
  asTable.append(new Table(tree, 40).node);
  const node = panel(id, tree.title, hint);
  node.append(element("div", "card", new FlameGraph(tree, `${id}-frames`).node, asTable));
  // A tree is of the whole run.
  choices.watch(["since", "until"], () => (node.hidden = chosenWindow(choices) !== null));
  return node;
}

/** All that the page has about one category and kind. */
class Card {
  /** @param {Section} section */
  constructor({ category, kind, keys, callers, spread, intervals, stacks }) {
    this.figure = element("div", "");
    /** @type {Row | undefined} */
    this.picked = undefined;
    this.keys = new Table(keys, 10, (row) => (row[2]?.plot ? () => this.pick(row) : undefined));
    const totals = element("span", "hint", grouped(keys.title));
    const header = element("header", "", element("h3", "name", category), badge(kind), totals);
    this.node = element("article", "card", header, this.keys.node, this.figure);

    /** @type {{table: Table, node: HTMLElement}[]} */
    this.parts = [{ table: this.keys, node: this.keys.node }];
    if (callers) this.addPart("callers", "Top callers", new Table(callers, 42));
    if (stacks.length) this.node.append(stackFlames(stacks));
    if (spread) this.addPart("spread", spread.title, new Table(spread, 10));
    if (intervals) this.addPart("intervals", intervals.title, new Table(intervals, 20));
  }

  /**
   * @param {string} className
   * @param {string} title
   * @param {Table} table
   */
  addPart(className, title, table) {
    const header = element("header", "", element("h4", "", title));
    const node = element("div", `part ${className}`, header, table.node);
    this.parts.push({ table, node });
    this.node.append(node);
  }

  /** @param {Row} row */
  pick(row) {
    this.picked = row;
    this.drawPlot();
    this.figure.scrollIntoView({ block: "nearest" });
  }

  /** @param {((name: string) => boolean) | null} test */
  filter(test) {
    for (const { table, node } of this.parts) {
      table.filter(test);
      node.hidden = table.matches.length === 0;
    }
    this.drawPlot();
  }

  /** The plot is always of a row that matches the search. */
  drawPlot() {
    const { matches, rowsAtOnce } = this.keys;
    const leaders = matches.slice(0, rowsAtOnce).filter((row) => row[2]?.plot);
    // The longest timer is often called once, which makes a dull plot.
    const first = leaders.find((row) => row[2]?.plot?.few.length !== 1) ?? leaders[0];
    const row = this.picked && matches.includes(this.picked) ? this.picked : first;
    const data = row?.[2]?.plot;
    this.figure.replaceChildren(...(data ? [plot(row[0].join(" · "), data)] : []));
  }
}

/**
 * @param {Section[]} sections
 * @param {Span[]} intervals
 * @param {Span} span
 * @returns {Section[]}
 */
function sectionsInWindow(sections, intervals, span) {
  const nothingElse = { callers: null, spread: null, intervals: null, stacks: [] };
  return sections
    .map(({ category, kind, keys }) => {
      return { category, kind, keys: tableInWindow(keys, intervals, span), ...nothingElse };
    })
    .filter(({ keys }) => keys.rows.length > 0);
}

/**
 * What the search leaves of the sections, each with the test for its rows. All the rows of a
 * category match if its own name does.
 * @param {Section[]} sections
 * @param {Choices} choices
 */
function searchSections(sections, choices) {
  const search = searchTest(choices);
  return sections.flatMap((section) => {
    if (!search || search(section.category)) return [{ section, test: null }];
    const tables = [section.keys, section.callers];
    const found = tables.some((table) => table?.rows.some(([names]) => names.some(search)));
    return found ? [{ section, test: /** @type {typeof search | null} */ (search) }] : [];
  });
}

/**
 * @param {Section} section
 * @param {Choices} choices
 */
function isChosen({ category }, choices) {
  return ["", category].includes(choices.get("category"));
}

/**
 * @param {ReportData} data
 * @param {Choices} choices
 */
function keyPanel(data, choices) {
  /** @type {WeakMap<Section, Card>} */
  const cards = new WeakMap();
  let sections = data.sections;
  let limit = CARDS_AT_ONCE;
  const list = element("div", "cards");
  const where = element("p", "hint where");
  where.setAttribute("role", "status");
  const search = searchBox(choices);
  const showAll = button("more", "Show all categories", () => {
    choices.set({ category: "" }, "pushState");
    search.focus();
  });
  const more = button("more", "Show more categories", () => {
    limit += CARDS_AT_ONCE;
    draw();
  });

  function draw() {
    const found = searchSections(sections, choices);
    const chosen = found.filter(({ section }) => isChosen(section, choices));
    const nodes = chosen.slice(0, limit).map(({ section, test }) => {
      const card = cards.get(section) ?? new Card(section);
      cards.set(section, card);
      card.filter(test);
      return card.node;
    });
    list.replaceChildren(...nodes);
    more.hidden = chosen.length <= limit;
    showAll.hidden = !choices.get("category");

    const others = searchTest(choices)
      ? found.filter((match) => !isChosen(match.section, choices))
      : [];
    const names = [...new Set(others.map(({ section }) => section.category))];
    const someNames = names.slice(0, 5).join(", ") + (names.length > 5 ? " and more" : "");
    const scope = [choices.get("category"), chosenWindow(choices) && "this window"].filter(Boolean);
    where.textContent = [
      chosen.length === 0 && `No key matches${scope.map((name) => ` in ${name}`).join("")}.`,
      names.length > 0 && `Other categories have matches: ${someNames}.`,
    ]
      .filter(Boolean)
      .join(" ");
  }

  choices.watch(["since", "until"], () => {
    const span = chosenWindow(choices);
    sections = span ? sectionsInWindow(data.sections, data.intervals, span) : data.sections;
  });
  choices.watch(["since", "until", "category", "search"], draw);
  const node = panel("keys", "Keys", showAll, search);
  node.append(where, list, more);
  return node;
}

/**
 * It plots the first keys of each category that is on show.
 * @param {ReportData} data
 * @param {Choices} choices
 */
function seriesPanel({ sections, intervals }, choices) {
  const series = new SeriesPlot(intervals, choices);
  choices.watch(["category", "search"], () => {
    const keys = searchSections(sections, choices)
      .filter(({ section }) => isChosen(section, choices))
      .flatMap(({ section: { category, keys: table }, test }) =>
        matchingRows(table.rows, test)
          .slice(0, STRIPS_AT_ONCE)
          .map((row, rank) => ({ category, row, rank })),
      );
    const first = [...keys].sort((a, b) => a.rank - b.rank).slice(0, STRIPS_AT_ONCE);
    series.show(keys.filter((key) => first.includes(key)));
  });
  return series.node;
}

/**
 * @param {ReportData} data
 * @param {Choices} choices
 */
function reportPanels(data, choices) {
  const { overview, sections, intervals, tree, sampledTree } = data;
  // The address may still have the window of an earlier page with the same file name.
  if (intervals.length === 0 && chosenWindow(choices)) choices.set({ since: "", until: "" });
  [overview, tree, sampledTree].forEach(unpack);
  for (const section of sections) {
    const { keys, callers, spread, stacks } = section;
    [keys, callers, spread, section.intervals, ...stacks].forEach(unpack);
  }
  return [
    intervals.length > 0 && seriesPanel(data, choices),
    overview && overviewPanel(overview, intervals, choices),
    tree && treePanel("timer", tree, choices),
    sampledTree && treePanel("sampled", sampledTree, choices),
    overview && keyPanel(data, choices),
  ].flatMap((node) => node || []);
}
