// One pipeline, and its steps.

import { h } from "../core/dom.js";
import { link } from "../core/route.js";
import { badge, card, pageHeader } from "../ui/blocks.js";
import { table } from "../ui/table.js";

const STEP_COLUMNS = [
  {
    title: "Step",
    cell: ({ kind, id, name }) => h("a.name", { href: link([kind === "task" ? "tasks" : "experiments", id]) }, name),
  },
  { title: "State", cell: (step) => badge(step.state) },
  { title: "After", class: "optional", cell: (step) => step.after.join(", ") },
  { title: "Message", class: "wide", cell: (step) => step.message },
];

/**
 * @param {import("../core/view.js").View} view
 * @param {string} id
 * @returns {import("../core/view.js").Page}
 */
export function pipelinePage(view, id) {
  const draw = ({ name, state, user, message, progress }) => [
    pageHeader({ title: name, state, subtitle: `Pipeline ${id} · ${user} · ${message}` }),
    card({ title: "Steps", id: "steps" }, table(STEP_COLUMNS, progress, (step) => step.name)),
  ];
  return { load: () => view.get(`pipelines/${id}`), draw };
}
