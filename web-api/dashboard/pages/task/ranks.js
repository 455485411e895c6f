// The pods of one attempt, and their nodes.

import { h } from "../../core/dom.js";
import { NOTHING, elapsed } from "../../core/format.js";
import { link } from "../../core/route.js";
import { badge, card, timeAgo } from "../../ui/blocks.js";
import { pageOf, table } from "../../ui/table.js";

/**
 * Shows the attempt that the log shows, or else the latest.
 * @param {View} view
 * @param {Api.Task} task
 * @param {Api.Allocation[]} allocations
 * @returns {Content}
 */
export function ranksCard(view, task, allocations) {
  const allocation = allocations.find(({ attempt }) => String(attempt) === view.param("attempt")) ?? task.allocation;
  if (!allocation?.pods.length) {
    return card({ title: "Ranks", id: "ranks" }, h("p.muted", null, "The task has no pods."));
  }
  const { rows, pager } = pageOf(view, allocation.pods, 16);
  const showLog = (pod) => {
    view.setParams({ rank: pod.rank }, { reload: false });
    document.getElementById("log")?.scrollIntoView();
  };
  const logButton = (pod) =>
    h("button.small", { "aria-label": `Log of rank ${pod.rank}`, onclick: () => showLog(pod) }, "Log");
  const nodeLink = ({ node }) => (node ? h("a", { href: link(["nodes", node]) }, node) : NOTHING);
  const reason = (pod) => pod.reason !== pod.state && h("span.muted.optional", null, pod.reason);
  const job = `Attempt ${allocation.attempt} · Job ${allocation.namespace}/${allocation.job_name}`;
  return card({ title: "Ranks", id: "ranks", tools: h("span.muted", null, job) }, table([
    { title: "Rank", class: "number narrow", cell: (pod) => h("span", { title: pod.name }, pod.rank) },
    { title: "Role", class: "optional", cell: (pod) => pod.role },
    { title: "Node", cell: nodeLink },
    { title: "State", cell: (pod) => [badge(pod.state), " ", reason(pod)] },
    { title: "Exit code", class: "number", cell: (pod) => pod.exit_code ?? NOTHING },
    { title: "Elapsed", class: "number optional", cell: (pod) => elapsed(pod.started_at, pod.finished_at) },
    { title: "Last output", class: "number optional", cell: (pod) => timeAgo(pod.last_log_at) },
    task.spec && { title: "Output", class: "number optional", cell: logButton },
  ], rows, (pod) => pod.rank), pager);
}
