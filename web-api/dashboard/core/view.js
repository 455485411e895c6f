// Runs one page: loads its data, draws it, and keeps it fresh.

import { emptyState } from "../ui/blocks.js";
import { ApiError, MAX_PAGE_SIZE, request } from "./api.js";
import { fixedElement, h, render } from "./dom.js";
import { watchTaskEvents } from "./events.js";
import { currentRoute, linkWith, replaceRoute } from "./route.js";
import { retryDelay, whileVisible } from "./waiting.js";

/**
 * @typedef {object} Page
 * @property {() => Promise<any>} load
 * @property {(data: any) => Content} draw
 * @property {((event: {task_id: number}) => boolean) | false} [watches] Which events matter. By default, all.
 * @property {number | false} [pollMs]
 * @property {string} [waitWords] Shown until the first load is done.
 */

/** Events do not tell of submissions, queue reasons, nodes or metrics. */
const POLL_MS = 5000;
const LEAST_GAP_MS = 1000;
/** A page that is costly to load rests this many times as long, so that open tabs cannot swamp the master. */
const REST_FACTOR = 3;

export class View {
  #root;
  #page;
  #data;
  #closing = new AbortController();
  #loading = new AbortController();
  #timer;
  #isLoading = false;
  #hasNews = false;
  #restsUntil = 0;
  #failures = 0;
  #loadedAt;

  /**
   * @param {HTMLElement} root
   * @param {string} path
   * @param {(view: View) => Page} makePage
   */
  constructor(root, path, makePage) {
    this.#root = root;
    this.path = path;
    this.signal = this.#closing.signal;
    this.query = currentRoute().query;
    this.#page = makePage(this);
    render(root, h("p.loading", null, this.#page.waitWords ?? "Loading…"));
    whileVisible(this.signal, (shown) => {
      this.refresh();
      if (this.#page.watches !== false) watchTaskEvents(shown, (event) => this.#notice(event));
    });
  }

  /** Ends its requests, streams and timers. */
  close() {
    this.#closing.abort();
    this.#loading.abort();
    clearTimeout(this.#timer);
    this.#showStale(null);
  }

  /**
   * @param {string} name
   * @returns {string} Empty if the address lacks the parameter.
   */
  param(name) {
    return this.query.get(name) ?? "";
  }

  /**
   * @param {Record<string, any>} changes
   * @param {{reload?: boolean}} [options] `reload: false` is for parameters that only change the drawing.
   */
  setParams(changes, { reload = true } = {}) {
    replaceRoute(linkWith(changes));
    this.queryChanged(reload);
  }

  /** @param {boolean} [reload] */
  queryChanged(reload = true) {
    this.query = currentRoute().query;
    this.redraw();
    if (reload) this.refresh();
  }

  /**
   * A request for use in `load`. A newer load aborts it.
   * @param {string} path
   * @param {object} [query]
   * @returns {Promise<any>}
   */
  get(path, query) {
    return request("GET", path, { query, signal: this.loadSignal });
  }

  /** @returns {AbortSignal} Aborted by a newer load. */
  get loadSignal() {
    return this.#loading.signal;
  }

  /**
   * @param {string} path
   * @param {object} [query]
   * @returns {Promise<any[]>} The items of every page.
   */
  async getAll(path, query) {
    const items = [];
    let cursor = null;
    do {
      const page = await this.get(path, { ...query, limit: MAX_PAGE_SIZE, cursor });
      items.push(...page.items);
      cursor = page.next_cursor;
    } while (cursor);
    return items;
  }

  /** Draws the data that it has. */
  redraw() {
    if (this.#data === undefined || this.signal.aborted) return;
    this.#show(h("div.page", null, this.#page.draw(this.#data)));
  }

  /** @returns {Promise<void>} Once the page is loaded afresh and drawn. */
  async refresh() {
    if (this.signal.aborted) return;
    clearTimeout(this.#timer);
    this.#loading.abort();
    const { signal } = (this.#loading = new AbortController());
    const started = performance.now();
    this.#isLoading = true;
    this.#hasNews = false;
    try {
      const data = await this.#page.load();
      if (signal.aborted) return;
      this.#data = data;
      this.#loadedAt = new Date();
      this.#failures = 0;
      this.#showStale(null);
      this.redraw();
      this.#rest(Math.max(LEAST_GAP_MS, (performance.now() - started) * REST_FACTOR));
    } catch (error) {
      if (signal.aborted) return;
      this.#showFailure(error);
      this.#rest(retryDelay(++this.#failures, error));
    }
  }

  /** @param {{task_id: number}} event */
  #notice(event) {
    const { watches } = this.#page;
    if (this.#hasNews || (watches && !watches(event))) return;
    this.#hasNews = true;
    if (!this.#isLoading) this.#refreshIn(this.#restsUntil - performance.now());
  }

  /** @param {number} milliseconds The least time until the next load. */
  #rest(milliseconds) {
    this.#isLoading = false;
    this.#restsUntil = performance.now() + milliseconds;
    const pollMs = this.#page.pollMs ?? POLL_MS;
    if (this.#hasNews || this.#failures) this.#refreshIn(milliseconds);
    else if (pollMs) this.#refreshIn(Math.max(milliseconds, pollMs));
  }

  /** @param {number} milliseconds */
  #refreshIn(milliseconds) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => document.hidden || this.refresh(), milliseconds);
  }

  /** @param {any} error */
  #showFailure(error) {
    if (!(error instanceof ApiError)) console.error(error);
    if (error.isPassing) return this.#showStale(error);
    this.#data = undefined;
    this.#showStale(null);
    const title = { 403: "Not for your role", 404: "Not found" }[error.status] ?? "This page cannot be shown";
    const wayOut = h("a.button", { href: "#/" }, "Go to the overview");
    this.#show([h("h1.unseen", null, title), emptyState(title, error.message, wayOut)]);
  }

  /** @param {Error | null} error */
  #showStale(error) {
    const age = this.#loadedAt ? `This view is from ${this.#loadedAt.toLocaleTimeString()}. ` : "";
    const retry = h("button.small", { onclick: () => this.refresh() }, "Retry now");
    const banner = error && h("p", null, h("strong", null, `${age}Retrying…`), error.message, retry);
    render(fixedElement("stale"), banner);
  }

  /** @param {Content} content */
  #show(content) {
    render(this.#root, content);
    document.title = `${this.#root.querySelector("h1")?.textContent ?? "Dashboard"} · Berth`;
  }
}
