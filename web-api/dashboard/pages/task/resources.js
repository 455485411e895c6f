// What a task's ranks really use, with a chart for each resource.

import { seriesColour } from "../../charts/colours.js";
import { lineChart } from "../../charts/line-chart.js";
import { h } from "../../core/dom.js";
import { bytes, measurement, parseSize } from "../../core/format.js";
import { podsByRole, rankCount } from "../../core/work.js";
import { card } from "../../ui/blocks.js";

/** @typedef {import("../../core/view.js").View} View */
/** @typedef {{used: any, series: any[], onlyRank: string | null}} Resources */

const POINTS = 200;
/** A task with more ranks shows one: that which its log is narrowed to, or else the first. */
const MOST_CURVES = 8;
const GIBIBYTE = 1024 ** 3;
const CHARTS = [
  { name: "system.cpu", label: "CPU, cores", unit: 1 },
  { name: "system.memory", label: "Memory, GiB", unit: GIBIBYTE },
  { name: "system.gpu", label: "GPU, percent", unit: 1 },
  { name: "system.gpu_memory", label: "GPU memory, GiB", unit: GIBIBYTE },
];

/**
 * @param {View} view
 * @param {any} task
 * @returns {Promise<Resources>}
 */
export async function loadResources(view, task) {
  const ranks = rankCount(task);
  const chosen = Number(view.param("rank"));
  const onlyRank = ranks > MOST_CURVES ? String(Number.isInteger(chosen) && chosen > 0 && chosen < ranks ? chosen : 0) : null;
  const [used, series] = await Promise.all([
    view.get(`tasks/${task.id}/resources`),
    view.get(`tasks/${task.id}/metrics`, { system: true, rank: onlyRank, points: POINTS }),
  ]);
  return { used, series: series.items, onlyRank };
}

/**
 * @param {any} task
 * @param {Resources} resources
 * @returns {import("../../core/dom.js").Content}
 */
export function resourcesCard(task, { used, series, onlyRank }) {
  if (!series.length) return null;
  const chart = ({ name, label, unit }) => {
    const curves = series.filter((one) => one.name === name).map(({ rank, points }) => ({
      name: `Rank ${rank}`,
      colour: seriesColour(rank),
      points: points.map(({ step, value }) => ({ step: step / 60, value: value / unit })),
    }));
    return curves.length > 0 && h("figure", { key: name },
      h("figcaption", null, h("strong", null, label)),
      lineChart({ label, curves, isLog: false, height: 150, stepName: "minute" }));
  };
  const asked = Math.max(...podsByRole(task.spec).map(({ resources }) => resources.memory ? parseSize(resources.memory) : 0));
  const sentences = [
    used.peak_memory !== null && `Peak memory ${bytes(used.peak_memory)}${asked ? ` of ${bytes(asked)} asked` : ""}.`,
    used.mean_gpu !== null && `Mean GPU use ${measurement(Math.round(used.mean_gpu))}%.`,
    `The charts show ${onlyRank === null ? "each rank" : `rank ${onlyRank}`} by minute.`,
  ];
  return card({ title: "Resource use", id: "resources" },
    h("div.charts", null, CHARTS.map(chart)),
    h("p.footnote", null, sentences.filter(Boolean).join(" ")));
}
