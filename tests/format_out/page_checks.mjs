// Uses each page as a reader would. html_test.cpp writes the pages, and the same reports in
// Markdown, to the current folder.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

import { Browser } from "./browser.mjs";
import { faintTexts, isInReach, layoutFaults, shownRows } from "./page_probes.mjs";

const browser = new Browser("profile");

/**
 * @param {string} selector
 * @param {string[]} expected
 */
async function expectTexts(selector, expected) {
  assert.deepEqual(await browser.texts(selector), expected);
}

/** @param {string[]} expected */
const expectKeys = (expected) => expectTexts("#keys tbody td:first-child", expected);

/** @param {string} query */
async function search(query) {
  await browser.run(() => document.querySelector("input")?.blur());
  await browser.press("/");
  await browser.run(() => document.querySelector("input")?.select());
  await browser.send("Input.insertText", { text: query });
}

/** @param {string} name The rows of a Markdown report, each with its heading and titles. */
function textRows(name) {
  const rows = [];
  let heading = "";
  /** @type {string[]} */
  let titles = [];
  for (const line of readFileSync(`${name}.md`, "utf8").split("\n")) {
    if (line.startsWith("###")) [heading, titles] = [line, []];
    if (!line.startsWith("| ")) continue;
    const cells = line.slice(1, -1).split(/(?<!\\)\|/);
    const texts = cells.map((cell) => cell.trim().replace(/^(· )*(\(\d+\) )?`(.*)`$/, "$3"));
    if (titles.length === 0) titles = texts;
    else rows.push({ heading, titles, texts: texts.map((text) => text.replaceAll("\\|", "|")) });
  }
  return rows;
}

/**
 * @param {string} name
 * @param {string[]} ignored The titles of figures that are not compared.
 */
async function expectAgreement(name, ignored = []) {
  const expected = textRows(name);
  const rows = await browser.run(shownRows);
  assert(rows.length > 0);
  for (const row of rows) {
    const agrees = expected.some(
      ({ heading, titles, texts }) =>
        heading.includes(row.category) &&
        row.names.every((text) => texts.includes(text)) &&
        row.figures.every(
          ([title, text]) => ignored.includes(title) || texts[titles.indexOf(title)] === text,
        ),
    );
    assert(agrees && row.figures.length > 0, `${name}.md lacks ${JSON.stringify(row)}`);
  }
}

