// The learning curves of the best trials, in one chart.

import { splitByAttempt } from "../../charts/attempts.js";
import { seriesColour } from "../../charts/colours.js";
import { lineChart } from "../../charts/line-chart.js";
import { h } from "../../core/dom.js";
import { link } from "../../core/route.js";
import { isFinal } from "../../core/work.js";
import { card, emptyState, swatch } from "../../ui/blocks.js";
import { logScaleSwitch, select } from "../../ui/controls.js";

/** @typedef {import("../../charts/line-chart.js").Curve & {id: number}} Line */
/** @typedef {{metric: string, names: string[], lines: Line[]}} Curves */

const SIZES = ["5", "10", "25", "50"];
const POINTS = 150;
/** Each curve is a request. This leaves some of the browser's six connections for the rest. */
const REQUESTS_AT_ONCE = 3;
/** A running trial's curve is read no more often than this, however busy the cluster's events are. */
const FRESH_MS = 4000;

/**
 * @param {View} view
 * @returns {string} How many curves to draw.
 */
function chosenSize(view) {
  return SIZES.includes(view.param("top")) ? view.param("top") : "10";
}

/**
 * @param {View} view
 * @returns {(experiment: any, trials: any[]) => Promise<Curves>} Takes the trials with the best first.
 */
export function curveLoader(view) {
  /** @type {Map<number, {metric: string, points: any[], expires: number}>} */
  const cache = new Map();
  /** A trial keeps its colour while it stays among the best. @type {Map<number, number>} */
  const slots = new Map();
  let names = [];

  const fetchCurve = async (trial, metric) => {
    const cached = cache.get(trial.id);
    if (cached && cached.metric === metric && cached.expires > Date.now()) return cached.points;
    const { items } = await view.get(`tasks/${trial.id}/metrics`, { name: metric, points: POINTS });
    const points = items.length ? splitByAttempt(items[0]).current : [];
    cache.set(trial.id, { metric, points, expires: isFinal(trial) ? Infinity : Date.now() + FRESH_MS });
    return points;
  };

  return async (experiment, trials) => {
    const best = trials.filter((trial) => trial.started_at).slice(0, Number(chosenSize(view)));
    if (best.length && !(names.length && isFinal(experiment))) {
      names = (await view.get(`tasks/${best[0].id}/metrics`, { points: 2 })).items.map(({ name }) => name);
    }
    const metric = view.param("metric") || (experiment.spec.searcher.metric ?? names[0]);
    const lines = [];
    for (let start = 0; metric && start < best.length; start += REQUESTS_AT_ONCE) {
      lines.push(...await Promise.all(best.slice(start, start + REQUESTS_AT_ONCE).map(async (trial) =>
        ({ id: trial.id, name: `${trial.id} ${trial.name}`, points: await fetchCurve(trial, metric) }))));
    }
    for (const id of cache.keys()) {
      if (!best.some((trial) => trial.id === id)) [cache, slots].forEach((map) => map.delete(id));
    }
    const dress = (line) => ({
      ...line,
      colour: seriesColour(slotFor(slots, line.id)),
      href: link(["tasks", line.id]),
      kind: line.id === experiment.best_trial?.id ? "bold" : undefined,
    });
    return { metric, names, lines: lines.filter((line) => line.points.length).map(dress) };
  };
}

/**
 * @param {Map<number, number>} slots
 * @param {number} id
 * @returns {number} Its slot, which is the lowest free one if it is new.
 */
function slotFor(slots, id) {
  const taken = new Set(slots.values());
  for (let slot = 0; !slots.has(id); slot++) {
    if (!taken.has(slot)) slots.set(id, slot);
  }
  return slots.get(id) ?? 0;
}

/**
 * @param {View} view
 * @param {Curves} curves
 * @returns {Content}
 */
export function curvesCard(view, { metric, names, lines }) {
  const tools = names.length > 0 && [
    select("Metric", names, metric, (name) => view.setParams({ metric: name })),
    select("Best", SIZES, chosenSize(view), (top) => view.setParams({ top })),
    logScaleSwitch(view),
  ];
  const heading = { title: "Learning curves", id: "curves", tools };
  if (!lines.length) {
    const example = `berth-metrics ${JSON.stringify({ step: 1, [metric ?? "loss"]: 0.9 })}`;
    return card(heading, emptyState("No curves yet", ["Trials report by printing ", h("code", null, example), "."]));
  }
  // Reversed, so that the best is drawn on top.
  return card(heading,
    lineChart({ label: metric, curves: lines.toReversed(), isLog: view.param("scale") === "log", height: 320 }),
    h("div.legend", null, lines.map(({ id, name, colour, href }) => h("a", { key: id, href }, swatch(colour), name))));
}
