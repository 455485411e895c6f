// Sends a file to the route for its kind, and words the answer.

import { request, send } from "../../core/api.js";
import { plural, relativeTime, withLocalTimes } from "../../core/format.js";

/**
 * The master reads the file. This only looks for the keys that choose the route.
 * @param {string} text JSON, or YAML with its top keys at the starts of lines.
 * @returns {Api.Kind}
 */
export function kindOf(text) {
  let keys;
  try {
    keys = Object.keys(JSON.parse(text));
  } catch {
    keys = [...text.matchAll(/^["']?(\w+)["']?[ \t]*:/gm)].map((match) => match[1]);
  }
  if (keys.includes("steps")) return "pipeline";
  return ["array", "hyperparameters", "searcher"].some((key) => keys.includes(key)) ? "experiment" : "task";
}

/** @returns {string} For the header `Idempotency-Key`. `crypto.randomUUID` is missing without TLS. */
export function newSubmissionKey() {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

/**
 * @param {File} archive
 * @returns {Promise<string>} The workdir's id.
 */
export async function uploadWorkdir(archive) {
  // Not `request`, whose time limit is too short for a large archive.
  const response = await send("POST", "workdirs", { body: archive });
  return (await response.json()).id;
}

/**
 * @param {string} text
 * @param {string | null} workdir
 * @returns {Promise<import("../../ui/editor.js").Verdict>} What would happen.
 */
export async function check(text, workdir) {
  const kind = kindOf(text);
  const work = await request("POST", `${kind}s`, { query: { dry_run: true, workdir }, body: text });
  const message = `The ${kind} is valid. Nothing was submitted. ${outlook(work)}`;
  return { tone: "good", message, warnings: work.warnings };
}

/**
 * @param {Api.Work} work From a dry run.
 * @returns {string}
 */
function outlook(work) {
  if ("progress" in work) return `It has ${plural(work.progress.length, "step")}.`;
  if ("counts" in work) return `It has ${plural(work.counts.total ?? 0, work.is_array ? "element" : "trial")}.`;
  const start = work.queue?.estimated_start;
  const when = start ? `Estimated start: ${relativeTime(start)}.` : work.queue?.no_estimate;
  return withLocalTimes([work.message, work.reason !== "Admissible" && when].filter(Boolean).join(" "));
}
