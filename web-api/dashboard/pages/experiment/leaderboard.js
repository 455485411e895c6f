// The trials in a table that sorts by any column.

import { h } from "../../core/dom.js";
import { measurement, measurementAmong, naturalOrder } from "../../core/format.js";
import { card, swatch } from "../../ui/blocks.js";
import { pageOf, table } from "../../ui/table.js";
import { COLUMNS, workLink } from "../../ui/task-columns.js";
import { choiceColumn, compareButton } from "../compare/choice.js";

/**
 * @param {View} view
 * @param {Api.Experiment} experiment
 * @param {any[]} trials
 * @param {string[]} names Of the hyperparameters that vary.
 * @param {import("./curves.js").Line[]} lines
 * @returns {Content}
 */
export function leaderboardCard(view, experiment, trials, names, lines) {
  const heading = { title: "Leaderboard", id: "leaderboard", tools: compareButton(view) };
  if (!trials.length) return card(heading, h("p.muted", null, "No trial has been made yet."));
  const metric = experiment.spec?.searcher.metric;
  const colours = new Map(lines.map((line) => [line.id, line.colour]));
  const named = (trial) => workLink("tasks", trial, swatch(colours.get(trial.id) ?? "none"));
  const measured = (sort, title, valueOf) => ({ sort, title, valueOf, shownOf: valueOf, class: "number" });
  /** @type {any[]} */
  const columns = [
    { sort: "place", title: "#", class: "number narrow", cell: (it) => it.place, valueOf: (it) => it.place },
    { sort: "id", title: "Trial", cell: named, valueOf: (trial) => trial.id },
    metric && {
      ...measured("metric", metric, (trial) => trial.metric),
      valueOf: (trial) => (Number.isFinite(trial.metric) ? trial.metric : null),
    },
    metric && measured("step", "Step", (trial) => trial.step),
    ...names.map((name) => measured(`hparams.${name}`, name, (trial) => trial.values.get(name))),
    { sort: "state", ...COLUMNS.state, class: "number", valueOf: (trial) => `${trial.state} ${trial.reason}` },
  ].filter(Boolean);

  const sorted = columns.find(({ sort }) => sort === view.param("sort")) ?? columns[0];
  const isDescending = view.param("order") === "descending";
  const sortable = (column) => {
    const order = column === sorted && !isDescending ? "descending" : null;
    const onSort = () => view.setParams({ sort: column.sort, order, page: null }, { reload: false });
    return { ...column, onSort, sorted: column === sorted && (isDescending ? "descending" : "ascending") };
  };
  const ordered = trials.toSorted((a, b) => compare(sorted.valueOf(a), sorted.valueOf(b), isDescending));
  const { rows, pager } = pageOf(view, ordered, 15);
  // The digits suit the rows on show. Among a thousand trials, some are always very close.
  const withCell = (column) => {
    if (!column.shownOf) return column;
    const words = measurementAmong(rows.map(column.shownOf));
    return { ...column, cell: (trial) => words(column.shownOf(trial)) };
  };
  return card(heading, table([...columns.map(sortable).map(withCell), choiceColumn(view)], rows, ({ id }) => id),
    pager);
}

/**
 * Missing values come last either way.
 * @param {any} a
 * @param {any} b
 * @param {boolean} isDescending
 * @returns {number}
 */
function compare(a, b, isDescending) {
  const [lacksA, lacksB] = [a, b].map((value) => value === null || value === undefined);
  if (lacksA || lacksB) return Number(lacksA) - Number(lacksB);
  const order = typeof a === "number" && typeof b === "number" ? a - b : naturalOrder(measurement(a), measurement(b));
  return isDescending ? -order : order;
}
