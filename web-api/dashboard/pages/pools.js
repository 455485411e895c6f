// The list of pools.

import { h } from "../core/dom.js";
import { NOTHING, amount, percent } from "../core/format.js";
import { link } from "../core/route.js";
import { isAdmin } from "../core/session.js";
import { badge, card, emptyState, meter, pageHeader, whoMay } from "../ui/blocks.js";
import { table } from "../ui/table.js";
import { dropDraftsOfOtherPools } from "./pool/editor.js";
import { healthOf } from "./pool/header.js";
import { gpusOfNeighbours } from "./pool/neighbours.js";

/**
 * @param {View} view
 * @returns {Page}
 */
export function poolsPage(view) {
  const draw = (pools) => [
    pageHeader({ title: "Pools" }, isAdmin()
      ? h("a.button.primary", { href: "#/new-pool" }, "New pool")
      : whoMay("Only admins can make pools.")),
    card({ id: "pools" }, pools.length ? poolTable(pools) : noPoolsYet()),
  ];
  return { load: () => loadPools(view), draw };
}

/**
 * @param {View} view
 * @returns {Promise<Api.Pool[]>}
 */
export async function loadPools(view) {
  const pools = await view.getAll("pools");
  dropDraftsOfOtherPools(pools);
  return pools;
}

/** @returns {Content} */
export function noPoolsYet() {
  const meaning = "A pool is a set of nodes with a queue, and every task needs one.";
  if (!isAdmin()) return emptyState("No pools yet", `${meaning} Ask an admin to make the first.`);
  return emptyState("No pools yet", meaning, h("a.button.primary", { href: "#/new-pool" }, "Make a pool"));
}

/**
 * @param {Api.Pool[]} pools
 * @returns {Content}
 */
function poolTable(pools) {
  const seen = (cell) => (pool) => (pool.status ? cell(pool.status) : NOTHING);
  const outOf = (part, whole) => `${amount(part)} / ${amount(whole)}`;
  const use = ({ used, capacity }) =>
    meter({ value: used.gpus, max: capacity.gpus, label: percent(used.gpus, capacity.gpus) });
  const gpus = (status) => [
    outOf(status.used.gpus, status.capacity.gpus),
    gpusOfNeighbours(status) > 0 && h("div.footnote", null,
      `${amount(gpusOfNeighbours(status))} held by ${Object.keys(status.held_by_pools).join(", ")}`),
  ];
  return table([
    { title: "Pool", cell: ({ name }) => h("a.name", { href: link(["pools", name]) }, name) },
    { title: "Health", cell: (pool) => h("span", { title: pool.status?.problems.join("\n") }, badge(healthOf(pool))) },
    pools.some((pool) => pool.cluster) && { title: "Cluster", class: "optional", cell: (it) => it.cluster ?? "local" },
    { title: "Scheduler", class: "optional", cell: (pool) => pool.scheduler ?? "berth" },
    { title: "Use", class: "optional", cell: seen(use) },
    { title: "GPUs", class: "number", cell: seen(gpus) },
    { title: "Nodes ready", class: "number optional", cell: seen((it) => outOf(it.ready_nodes, it.nodes)) },
    { title: "Running", class: "number optional", cell: seen((it) => amount(it.running)) },
    { title: "Waiting", class: "number", cell: seen((it) => amount(it.waiting)) },
  ], pools, (pool) => pool.name);
}
