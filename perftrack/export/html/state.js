// What the reader has chosen. It is kept in the address, so it outlasts a reload and can be shared.

/** @typedef {"theme" | "category" | "search" | "since" | "until"} Choice */

class Choices {
  constructor() {
    this.values = new URLSearchParams(location.hash.slice(1));
    /** @type {(() => void)[]} */
    this.watchers = [];
    addEventListener("popstate", () => {
      // Going back a step within the page keeps the theme.
      const theme = this.get("theme");
      this.values = new URLSearchParams(location.hash.slice(1));
      this.set(theme ? { theme } : {});
    });
  }

  /** @param {Choice} name */
  get(name) {
    return this.values.get(name) ?? "";
  }

  /**
   * @param {Partial<Record<Choice, string>>} changes An empty value removes the choice.
   * @param {"replaceState" | "pushState"} how With "pushState", Back undoes it.
   */
  set(changes, how = "replaceState") {
    for (const [name, value] of Object.entries(changes)) {
      if (value) this.values.set(name, value);
      else this.values.delete(name);
    }
    for (const watcher of this.watchers) watcher();
    const address = new URL(location.href);
    address.hash = String(this.values);
    history[how](null, "", address);
  }

  /**
   * Calls `draw` now, and whenever one of these choices changes.
   * @param {Choice[]} names
   * @param {() => void} draw
   */
  watch(names, draw) {
    let drawn = "";
    const watcher = () => {
      const now = JSON.stringify(names.map((name) => this.get(name)));
      if (now === drawn) return;
      drawn = now;
      draw();
    };
    this.watchers.push(watcher);
    watcher();
  }
}

/** @param {Choices} choices */
function searchBox(choices) {
  const input = element("input", "");
  input.type = "search";
  input.placeholder = "Search names ( / )";
  input.setAttribute("aria-label", "Search names");
  input.addEventListener("input", () => choices.set({ search: input.value }));
  choices.watch(["search"], () => {
    if (input.value !== choices.get("search")) input.value = choices.get("search");
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === input) return;
    event.preventDefault();
    input.focus();
  });
  return input;
}

/**
 * The test of whether a name matches the search, or null if there is none. A backslash is shown
 * doubled, and is found whether it is typed once or twice.
 * @param {Choices} choices
 */
function searchTest(choices) {
  const typed = choices.get("search").trim().toLowerCase();
  if (!typed) return null;
  const spellings = [...new Set([typed, typed.replaceAll("\\", "\\\\")])];
  return (/** @type {string} */ name) => {
    const lower = name.toLowerCase();
    return spellings.some((spelling) => lower.includes(spelling));
  };
}
