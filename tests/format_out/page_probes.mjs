// Functions that run inside a page, and so can use nothing else from this file.

/** Each row on show: its category, its names, and its figures by their titles. */
export function shownRows() {
  return [...document.querySelectorAll("tbody tr")].flatMap((row) => {
    const titles = [...(row.closest("table")?.querySelectorAll("th") ?? [])];
    const cells = [...row.querySelectorAll("td")];
    if (!cells.some((cell) => cell.getClientRects().length > 0)) return [];
    const figures = cells.flatMap((cell, i) => {
      if (cell.hidden || cell.matches(".name, .bar")) return [];
      const text = cell.querySelector("svg")?.getAttribute("aria-label") ?? cell.textContent;
      return [[titles[i].textContent ?? "", text?.replaceAll(",", "") ?? ""]];
    });
    return {
      category: row.closest("article")?.querySelector("h3")?.textContent ?? "",
      names: cells.filter((cell) => cell.matches(".name")).map((cell) => cell.textContent),
      figures,
    };
  });
}

/** What is cut, out of reach, on top of something else, or broken into scraps. */
export function layoutFaults() {
  const shown = (/** @type {string} */ css) =>
    [...document.querySelectorAll(css)].filter((node) => node.getClientRects().length > 0);
  const faults = [];
  for (const box of shown("html, .card, .scroller, .few, .figure, .word, .readout")) {
    if (box.scrollWidth > box.clientWidth) faults.push(`too wide: ${box.textContent}`);
  }
  for (const labels of [shown(".mark > span"), shown(".axis > span, dl > div")]) {
    const boxes = labels.map((label) => label.getBoundingClientRect());
    boxes.forEach((a, i) => {
      const meets = (/** @type {DOMRect} */ b) =>
        a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
      if (boxes.slice(0, i).some(meets)) faults.push(`collides: ${labels[i].textContent}`);
    });
  }
  for (const name of shown("td.name > div")) {
    const lines = Math.round(name.clientHeight / parseFloat(getComputedStyle(name).lineHeight));
    const text = name.textContent ?? "";
    if (lines > Math.ceil(text.length / 12) || lines > Math.max(4, text.length / 30)) {
      faults.push(`${lines} lines: ${text}`);
    }
  }
  return faults;
}

/** The texts whose contrast with what is behind them is under 4.5:1. */
export function faintTexts() {
  const canvas = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  if (!canvas) throw new Error("no canvas");
  /** @param {string[]} layers From the back. */
  const luminance = (layers) => {
    for (const layer of layers) {
      canvas.fillStyle = layer;
      canvas.fillRect(0, 0, 1, 1);
    }
    const [red, green, blue] = [...canvas.getImageData(0, 0, 1, 1).data]
      .map((byte) => byte / 255)
      .map((part) => (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4));
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
  };
  return [...document.querySelectorAll("main *")].flatMap((node) => {
    if (![...node.childNodes].some((child) => child instanceof Text && child.data.trim()))
      return [];
    const layers = [];
    for (let at = /** @type {Element | null} */ (node); at; at = at.parentElement) {
      layers.unshift(getComputedStyle(at).backgroundColor);
    }
    const ratio = luminance(layers) / luminance([getComputedStyle(node).color]);
    return Math.max(ratio, 1 / ratio) < 4.5 ? [node.textContent] : [];
  });
}

/** @param {string} selector Whether the first match is on the screen, with nothing over it. */
export function isInReach(selector) {
  const node = document.querySelector(selector);
  const { left, top, width, height } = node?.getBoundingClientRect() ?? new DOMRect();
  return Boolean(node?.contains(document.elementFromPoint(left + width / 2, top + height / 2)));
}
