// The list of experiments.

import { h } from "../core/dom.js";
import { amount, measurementAmong } from "../core/format.js";
import { link } from "../core/route.js";
import { STATE_FILTERS } from "../core/work.js";
import { card, codeBlock, emptyState, notice, pageHeader } from "../ui/blocks.js";
import { segmented, textField } from "../ui/controls.js";
import { cursorPager, table } from "../ui/table.js";
import { COLUMNS, nameColumn } from "../ui/task-columns.js";
import { endedTrials, progressBar } from "./experiment/progress.js";
import { loadFiltered } from "./filtered.js";

const FIRST_EXPERIMENT = `run: python3 train.py
workdir: .
hyperparameters:
  lr: {type: log, minval: -5, maxval: -1}
searcher: {name: random, metric: loss, max_trials: 8}`;

/**
 * @param {View} view
 * @returns {Page}
 */
export function experimentsPage(view) {
  const pager = cursorPager(view);
  const filter = (name) => (value) => view.setParams({ [name]: value.trim(), cursor: null });
  const query = () => Object.fromEntries(["search", "state", "user"].map((name) => [name, view.param(name)]));
  const draw = ({ items, next_cursor: next, problem }) => {
    const body = items.length ? experimentTable(items) : noExperiments(Object.values(query()).some(Boolean));
    return [
      pageHeader({ title: "Experiments" },
        textField("Search", view.param("search"), filter("search"), { placeholder: "name" }),
        textField("User", view.param("user"), filter("user")),
        segmented("State", STATE_FILTERS, view.param("state"), filter("state"))),
      problem ? notice("bad", problem) : card({ id: "experiments" }, body, pager(next)),
    ];
  };
  return { load: () => loadFiltered(view, "experiments", { ...query(), limit: 25 }), draw };
}

/**
 * @param {Api.Experiment[]} experiments
 * @returns {Content}
 */
function experimentTable(experiments) {
  const words = measurementAmong(experiments.map((experiment) => experiment.best_trial?.metric));
  const best = ({ spec, best_trial: trial }) =>
    [h("span.muted", null, trial && spec?.searcher.metric), " ", words(trial?.metric)];
  const ended = ({ counts }) => `${amount(endedTrials(counts))} / ${amount(counts.total)}`;
  return table([
    nameColumn("experiments", "Experiment"),
    COLUMNS.state,
    { title: "Progress", class: "optional", cell: ({ counts }) => progressBar(counts) },
    { title: "Ended", class: "number", cell: ended },
    { title: "Best", class: "number optional", cell: best },
    COLUMNS.user,
    COLUMNS.team,
    COLUMNS.submitted,
  ], experiments, (experiment) => experiment.id);
}

/**
 * @param {boolean} isFiltered
 * @returns {Content}
 */
function noExperiments(isFiltered) {
  if (isFiltered) {
    return emptyState("No experiment matches", "Search takes a part of a name, and User a whole one.",
      h("a.button", { href: link(["experiments"]) }, "Clear the filters"));
  }
  const advice = ["Add hyperparameters and a searcher to a task file, then ", h("code", null, "berth run"), " it:"];
  return emptyState("No experiments yet", advice, codeBlock(FIRST_EXPERIMENT));
}
