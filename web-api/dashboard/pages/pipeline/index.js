// One pipeline, as a graph and as a table of its steps.

import { h } from "../../core/dom.js";
import { withLocalTimes } from "../../core/format.js";
import { badge, card, pageHeader, statusNotice } from "../../ui/blocks.js";
import { table } from "../../ui/table.js";
import { workActions } from "../../ui/work-actions.js";
import { pipelineGraph, stepLink } from "./graph.js";

const STEP_COLUMNS = [
  {
    title: "Step",
    class: "plain",
    cell: (step) => h("a.name", { href: stepLink(step) }, h("span.id", null, step.id), " ", step.name),
  },
  { title: "State", class: "plain", cell: (step) => badge(step.state) },
  { title: "After", class: "wide lesser titled", cell: (step) => step.after.join(", ") },
  { title: "Message", class: "wide", cell: (step) => withLocalTimes(step.message) },
];

/**
 * @param {View} view
 * @param {string} id
 * @returns {Page}
 */
export function pipelinePage(view, id) {
  const draw = (/** @type {Api.Pipeline} */ pipeline) => {
    const { name, state, user, progress } = pipeline;
    return [
      pageHeader({ title: name, parent: ["Pipelines", "#/pipelines"], state, subtitle: `Pipeline ${id} · ${user}` },
        workActions(view, "pipeline", pipeline)),
      statusNotice(pipeline),
      progress.length > 0 && card({ title: "Graph", id: "graph" }, pipelineGraph(progress)),
      card({ title: "Steps", id: "steps" }, table(STEP_COLUMNS, progress, (step) => step.name)),
    ];
  };
  return { load: () => view.get(`pipelines/${id}`), draw };
}
