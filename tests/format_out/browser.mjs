// One tab of headless Chromium, driven through the DevTools protocol with real input events.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { pathToFileURL } from "node:url";

/** @typedef {{x: number, y: number}} Point */

/** @type {Record<string, number>} */
const KEY_CODES = { Tab: 9, Enter: 13, Escape: 27, End: 35, Home: 36, "/": 191 };

export class Browser {
  /** @param {string} profile A folder for Chromium's own files. */
  constructor(profile) {
    const flags = [
      "--headless",
      "--disable-gpu",
      "--disable-quic",
      "--no-first-run",
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
      "--remote-debugging-pipe",
      `--user-data-dir=${profile}`,
      ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
    ];
    this.process = spawn(process.env.CHROMIUM ?? "chromium", flags, {
      stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"],
    });
    this.requests = /** @type {import("node:stream").Writable} */ (this.process.stdio[3]);
    this.replies = /** @type {import("node:stream").Readable} */ (this.process.stdio[4]);
    this.lastId = 0;
    /** @type {string | undefined} */
    this.sessionId = undefined;
    /** @type {string[]} What the page's script has thrown. */
    this.errors = [];

    let unread = "";
    this.replies.setEncoding("utf8").on("data", (text) => {
      const messages = (unread + text).split("\0");
      unread = messages.pop() ?? "";
      for (const message of messages.map((json) => JSON.parse(json))) {
        this.replies.emit(String(message.id ?? message.method), message);
      }
    });
    this.replies.on("Runtime.exceptionThrown", ({ params: { exceptionDetails: details } }) =>
      this.errors.push(details.exception?.description ?? details.text),
    );
  }

  async start() {
    const { targetId } = await this.send("Target.createTarget", { url: "about:blank" });
    const { sessionId } = await this.send("Target.attachToTarget", { targetId, flatten: true });
    this.sessionId = sessionId;
    await this.send("Page.enable");
    await this.send("Runtime.enable");
    await this.send("Emulation.setFocusEmulationEnabled", { enabled: true });
  }

  async stop() {
    const ended = once(this.process, "exit");
    this.requests.write(`${JSON.stringify({ id: ++this.lastId, method: "Browser.close" })}\0`);
    await ended;
  }

  /**
   * @param {string} method
   * @param {object} params
   */
  async send(method, params = {}) {
    const id = ++this.lastId;
    this.requests.write(`${JSON.stringify({ id, method, params, sessionId: this.sessionId })}\0`);
    const [{ result, error }] = await once(this.replies, String(id));
    if (error) throw new Error(`${method}: ${error.message}`);
    return result;
  }

  /**
   * Calls a function inside the page.
   * @template {unknown[]} Arguments
   * @template Result
   * @param {(...values: Arguments) => Result} action
   * @param {Arguments} values
   * @returns {Promise<Awaited<Result>>}
   */
  async run(action, ...values) {
    const { result, exceptionDetails } = await this.send("Runtime.evaluate", {
      expression: `(${action})(...${JSON.stringify(values)})`,
      awaitPromise: true,
      returnByValue: true,
    });
    if (exceptionDetails) throw new Error(exceptionDetails.exception.description);
    return result.value;
  }

  /** Waits until the page has drawn all that has happened. */
  async settle() {
    await this.run(
      () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
    );
  }

  /**
   * @param {string} method One that loads a document.
   * @param {object} params
   */
  async load(method, params = {}) {
    const loaded = once(this.replies, "Page.loadEventFired");
    await this.send(method, params);
    await loaded;
    await this.settle();
  }

  /** @param {string} path */
  async open(path) {
    // From the same page, the browser might only change the address.
    await this.load("Page.navigate", { url: "about:blank" });
    await this.load("Page.navigate", { url: pathToFileURL(path).href });
  }

  /** @param {number} width */
  async resize(width) {
    const metrics = { width, height: 800, deviceScaleFactor: 1, mobile: false };
    await this.send("Emulation.setDeviceMetricsOverride", metrics);
    await this.settle();
  }

  /** @param {"light" | "dark"} value */
  async setSystemTheme(value) {
    const features = [{ name: "prefers-color-scheme", value }];
    await this.send("Emulation.setEmulatedMedia", { features });
    await this.settle();
  }

  /** @param {string} selector The text of each match that is on show. */
  texts(selector) {
    return this.run(
      (css) =>
        [...document.querySelectorAll(css)]
          .filter((node) => node.getClientRects().length > 0)
          .map((node) => node.textContent ?? ""),
      selector,
    );
  }

  /**
   * Scrolls to the first match whose text starts so, and returns a point on it.
   * @param {string} selector
   * @param {string} start
   * @param {number} across From 0 at its left edge to 1 at its right.
   */
  async pointOn(selector, start = "", across = 0.5) {
    const point = await this.run(
      (css, text, fraction) => {
        const found = [...document.querySelectorAll(css)].find(
          (node) => node.getClientRects().length > 0 && node.textContent?.startsWith(text),
        );
        if (!found) throw new Error(`no ${css} starts with "${text}"`);
        found.scrollIntoView({ block: "center" });
        const { left, top, width, height } = found.getBoundingClientRect();
        return { x: left + width * fraction, y: top + height / 2 };
      },
      selector,
      start,
      across,
    );
    await this.settle();
    return point;
  }

  /**
   * @param {"Moved" | "Pressed" | "Released"} action
   * @param {Point} point
   * @param {"left" | "none"} button
   */
  async mouse(action, point, button = "left") {
    const event = { type: `mouse${action}`, ...point, button, clickCount: 1 };
    await this.send("Input.dispatchMouseEvent", event);
  }

  /**
   * @param {Point} from
   * @param {Point} to
   */
  async drag(from, to) {
    await this.mouse("Moved", from, "none");
    await this.mouse("Pressed", from);
    if (to !== from) await this.mouse("Moved", to);
    await this.mouse("Released", to);
    await this.settle();
  }

  /**
   * @param {string} selector
   * @param {string} start
   */
  async click(selector, start) {
    const point = await this.pointOn(selector, start);
    await this.drag(point, point);
  }

  /** @param {string[]} keys */
  async press(...keys) {
    for (const key of keys) {
      const event = { key, windowsVirtualKeyCode: KEY_CODES[key] };
      const text = key === "Enter" ? "\r" : key.length === 1 ? key : undefined;
      await this.send("Input.dispatchKeyEvent", { type: "keyDown", ...event, text });
      await this.send("Input.dispatchKeyEvent", { type: "keyUp", ...event });
    }
  }

  /** @param {string} selector Presses Tab until a match has the focus. */
  async tabTo(selector) {
    for (let presses = 0; presses < 100; presses++) {
      await this.press("Tab");
      if (await this.run((css) => document.activeElement?.matches(css), selector)) return;
    }
    throw new Error(`Tab does not reach ${selector}`);
  }
}
