// Building elements. Text goes in as text nodes only, so no name can become markup.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/**
 * @param {string} className
 * @param {string} label
 * @param {() => void} action
 */
function button(className, label, action) {
  const made = element("button", className, label);
  made.addEventListener("click", action);
  return made;
}

/** @param {number} fraction */
function cssPercent(fraction) {
  return `${100 * fraction}%`;
}

/**
 * @param {number} fraction
 * @param {string} className
 */
function bar(fraction, className = "measured") {
  const fill = element("span", className);
  fill.style.width = cssPercent(fraction);
  return element("span", "track", ...(fraction > 0 ? [fill] : []));
}

/**
 * Steps of equal width, which stretch to the size of the element.
 * @param {number[]} heights
 * @param {number} tallest
 * @param {string} label
 */
function stepChart(heights, tallest, label) {
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  const path = document.createElementNS(svg.namespaceURI, "path");
  const steps = heights.map((height) => `V${tallest - height}h1`).join("");
  path.setAttribute("d", `M0 ${tallest}${steps}V${tallest}z`);
  svg.setAttribute("viewBox", `0 0 ${heights.length} ${tallest}`);
  svg.setAttribute("preserveAspectRatio", "none");
  svg.setAttribute("role", "img");
  svg.setAttribute("aria-label", label);
  svg.append(path);
  return svg;
}

/** @param {string} text Also its class, which gives it a colour. */
function badge(text) {
  return element("span", `badge ${text}`, text);
}

/**
 * @param {string} id
 * @param {string} title
 * @param {(Node | string)[]} tools
 */
function panel(id, title, ...tools) {
  const made = element("section", "", element("header", "", element("h2", "", title), ...tools));
  made.id = id;
  return made;
}

/**
 * Puts commas in the long whole numbers of a text.
 * @param {string | number} text
 */
function grouped(text) {
  return String(text).replace(/(?<![.\d])\d{4,}/g, (digits) =>
    digits.replace(/\B(?=(\d{3})+$)/g, ","),
  );
}
