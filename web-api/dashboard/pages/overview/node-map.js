// Nodes by rack, with each GPU in its holder's colour.

import { OTHER_COLOUR } from "../../charts/colours.js";
import { h } from "../../core/dom.js";
import { amount, naturalOrder, plural, withLocalTimes } from "../../core/format.js";
import { link } from "../../core/route.js";
import { card, emptyState, swatch, toneOf } from "../../ui/blocks.js";
import { segmented } from "../../ui/controls.js";
import { moveAmongTiles } from "../../ui/tiles.js";
import { GROUPINGS, gpuCells, gpuShares, holderColour } from "./gpus.js";

/** @typedef {import("./gpus.js").Colouring} Colouring */

/** Above this, a node is one nameless element, not one for each GPU. */
const MOST_NAMED_NODES = 128;
/** Nodes without a rack are drawn in blocks, so that the browser can skip those out of sight. */
const BLOCK_SIZE = 64;
const LEGEND_LENGTH = 12;

/**
 * @param {View} view
 * @param {Api.Pool} pool
 * @param {Api.Node[]} nodes
 * @returns {Content}
 */
export function nodeMap(view, pool, nodes) {
  if (!nodes.length) {
    const advice = ["Check the ", h("a", { href: link(["pools", pool.name ?? ""]) }, "pool's"),
      " node selector and tolerations."];
    return card({ title: "Nodes", id: "map" }, emptyState("No node is in this pool", advice));
  }
  const by = Object.hasOwn(GROUPINGS, view.param("colour")) ? view.param("colour") : "team";
  const colouring = { by, only: view.param("holder") };
  const isDense = nodes.length > MOST_NAMED_NODES;
  const racks = groupByRack(pool, nodes, isDense ? BLOCK_SIZE : 8);
  const first = racks[0].nodes[0];
  const recolour = (colour) => view.setParams({ colour, holder: null }, { reload: false });
  const tools = segmented("Colour by", [["team", "Team"], ["user", "User"], ["pool", "Pool"], ["task", "Task"]],
    by, recolour);
  return card({ title: "Nodes", id: "map", tools },
    h("div.racks", { class: isDense && "dense", onkeydown: moveAmongTiles }, racks.map((rack) =>
      h("div.rack", { key: rack.name }, rackHeading(rack),
        h("div.nodes", null, rack.nodes.map((node) => nodeTile(node, colouring, isDense, node === first)))))),
    legend(view, nodes, colouring));
}

/**
 * @param {Api.Pool} pool
 * @param {Api.Node[]} nodes
 * @param {number} blockSize
 * @returns {{name: string, nodes: any[]}[]}
 */
function groupByRack(pool, nodes, blockSize) {
  const levels = (pool.topology ?? []).map((level) => level.name);
  const racks = new Map();
  nodes.toSorted((a, b) => naturalOrder(a.name, b.name)).forEach((node, index) => {
    const start = index - (index % blockSize);
    const name = levels.length
      ? levels.map((level) => node.topology[level] ?? `no ${level}`).join(" / ")
      : `Nodes ${start + 1}–${Math.min(start + blockSize, nodes.length)}`;
    if (!racks.has(name)) racks.set(name, { name, nodes: [] });
    racks.get(name).nodes.push(node);
  });
  return [...racks.values()].sort((a, b) => naturalOrder(a.name, b.name));
}

/**
 * @param {{name: string, nodes: any[]}} rack
 * @returns {Content}
 */
function rackHeading({ name, nodes }) {
  const gpus = (field) => nodes.reduce((sum, node) => sum + node[field].gpus, 0);
  return h("h3", { title: name }, h("span", null, name),
    gpus("capacity") > 0 && h("span.muted", null, `${amount(gpus("used"))}/${amount(gpus("capacity"))}`));
}

/**
 * @param {Api.Node} node
 * @param {Colouring} colouring
 * @param {boolean} isDense
 * @param {boolean} isTabStop The map is one stop for the Tab key; arrows move inside it.
 * @returns {Content}
 */
function nodeTile(node, colouring, isDense, isTabStop) {
  const isOut = node.state !== "Ready";
  const title = [
    `${node.name}: ${node.state}${node.message ? ` (${withLocalTimes(node.message)})` : ""}`,
    `${node.used.gpus} of ${plural(node.capacity.gpus, "GPU")} in use`,
    ...node.holders.map((it) => `Task ${it.task_id} of ${it.user} (${it.team}): ${plural(it.gpus, "GPU")}`),
  ].join("\n");
  const props = {
    key: node.name,
    href: link(["nodes", node.name]),
    class: isOut && `out ${toneOf(node.state)}`,
    tabindex: isTabStop ? 0 : -1,
    title,
    "aria-label": title,
  };
  if (isDense) return h("a.node", { ...props, style: { "--shares": gradient(node, colouring) } });
  return h("a.node", props,
    h("span.label", null, h("span", null, node.name), isOut && h("strong", null, node.state)),
    gpuCells(node, colouring));
}

/**
 * @param {Api.Node} node
 * @param {Colouring} colouring
 * @returns {string} Its GPUs as hard-edged bands.
 */
function gradient(node, colouring) {
  let end = 0;
  const bands = gpuShares(node, colouring).map(({ colour, gpus }) => {
    end += gpus;
    return `${colour} 0 ${(100 * end) / node.capacity.gpus}%`;
  });
  return `linear-gradient(to right, ${[...bands, "transparent 0 100%"].join(", ")})`;
}

/**
 * The largest holders, as buttons that pick one out, and the marks that are on the map.
 * @param {View} view
 * @param {Api.Node[]} nodes
 * @param {Colouring} colouring
 * @returns {Content}
 */
function legend(view, nodes, { by, only }) {
  const held = new Map(only ? [[only, 0]] : []);
  const outOfService = new Map();
  let foreign = 0;
  for (const node of nodes) {
    foreign += node.used.gpus;
    if (node.state !== "Ready") outOfService.set(node.state, (outOfService.get(node.state) ?? 0) + 1);
    for (const holder of node.holders.filter(({ gpus }) => gpus)) {
      held.set(GROUPINGS[by](holder), (held.get(GROUPINGS[by](holder)) ?? 0) + holder.gpus);
      foreign -= holder.gpus;
    }
  }
  const largest = [...held].sort((a, b) => b[1] - a[1]).filter(([name], rank) => rank < LEGEND_LENGTH || name === only);
  const pick = (name) => view.setParams({ holder: name === only ? null : name }, { reload: false });
  return h("div.legend", null,
    largest.sort((a, b) => naturalOrder(a[0], b[0])).map(([name, gpus]) =>
      h("button.quiet", { key: name, "aria-pressed": String(name === only), onclick: () => pick(name) },
        swatch(holderColour(by, name)), by === "task" ? `Task ${name}` : name, h("span.muted", null, amount(gpus)))),
    held.size > largest.length && h("span.muted", null, `and ${amount(held.size - largest.length)} more`),
    foreign > 0 && h("span", null, swatch(OTHER_COLOUR), "Not Berth's", h("span.muted", null, amount(foreign))),
    h("span", null, swatch("var(--free)"), "Free"),
    [...outOfService].map(([state, count]) => h("a", { key: state, href: link(["nodes"], { state }) },
      h("span.swatch.out", { class: toneOf(state) }), state, h("span.muted", null, amount(count)))));
}
