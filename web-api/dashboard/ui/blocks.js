// The small pieces that pages are made of.

import { h } from "../core/dom.js";
import { NOTHING, dateTime, relativeTime, withLocalTimes } from "../core/format.js";

const STATES_BY_TONE = {
  good: ["Succeeded", "Ready", "Healthy", "True"],
  active: ["Running"],
  changing: ["Starting", "Pulling", "Assigned"],
  ending: ["Pausing", "Stopping", "Terminating"],
  warning: ["Queued", "Pending", "Away", "Draining", "Disabled", "Cordoned", "Unknown"],
  paused: ["Paused", "Suspended"],
  bad: ["Failed", "Lost", "NotReady", "Quarantined", "Unhealthy"],
};

/**
 * @param {string} state Of a task, a pod, a node, a pool or a condition.
 * @returns {string} The class that sets `--tone`.
 */
export function toneOf(state) {
  return `tone-${Object.keys(STATES_BY_TONE).find((tone) => STATES_BY_TONE[tone].includes(state)) ?? "plain"}`;
}

/**
 * @param {string} state
 * @param {string} [words]
 * @returns {Content}
 */
export function badge(state, words = state) {
  return h("span.badge", { class: toneOf(state) }, words);
}

/**
 * @param {{title: string, parent?: string[], state?: string, subtitle?: Content}} heading
 * @param {...Content} tools
 * @returns {Content}
 */
export function pageHeader({ title, parent, state, subtitle }, ...tools) {
  return h("div.page-header", null,
    h("div.heading", null,
      parent && h("a.parent", { href: parent[1] }, `‹ ${parent[0]}`),
      h("div.title", null, h("h1", null, title), state && h("span", { id: "state", role: "status" }, badge(state))),
      subtitle && h("p.muted", null, subtitle)),
    h("div.tools", null, tools));
}

/**
 * @param {{title?: string, id?: string, tools?: Content}} heading
 * @param {...Content} body
 * @returns {Content}
 */
export function card({ title, id, tools }, ...body) {
  return h("section.card", { id, "aria-label": title },
    title && h("header", null, h("h2", null, title), h("div.tools", null, tools)),
    body);
}

/**
 * @param {string} title
 * @param {Content} advice What to do first.
 * @param {...Content} more
 * @returns {Content}
 */
export function emptyState(title, advice, ...more) {
  return h("div.empty", null, h("h3", null, title), h("p", null, advice), more);
}

/**
 * @param {string} text
 * @returns {Content}
 */
export function codeBlock(text) {
  return h("pre.code", { tabindex: 0 }, text);
}

/**
 * @param {"good" | "warning" | "bad" | "plain"} tone
 * @param {...Content} body
 * @returns {Content}
 */
export function notice(tone, ...body) {
  return h("div.notice", { class: `tone-${tone}`, role: tone === "bad" ? "alert" : null }, body);
}

/**
 * @param {string[]} [warnings] The master's.
 * @returns {Content}
 */
export function warningNotices(warnings = []) {
  return warnings.map((warning) => notice("warning", withLocalTimes(warning)));
}

/**
 * Stands where buttons are left out.
 * @param {string} sentence Says who has them.
 * @returns {Content}
 */
export function whoMay(sentence) {
  return h("span.muted", { id: "who-may" }, sentence);
}

/**
 * @param {Api.Work} work
 * @returns {Content} Why it is in its state.
 */
export function statusNotice({ state, reason, message }) {
  return h("div.notice", { id: "reason", class: toneOf(state) },
    h("strong", null, reason), " ", withLocalTimes(message));
}

/**
 * @param {string} reason
 * @param {string | null | undefined} message
 * @returns {Content}
 */
export function reasonWords(reason, message) {
  return [h("strong", null, reason), " ", h("span.muted", null, withLocalTimes(message))];
}

/**
 * @param {string} label
 * @param {Content} value
 * @param {Content} [detail]
 * @returns {Content}
 */
export function statistic(label, value, detail) {
  return h("div.card.statistic", null, h("span.muted", null, label), h("strong", null, value),
    h("span.muted", null, detail));
}

/**
 * @param {[string, Content][]} pairs Those without a value are left out.
 * @returns {Content}
 */
export function facts(pairs) {
  const known = pairs.filter(([, value]) => value || value === 0);
  return h("dl.facts", null, known.map(([name, value]) =>
    h("div", { key: name }, h("dt", null, name), h("dd", null, value))));
}

/**
 * @param {string | null | undefined} time
 * @returns {Content}
 */
export function timeAgo(time) {
  return time ? h("time", { datetime: time, title: dateTime(time) }, relativeTime(time)) : NOTHING;
}

/**
 * @param {string} colour
 * @returns {Content}
 */
export function swatch(colour) {
  return h("span.swatch", { style: { background: colour } });
}

/**
 * A bar, with upright marks at thresholds.
 * @param {{value: number, max: number, label: string, colour?: string, marks?: object}} options
 * @returns {Content}
 */
export function meter({ value, max, label, colour, marks = {} }) {
  const share = (part) => `${max ? Math.min(100, (100 * part) / max) : 0}%`;
  return h("span.meter", { role: "img", "aria-label": label, title: label },
    h("span.fill", { style: { width: share(value), background: colour } }),
    Object.entries(marks).map(([kind, at]) =>
      at !== undefined && h("span.mark", { class: kind, style: { left: share(at) } })));
}
