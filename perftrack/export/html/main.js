// Puts the page together.

/** The theme follows the system's until the button is pressed. */
function themeButton() {
  const { dataset } = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");
  const choose = (/** @type {boolean} */ dark) => (dataset.theme = dark ? "dark" : "light");
  choose(system.matches);
  system.addEventListener("change", () => choose(system.matches));
  return button("more", "Light / dark", () => choose(dataset.theme !== "dark"));
}

/** @param {ReportData | DiffData} data */
function masthead({ type, processes }) {
  const commands = [...new Set(processes.map((process) => process.command))];
  const hosts = [...new Set(processes.map((process) => process.host))];
  const sum = (/** @type {"runs" | "wall"} */ field) =>
    processes.reduce((total, process) => total + process[field], 0);
  const title = commands.length > 1 ? counted(commands.length, "command") : (commands[0] ?? "");
  const facts = [
    hosts.length > 1 ? counted(hosts.length, "host") : hosts[0],
    sum("runs") > 0 && counted(sum("runs"), "run"),
    sum("wall") > 0 && `${duration(sum("wall"))} wall time`,
  ];
  document.title = `perftrack ${type} ${title}`;
  const heading = element("h1", "", element("small", "", `perftrack ${type}`), title);
  const subtitle = element("p", "hint", facts.filter(Boolean).join(" · "));
  return element("header", "masthead", element("div", "", heading, subtitle), themeButton());
}

function main() {
  /** @type {ReportData | DiffData} */
  const data = JSON.parse(document.getElementById("data")?.textContent ?? "");
  const page = element("main", "", masthead(data));
  for (const notice of data.notices) page.append(element("p", "notice", notice));
  page.append(...(data.type === "report" ? reportPanels(data) : diffPanels(data)));
  for (const line of data.footnotes) page.append(element("p", "hint footnote", line));
  document.body.append(page);
}

main();
