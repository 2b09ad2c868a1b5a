// A tree's table, drawn as a flame graph from the top down.

/**
 * @typedef {object} Frame
 * @property {string} name
 * @property {string} position Its file and line, or the part that a root is in.
 * @property {() => string} figures
 * @property {number} weight
 * @property {Frame[]} children
 * @property {Frame} [parent]
 * @property {string} [rest] The weight of it and its later siblings, as text.
 * @property {boolean} [merged] It stands for its children, which are too thin to draw.
 */

// Frames beyond these limits appear on zooming in.
const THINNEST_FRAME = 0.005;
const FLAME_LEVELS = 64;
// Of the frames above the one zoomed to, only the root and these few are drawn.
const NEAREST_ANCESTORS = 4;

/** @param {TableData} table */
function frameTree({ names: titles, columns, rows, whole }) {
  const figures = () => `${columns[0].title} ${grouped(whole ?? "")}`;
  /** @type {Frame[]} */
  const path = [{ name: "all", position: "", figures, weight: 0, children: [] }];
  for (const [names, cells, extras] of rows) {
    const depth = extras?.depth ?? 0;
    const parent = path[depth];
    const position = names.slice(0, -1).join(" ");
    const showsPosition = titles[0] === "at" || depth === 0;
    const describe = (/** @type {Column} */ { type, title }, /** @type {number} */ i) =>
      type === "figure" && cells[i] !== "" ? [`${title} ${grouped(cellText(cells[i]))}`] : [];
    path[depth + 1] = {
      name: names[names.length - 1],
      position: showsPosition ? position : "",
      figures: () =>
        [...columns.flatMap(describe), showsPosition ? "" : position].filter(Boolean).join(" · "),
      weight: Math.max(0, cellValue(cells[0])),
      children: [],
      parent,
      rest: extras?.rest,
    };
    parent.children.push(path[depth + 1]);
    if (depth === 0) parent.weight += path[1].weight;
  }
  return path[0];
}

/**
 * One frame for the last children of a parent.
 * @param {Frame} parent
 * @param {Frame[]} children
 * @returns {Frame}
 */
function mergedFrame(parent, children) {
  return {
    name: `${grouped(children.length)} smaller ${children.length === 1 ? "frame" : "frames"}`,
    position: "",
    figures: () => `${grouped(children[0].rest ?? "")} in all`,
    weight: children.reduce((sum, child) => sum + child.weight, 0),
    children,
    parent,
    merged: true,
  };
}

/** @param {string} name */
function frameHue(name) {
  let hash = 0;
  for (let i = 0; i < name.length; i++) hash = (hash * 31 + name.charCodeAt(i)) % 9973;
  return 8 + (hash % 42);
}

/** @param {Frame} frame */
function frameDetails({ name, position, figures }) {
  return [
    element("span", "name", name),
    ...(position ? [element("span", "name position", position)] : []),
    element("span", "figures", figures()),
  ];
}

/** It is one stop for Tab, and the arrow keys move within it. */
class FlameGraph {
  /**
   * @param {TableData} table
   * @param {string} className Chooses the colours.
   */
  constructor(table, className) {
    this.root = frameTree(table);
    this.current = this.root;
    /** @type {Map<Frame, HTMLButtonElement>} */
    this.buttons = new Map();
    this.levels = 0;
    this.area = element("div", `flame ${className}`);
    this.area.addEventListener("keydown", (event) => this.onKey(event));
    this.area.addEventListener("pointerleave", () => (this.tooltip.hidden = true));
    this.tooltip = element("div", "tooltip");
    this.tooltip.setAttribute("role", "tooltip");
    this.readout = element("div", "readout");
    this.readout.setAttribute("role", "status");
    this.reset = button("more", "Reset zoom", () => this.zoomAndFocus(this.root));
    const footer = element("footer", "pinned", this.readout, this.reset);
    this.node = element("div", "", this.area, this.tooltip, footer);
    this.zoom(this.root);
  }

  /** @param {Frame} target */
  zoom(target) {
    this.buttons.clear();
    this.levels = 0;
    const above = [];
    for (let frame = target.parent; frame; frame = frame.parent) {
      if (above.length < NEAREST_ANCESTORS || frame === this.root) above.unshift(frame);
    }
    above.forEach((frame, level) => this.draw(frame, level, 0, 1).classList.add("above"));
    this.drawBranch(target, above.length, 0, 1);
    this.area.replaceChildren(...this.buttons.values());
    this.area.style.setProperty("--levels", String(this.levels));
    this.reset.disabled = target === this.root;
    this.tooltip.hidden = true;
    this.select(target);
  }

