// A text area for a file, and what the API says of that file.

import { h } from "../core/dom.js";
import { notice, warningNotices } from "./blocks.js";

/** @typedef {{tone: "good" | "bad", message: string, line?: number, warnings?: string[]}} Verdict */

/**
 * @param {{label: string, text: string, verdict: Verdict | null, onInput: (text: string) => void}} options
 * @returns {Content}
 */
export function fileEditor({ label, text, verdict, onInput }) {
  const lines = text.split("\n");
  return h("div.editor", null,
    h("div.numbers", { "aria-hidden": "true" },
      lines.map((_, index) => h("div", { class: index + 1 === verdict?.line && "faulty" }, index + 1))),
    h("textarea", {
      value: text,
      rows: Math.max(lines.length + 1, 10),
      wrap: "off",
      spellcheck: "false",
      autocapitalize: "off",
      "aria-label": label,
      oninput: (event) => onInput(event.target.value),
    }));
}

/**
 * @param {Verdict | null} verdict
 * @returns {Content}
 */
export function verdictNotices(verdict) {
  return h("div.stack", { id: "verdict", role: "status" },
    verdict && notice(verdict.tone, verdict.message),
    warningNotices(verdict?.warnings));
}

/**
 * @param {() => Promise<Verdict | null>} ask
 * @returns {Promise<Verdict | null>} Its verdict, or its error as one.
 */
export function verdictOf(ask) {
  return ask().catch((error) => ({ tone: "bad", message: error.message, line: error.line }));
}

/** The verdict is below the file, which may be longer than the window. */
export function scrollToVerdict() {
  document.getElementById("verdict")?.scrollIntoView({ block: "nearest" });
}
