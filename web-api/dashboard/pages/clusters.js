// The Kubernetes clusters that the master runs work in, and their health.

import { request } from "../core/api.js";
import { h } from "../core/dom.js";
import { NOTHING, amount, withLocalTimes } from "../core/format.js";
import { link } from "../core/route.js";
import { isAdmin } from "../core/session.js";
import { actionButton } from "../ui/actions.js";
import { badge, card, pageHeader, whoMay } from "../ui/blocks.js";
import { showDialog, toast } from "../ui/dialogs.js";
import { table } from "../ui/table.js";

/**
 * @param {View} view
 * @returns {Page}
 */
export function clustersPage(view) {
  const draw = (/** @type {Api.List<Api.Cluster>} */ { items: clusters }) => {
    const isAnyAway = clusters.some(({ state }) => state === "Away");
    const lostButton = ({ name, state }) => state === "Away" && actionButton(
      { id: `lost-${name}`, words: "Declare lost", label: `Declare ${name} lost`, kind: "danger" },
      () => askIfLost(view, name));
    const health = ({ state, healthy }) => badge(state === "Ready" && !healthy ? "Unhealthy" : state);
    const pools = (cluster) =>
      h("span.chips", null, cluster.pools.map((pool) => h("a", { href: link([], { pool }) }, pool)));
    return [
      pageHeader({ title: "Clusters" },
        isAnyAway && !isAdmin() && whoMay("Only admins can declare a cluster lost.")),
      card({ id: "clusters" }, table([
        { title: "Cluster", class: "plain", cell: ({ name }) => h("strong", null, name) },
        { title: "State", class: "plain", cell: health },
        { title: "Version", class: "optional", cell: (it) => it.version ?? NOTHING },
        { title: "Nodes ready", class: "number", cell: (it) => `${amount(it.ready_nodes)} / ${amount(it.nodes)}` },
        { title: "GPUs", class: "number", cell: (it) => `${amount(it.used.gpus)} / ${amount(it.capacity.gpus)}` },
        { title: "Pools", class: "wide lesser titled", cell: pools },
        { title: "Message", class: "wide", cell: (it) => withLocalTimes(it.message) },
        isAnyAway && isAdmin() && { title: "Upkeep", class: "number actions plain", cell: lostButton },
      ], clusters, (cluster) => cluster.name)),
    ];
  };
  return { load: () => view.get("clusters"), draw, watches: false };
}

/**
 * @param {View} view
 * @param {string} name
 */
function askIfLost(view, name) {
  const warning = h("p", null, "Its tasks are requeued, although their pods may still be running there. ",
    "If it comes back, those pods are stopped.");
  const act = async () => {
    await request("POST", `clusters/${encodeURIComponent(name)}/lost`);
    toast("good", `${name} is declared lost.`);
    await view.refresh();
  };
  showDialog(`Declare ${name} lost?`, warning, { words: "Declare lost", act });
}
