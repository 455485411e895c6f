// The scrolling pane of a log. It draws itself, since lines come far more often than the page is refreshed.

import { h, render } from "../core/dom.js";
import { amount, dateTime, plural } from "../core/format.js";
import { LogBuffer, MAX_LINES, searchPattern } from "./buffer.js";
import { followLog } from "./follow.js";

/** @typedef {import("./buffer.js").Line} Line */
/**
 * @typedef {object} Settings
 * @property {string} rank Empty for all, as is `attempt`.
 * @property {string} attempt
 * @property {string} search
 * @property {boolean} searchesAll Whether the whole log is read for matches, not only its end.
 * @property {boolean} showsRanks
 * @property {boolean} showsTimes
 * @property {boolean} hasTaskEnded
 * @property {Record<number, string>} endings How each attempt ended, by its number.
 */

const DRAW_GAP_MS = 150;
/** Lets typing finish before the whole log is read again. */
const SEARCH_DELAY_MS = 400;
const BOTTOM_SLACK_PX = 24;
const CLOCK = new Intl.DateTimeFormat(undefined, { timeStyle: "medium", hourCycle: "h23" });
const STATUS_WORDS = {
  connecting: "Connecting…",
  following: "Following",
  retrying: "The log's stream broke. Retrying…",
  ended: "End of the log",
};

export class LogViewer {
  element = document.createElement("div");
  #taskId;
  #viewSignal;
  /** It is set by `update`, before anything is drawn. */
  #settings = /** @type {Settings} */ ({});
  #source;
  #look;
  #stream;
  #buffer;
  #status;
  #error;
  /** @type {number | null} */
  #timer = null;
  #matches = 0;
  /** Unchanged descriptions are skipped by `render`. @type {WeakMap<Line, Content>} */
  #described = new WeakMap();
  /** @type {{rows: Content[], total: number}} */
  #shown = { rows: [], total: 0 };

  /**
   * @param {number} taskId
   * @param {AbortSignal} signal
   */
  constructor(taskId, signal) {
    this.#taskId = taskId;
    this.#viewSignal = signal;
    signal.addEventListener("abort", () => this.#stream?.abort());
    document.addEventListener("selectionchange", () => this.#drawSoon(), { signal });
  }

  /** @param {Settings} settings */
  update(settings) {
    const endingsBefore = JSON.stringify(this.#settings.endings);
    this.#settings = settings;
    const source = JSON.stringify([settings.rank, settings.attempt, settings.searchesAll ? settings.search : ""]);
    const look = JSON.stringify([source, settings.search, settings.showsRanks, settings.showsTimes]);
    if (source !== this.#source) this.#follow();
    if (look !== this.#look) {
      this.#described = new WeakMap();
      this.#draw({ jumps: true });
    } else if (JSON.stringify(settings.endings) !== endingsBefore) {
      this.#drawSoon();
    }
    this.#source = source;
    this.#look = look;
  }

  /** Starts afresh, with an empty buffer. */
  #follow() {
    const { rank, attempt, search, searchesAll } = this.#settings;
    const only = searchesAll ? searchPattern(search) : null;
    this.#stream?.abort();
    const { signal } = (this.#stream = new AbortController());
    this.#buffer = new LogBuffer(only);
    this.#status = "connecting";
    const start = () => followLog(this.#taskId, { rank, attempt, tail: only ? null : MAX_LINES }, signal, {
      hasTaskEnded: () => this.#settings.hasTaskEnded,
      onLines: (lines) => {
        this.#buffer.add(lines);
        this.#drawSoon();
      },
      onLive: (lines) => {
        this.#buffer.setLive(lines);
        this.#drawSoon();
      },
      onStatus: (status, error) => {
        this.#status = status;
        this.#error = error;
        this.#drawSoon();
      },
    });
    setTimeout(start, only ? SEARCH_DELAY_MS : 0);
  }

  /** Draws once for many changes. */
  #drawSoon() {
    this.#timer ??= setTimeout(() => {
      this.#timer = null;
      if (this.#buffer && !this.#viewSignal.aborted) this.#draw({ jumps: false });
    }, DRAW_GAP_MS);
  }

  /** @returns {boolean} Whether the reader has scrolled back or is selecting, so that the lines must stay put. */
  #isHeld() {
    const pane = this.element.querySelector(".log");
    if (!pane) return false;
    const selection = getSelection();
    const isSelecting = selection?.isCollapsed === false && pane.contains(selection.anchorNode);
    return isSelecting || pane.scrollHeight - pane.scrollTop - pane.clientHeight > BOTTOM_SLACK_PX;
  }

