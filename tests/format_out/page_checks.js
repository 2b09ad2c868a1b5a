// Runs inside a page, after the page's own script. See html_test.cpp.

/** @param {string} selector */
const all = (selector) => /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);

/** @param {string} selector */
const texts = (selector) => all(selector).map((node) => node.textContent);

/**
 * @param {unknown} found
 * @param {unknown} expected
 */
function expect(found, expected) {
  const [a, b] = [JSON.stringify(found), JSON.stringify(expected)];
  if (a !== b) throw new Error(`found ${a}, expected ${b}`);
}

/**
 * @param {string} scope
 * @param {string} label
 */
function press(scope, label) {
  const found = all(`${scope} button`).find((node) => node.textContent === label && !node.hidden);
  if (!found) throw new Error(`no button ${label} in ${scope}`);
  found.click();
}

/** @param {string} key */
function type(key) {
  document.activeElement?.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
}

/** @param {string} query */
function search(query) {
  type("/");
  const input = /** @type {HTMLInputElement} */ (document.activeElement);
  input.value = query;
  input.dispatchEvent(new Event("input"));
}

const shownKeys = () => texts("#keys td:first-child");

function checkFlameGraph() {
  const widths = () => all(".flame button").map((node) => Math.round(parseFloat(node.style.width)));
  expect(texts(".flame button"), ["all timers", "main", "parse", "lex"]);
  expect(widths(), [100, 100, 60, 20]);
  all(".flame [tabindex='0']")[0].focus();
  type("ArrowDown");
  type("ArrowDown");
  expect(document.activeElement?.textContent, "parse");
  expect(texts(".readout"), ["parse6.00 µs (60.0%) · self 4.00 µs · 3 calls · Phase"]);
  press(".flame", "parse");
  expect(widths(), [100, 100, 100, 33]);
  type("Escape");
  expect(widths(), [100, 100, 60, 20]);
}

function checkReport() {
  expect(texts("h2")[0], "Where the time goes");
  expect(texts("#overview td:first-child"), ["GC", "Hot", "Phase", "Binding", "Heap"]);
  expect(texts("#overview td:nth-child(5)"), ["~480 µs", "~50.0 µs ± 1.96 µs", "10.0 µs", "", ""]);
  expect(all(".footnote").length, 1);
  checkFlameGraph();

  search("MA");
  expect(shownKeys(), ["major", "main"]);
  search("");
  press("#overview", "Phase");
  expect(shownKeys(), ["main", "parse", "lex"]);
  press("#keys", "Key");
  expect(shownKeys(), ["lex", "main", "parse"]);
  press("#keys", "Key");
  expect(shownKeys(), ["parse", "main", "lex"]);
  press("#keys", "lex");
  expect(texts("figcaption .name"), ["lex"]);
  press("#overview", "Heap");
  expect(texts("figure dd"), ["-5", "100", "120", "120", "120", "120"]);
  expect(all(".bin:not(.empty)").length > 1, true);

  const background = () => getComputedStyle(document.body).backgroundColor;
  const first = background();
  press(".masthead", "Light / dark");
  expect(background() === first, false);
  expect(all("[src], [href]").length, 0);
}

function checkScopes() {
  expect(texts("#flame .flame button"), ["all timers", "main", "parse", "lex", "parse", "late"]);
  expect(texts("#sampled .flame button"), ["all sampled scopes", "call", "slot"]);
  press("#sampled", "call");
  const readout = "call~8.00 µs (100.0%) · self ~5.00 µs · 100 calls · Methods";
  expect(texts("#sampled .readout"), [readout]);
  const figures = (/** @type {string} */ category) => {
    press("#overview", category);
    return texts("#keys tbody tr:first-child td").slice(0, 4);
  };
  expect(figures("Phase"), ["main", "1 open 10.0 µs", "4.00 µs", "1"]);
  expect(figures("Methods"), ["call", "1 open ~8.00 µs ± 980 ns", "~5.00 µs", "100"]);
  expect(texts("#keys th"), ["Key", "Total", "Self", "Calls", ""]);
  expect(figures("time"), ["all", "700 ns", "", "1"]);
  expect(texts("#keys .card > header .hint"), ["2 calls"]);
  expect(all(".footnote").length, 4);
}

function checkDiff() {
  const changes = ["+7", "~ +10.0 µs ± 2.77 µs", "0", "0", "0 ns"];
  expect(texts("#overview td:nth-child(6)"), changes);
  expect(shownKeys(), ["minor", "major", "full", "decode"]);
  expect(texts("#keys td:nth-child(8)"), ["+100.0%", "vanished", "new", "+20.0%"]);
  const bars = all("#keys .bar > *").map((bar) => [bar.className, parseInt(bar.style.width)]);
  expect(bars.flat(), ["up", 100, "down", 33, "up", 11, "up", 100]);
  press("#keys", "%");
  expect(shownKeys(), ["minor", "decode", "full", "major"]);
  search("hot");
  const figures = ["time", "~50.0 µs", "~60.0 µs", "~ +10.0 µs ± 2.77 µs"];
  expect(texts("#keys td").slice(3, 7), figures);
}

/** @param {number} names */
function checkAwkwardNames(names) {
  expect(all("script").length, 3);
  expect(all(".notice").length, names);
  expect(new Set(texts(".flame button")).size, names + 1);
  press("#overview", "Show more");
  press("#overview", "c");
  press("#keys", "Show more");
  expect(new Set(shownKeys()).size, names);
  search("script>d");
  expect(shownKeys(), ["\x3c/script>\x3cscript>document.body.remove()\x3c/script>"]);
}

function checkManyKeys() {
  expect(shownKeys().slice(0, 2), ["b", "a"]);
  expect(texts("#keys td:nth-child(2)")[0], "9,007,199,254,740,993");
  press("#keys", "Key");
  search("key 9999");
  expect(texts("#keys footer span"), ["10 of 11 that match, among 100,002 rows"]);
  search("");
  // The page stays quick because it stays small.
  expect(all("*").length < 500, true);
}

function checkEmpty() {
  expect(texts("main > p"), ["Nothing was recorded."]);
}

/**
 * Leaves only the verdict in the document.
 * @param {() => void} check
 */
function conclude(check) {
  let verdict = "passed";
  try {
    check();
  } catch (error) {
    verdict = error instanceof Error ? `${error.stack}` : `${error}`;
  }
  document.head.remove();
  document.body.replaceChildren(verdict);
}
