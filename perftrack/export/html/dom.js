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
 * @param {number} part
 * @param {number} whole
 * @param {string} className
 */
function bar(part, whole, className) {
  const fill = element("span", className);
  fill.style.width = cssPercent(whole > 0 ? Math.min(1, Math.abs(part) / whole) : 0);
  return element("span", "bar", ...(part === 0 ? [] : [fill]));
}

/** @param {string} text Also its class, which gives it a colour. */
function badge(text) {
  return element("span", `badge ${text}`, text);
}

/**
 * A time, with a badge if some of its calls had not ended.
 * @param {Node | string} time
 * @param {string} label Empty if all had.
 */
function markOpen(time, label) {
  return label ? element("span", "", element("span", "badge open", label), " ", time) : time;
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

/** @param {(query: string) => void} search Gets the query in lower case. */
function searchBox(search) {
  const input = element("input", "");
  input.type = "search";
  input.placeholder = "Search keys ( / )";
  input.setAttribute("aria-label", "Search keys");
  input.addEventListener("input", () => search(input.value.toLowerCase()));
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === input) return;
    event.preventDefault();
    input.focus();
  });
  return input;
}

/**
 * @template T
 * @param {T[]} items
 * @param {(item: T) => number} size
 */
function largest(items, size) {
  return items.reduce((most, item) => Math.max(most, Math.abs(size(item))), 0);
}