  /** @param {{jumps: boolean}} options Whether to show the newest lines even if the reader is elsewhere. */
  #draw({ jumps }) {
    const isHeld = !jumps && this.#isHeld();
    if (!isHeld) this.#shown = { rows: this.#rows(), total: this.#buffer.total };
    const { rows, total } = this.#shown;
    const unseen = this.#buffer.total - total;
    render(this.element, [
      h("div.log", { tabindex: 0, role: "region", "aria-label": "Log lines", onscroll: () => this.#drawSoon() },
        rows, !rows.length && h("p.muted", null, this.#whyEmpty())),
      h("div.log-status", null,
        h("span.muted", null, [STATUS_WORDS[this.#status], this.#extent()].filter(Boolean).join(" · ")),
        isHeld && h("button.small", { onclick: () => this.#draw({ jumps: true }) },
          unseen ? `Show ${plural(unseen, "new line")}` : "Go to the end")),
    ]);
    const pane = this.element.querySelector(".log");
    if (pane && !isHeld) pane.scrollTop = pane.scrollHeight;
  }

  /** @returns {Content[]} */
  #rows() {
    const pattern = searchPattern(this.#settings.search);
    const lines = [...this.#buffer.lines, ...this.#buffer.live].filter((line) => !pattern || pattern.test(line.text));
    this.#matches = lines.length;
    /** @type {Content[]} */
    const rows = [];
    const { endings } = this.#settings;
    const isFromTheStart = !pattern && !this.#settings.attempt && !this.#isCut();
    let attempt = isFromTheStart ? 1 : lines[0]?.attempt;
    for (const line of lines) {
      if (line.attempt > attempt) {
        // The attempts between these two wrote nothing.
        const before = new Set([endings[attempt], endings[line.attempt - 1]]);
        rows.push(divider([...before, `Attempt ${line.attempt} begins.`]));
        attempt = line.attempt;
      }
      if (!this.#described.has(line)) this.#described.set(line, describeLine(line, pattern, this.#settings));
      rows.push(this.#described.get(line));
    }
    // So that the last lines of a dead attempt do not pass for those of one that has written nothing yet.
    if (lines.length && !pattern && endings[attempt]) rows.push(divider([endings[attempt]]));
    return rows;
  }

  /** @returns {boolean} Whether the log may have earlier lines than those held. */
  #isCut() {
    const { lines, total } = this.#buffer;
    return total > lines.length || total >= MAX_LINES;
  }

  /** @returns {string} How much of the log is on show. */
  #extent() {
    const { search, searchesAll } = this.#settings;
    const { lines, total } = this.#buffer;
    const matches = plural(this.#matches, "matching line");
    if (search && searchesAll) return total > lines.length ? `the last ${matches} of ${amount(total)}` : matches;
    const held = `${this.#isCut() ? "the last " : ""}${plural(lines.length, "line")}`;
    return search ? `${matches} in ${held}` : held;
  }

  /** @returns {string} */
  #whyEmpty() {
    if (this.#status === "refused") return this.#error.message;
    if (this.#status === "connecting") return "";
    if (this.#settings.search) return "No line matches.";
    return this.#status === "ended" ? "Nothing was written." : "Nothing has been written yet.";
  }
}

/**
 * @param {(string | undefined)[]} sentences
 * @returns {Content}
 */
function divider(sentences) {
  const words = sentences.filter(Boolean).join(" ");
  return h("div.divider", { key: words }, words);
}

/**
 * @param {Line} line
 * @param {RegExp | null} pattern
 * @param {Settings} settings
 * @returns {Content}
 */
function describeLine({ key, time, rank, attempt, runs, text }, pattern, { showsRanks, showsTimes }) {
  // A match may span colours, so a search shows its marks in their place.
  const parts = pattern
    ? text.split(pattern).map((part, index) => (index % 2 ? h("mark", null, part) : part))
    : runs.map((run) => (run.style ? h("span", { class: run.style }, run.text) : run.text));
  return h("div.line", { key },
    showsTimes && h("span.gutter", { title: `${dateTime(time)}, attempt ${attempt}` }, CLOCK.format(new Date(time))),
    showsRanks && h("span.gutter", null, `[${rank}]`),
    h("span.text", null, parts));
}
