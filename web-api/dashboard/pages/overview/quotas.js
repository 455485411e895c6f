// What each team uses, against what it is guaranteed and allowed.

import { colourOf } from "../../charts/colours.js";
import { h } from "../../core/dom.js";
import { amount, bytes, hours, naturalOrder, parseSize } from "../../core/format.js";
import { link } from "../../core/route.js";
import { card, emptyState, meter, swatch } from "../../ui/blocks.js";
import { table } from "../../ui/table.js";

const RESOURCES = [
  { key: "gpus", noun: "GPUs", usedOf: (used) => used.gpus, parse: Number, words: amount },
  { key: "cpu", noun: "CPUs", usedOf: (used) => used.cpu_millis / 1000, parse: Number, words: amount },
  { key: "memory", noun: "memory", usedOf: (used) => used.memory_bytes, parse: parseSize, words: bytes },
];

/**
 * @param {Api.Pool} pool
 * @returns {string[]} Those that its file lists, and those that have work in it.
 */
export function teamNames(pool) {
  return Object.keys({ ...pool.teams, ...pool.status?.teams }).sort(naturalOrder);
}

/**
 * @param {Api.Pool} pool
 * @returns {Content}
 */
export function teamsCard(pool) {
  const teams = teamNames(pool).map((name) => ({ name, ...pool.teams?.[name], ...pool.status?.teams[name] }));
  if (!teams.length) {
    const advice = "A team shows here once it has tasks, or a guarantee in the pool's file.";
    return card({ title: "Teams", id: "teams" }, emptyState("No teams yet", advice));
  }
  const tools = h("span.key.muted", null, h("span.mark.guarantee"), "guarantee", h("span.mark.limit"), "limit");
  return card({ title: "Teams", id: "teams", tools }, h("div.teams", null, teams.map((team) =>
    h("div.team", { key: team.name },
      h("div.spread", null,
        h("a.name", { href: link(["tasks"], { pool: pool.name, team: team.name }) },
          swatch(colourOf("team", team.name)), team.name),
        Boolean(team.waiting) && h("span.muted", null, `${amount(team.waiting ?? 0)} waiting`)),
      RESOURCES.map((resource) => resourceMeter(resource, team, teams)),
      budgetWords(team)))));
}

/**
 * @param {(typeof RESOURCES)[number]} resource
 * @param {any} team
 * @returns {{used: number, guarantee?: number, limit?: number}}
 */
function standing({ key, usedOf, parse }, team) {
  const quota = (kind) => (team[kind]?.[key] === undefined ? undefined : parse(team[kind][key]));
  return { used: team.used ? usedOf(team.used) : 0, guarantee: quota("guaranteed"), limit: quota("limit") };
}

/**
 * GPUs always have a bar; CPUs and memory only where a quota names them.
 * @param {(typeof RESOURCES)[number]} resource
 * @param {any} team
 * @param {any[]} teams They share a scale.
 * @returns {Content}
 */
function resourceMeter(resource, team, teams) {
  const { used, guarantee, limit } = standing(resource, team);
  if (resource.key !== "gpus" && guarantee === undefined && limit === undefined) return null;
  const max = Math.max(...teams.flatMap((other) => Object.values(standing(resource, other)).map((it) => it ?? 0)));
  const label = [
    `${resource.words(used)} ${resource.noun}`,
    guarantee !== undefined && `${resource.words(guarantee)} guaranteed`,
    limit !== undefined && `limit ${resource.words(limit)}`,
  ].filter(Boolean).join(" · ");
  const colour = colourOf("team", team.name);
  return [meter({ value: used, max, label, colour, marks: { guarantee, limit } }), h("span.muted", null, label)];
}

/**
 * @param {any} team
 * @returns {Content}
 */
function budgetWords({ monthly_gpu_hours: budget, gpu_hours_this_month: spent = 0 }) {
  if (budget === undefined) return null;
  return h("span", { class: spent >= budget ? "toned tone-bad" : "muted" },
    `${hours(spent)} of ${hours(budget)} GPU-hours this month`);
}

/**
 * @param {Api.Pool} pool
 * @returns {Content} Nothing unless it is a Kueue pool, whose quotas live in Kueue.
 */
export function clusterQueuesCard(pool) {
  const columns = [
    { title: "Flavor", cell: (quota) => quota.flavor },
    { title: "Resource", cell: (quota) => quota.resource },
    { title: "Used", class: "number", cell: (quota) => `${quota.used} / ${quota.quota}` },
  ];
  return pool.status?.cluster_queues?.map(({ name, pending, quotas }) =>
    card({ title: `ClusterQueue ${name}`, tools: h("span.muted", null, `${amount(pending)} pending`) },
      table(columns, quotas, (quota) => `${quota.flavor} ${quota.resource}`)));
}
