// The list of nodes, where admins take them out of service.

import { h } from "../core/dom.js";
import { amount, bytes, naturalOrder, withLocalTimes } from "../core/format.js";
import { link } from "../core/route.js";
import { isAdmin } from "../core/session.js";
import { badge, card, emptyState, pageHeader, whoMay } from "../ui/blocks.js";
import { select, textField } from "../ui/controls.js";
import { nodeActions } from "../ui/node-actions.js";
import { pageOf, table } from "../ui/table.js";
import { gpuCells } from "./overview/gpus.js";

const STATES = ["Ready", "NotReady", "Cordoned", "Disabled", "Draining", "Quarantined"];

/**
 * @param {View} view
 * @returns {Page}
 */
export function nodesPage(view) {
  const load = async () => (await view.getAll("nodes")).sort((a, b) => naturalOrder(a.name, b.name));
  const filter = (name) => (value) => view.setParams({ [name]: value, page: null }, { reload: false });
  const draw = (nodes) => {
    const [search, state, pool] = ["search", "state", "pool"].map((name) => view.param(name));
    const isFound = (node) => [node.name, ...Object.values(node.topology)].some((it) => it.includes(search.trim()));
    const matching = nodes.filter((node) =>
      isFound(node) && (!state || node.state === state) && (!pool || node.pools.includes(pool)));
    const pools = [...new Set(nodes.flatMap((node) => node.pools))].sort(naturalOrder);
    const { rows, pager } = pageOf(view, matching, 50);
    const nothing = nodes.length
      ? emptyState("No node matches", "Widen the filters.", h("a.button", { href: "#/nodes" }, "Clear the filters"))
      : emptyState("No nodes", "Check that the master can reach its cluster, and that a pool selects some nodes.");
    return [
      pageHeader({ title: "Nodes" },
        textField("Search", search, filter("search"), { placeholder: "name or rack", isInstant: true }),
        select("State", [["", "All"], ...STATES], state, filter("state")),
        select("Pool", [["", "All"], ...pools], pool, filter("pool"))),
      card({ id: "nodes" }, rows.length ? nodeTable(view, rows) : nothing, pager),
      !isAdmin() && whoMay("Only admins can disable, drain or enable a node."),
    ];
  };
  return { load, draw };
}

/**
 * @param {View} view
 * @param {Api.Node[]} nodes
 * @returns {Content}
 */
function nodeTable(view, nodes) {
  const use = (words) => (node) => `${words(node.used)} / ${words(node.capacity)}`;
  const holders = (node) => h("span", { title: [...new Set(node.holders.map(({ team }) => team))].join(", ") },
    gpuCells(node, { by: "team" }));
  return table([
    { title: "Node", cell: (node) => h("a.name", { href: link(["nodes", node.name]) }, node.name) },
    { title: "State", cell: (node) => h("span", { title: withLocalTimes(node.message) }, badge(node.state)) },
    { title: "Place", class: "optional", cell: (node) => Object.values(node.topology).join(" / ") },
    { title: "Pools", class: "optional", cell: (node) => node.pools.join(", ") },
    { title: "Holders", class: "optional", cell: holders },
    { title: "GPUs", class: "number", cell: use((it) => it.gpus) },
    { title: "CPUs", class: "number optional", cell: use((it) => amount(it.cpu_millis / 1000)) },
    { title: "Memory", class: "number optional", cell: use((it) => bytes(it.memory_bytes)) },
    isAdmin() && { title: "Upkeep", class: "number optional actions", cell: (node) => nodeActions(view, node) },
  ], nodes, (node) => node.name);
}
