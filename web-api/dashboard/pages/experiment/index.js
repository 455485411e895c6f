// One experiment: a search with its curves, leaderboard and hyperparameters, or an array with its elements.

import { MAX_PAGE_SIZE } from "../../core/api.js";
import { h } from "../../core/dom.js";
import { NOTHING, amount, elapsed, measurementAmong } from "../../core/format.js";
import { flatten, toYaml } from "../../core/nested.js";
import { link } from "../../core/route.js";
import { card, codeBlock, notice, pageHeader, statistic, statusNotice } from "../../ui/blocks.js";
import { poolNames, workLink } from "../../ui/task-columns.js";
import { workActions } from "../../ui/work-actions.js";
import { failuresCard, gridCard, loadGrid } from "./array.js";
import { curveLoader, curvesCard } from "./curves.js";
import { hyperparametersCard, variedNames } from "./hyperparameters.js";
import { leaderboardCard } from "./leaderboard.js";
import { endedTrials, progressBar, progressLegend } from "./progress.js";

/**
 * @param {View} view
 * @param {string} id
 * @returns {Page}
 */
export function experimentPage(view, id) {
  const loadCurves = curveLoader(view);

  const loadSearch = async (experiment) => {
    const page = await view.get(`experiments/${id}/trials`, { sort: "metric", limit: MAX_PAGE_SIZE });
    const trials = page.items.map((task, at) => ({ ...task, place: at + 1, values: flatten(task.hparams ?? {}) }));
    const curves = experiment.spec && (await loadCurves(experiment, trials));
    return { trials, curves, isCut: Boolean(page.next_cursor) };
  };

  const load = async () => {
    const experiment = await view.get(`experiments/${id}`);
    const [search, grid, failures] = await Promise.all([
      !experiment.is_array && loadSearch(experiment),
      experiment.is_array && loadGrid(view, experiment),
      experiment.spec && experiment.counts.failed > 0 && view.get(`experiments/${id}/failures`),
    ]);
    return { experiment, search, grid, failures: failures?.items ?? [] };
  };

  const draw = ({ experiment, search, grid, failures }) => {
    const { name, state, spec, user, team, counts } = experiment;
    const subtitle = [
      `${grid ? "Array" : "Experiment"} ${id}`, user, `team ${team}`, `pool ${poolNames(experiment).join(", ")}`,
    ].join(" · ");
    return [
      pageHeader({ title: name, parent: ["Experiments", link(["experiments"])], state, subtitle },
        h("a.button", { href: link(["tasks"], { experiment: id }) }, grid ? "All elements" : "All trials"),
        workActions(view, "experiment", experiment)),
      experiment.reason !== "Running" && statusNotice(experiment),
      summary(experiment, search?.trials ?? []),
      card({ title: "Progress", id: "progress" }, progressBar(counts), progressLegend(counts)),
      grid && gridCard(view, experiment, grid),
      search && searchCards(view, experiment, search),
      failuresCard(failures),
      spec && card({}, h("details", null, h("summary", null, "Its file"), codeBlock(toYaml(spec)))),
    ];
  };
  return { load, draw };
}

/**
 * @param {View} view
 * @param {Api.Experiment} experiment
 * @param {{trials: any[], curves: import("./curves.js").Curves | null, isCut: boolean}} search
 * @returns {Content}
 */
function searchCards(view, experiment, { trials, curves, isCut }) {
  const { spec, team } = experiment;
  const names = variedNames(trials);
  return [
    !spec && notice("plain", `Only the members of ${team} can see its hyperparameters and metrics.`),
    isCut && notice("plain", `This page covers the best ${amount(trials.length)} trials.`),
    curves && curvesCard(view, curves),
    leaderboardCard(view, experiment, trials, names, curves?.lines ?? []),
    hyperparametersCard(view, experiment, trials, names),
  ];
}

/**
 * @param {Api.Experiment} experiment
 * @param {Api.Task[]} trials
 * @returns {Content}
 */
function summary({ spec, counts, is_array: isArray, best_trial: best, created_at: start, finished_at: end }, trials) {
  const searcher = !isArray && spec?.searcher;
  const bestLink = best && workLink("tasks", best);
  const words = measurementAmong([best, ...trials.slice(0, 2)].map((trial) => trial?.metric));
  return h("div.statistics", null,
    statistic(isArray ? "Elements ended" : "Trials ended",
      [amount(endedTrials(counts)), h("small", null, ` / ${amount(counts.total ?? 0)}`)],
      `${amount(counts.running ?? 0)} running`),
    searcher
      ? statistic(`Best ${searcher.metric ?? "result"}`, words(best?.metric), bestLink)
      : !isArray && statistic("Best trial", bestLink ?? NOTHING),
    searcher && statistic("Searcher", searcher.name.replace("_", " "),
      searcher.metric && `${searcher.smaller_is_better ? "Smaller" : "Larger"} is better`),
    statistic("Elapsed", elapsed(start, end), "Since submission"));
}