/** @type {Record<string, () => Promise<void>>} */
const checks = {
  async everyPageIsWholeAndAgreesWithTheText() {
    for (const name of ["report", "scopes", "splits", "diff", "ratios"]) {
      await browser.open(`${name}.html`);
      await browser.run(() => document.querySelectorAll("details").forEach((d) => (d.open = true)));
      for (const theme of /** @type {const} */ (["dark", "light"])) {
        await browser.setSystemTheme(theme);
        assert.equal(await browser.run(() => document.documentElement.dataset.theme), theme);
        assert.deepEqual(await browser.run(faintTexts), [], `${name} is faint when ${theme}`);
        for (const width of [390, 700, 1280]) {
          await browser.resize(width);
          assert.deepEqual(await browser.run(layoutFaults), [], `${name} at ${width} px`);
          await expectAgreement(name);
        }
      }
    }
  },

  async lesserColumnsGoAndComeBack() {
    await browser.open("report.html");
    await browser.click("#overview button", "Functions");
    const all = [
      "key",
      "total",
      "share",
      "",
      "calls",
      "timed",
      "self",
      "mean",
      "p50",
      "p99",
      "max",
    ];
    await expectTexts("#keys th", all);
    await browser.resize(390);
    const narrow = await browser.texts("#keys th");
    assert(narrow.includes("total") && !narrow.includes("p50"), String(narrow));
    await browser.resize(1280);
    await expectTexts("#keys th", all);
  },

  async aPlotShowsNoMoreThanWasMeasured() {
    await browser.open("report.html");
    await browser.click("#overview button", "Functions");
    await expectTexts("figcaption .hint", ["3 of 13,069,851 calls were timed"]);
    await expectTexts(".value-label", ["12.0ms", "12.5ms", "16.5ms"]);
    await browser.click("#overview button", "Sizes");
    await expectTexts("figcaption .name", ["many"]);
    assert((await browser.texts(".bin:not(.empty)")).length > 12);
    await browser.click("#keys button", "few");
    await expectTexts(".value-label", ["0", "1", "2", "8"]);
  },

  async sortingByPointerAndKeyboard() {
    await browser.open("report.html");
    await browser.click("#overview button", "Phase");
    await expectKeys(["main", "parse", "lex"]);
    await browser.click("#keys th button", "calls");
    await expectKeys(["parse", "main", "lex"]);
    await browser.press("/");
    await browser.tabTo("#keys th.name button");
    await browser.press("Enter");
    await expectKeys(["lex", "main", "parse"]);
    await browser.press("Enter");
    await expectKeys(["parse", "main", "lex"]);
    await browser.open("sorted.html");
    await browser.click("#overview button", "Phase");
    await expectKeys(["lex", "main", "parse"]);
  },

  async searchFindsMatchesOrSaysWhere() {
    await browser.open("report.html");
    await search("MAJ ");
    await expectKeys(["major"]);
    await search("C:\\tmp");
    await expectKeys(["C:\\\\tmp"]);
    await browser.click("#overview button", "Phase");
    await expectTexts(".where", [
      "No key matches in Phase. Other categories have matches: Shares.",
    ]);
    await search("a");
    await browser.click("#keys td button", "main");
    await search("lex");
    await expectTexts("figcaption .name", ["lex"]);
  },

  async choicesOutlastReloadAndBack() {
    await browser.open("report.html");
    await browser.click("#overview button", "GC");
    await search("min");
    await browser.click(".masthead button", "Light");
    const expectChoices = async () => {
      await expectKeys(["minor"]);
      await expectTexts("#keys > header button", ["Show all categories"]);
      assert.equal(await browser.run(() => document.querySelector("input")?.value), "min");
      assert.equal(await browser.run(() => document.documentElement.dataset.theme), "dark");
    };
    await browser.load("Page.reload");
    await expectChoices();
    await browser.click("#overview button", "Heap");
    await browser.run(() =>
      new Promise((done) => {
        addEventListener("popstate", done);
        history.back();
      }).then(() => true),
    );
    await expectChoices();
  },

  async theReadoutStaysOnTheChosenFrame() {
    await browser.open("deep.html");
    await browser.click(".flame button", "level 9");
    await expectTexts(".readout .name", ["level 9"]);
    await browser.mouse("Moved", await browser.pointOn(".flame button", "level 12"), "none");
    await expectTexts(".tooltip .name", ["level 12"]);
    await expectTexts(".readout .name", ["level 9"]);
    await browser.press("ArrowDown", "Enter");
    await expectTexts(".readout > *", [
      "level 10",
      "total 30.0us · share 61.2% · self 1.00us · calls 1",
    ]);
    await browser.press("Escape");
    await expectTexts(".readout > *", ["all", "total 49.0us"]);
  },

  async aDeepAndWideFlameGraphIsInReach() {
    await browser.open("deep.html");
    await browser.resize(390);
    await browser.click(".flame .merged", "900 smaller frames");
    await expectTexts(".readout .name", ["callee 0"]);
    await browser.click(".pinned button", "Reset zoom");
    await browser.mouse("Moved", await browser.pointOn(".flame .merged"), "none");
    await expectTexts(".tooltip > *", ["900 smaller frames", "9.00us in all"]);
    assert(await browser.run(isInReach, ".readout"));
    await browser.click(".flame button", "level 39");
    assert(await browser.run(isInReach, ".flame button"));
    assert(await browser.run(isInReach, ".pinned button"));
  },

  async stacksHaveAFlameGraphForEachFigure() {
    await browser.open("splits.html");
    await browser.click("#overview button", "Store");
    await expectTexts(".stacks header button", ["by calls", "by self time"]);
    await browser.click(".stacks header button", "by self time");
    await browser.click(".flame button", "Scan");
    await expectTexts(".stacks .readout > *", [
      "Scan",
      "scan.cpp:30",
      "self time 180us · share 90.0%",
    ]);
    const frames = ["all", "scanner #1", "main", "Scan", "Get", "load"];
    await expectTexts(".stacks .flame button > :first-child", frames);
  },

  async aWindowAgreesWithSinceAndUntil() {
    const expectWindow = async () => {
      await expectTexts("#series code", ["--since 1s --until 2s"]);
      // Times are whole nanoseconds here, which the text rounds.
      await expectAgreement("window", ["time", "total"]);
      assert((await browser.texts("#keys td")).includes("180,000ns"));
      await expectTexts(".flame, .callers, .spread, figcaption", []);
    };
    await browser.open("splits.html");
    await browser.drag(
      await browser.pointOn(".series", "", 0.45),
      await browser.pointOn(".series", "", 0.3),
    );
    await expectWindow();
    await browser.load("Page.reload");
    await expectWindow();
    await browser.click("#series button", "Whole run");
    await expectAgreement("splits");
    await browser.press("ArrowRight", "Tab", "ArrowLeft");
    await expectWindow();
    await browser.press("ArrowLeft");
    await expectWindow();
    await browser.press("Escape");
    await expectTexts("#series code", []);
  },

  async aWindowMeansNothingWithoutASeries() {
    await browser.open("report.html");
    await browser.run(() => (location.hash = "since=1000&until=2000"));
    await browser.load("Page.reload");
    await expectAgreement("report");
  },

  async headingsNameWhatWasMeasured() {
    await browser.open("diff.html");
    await expectTexts(".source > *", [
      ...["Before", "old.json", ""],
      ...["After", "fib 30", "from new.json · on host · wall time 60.0ms"],
    ]);
    await browser.open("report.html");
    await expectTexts(".command", ["fib 30", "make all"]);
  },

  async namesStayText() {
    await browser.open("awkward.html");
    const count = (/** @type {string} */ css) =>
      browser.run((selector) => document.querySelectorAll(selector).length, css);
    assert.deepEqual([await count("script"), await count("[src], [href]")], [2, 0]);
    const notices = await count(".notice");
    await browser.click("#overview button", "Show more");
    await browser.click("#overview td button", "c");
    await browser.click("#keys button", "Show more");
    assert.equal(new Set(await browser.texts("#keys td.name:nth-child(2)")).size, notices);
    await search("script>d");
    await expectTexts("#keys td:nth-child(2)", [
      "</script><script>document.body.remove()</script>",
    ]);
  },

  async manyKeysAndHugeCounts() {
    await browser.open("many.html");
    await browser.click("#keys th button", "count");
    await browser.click("#keys th button", "count");
    await browser.click("#keys th button", "count");
    const counts = await browser.texts("#keys td:nth-child(2)");
    assert.deepEqual(counts.slice(0, 2), ["9,007,199,254,740,993", "9,007,199,254,740,992"]);
    await search("key 9999");
    await expectTexts("#keys footer span", ["10 of 11 that match, among 100,002 rows"]);
    // The page stays quick because it stays small.
    assert((await browser.run(() => document.querySelectorAll("*").length)) < 500);
  },

  async nothingRecorded() {
    await browser.open("empty.html");
    await expectTexts("main > p", ["Nothing was recorded."]);
  },
};

await browser.start();
for (const [name, check] of Object.entries(checks)) {
  try {
    await browser.resize(1280);
    await check();
    assert.deepEqual(browser.errors.splice(0), []);
  } catch (error) {
    console.error(name, error, ...browser.errors.splice(0));
    process.exitCode = 1;
  }
}
await browser.stop();
