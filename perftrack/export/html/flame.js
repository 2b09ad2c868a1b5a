/**
 * @typedef {object} Frame
 * @property {string} name
 * @property {string} detail
 * @property {number} total
 * @property {Frame[]} children
 * @property {Frame} [parent]
 */

const TREES = {
  timer: { id: "flame", title: "Call tree", root: "all timers", mark: "" },
  sampled: { id: "sampled", title: "Sampled call tree", root: "all sampled scopes", mark: "~" },
};

/**
 * @param {TreeRow[]} rows
 * @param {keyof typeof TREES} kind
 */
function frameTree(rows, kind) {
  const { root, mark } = TREES[kind];
  /** @type {Frame[]} */
  const path = [{ name: root, detail: "", total: 0, children: [] }];
  for (const [name, module, category, calls, depth, total, self] of rows) {
    const detail = [`self ${mark}${duration(self)}`, counted(calls, "call"), category, module];
    const parent = path[depth];
    path[depth + 1] = {
      name,
      detail: detail.filter(Boolean).join(" · "),
      total,
      children: [],
      parent,
    };
    parent.children.push(path[depth + 1]);
    if (depth === 0) parent.total += total;
  }
  return path[0];
}

/** @param {string} name */
function frameHue(name) {
  let hash = 0;
  for (let i = 0; i < name.length; i++) hash = (hash * 31 + name.charCodeAt(i)) % 9973;
  return 8 + (hash % 42);
}

// Frames beyond these limits appear on zooming in.
const THINNEST_FRAME = 0.002;
const FLAME_LEVELS = 40;

/** The call tree from the top down. It is one stop for Tab, and the arrow keys move within it. */
class FlameGraph {
  /**
   * @param {TreeRow[]} rows
   * @param {keyof typeof TREES} kind
   */
  constructor(rows, kind) {
    const { id, title, mark } = TREES[kind];
    this.mark = mark;
    this.root = frameTree(rows, kind);
    this.current = this.root;
    /** @type {Map<Frame, HTMLButtonElement>} */
    this.buttons = new Map();
    this.levels = 0;
    this.area = element("div", `flame ${kind}-frames`);
    this.area.addEventListener("keydown", (event) => this.onKey(event));
    this.readout = element("footer", "readout");
    const hint = element("span", "hint", "Click or Enter zooms, arrows move, Esc resets");
    this.node = panel(id, title, ...(mark ? [element("span", "hint", "~ estimated")] : []), hint);
    this.node.append(element("div", "card", this.area, this.readout));
    this.zoom(this.root);
  }

  /** @param {Frame} target */
  zoom(target) {
    this.buttons.clear();
    this.levels = 0;
    const above = [];
    for (let frame = target.parent; frame && above.length < FLAME_LEVELS; frame = frame.parent) {
      above.unshift(frame);
    }
    above.forEach((frame, level) => this.draw(frame, level, 0, 1).classList.add("above"));
    this.drawBranch(target, above.length, 0, 1, FLAME_LEVELS);
    this.area.replaceChildren(...this.buttons.values());
    this.area.style.setProperty("--levels", String(this.levels));
    this.select(target);
  }

  /**
   * @param {Frame} frame
   * @param {number} level
   * @param {number} left
   * @param {number} width
   * @param {number} levelsLeft
   */
  drawBranch(frame, level, left, width, levelsLeft) {
    this.draw(frame, level, left, width);
    if (levelsLeft === 0) return;
    for (const child of frame.children) {
      const part = (width * child.total) / frame.total;
      if (!(part >= THINNEST_FRAME)) break;
      this.drawBranch(child, level + 1, left, part, levelsLeft - 1);
      left += part;
    }
  }

  /**
   * @param {Frame} frame
   * @param {number} level
   * @param {number} left
   * @param {number} width
   */
  draw(frame, level, left, width) {
    const made = button("", frame.name, () => this.zoomAndFocus(frame));
    made.tabIndex = -1;
    made.style.left = cssPercent(left);
    made.style.width = cssPercent(width);
    made.style.setProperty("--level", String(level));
    made.style.setProperty("--hue", String(frameHue(frame.name)));
    made.addEventListener("pointerenter", () => this.describe(frame));
    this.buttons.set(frame, made);
    this.levels = Math.max(this.levels, level + 1);
    return made;
  }

  /** @param {Frame} frame */
  zoomAndFocus(frame) {
    this.zoom(frame);
    this.buttons.get(frame)?.focus();
  }

  /** @param {Frame} frame */
  select(frame) {
    this.buttons.get(this.current)?.setAttribute("tabindex", "-1");
    this.buttons.get(frame)?.setAttribute("tabindex", "0");
    this.current = frame;
    this.describe(frame);
  }

  /** @param {Frame} frame */
  describe(frame) {
    const total = `${this.mark}${duration(frame.total)} (${percent(frame.total, this.root.total)})`;
    const figures = frame.detail ? `${total} · ${frame.detail}` : total;
    this.readout.replaceChildren(element("span", "name", frame.name), figures);
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    if (event.key === "Escape") return this.zoomAndFocus(this.root);
    const { parent, children } = this.current;
    const siblings = parent?.children ?? [];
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
