// A task's metrics, with a chart for each.

import { splitByAttempt } from "../../charts/attempts.js";
import { OTHER_COLOUR, seriesColour } from "../../charts/colours.js";
import { lineChart } from "../../charts/line-chart.js";
import { h } from "../../core/dom.js";
import { measurement } from "../../core/format.js";
import { card } from "../../ui/blocks.js";
import { metricChartsCard } from "../../ui/metric-charts.js";

const POINTS = 300;

/**
 * @param {View} view
 * @param {string | number} id
 * @returns {Promise<{items: Api.Series[], problem?: string}>}
 */
export async function loadMetrics(view, id) {
  try {
    return await view.get(`tasks/${id}/metrics`, { points: POINTS });
  } catch (error) {
    // The rest of the page is still worth showing.
    if (error.status === 403 || error.status === 413) return { items: [], problem: error.message };
    throw error;
  }
}

/**
 * @param {View} view
 * @param {Api.Task} task
 * @param {{items: Api.Series[], problem?: string}} metrics
 * @returns {Content}
 */
export function metricsCard(view, task, { items, problem }) {
  if (!items.length) {
    const advice = ["None yet. To draw a curve, print lines such as ",
      h("code", null, 'berth-metrics {"step": 1, "loss": 0.9}'), "."];
    return card({ title: "Metrics", id: "metrics" }, h("p.muted", null, problem ?? advice));
  }
  // A searcher's `time_metric` is the step itself, so its chart is only a diagonal and comes last.
  const isStep = ({ points }) => points.length > 1 && points.every(({ step, value }) => step === value);
  const ordered = items.toSorted((a, b) => Number(isStep(a)) - Number(isStep(b)));
  const byName = new Map(ordered.map((series) => [series.name, series]));
  return metricChartsCard(view, [...byName.keys()], (name, isLog) => figure(task, byName.get(name), isLog));
}

/**
 * @param {Api.Task} task
 * @param {any} series
 * @param {boolean} isLog
 * @returns {Content}
 */
function figure(task, series, isLog) {
  const { name, latest, attempt } = series;
  const { current, superseded } = splitByAttempt(series);
  /** @type {import("../../charts/line-chart.js").Curve[]} */
  const curves = [{ name, points: current, colour: seriesColour(0) }];
  if (superseded.length) {
    curves.unshift({ name: "An earlier attempt", points: superseded, colour: OTHER_COLOUR, kind: "dashed" });
  }
  const hasRestarted = (task.allocation?.attempt ?? 1) > 1;
  const origin = `at step ${measurement(latest?.step)}${hasRestarted ? ` of attempt ${attempt}` : ""}`;
  return [
    h("figcaption", null, h("strong", null, name),
      latest && h("span.muted", null, `${measurement(latest.value)} ${origin}`)),
    lineChart({ label: name, curves, isLog, height: 170 }),
    superseded.length > 0 && h("p.footnote", null, "The dashed line is from an earlier attempt."),
  ];
}
