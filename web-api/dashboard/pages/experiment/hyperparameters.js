// Each hyperparameter that varies, plotted against the result.

import { isPlottable } from "../../charts/scales.js";
import { scatterChart } from "../../charts/scatter-chart.js";
import { h } from "../../core/dom.js";
import { plural } from "../../core/format.js";
import { flatten } from "../../core/nested.js";
import { link } from "../../core/route.js";
import { card } from "../../ui/blocks.js";
import { logScaleSwitch } from "../../ui/controls.js";

/**
 * @param {{values: Map<string, any>}[]} trials
 * @returns {string[]} All names, if there is only one trial.
 */
export function variedNames(trials) {
  const names = [...new Set(trials.flatMap((trial) => [...trial.values.keys()]))];
  const varies = (name) => new Set(trials.map((trial) => JSON.stringify(trial.values.get(name)))).size > 1;
  return trials.length > 1 ? names.filter(varies) : names;
}

/**
 * @param {View} view
 * @param {Api.Experiment} experiment
 * @param {any[]} trials
 * @param {string[]} names
 * @returns {Content}
 */
export function hyperparametersCard(view, { spec, best_trial: best }, trials, names) {
  const metric = spec?.searcher.metric;
  if (!metric || !names.length || trials.every((trial) => trial.metric === null)) return null;
  const isLog = view.param("scale") === "log";
  const ranges = flatten(spec.hyperparameters, (value) => "minval" in value || "vals" in value);
  const plotted = trials.filter((trial) => isPlottable(trial.metric, isLog));
  const kindOf = (trial) => {
    if (trial.id === best?.id) return "best";
    return trial.state === "Succeeded" && trial.reason === "Completed" ? "complete" : "partial";
  };
  const chart = (name) => {
    const dots = plotted.filter((trial) => trial.values.has(name)).reverse().map((trial) => ({
      x: trial.values.get(name),
      y: trial.metric,
      name: `${trial.id} ${trial.name}`,
      href: link(["tasks", trial.id]),
      kind: kindOf(trial),
    }));
    const axis = { log: "log", int: "linear", double: "linear" }[ranges.get(name)?.type] ?? "band";
    return h("figure", { key: name }, h("figcaption", null, h("strong", null, name)),
      scatterChart({ xLabel: name, yLabel: metric, dots, axis, isLog }));
  };
  const key = (kind, words) => h("span", null, h("span.swatch.dot", { class: kind }), words);
  const leftOut = trials.length - plotted.length;
  return card({ title: `Hyperparameters against ${metric}`, id: "hyperparameters", tools: logScaleSwitch(view) },
    h("div.charts", null, names.map(chart)),
    h("div.legend", null, key("best", "Best"), key("complete", "Ran in full"), key("partial", "Cut short or under way"),
      leftOut > 0 && h("span.muted", null, `${plural(leftOut, "trial")} without a value to plot`)));
}
