// Draws a table. It sorts, filters and fits one, but never computes a figure.

const SPARKLINE_MARKS = "▁▂▃▄▅▆▇█";
const NAME_ORDER = new Intl.Collator("en", { numeric: true });

// In characters: the room for names that a bar gives way to, and the least that they get.
const AMPLE_ROOM = 56;
const LEAST_ROOM = 18;
// Rather than lose a column that is no more dispensable than this, names go above the figures.
const WORTH_STACKING = 2;

/** @param {Cell} cell */
function cellText(cell) {
  return Array.isArray(cell) ? cell[0] : String(cell);
}

/** @param {Cell} cell A blank comes below every figure. */
function cellValue(cell) {
  if (Array.isArray(cell)) return cell[1];
  return typeof cell === "number" ? cell : -Infinity;
}

/**
 * A row with no cells repeats those of the row above. This fills them in.
 * @param {TableData | null} table
 */
function unpack(table) {
  table?.rows.forEach((row, i) => {
    if (row[1].length === 0) row[1] = table.rows[i - 1][1];
  });
}

/**
 * @param {Cell} a
 * @param {Cell} b
 */
function compareFigures(a, b) {
  const [x, y] = [cellValue(a), cellValue(b)];
  if (x !== y) return x < y ? -1 : 1;
  // Doubles cannot tell huge counts apart, but their digits can.
  return x > Number.MAX_SAFE_INTEGER ? NAME_ORDER.compare(cellText(a), cellText(b)) : 0;
}

/**
 * The rows with a name that matches. In a tree, a root and all below it stay or go together.
 * @param {Row[]} rows
 * @param {((name: string) => boolean) | null} test
 */
function matchingRows(rows, test) {
  if (!test) return rows;
  const matches = [];
  for (let first = 0, end = 0; first < rows.length; first = end) {
    let found = false;
    do found ||= rows[end][0].some(test);
    while (rows[++end]?.[2]?.depth);
    for (let i = first; found && i < end; i++) matches.push(rows[i]);
  }
  return matches;
}

/**
 * @param {Column} column
 * @param {Cell} cell
 * @param {Row} row
 */
function drawCell({ type, title }, cell, [, cells, extras]) {
  const text = cellText(cell);
  if (type === "bar") {
    return bar(cellValue(cell), cellText(cells[0]).startsWith("~") ? "estimated" : "measured");
  }
  if (text === "") return "";
  if (type === "sparkline") {
    const heights = [...text].map((mark) => SPARKLINE_MARKS.indexOf(mark));
    return stepChart(heights, SPARKLINE_MARKS.length - 1, text);
  }
  if (title === "kind" || text === "new" || text === "vanished") return badge(text);
  return element("span", title === "%" ? (extras?.trend ?? "") : "", grouped(text));
}

/** Only the rows on show are in the document, so a table's size does not slow the page. */
class Table {
  /**
   * @param {TableData} data
   * @param {number} rowsAtOnce
   * @param {(row: Row) => (() => void) | undefined} actionOf What a click on the last name does.
   */
  constructor(data, rowsAtOnce, actionOf = () => undefined) {
    this.data = data;
    this.rowsAtOnce = rowsAtOnce;
    this.actionOf = actionOf;
    this.rows = data.rows;
    this.matches = data.rows;
    this.limit = rowsAtOnce;
    /** @type {((name: string) => boolean) | null} */
    this.test = null;
    // A column with nothing in it needs no title.
    this.columns = data.columns
      .map((column, index) => ({ ...column, index }))
      .filter(({ type, index }) => type === "bar" || data.rows.some((row) => row[1][index] !== ""));

    this.head = element("tr", "", ...this.headers());
    this.body = element("tbody", "");
    this.table = element("table", "", element("thead", "", this.head), this.body);
    this.box = element("div", "scroller", this.table);
    this.status = element("span", "");
    this.status.setAttribute("role", "status");
    this.more = button("more", "Show more", () => {
      this.limit += 200;
      this.draw();
    });
    this.footer = element("footer", "", this.status, this.more);
    const notes = data.notes.map((note) => element("p", "hint note", grouped(note)));
    this.node = element("div", "", this.box, ...notes, this.footer);
    this.draw();

    // Fitting changes the height of the table, so an element with no height reports the width.
    const ruler = element("div", "");
    this.node.prepend(ruler);
    new ResizeObserver(() => this.fit()).observe(ruler);
  }

