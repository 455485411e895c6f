// How far a search has come.

import { h } from "../../core/dom.js";
import { amount } from "../../core/format.js";

/** @typedef {Record<string, number>} Counts */

const KINDS = [
  { field: "succeeded", words: "Succeeded", tone: "tone-good" },
  { field: "stopped_early", words: "Stopped early", tone: "tone-changing" },
  { field: "failed", words: "Failed", tone: "tone-bad" },
  { field: "cancelled", words: "Cancelled", tone: "tone-plain" },
  { field: "running", words: "Running", tone: "tone-active" },
  { field: "paused", words: "Paused", tone: "tone-paused" },
  { field: "queued", words: "Queued", tone: "tone-warning" },
];

/**
 * @param {Counts} counts
 * @returns {number}
 */
export function endedTrials(counts) {
  return counts.succeeded + counts.stopped_early + counts.failed + counts.cancelled;
}

/**
 * @param {Counts} counts
 * @returns {Content}
 */
export function progressBar(counts) {
  const present = KINDS.filter(({ field }) => counts[field]);
  const label = present.map(({ field, words }) => `${words}: ${counts[field]}`).join(", ") || "No trials yet";
  return h("span.progress", { role: "img", "aria-label": label, title: label }, present.map(({ field, tone }) =>
    h("span", { key: field, class: tone, style: { width: `${(100 * counts[field]) / counts.total}%` } })));
}

/**
 * @param {Counts} counts
 * @returns {Content}
 */
export function progressLegend(counts) {
  const entry = (words, count, tone) =>
    count > 0 && h("span", null, h("span.swatch", { class: tone }), words, h("span.muted", null, amount(count)));
  return h("div.legend", null,
    KINDS.map(({ field, words, tone }) => entry(words, counts[field], tone)),
    entry("Not made", counts.total - counts.created, null));
}
