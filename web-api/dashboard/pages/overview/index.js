// One pool at a glance: its nodes, its teams and its queue.

import { colourOf } from "../../charts/colours.js";
import { h } from "../../core/dom.js";
import { amount, bytes, percent, plural } from "../../core/format.js";
import { link } from "../../core/route.js";
import { card, notice, pageHeader, statistic, warningNotices } from "../../ui/blocks.js";
import { select } from "../../ui/controls.js";
import { poolTabs } from "../pool/header.js";
import { gpusOfNeighbours, neighboursNotice } from "../pool/neighbours.js";
import { loadPools, noPoolsYet } from "../pools.js";
import { queueTable } from "../queue.js";
import { nodeMap } from "./node-map.js";
import { clusterQueuesCard, teamNames, teamsCard } from "./quotas.js";

const QUEUE_ROWS = 8;

/**
 * @param {View} view
 * @returns {Page}
 */
export function overviewPage(view) {
  const load = async () => {
    const pools = await loadPools(view);
    const named = (name) => pools.find((pool) => pool.name === name);
    const pool = named(view.param("pool")) ?? named("default") ?? pools[0];
    if (!pool) return { pools };
    const [nodes, queue] = await Promise.all([
      view.getAll("nodes", { pool: pool.name }),
      view.get(`pools/${pool.name}/queue`, { limit: QUEUE_ROWS }),
    ]);
    // In the order of their names, so that a reload gives the same colours.
    teamNames(pool).forEach((team) => colourOf("team", team));
    return { pools, pool, nodes, queue };
  };

  const draw = ({ pools, pool, nodes, queue }) => {
    if (!pool) return [pageHeader({ title: "Overview" }), card({}, noPoolsYet())];
    const isUnknown = view.param("pool") && !pools.some(({ name }) => name === view.param("pool"));
    const choosePool = (name) => view.setParams({ pool: name, holder: null });
    const wholeQueue = queue.next_cursor && h("a", { href: link(["pools", pool.name, "queue"]) }, "Whole queue");
    return [
      pageHeader({ title: "Overview" }, select("Pool", pools.map(({ name }) => name), pool.name, choosePool)),
      poolTabs(pool, "Overview"),
      isUnknown && notice("warning", `There is no pool named ${view.param("pool")}. This is ${pool.name}.`),
      warningNotices(pool.status?.problems),
      neighboursNotice(pool),
      pool.status && totals(pool.status),
      h("div.columns", null,
        nodeMap(view, pool, nodes),
        h("div.stack", null, teamsCard(pool), clusterQueuesCard(pool))),
      card({ title: "Queue", id: "queue", tools: wholeQueue }, queueTable(pool, queue.items)),
    ];
  };
  return { load, draw };
}

/**
 * @param {Api.PoolStatus} status
 * @returns {Content}
 */
function totals(status) {
  const { used, capacity, free, nodes, ready_nodes: ready, running, waiting } = status;
  const shared = gpusOfNeighbours(status);
  const unusable = capacity.gpus - used.gpus - shared - free.gpus;
  const gpuDetails = [
    percent(used.gpus, capacity.gpus),
    `${amount(free.gpus)} free`,
    shared > 0 && `${amount(shared)} held by other pools`,
    unusable > 0 && `${amount(unusable)} out of service or held outside Berth`,
  ];
  const outOf = (part, whole) => [part, h("small", null, ` / ${whole}`)];
  return h("div.statistics", null,
    statistic("GPUs in use", outOf(amount(used.gpus), amount(capacity.gpus)),
      gpuDetails.filter(Boolean).join(" · ")),
    statistic("CPUs in use", outOf(amount(used.cpu_millis / 1000), amount(capacity.cpu_millis / 1000)),
      `${bytes(used.memory_bytes)} of ${bytes(capacity.memory_bytes)} memory`),
    statistic("Nodes ready", outOf(amount(ready), amount(nodes)),
      ready < nodes ? `${plural(nodes - ready, "node")} out of service` : "None out of service"),
    statistic("Tasks running", amount(running), `${amount(waiting)} waiting`));
}
