// Puts the page together.

const NAMES_IN_HEADING = 5;

/**
 * The theme follows the system's until the button is pressed.
 * @param {Choices} choices
 */
function themeButton(choices) {
  const { dataset } = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");
  const apply = () => (dataset.theme = choices.get("theme") || (system.matches ? "dark" : "light"));
  system.addEventListener("change", apply);
  choices.watch(["theme"], apply);
  return button("more", "Light / dark", () =>
    choices.set({ theme: dataset.theme === "dark" ? "light" : "dark" }),
  );
}

/** @param {Source} source */
function sourceHeading({ side, names, facts }) {
  const lines = names.map((name) => element("p", "command", name));
  const rest = lines.splice(NAMES_IN_HEADING);
  const node = element("div", "source", ...lines);
  if (side && names.length > 0) node.prepend(element("p", "side", side));
  if (rest.length > 0) {
    const details = element("details", "", element("summary", "hint", `and ${rest.length} more`));
    for (const line of rest) details.append(line);
    node.append(details);
  }
  node.append(element("p", "hint", facts.join(" · ")));
  return node;
}

/**
 * @param {ReportData | DiffData} data
 * @param {Choices} choices
 */
function masthead({ type, sources }, choices) {
  const firstNames = new Set(sources.flatMap(({ names }) => names.slice(0, 1)));
  document.title = `perftrack ${type} ${[...firstNames].join(" → ")}`;
  const heading = element("h1", "", `perftrack ${type}`);
  const text = element("div", "", heading, ...sources.map(sourceHeading));
  return element("header", "masthead", text, themeButton(choices));
}

function main() {
  /** @type {ReportData | DiffData} */
  const data = JSON.parse(document.getElementById("data")?.textContent ?? "");
  const choices = new Choices();
  const page = element("main", "", masthead(data, choices));
  for (const notice of data.notices) page.append(element("p", "notice", notice));
  if (data.verdict) page.append(element("p", "", data.verdict));
  page.append(
    ...(data.type === "report" ? reportPanels(data, choices) : diffPanels(data, choices)),
  );
  for (const line of data.footnotes) page.append(element("p", "hint footnote", line));
  document.body.append(page);
}

main();
