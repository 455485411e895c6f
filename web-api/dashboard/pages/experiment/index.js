// One experiment: its progress, curves, leaderboard and hyperparameters.

import { MAX_PAGE_SIZE } from "../../core/api.js";
import { h } from "../../core/dom.js";
import { NOTHING, amount, elapsed, measurement } from "../../core/format.js";
import { link } from "../../core/route.js";
import { workActions } from "../../ui/actions.js";
import { card, codeBlock, notice, pageHeader, statistic } from "../../ui/blocks.js";
import { statusNotice } from "../task/details.js";
import { curveLoader, curvesCard } from "./curves.js";
import { flatten, hyperparametersCard, variedNames } from "./hyperparameters.js";
import { leaderboardCard } from "./leaderboard.js";
import { endedTrials, progressBar, progressLegend } from "./progress.js";

/** @typedef {import("../../core/dom.js").Content} Content */

/**
 * @param {import("../../core/view.js").View} view
 * @param {string} id
 * @returns {import("../../core/view.js").Page}
 */
export function experimentPage(view, id) {
  const loadCurves = curveLoader(view);

  const load = async () => {
    const [experiment, page] = await Promise.all([
      view.get(`experiments/${id}`),
      view.get(`experiments/${id}/trials`, { sort: "metric", limit: MAX_PAGE_SIZE }),
    ]);
    const trials = page.items.map((task, at) => ({ ...task, place: at + 1, values: flatten(task.hparams ?? {}) }));
    const curves = experiment.spec && (await loadCurves(experiment, trials));
    return { experiment, trials, curves, isCut: Boolean(page.next_cursor) };
  };

  const draw = ({ experiment, trials, curves, isCut }) => {
    const { name, state, spec, user, team, pool, counts } = experiment;
    const subtitle = `Experiment ${id} · ${user} · team ${team} · pool ${pool}`;
    const names = variedNames(trials);
    return [
      pageHeader({ title: name, parent: ["Experiments", link(["experiments"])], state, subtitle },
        h("a.button", { href: link(["tasks"], { experiment: id }) }, "All trials"),
        workActions(view, "experiment", experiment)),
      experiment.reason !== "Running" && statusNotice(experiment),
      summary(experiment),
      card({ title: "Progress", id: "progress" }, progressBar(counts), progressLegend(counts)),
      !spec && notice("plain", `Only the members of ${team} can see its hyperparameters and metrics.`),
      isCut && notice("plain", `This page covers the best ${amount(trials.length)} trials.`),
      curves && curvesCard(view, curves),
      leaderboardCard(view, experiment, trials, names, curves?.lines ?? []),
      spec && hyperparametersCard(view, experiment, trials, names),
      spec && card({},
        h("details", null, h("summary", null, "Experiment file"), codeBlock(JSON.stringify(spec, null, 2)))),
    ];
  };
  return { load, draw };
}

/**
 * @param {any} experiment
 * @returns {Content}
 */
function summary({ spec, counts, best_trial: best, created_at: start, finished_at: end }) {
  const searcher = !spec?.array && spec?.searcher;
  const bestLink = best && h("a", { href: link(["tasks", best.id]) }, best.name);
  return h("div.statistics", null,
    statistic("Trials ended", [amount(endedTrials(counts)), h("small", null, ` / ${amount(counts.total)}`)],
      `${amount(counts.running)} running`),
    searcher
      ? statistic(`Best ${searcher.metric ?? "result"}`, measurement(best?.metric), bestLink)
      : !spec?.array && statistic("Best trial", bestLink ?? NOTHING),
    searcher && statistic("Searcher", searcher.name.replace("_", " "),
      searcher.metric && `${searcher.smaller_is_better ? "Smaller" : "Larger"} is better`),
    statistic("Elapsed", elapsed(start, end), "Since submission"));
}
