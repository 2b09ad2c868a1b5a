// The plot of a series, and the window of time that the reader chooses on it.

/** @param {number} milliseconds Exactly, as --since and --until take it. */
function seconds(milliseconds) {
  return `${milliseconds / 1000}s`;
}

/**
 * @param {Choices} choices
 * @returns {Span | null}
 */
function chosenWindow(choices) {
  const [since, until] = [parseInt(choices.get("since")), parseInt(choices.get("until"))];
  return since < until ? [since, until] : null;
}

/**
 * The table for the intervals whose middle is in a window, as --since and --until choose them. It
 * keeps only the figures that add up, and gives them whole, so that the page rounds nothing.
 * @param {TableData} table
 * @param {Span[]} intervals
 * @param {Span} span
 * @returns {TableData}
 */
function tableInWindow(table, intervals, [since, until]) {
  const inside = intervals.map(([start, end]) => {
    const middle = Math.floor((start + end) / 2);
    return middle >= since && middle < until;
  });
  const adding = table.columns.filter((column) => column.addsUp);
  const columns = table.columns.filter(
    ({ addsUp, type }) => addsUp || type === "word" || type === "bar",
  );
  /** @type {Row[]} */
  const rows = [];
  for (const [names, cells, extras] of table.rows) {
    const parts = extras?.series?.filter(([interval]) => inside[interval]) ?? [];
    if (parts.length === 0) continue;
    /** @type {(column: Column) => Cell} */
    const cellOf = (column) => {
      const whole = cells[table.columns.indexOf(column)];
      if (!column.addsUp || whole === "") return whole;
      const sum = parts.reduce((all, part) => all + BigInt(part[1 + adding.indexOf(column)]), 0n);
      const mark = cellText(whole).match(/^(~|>=)/)?.[0] ?? "";
      return [`${mark}${sum}${column.addsUp === "time" ? "ns" : ""}`, Number(sum)];
    };
    rows.push([names, columns.map(cellOf)]);
  }
  rows.sort((a, b) => compareFigures(b[1][0], a[1][0]));
  const barAt = columns.findIndex((column) => column.type === "bar");
  for (const [, cells] of barAt < 0 ? [] : rows) {
    cells[barAt] = ["", cellValue(cells[0]) / cellValue(rows[0][1][0])];
  }
  return { title: "in the window", notes: [], names: table.names, columns, rows };
}

/** A strip for each of a few keys. Dragging over them, or moving a handle, chooses the window. */
class SeriesPlot {
  /**
   * @param {Span[]} intervals
   * @param {Choices} choices
   */
  constructor(intervals, choices) {
    this.choices = choices;
    // A window begins and ends where an interval does.
    this.edges = [...new Set(intervals.flat())].sort((a, b) => a - b);
    /** @type {Span} */
    this.whole = [this.edges[0], this.edges[this.edges.length - 1]];
    this.span = this.whole;

    this.strips = element("div", "");
    this.shades = [element("div", "shade"), element("div", "shade")];
    this.handles = [this.handle(0, "Start of the window"), this.handle(1, "End of the window")];
    this.area = element("div", "series", this.strips, ...this.shades, ...this.handles);
    this.area.addEventListener("pointerdown", (event) => this.drag(event));
    const axis = element(
      "div",
      "axis",
      ...this.whole.map((ms) => element("span", "", seconds(ms))),
    );
    this.options = element("code", "name");
    this.advice = element("span", "");
    this.clear = button("more", "Whole run", () => {
      this.choose(this.whole);
      this.handles[0].focus();
    });
    const status = element("div", "readout", this.options, this.advice);
    status.setAttribute("role", "status");
    const footer = element("footer", "", status, this.clear);
    this.node = panel("series", "Over time");
    this.node.append(element("div", "card", element("figure", "", this.area, axis), footer));
    choices.watch(["since", "until"], () => this.mark(chosenWindow(choices) ?? this.whole));
  }

  /** @param {{category: string, row: Row}[]} keys */
  show(keys) {
    const strips = keys.map(({ category, row: [names, , extras] }) => {
      const name = [category, ...names].join(" · ");
      const peak = element("span", "hint", `peak ${extras?.peak}/s`);
      const label = element("div", "label", element("span", "name", name), peak);
      return element("div", "strip", label, stepChart(extras?.rates ?? [], 99, `Rate of ${name}`));
    });
    this.strips.replaceChildren(...strips);
  }

