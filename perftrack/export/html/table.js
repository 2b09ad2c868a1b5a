/**
 * @template Row
 * @typedef {object} Column
 * @property {string} title
 * @property {"name" | "word" | "figure" | "chart"} type
 * @property {(row: Row) => Node | string} show
 * @property {(row: Row) => string | number | bigint} [value] What it sorts by.
 */

/**
 * A sortable table. Only the rows on show are in the document, so its size does not slow the page.
 * @template Row
 */
class Table {
  /**
   * @param {Column<Row>[]} columns
   * @param {Row[]} rows
   * @param {number} rowsAtOnce
   */
  constructor(columns, rows, rowsAtOnce) {
    this.columns = columns;
    this.rows = rows;
    this.matches = rows;
    this.rowsAtOnce = rowsAtOnce;
    this.limit = rowsAtOnce;
    /** @type {(row: Row) => boolean} */
    this.keep = () => true;
    this.headers = columns.map((column) => this.header(column));
    this.body = element("tbody", "");
    this.status = element("span", "");
    this.status.setAttribute("role", "status");
    this.more = button("more", "Show more", () => {
      this.limit += 200;
      this.draw();
    });
    this.footer = element("footer", "", this.status, this.more);
    const head = element("thead", "", element("tr", "", ...this.headers));
    const scroller = element("div", "scroller", element("table", "", head, this.body));
    this.node = element("div", "", scroller, this.footer);
    this.draw();
  }

  /** @param {Column<Row>} column */
  header(column) {
    const title = column.value ? button("", column.title, () => this.sort(column)) : column.title;
    const cell = element("th", column.type, title);
    cell.scope = "col";
    return cell;
  }

  /**
   * Figures fall first and names rise; a second call turns the order round.
   * @param {Column<Row>} column
   */
  sort(column) {
    const { value } = column;
    if (!value) return;
    const header = this.headers[this.columns.indexOf(column)];
    const before = header.getAttribute("aria-sort");
    const rising = before ? before === "descending" : column.type !== "figure";
    for (const other of this.headers) other.removeAttribute("aria-sort");
    header.setAttribute("aria-sort", rising ? "ascending" : "descending");
    const sign = rising ? 1 : -1;
    this.rows = this.rows
      .map((row) => ({ row, by: value(row) }))
      .sort((a, b) => (a.by < b.by ? -sign : a.by > b.by ? sign : 0))
      .map(({ row }) => row);
    this.filter(this.keep);
  }

  /** @param {(row: Row) => boolean} keep */
  filter(keep) {
    this.keep = keep;
    this.matches = this.rows.filter(keep);
    this.limit = this.rowsAtOnce;
    this.draw();
  }

  draw() {
    const shown = this.matches.slice(0, this.limit);
    const cells = (/** @type {Row} */ row) =>
      this.columns.map((column) => element("td", column.type, column.show(row)));
    this.body.replaceChildren(...shown.map((row) => element("tr", "", ...cells(row))));
    const filtered = this.matches.length < this.rows.length;
    const matching = filtered ? `${grouped(this.matches.length)} that match, among ` : "";
    const rows = counted(this.rows.length, "row");
    this.status.textContent = `${grouped(shown.length)} of ${matching}${rows}`;
    this.more.hidden = shown.length === this.matches.length;
    this.footer.hidden = shown.length === this.rows.length;
  }
}

/**
 * @template Row
 * @param {string} title
 * @param {(row: Row) => string} value
 * @param {(row: Row) => Node | string} show
 * @param {"name" | "word"} type
 * @returns {Column<Row>}
 */
function textColumn(title, value, show = value, type = "name") {
  return { title, type, value, show };
}

/**
 * @template Row
 * @param {string} title
 * @param {(row: Row) => number | bigint} value
 * @param {(row: Row) => Node | string} show
 * @returns {Column<Row>}
 */
function figureColumn(title, value, show = (row) => grouped(value(row))) {
  return { title, type: "figure", value, show };
}
