// One node, and the tasks on it.

import { colourOf } from "../charts/colours.js";
import { h } from "../core/dom.js";
import { amount, bytes, dateTime, withLocalTimes } from "../core/format.js";
import { link } from "../core/route.js";
import { isAdmin } from "../core/session.js";
import { card, notice, pageHeader, statistic, swatch, whoMay } from "../ui/blocks.js";
import { nodeActions } from "../ui/node-actions.js";
import { table } from "../ui/table.js";
import { gpuCells } from "./overview/gpus.js";

const HOLDER_COLUMNS = [
  { title: "Task", cell: ({ task_id: id }) => h("a.name", { href: link(["tasks", id]) }, `Task ${id}`) },
  { title: "Team", cell: ({ team }) => [swatch(colourOf("team", team)), team] },
  { title: "User", class: "optional", cell: (holder) => holder.user },
  { title: "Pool", class: "optional", cell: (holder) => holder.pool },
  { title: "Pods", class: "number", cell: (holder) => holder.pods },
  { title: "GPUs", class: "number", cell: (holder) => holder.gpus },
];

/**
 * @param {View} view
 * @param {string} name
 * @returns {Page}
 */
export function nodePage(view, name) {
  const draw = (node) => {
    const place = Object.entries(node.topology).map(([level, domain]) => `${level}: ${domain}`);
    const subtitle = [...place, `pools: ${node.pools.join(", ") || "none"}`].join(" · ");
    const use = (words) => [words(node.used), h("small", null, ` / ${words(node.capacity)}`)];
    const until = node.quarantined_until && `The quarantine ends at ${dateTime(node.quarantined_until)}.`;
    const why = [withLocalTimes(node.message), until].filter(Boolean).join("\n");
    return [
      pageHeader({ title: name, parent: ["Nodes", "#/nodes"], state: node.state, subtitle }, isAdmin()
        ? nodeActions(view, node)
        : whoMay("Only admins can disable, drain or enable a node.")),
      why && notice("warning", why),
      h("div.statistics", null,
        statistic("GPUs in use", use((it) => it.gpus), gpuCells(node, { by: "team" })),
        statistic("CPUs in use", use((it) => amount(it.cpu_millis / 1000))),
        statistic("Memory in use", use((it) => bytes(it.memory_bytes)))),
      card({ title: "Tasks", id: "holders" }, node.holders.length
        ? table(HOLDER_COLUMNS, node.holders, (holder) => holder.task_id)
        : h("p.muted", null, "No task of Berth's is on this node.")),
    ];
  };
  return { load: () => view.get(`nodes/${encodeURIComponent(name)}`), draw };
}
