// The columns that tables of tasks and experiments share.

import { h } from "../core/dom.js";
import { NOTHING } from "../core/format.js";
import { link } from "../core/route.js";
import { gpuCount } from "../core/work.js";
import { badge, timeAgo } from "./blocks.js";

/**
 * Names repeat and change, so the id is always shown.
 * @param {string} section As in `tasks`.
 * @param {{id: number, name: string}} work
 * @param {Content} [mark] Goes before it.
 * @returns {Content}
 */
export function workLink(section, { id, name }, mark) {
  return h("a.name", { key: id, href: link([section, id]), title: name }, mark, h("span.id", null, id), " ", name);
}

/**
 * @param {string} section
 * @param {string} title
 * @returns {Column}
 */
export function nameColumn(section, title) {
  return { title, class: "plain", cell: (work) => workLink(section, work) };
}

/**
 * @param {Api.Task | Api.Experiment} work
 * @returns {string[]} All that it may run in, if it was given several and has not started.
 */
export function poolNames(work) {
  if (work.state !== "Queued" || !work.pools?.length) return [work.pool];
  return work.pools.map((pool) => (typeof pool === "string" ? pool : pool.name));
}

/**
 * @param {{state: string, reason: string}} task
 * @returns {Content}
 */
function stateBadge({ state, reason }) {
  return reason === "StoppedEarly" ? badge(reason, "Stopped early") : badge(state);
}

/** @type {Record<string, Column>} */
export const COLUMNS = {
  state: { title: "State", class: "plain", cell: stateBadge },
  user: { title: "User", class: "optional", cell: (work) => work.user },
  team: { title: "Team", class: "optional", cell: (work) => work.team },
  pool: { title: "Pool", class: "optional", cell: (work) => poolNames(work).join(", ") },
  gpus: { title: "GPUs", class: "number", cell: (task) => gpuCount(task) ?? NOTHING },
  submitted: { title: "Submitted", class: "number optional", cell: (work) => timeAgo(work.created_at) },
};