  /**
   * @param {Frame} frame
   * @param {number} level
   * @param {number} left
   * @param {number} width
   */
  drawBranch(frame, level, left, width) {
    this.draw(frame, level, left, width);
    if (frame.weight === 0) return;
    const widthOf = (/** @type {Frame} */ child) => (width * child.weight) / frame.weight;
    for (const [i, child] of frame.children.entries()) {
      if (widthOf(child) < THINNEST_FRAME || level + 1 === FLAME_LEVELS) {
        // A gap here would look like the parent's own time.
        const rest = mergedFrame(frame, frame.children.slice(i));
        if (rest.weight > 0) this.draw(rest, level + 1, left, widthOf(rest));
        return;
      }
      this.drawBranch(child, level + 1, left, widthOf(child));
      left += widthOf(child);
    }
  }

  /**
   * @param {Frame} frame
   * @param {number} level
   * @param {number} left
   * @param {number} width
   */
  draw(frame, level, left, width) {
    const made = button(frame.merged ? "merged" : "", "", () => this.zoomAndFocus(frame));
    made.append(element("span", "", frame.name));
    if (frame.position) made.append(element("span", "position", frame.position));
    made.tabIndex = -1;
    made.style.left = cssPercent(left);
    made.style.width = cssPercent(width);
    made.style.setProperty("--level", String(level));
    made.style.setProperty("--hue", String(frameHue(frame.name)));
    made.addEventListener("pointermove", (event) => this.showTooltip(frame, event));
    this.buttons.set(frame, made);
    this.levels = Math.max(this.levels, level + 1);
    return made;
  }

  /**
   * The pointer has a tooltip of its own, so the readout stays on the frame that was chosen.
   * @param {Frame} frame
   * @param {PointerEvent} event
   */
  showTooltip(frame, { clientX, clientY, pointerType }) {
    if (pointerType === "touch") return;
    const { tooltip } = this;
    tooltip.replaceChildren(...frameDetails(frame));
    tooltip.hidden = false;
    const room = document.documentElement.clientWidth - tooltip.offsetWidth;
    const below = clientY + 18 + tooltip.offsetHeight < innerHeight;
    tooltip.style.left = `${Math.max(0, Math.min(clientX + 12, room - 4))}px`;
    tooltip.style.top = `${below ? clientY + 18 : clientY - 8 - tooltip.offsetHeight}px`;
  }

  /** @param {Frame} frame */
  zoomAndFocus(frame) {
    // Of very many equal frames, none would be wide enough even then.
    const tooMany = frame.merged && frame.children[0].weight < frame.weight * THINNEST_FRAME;
    const target = tooMany ? frame.children[0] : frame;
    this.zoom(target);
    this.buttons.get(target)?.focus();
  }

  /** @param {Frame} frame */
  select(frame) {
    this.buttons.get(this.current)?.setAttribute("tabindex", "-1");
    this.buttons.get(frame)?.setAttribute("tabindex", "0");
    this.current = frame;
    this.readout.replaceChildren(...frameDetails(frame));
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    if (event.key === "Escape") return this.zoomAndFocus(this.root);
    const { parent, children, merged } = this.current;
    const siblings = merged ? [] : (parent?.children ?? []);
    const at = siblings.indexOf(this.current);
    /** @type {Record<string, Frame | undefined>} */
    const moves = {
      ArrowUp: parent,
      ArrowDown: children[0],
      ArrowLeft: siblings[at - 1],
      ArrowRight: siblings[at + 1],
    };
    if (!(event.key in moves)) return;
    event.preventDefault();
    const next = moves[event.key];
    if (!next) return;
    if (!this.buttons.has(next)) this.zoom(next);
    this.select(next);
    this.buttons.get(next)?.focus();
  }
}

/**
 * The flame graphs of one category's stacks, with a button for each figure.
 * @param {TableData[]} tables
 */
function stackFlames(tables) {
  const holder = element("div", "");
  const choose = (/** @type {number} */ chosen) => {
    holder.replaceChildren(new FlameGraph(tables[chosen], "stack-frames").node);
    buttons.forEach((made, i) => made.setAttribute("aria-pressed", String(i === chosen)));
  };
  const buttons = tables.map(({ title }, i) => button("more", title, () => choose(i)));
  choose(0);
  const header = element("header", "", element("h4", "", "Stacks"), ...buttons);
  return element("div", "part stacks", header, holder);
}
