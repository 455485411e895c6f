// An array as a grid of its elements, and the causes of failures.

import { isWholeNumber } from "../../core/checks.js";
import { h } from "../../core/dom.js";
import { amount } from "../../core/format.js";
import { link } from "../../core/route.js";
import { card, toneOf } from "../../ui/blocks.js";
import { numberedPager, table } from "../../ui/table.js";
import { moveAmongTiles } from "../../ui/tiles.js";

/** @typedef {{elements: Api.Task[], page: number}} Grid */

/** An array may have a million elements, so only one page of them is loaded. */
const PAGE_SIZE = 500;

/**
 * @param {View} view
 * @param {Api.Experiment} array
 * @returns {Promise<Grid>}
 */
export async function loadGrid(view, { id, counts }) {
  const last = Math.ceil((counts.created ?? 0) / PAGE_SIZE);
  const wanted = isWholeNumber(view.param("page")) ? Number(view.param("page")) : 1;
  const page = Math.max(1, Math.min(wanted, last));
  // This route's cursor is the number of trials to skip, which lets the reader jump to any page.
  const { items } = await view.get(`experiments/${id}/trials`, { limit: PAGE_SIZE, cursor: (page - 1) * PAGE_SIZE });
  return { elements: items, page };
}

/**
 * @param {View} view
 * @param {Api.Experiment} array
 * @param {Grid} grid
 * @returns {Content}
 */
export function gridCard(view, { id, counts }, { elements, page }) {
  const tile = (task, place) => {
    const title = `Element ${task.index}, task ${task.id}: ${task.state} (${task.reason})`;
    const props = { key: task.id, class: toneOf(task.state), tabindex: place ? -1 : 0, title, "aria-label": title };
    return h("a", { ...props, href: link(["tasks", task.id]) }, task.index);
  };
  const listLink = (state, count) => count > 0 &&
    h("a", { href: link(["tasks"], { experiment: id, state }) }, `${amount(count)} ${state.toLowerCase()}`);
  const tools = [listLink("Running", counts.running), listLink("Failed", counts.failed)];
  const paging = { page, size: PAGE_SIZE, total: counts.created ?? 0 };
  return card({ title: "Elements", id: "elements", tools },
    elements.length
      ? h("div.elements", { onkeydown: moveAmongTiles }, elements.map(tile))
      : h("p.muted", null, "No element has been made yet."),
    numberedPager(paging, (other) => view.setParams({ page: other })));
}

/**
 * @param {Api.FailureGroup[]} groups
 * @returns {Content}
 */
export function failuresCard(groups) {
  const examples = ({ tasks }) => h("span.chips", null, tasks.map((id) => h("a", { href: link(["tasks", id]) }, id)));
  return groups.length > 0 && card({ title: "Causes of failure", id: "failures" }, table([
    { title: "Count", class: "number narrow", cell: (group) => amount(group.count) },
    { title: "Cause", class: "wide", cell: (group) => group.cause },
    { title: "First tasks", class: "wide lesser titled", cell: examples },
  ], groups, (group) => group.cause));
}
