// Any tasks side by side: their curves in the same charts, and the differences between their files.

import { splitByAttempt } from "../../charts/attempts.js";
import { seriesColour } from "../../charts/colours.js";
import { lineChart } from "../../charts/line-chart.js";
import { numberProblem } from "../../core/checks.js";
import { h } from "../../core/dom.js";
import { elapsed, measurementAmong, naturalOrder } from "../../core/format.js";
import { link } from "../../core/route.js";
import { isFinal } from "../../core/work.js";
import { card, emptyState, notice, pageHeader, swatch } from "../../ui/blocks.js";
import { metricChartsCard } from "../../ui/metric-charts.js";
import { table } from "../../ui/table.js";
import { COLUMNS, workLink } from "../../ui/task-columns.js";
import { loadMetrics } from "../task/metrics.js";
import { MOST_COMPARED } from "./choice.js";
import { differencesCard } from "./differences.js";

/** @typedef {{task: Api.Task, colour: string, series: Api.Series[]}} Compared */

/**
 * @param {View} view
 * @returns {Page}
 */
export function comparePage(view) {
  const chosenIds = () => [...new Set(view.query.getAll("task").filter(Boolean))];
  const choose = (ids) => view.setParams({ task: ids, page: null });
  const loadTask = taskLoader(view);

  const load = async () => {
    const ids = chosenIds();
    const found = await Promise.all(ids.slice(0, MOST_COMPARED).map(loadTask));
    const compared = found.filter(({ task }) => task).map((it, slot) => ({ ...it, colour: seriesColour(slot) }));
    const problems = found.map(({ problem }) => problem).filter(Boolean);
    if (ids.length > MOST_COMPARED) problems.push(`Only the first ${MOST_COMPARED} tasks are compared.`);
    return { compared, problems };
  };

  const draw = ({ compared, problems }) => {
    // From the tasks on show, so that any change also clears the ids that name none.
    const shownIds = compared.map(({ task }) => String(task.id));
    const readable = compared.filter(({ task }) => task.spec);
    const remove = (id) => choose(shownIds.filter((other) => other !== String(id)));
    return [
      pageHeader({ title: "Compare", parent: ["Tasks", link(["tasks"], { compare: shownIds })] },
        addForm((ids) => choose([...shownIds, ...ids]))),
      problems.map((problem) => notice("warning", problem)),
      card({ id: "compared" }, compared.length
        ? taskTable(compared, remove)
        : emptyState("No task is chosen", "Add tasks by id above, or tick them in the list of tasks.")),
      curvesCard(view, readable),
      readable.length > 0 && differencesCard(view, readable),
    ];
  };
  return { load, draw, watches: (event) => chosenIds().includes(String(event.task_id)) };
}

/**
 * @param {View} view
 * @returns {(id: string) => Promise<{task?: Api.Task, series?: Api.Series[], problem?: string}>}
 */
function taskLoader(view) {
  /** The curves of tasks that have ended, which no longer change. */
  const settled = new Map();
  return async (id) => {
    const problem = numberProblem("A task's id", id);
    if (problem) return { problem };
    const task = await view.get(`tasks/${id}`).catch((error) => {
      if (error.status !== 404) throw error;
    });
    if (!task) return { problem: `There is no task ${id}.` };
    if (!task.spec) return { task, series: [], problem: `Only the team ${task.team} can see inside task ${id}.` };
    // Retry failed can start an ended task again.
    if (!isFinal(task)) settled.delete(id);
    const metrics = settled.get(id) ?? (await loadMetrics(view, id));
    if (isFinal(task)) settled.set(id, metrics);
    return { task, series: metrics.items, problem: metrics.problem };
  };
}

/**
 * @param {(ids: string[]) => void} onAdd
 * @returns {Content}
 */
function addForm(onAdd) {
  const onsubmit = (event) => {
    event.preventDefault();
    onAdd(event.target.elements.ids.value.split(/[\s,]+/));
    event.target.reset();
  };
  return h("form.tools", { onsubmit },
    h("label.field", null, h("span", null, "Task ids"), h("input", { type: "search", name: "ids", required: true })),
    h("button", { id: "add", type: "submit" }, "Add"));
}

/**
 * @param {Compared[]} compared
 * @param {(id: number) => void} remove
 * @returns {Content}
 */
function taskTable(compared, remove) {
  const removeButton = ({ id }) =>
    h("button.small", { "aria-label": `Remove task ${id}`, onclick: () => remove(id) }, "Remove");
  return table([
    { title: "Task", cell: (task) => workLink("tasks", task, swatch(task.colour)) },
    COLUMNS.state,
    COLUMNS.user,
    COLUMNS.pool,
    { title: "Elapsed", class: "number optional", cell: (task) => elapsed(task.started_at, task.finished_at) },
    { title: "Choice", class: "number", cell: removeButton },
  ], compared.map(({ task, colour }) => ({ ...task, colour })), (task) => task.id);
}

/**
 * @param {View} view
 * @param {Compared[]} compared
 * @returns {Content}
 */
function curvesCard(view, compared) {
  const names = [...new Set(compared.flatMap(({ series }) => series.map(({ name }) => name)))].sort(naturalOrder);
  const figure = (metric, isLog) => {
    const curves = compared.flatMap(({ task, colour, series }) => {
      const own = series.find(({ name }) => name === metric);
      if (!own) return [];
      const points = splitByAttempt(own).current;
      return [{ name: `Task ${task.id}`, colour, href: link(["tasks", task.id]), points, latest: own.latest?.value }];
    });
    const words = measurementAmong(curves.map(({ latest }) => latest));
    return [
      h("figcaption", null, h("strong", null, metric)),
      lineChart({ label: metric, curves, isLog, height: 220 }),
      h("div.legend", null, curves.map(({ name, colour, latest }) =>
        h("span", null, swatch(colour), name, h("span.muted", null, words(latest))))),
    ];
  };
  return names.length > 0 && metricChartsCard(view, names, figure);
}