  headers() {
    const isTree = this.rows.some((row) => row[2]?.depth);
    /** @type {(title: string, type: string, compare?: (a: Row, b: Row) => number) => Node} */
    const header = (title, type, compare) => {
      const cell = element("th", type, title);
      cell.scope = "col";
      if (compare && !isTree)
        cell.replaceChildren(button("", title, () => this.sort(cell, compare)));
      return cell;
    };
    const names = this.data.names.map((title, i) =>
      header(title, "name", (a, b) => NAME_ORDER.compare(a[0][i], b[0][i])),
    );
    const figures = this.columns.map(({ title, type, index: i }) => {
      if (type === "figure") return header(title, type, (a, b) => compareFigures(a[1][i], b[1][i]));
      if (type !== "word") return header(title, type);
      return header(title, type, (a, b) =>
        NAME_ORDER.compare(cellText(a[1][i]), cellText(b[1][i])),
      );
    });
    return [...names, ...figures];
  }

  /**
   * Figures fall first and names rise; a second call turns the order round.
   * @param {HTMLElement} header
   * @param {(a: Row, b: Row) => number} compare
   */
  sort(header, compare) {
    const before = header.getAttribute("aria-sort");
    const rising = before ? before === "descending" : !header.classList.contains("figure");
    for (const other of this.head.children) other.removeAttribute("aria-sort");
    header.setAttribute("aria-sort", rising ? "ascending" : "descending");
    this.rows = [...this.data.rows].sort(rising ? compare : (a, b) => compare(b, a));
    this.filter(this.test);
  }

  /** @param {((name: string) => boolean) | null} test */
  filter(test) {
    this.test = test;
    this.matches = matchingRows(this.rows, test);
    this.limit = this.rowsAtOnce;
    this.draw();
  }

  /** @param {Row} row */
  drawRow(row) {
    const [names, cells, extras] = row;
    const action = this.actionOf(row);
    const nameCells = names.map((name, i) => {
      const last = i === names.length - 1;
      const text = element("div", "", last && action ? button("link", name, action) : name);
      text.style.setProperty("--length", `${name.length}ch`);
      if (last && extras?.depth) text.style.setProperty("--depth", String(extras.depth));
      return element("td", "name", text);
    });
    const figures = this.columns.map((column) =>
      element("td", column.type, drawCell(column, cells[column.index], row)),
    );
    return element("tr", "", ...nameCells, ...figures);
  }

  draw() {
    const shown = this.matches.slice(0, this.limit);
    this.body.replaceChildren(...shown.map((row) => this.drawRow(row)));
    const matching = this.test ? `${this.matches.length} that match, among ` : "";
    this.status.textContent = grouped(`${shown.length} of ${matching}${this.rows.length} rows`);
    this.more.hidden = shown.length === this.matches.length;
    this.footer.hidden = shown.length === this.rows.length;
    this.fit();
  }

  /** No figure is ever cut: lesser columns go, and if need be names get lines of their own. */
  fit() {
    if (this.box.clientWidth === 0) return;
    const lesser = this.columns.filter((column) => column.dispensable > 0);
    lesser.sort((a, b) => b.dispensable - a.dispensable);
    let dropped = 0;
    const show = () => {
      const gone = lesser.slice(0, dropped);
      this.table.style.setProperty("--figures", String(this.columns.length - dropped));
      for (const { cells } of this.table.rows) {
        this.columns.forEach((column, i) => {
          cells[this.data.names.length + i].hidden = gone.includes(column);
        });
      }
    };
    /** @type {(room: number, mayGo: (column: Column) => boolean) => boolean} */
    const fits = (room, mayGo) => {
      this.table.style.setProperty("--room", `${room}ch`);
      for (show(); this.box.scrollWidth > this.box.clientWidth; dropped++, show()) {
        if (dropped === lesser.length || !mayGo(lesser[dropped])) return false;
      }
      return true;
    };

    this.table.classList.remove("stacked");
    if (fits(AMPLE_ROOM, (column) => column.type === "bar")) return;
    // A name should take three lines at most.
    const longest = this.matches
      .slice(0, this.limit)
      .reduce((most, [names]) => Math.max(most, ...names.map((name) => name.length)), 0);
    const room = Math.min(AMPLE_ROOM, Math.max(LEAST_ROOM, Math.ceil(longest / 3)));
    if (fits(room, (column) => column.dispensable > WORTH_STACKING)) return;
    this.table.classList.add("stacked");
    dropped = lesser.filter((column) => column.type === "bar").length;
    fits(0, () => true);
  }
}
