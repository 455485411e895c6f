// Keys that work on every page.

import { h } from "../core/dom.js";
import { sessionInfo } from "../core/session.js";
import { SECTIONS } from "../pages/index.js";
import { showDialog } from "./dialogs.js";

/** Lists them in a dialog. */
export function showShortcuts() {
  /** @type {any[][]} */
  const rows = [
    ...SECTIONS.map(({ key, title }) => [["g", key], title]),
    [["/"], "Search or filter"],
    [["j", "k"], "Next or previous row"],
    [["←", "→"], "Move in the node map, an array's grid or a chart"],
    [["?"], "This list"],
  ];
  showDialog("Keys", h("dl.shortcuts", null, rows.map(([keys, meaning]) =>
    [h("dt", null, keys.map((key) => h("kbd", null, key))), h("dd", null, meaning)])));
}

/** @param {number} step */
function focusRow(step) {
  const rows = [...document.querySelectorAll("tbody tr:has(a)")];
  const present = rows.findIndex((row) => row.contains(document.activeElement));
  rows[Math.max(0, present + step)]?.querySelector("a")?.focus();
}

const ACTIONS = {
  "/": () => /** @type {HTMLElement | null} */ (document.querySelector("input[type=search]"))?.focus(),
  "?": showShortcuts,
  j: () => focusRow(1),
  k: () => focusRow(-1),
};

/** Starts listening, for as long as the document lasts. */
export function listenForShortcuts() {
  let previousKey;
  document.addEventListener("keydown", (event) => {
    const isTyping = event.target instanceof Element && event.target.closest("input, textarea, select, dialog");
    if (!sessionInfo() || isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
    const section = previousKey === "g" && SECTIONS.find(({ key }) => key === event.key);
    previousKey = event.key;
    if (section) location.hash = section.href;
    else if (Object.hasOwn(ACTIONS, event.key)) ACTIONS[event.key]();
    else return;
    event.preventDefault();
  });
}
