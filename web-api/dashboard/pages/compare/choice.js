// Choosing tasks to compare, in any table of tasks. The choice is in the address, so it lasts through paging.

import { h } from "../../core/dom.js";
import { link } from "../../core/route.js";

/** As many as have colours that are easy to tell apart. */
export const MOST_COMPARED = 10;

/**
 * @param {View} view
 * @returns {Column}
 */
export function choiceColumn(view) {
  const chosen = view.query.getAll("compare");
  const cell = (task) => {
    const id = String(task.id);
    const checked = chosen.includes(id);
    const toggled = checked ? chosen.filter((other) => other !== id) : [...chosen, id];
    return h("input", {
      type: "checkbox",
      name: `compare-${id}`,
      "aria-label": `Compare task ${id}`,
      checked,
      disabled: !checked && chosen.length >= MOST_COMPARED,
      onchange: () => view.setParams({ compare: toggled }, { reload: false }),
    });
  };
  return { title: "Compare", class: "narrow plain choice", cell };
}

/**
 * @param {View} view
 * @returns {Content}
 */
export function compareButton(view) {
  const task = view.query.getAll("compare");
  return h("a.button", { id: "compare", href: link(["compare"], { task }) },
    task.length ? `Compare ${task.length}` : "Compare");
}