  /**
   * @param {0 | 1} end
   * @param {string} label
   */
  handle(end, label) {
    const made = element("div", "handle");
    made.tabIndex = 0;
    made.setAttribute("role", "slider");
    made.setAttribute("aria-label", label);
    made.setAttribute("aria-valuemin", String(this.whole[0]));
    made.setAttribute("aria-valuemax", String(this.whole[1]));
    made.addEventListener("keydown", (event) => this.onKey(end, event));
    return made;
  }

  /**
   * @param {0 | 1} end
   * @param {KeyboardEvent} event
   */
  onKey(end, event) {
    if (event.key === "Escape") return this.choose(this.whole);
    const [since, until] = this.span;
    const edges = this.edges.filter((edge) => (end === 0 ? edge < until : edge > since));
    const page = Math.ceil(this.edges.length / 10);
    /** @type {Record<string, number>} */
    const moves = {
      ArrowLeft: -1,
      ArrowDown: -1,
      ArrowRight: 1,
      ArrowUp: 1,
      PageDown: -page,
      PageUp: page,
      Home: -Infinity,
      End: Infinity,
    };
    if (!(event.key in moves) || edges.length === 0) return;
    event.preventDefault();
    const at = edges.filter((edge) => edge < this.span[end]).length + moves[event.key];
    const edge = edges[Math.max(0, Math.min(edges.length - 1, at))];
    this.choose(end === 0 ? [edge, until] : [since, edge]);
  }

  /** @param {PointerEvent} down */
  drag(down) {
    if (down.button !== 0) return;
    const [first, last] = this.whole;
    const timeAt = (/** @type {PointerEvent} */ { clientX }) => {
      const { left, width } = this.area.getBoundingClientRect();
      return first + ((clientX - left) / width) * (last - first);
    };
    const grabbed = this.handles.findIndex((handle) => handle === down.target);
    const anchor = grabbed < 0 ? timeAt(down) : this.span[1 - grabbed];
    /** @type {(event: PointerEvent) => Span} Every interval that the drag has touched. */
    const spanTo = (event) => {
      const [from, to] = [Math.min(anchor, timeAt(event)), Math.max(anchor, timeAt(event))];
      const since = this.edges.filter((edge) => edge <= from && edge < last).pop() ?? first;
      return [since, this.edges.find((edge) => edge >= to && edge > since) ?? last];
    };
    const before = this.span;
    const dragging = new AbortController();
    /** @type {(type: `pointer${"move" | "up" | "cancel"}`, act: (span: Span) => void) => void} */
    const on = (type, act) => {
      const listener = (/** @type {PointerEvent} */ event) => {
        if (type !== "pointermove") dragging.abort();
        act(spanTo(event));
      };
      this.area.addEventListener(type, listener, { signal: dragging.signal });
    };
    this.area.setPointerCapture(down.pointerId);
    on("pointermove", (span) => this.mark(span));
    on("pointerup", (span) => this.choose(span));
    on("pointercancel", () => this.mark(before));
  }

  /** @param {Span} span */
  isWhole([since, until]) {
    return since === this.whole[0] && until === this.whole[1];
  }

  /** @param {Span} span */
  choose(span) {
    const [since, until] = this.isWhole(span) ? ["", ""] : span.map(String);
    this.mark(span);
    this.choices.set({ since, until });
  }

  /** @param {Span} span */
  mark(span) {
    this.span = span;
    const [first, last] = this.whole;
    span.forEach((ms, end) => {
      const at = Math.max(0, Math.min(1, (ms - first) / (last - first)));
      this.shades[end].style.left = cssPercent(end === 0 ? 0 : at);
      this.shades[end].style.width = cssPercent(end === 0 ? at : 1 - at);
      this.handles[end].style.left = cssPercent(at);
      this.handles[end].setAttribute("aria-valuenow", String(ms));
      this.handles[end].setAttribute("aria-valuetext", seconds(ms));
    });
    const whole = this.isWhole(span);
    this.clear.disabled = this.options.hidden = whole;
    this.options.textContent = `--since ${seconds(span[0])} --until ${seconds(span[1])}`;
    this.advice.textContent = whole
      ? "Drag over the plot, or move a handle with the arrow keys, to choose a window."
      : "The tables show what adds up in this window. A report with these options has the rest.";
  }
}
