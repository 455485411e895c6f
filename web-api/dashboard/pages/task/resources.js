// What a task's ranks really use, with a chart for each resource.

import { seriesColour } from "../../charts/colours.js";
import { lineChart } from "../../charts/line-chart.js";
import { h } from "../../core/dom.js";
import { NOTHING, amount, bytes, measurement, parseSize } from "../../core/format.js";
import { podsByRole, rankCount } from "../../core/work.js";
import { card, swatch, timeAgo } from "../../ui/blocks.js";
import { pageOf, table } from "../../ui/table.js";

/** @typedef {{used: Api.ResourceUse, series: any[], onlyRank: string | null}} Resources */

const POINTS = 200;
/** A task with more ranks shows one: that which its log is narrowed to, or else the first. */
const MOST_CURVES = 8;
const MEBIBYTE = 1024 ** 2;
const GIBIBYTE = 1024 ** 3;
const CHARTS = [
  { name: "system.cpu", title: "CPU", unitFor: () => ({ words: "cores", size: 1 }) },
  { name: "system.memory", title: "Memory", unitFor: memoryUnit },
  { name: "system.gpu", title: "GPU", unitFor: () => ({ words: "percent", size: 1 }) },
  { name: "system.gpu_memory", title: "GPU memory", unitFor: memoryUnit },
];

/**
 * @param {Api.Series[]} series
 * @returns {{words: string, size: number}}
 */
function memoryUnit(series) {
  const isLarge = series.some(({ points }) => points.some(({ value }) => Number(value) >= GIBIBYTE));
  return isLarge ? { words: "GiB", size: GIBIBYTE } : { words: "MiB", size: MEBIBYTE };
}

/**
 * @param {View} view
 * @param {Api.Task} task
 * @returns {Promise<Resources>}
 */
export async function loadResources(view, task) {
  const ranks = rankCount(task);
  const chosen = Number(view.param("rank"));
  const isARank = Number.isInteger(chosen) && chosen >= 0 && chosen < ranks;
  const onlyRank = ranks > MOST_CURVES ? String(isARank ? chosen : 0) : null;
  const [used, series] = await Promise.all([
    view.get(`tasks/${task.id}/resources`),
    view.get(`tasks/${task.id}/metrics`, { system: true, rank: onlyRank, points: POINTS }),
  ]);
  return { used, series: series.items, onlyRank };
}

/**
 * @param {View} view
 * @param {Api.Task} task
 * @param {Resources} resources
 * @returns {Content}
 */
export function resourcesCard(view, task, { used, series, onlyRank }) {
  if (!series.length && !used.ranks.length) return null;
  const heading = { title: "Resource use", id: "resources" };
  // In a large task, the rank on show may lack samples that others have.
  if (!series.length && !used.ranks.some((rank) => rank.sampled_at) && typeof used.peak_memory !== "number") {
    return card(heading, h("p.muted", null, "No rank has been sampled."));
  }
  const chart = ({ name, title, unitFor }) => {
    const own = series.filter((one) => one.name === name);
    const unit = unitFor(own);
    const label = `${title}, ${unit.words}`;
    const curves = own.map(({ rank, points }) => ({
      name: `Rank ${rank}`,
      colour: seriesColour(rank),
      points: points.map(({ step, value }) => ({ step: step / 60, value: value / unit.size })),
    }));
    return curves.length > 0 && h("figure", { key: name },
      h("figcaption", null, h("strong", null, label)),
      lineChart({ label, curves, isFromZero: true, height: 150, stepName: "minute" }));
  };
  const asked = Math.max(...podsByRole(task.spec).map(({ resources }) => parseSize(resources.memory ?? 0)));
  const sentences = [
    typeof used.peak_memory === "number" &&
      `Peak memory ${bytes(used.peak_memory)}${asked ? ` of ${bytes(asked)} asked` : ""}.`,
    typeof used.mean_gpu === "number" && `Mean GPU use ${measurement(Math.round(used.mean_gpu))}%.`,
    series.length > 0 && `The charts show ${onlyRank === null ? "each rank" : `rank ${onlyRank}`} by minute.`,
  ];
  return card(heading,
    h("div.charts", null, CHARTS.map(chart)),
    h("p.footnote", null, sentences.filter(Boolean).join(" ")),
    rankTable(view, used.ranks, onlyRank));
}

/**
 * @param {View} view
 * @param {Api.ResourceUse["ranks"]} ranks
 * @param {string | null} onlyRank
 * @returns {Content} The latest sample of each. It doubles as the key to the charts' colours.
 */
function rankTable(view, ranks, onlyRank) {
  const sampled = (title, valueOf, words, kind = "number") =>
    ranks.some((rank) => typeof valueOf(rank) === "number") &&
      { title, class: kind, cell: (rank) => (typeof valueOf(rank) === "number" ? words(valueOf(rank)) : NOTHING) };
  const chartButton = ({ rank }) => h("button.small", {
    "aria-label": `Chart rank ${rank}`,
    "aria-pressed": String(String(rank) === onlyRank),
    onclick: () => view.setParams({ rank }),
  }, "Chart");
  const { rows, pager } = pageOf(view, ranks, 16, "use-page");
  return [
    table([
      { title: "Rank", cell: ({ rank }) => [swatch(seriesColour(rank)), rank] },
      sampled("CPU", (rank) => rank.latest.cpu, (cores) => cores.toFixed(2)),
      sampled("Memory", (rank) => rank.latest.memory, bytes),
      sampled("Peak memory", (rank) => rank.peak_memory, bytes, "number optional"),
      sampled("GPU", (rank) => rank.latest.gpu, (share) => `${amount(share)}%`),
      sampled("GPU memory", (rank) => rank.latest.gpu_memory, bytes),
      { title: "Sampled", class: "number optional", cell: (rank) => timeAgo(rank.sampled_at) },
      onlyRank !== null && { title: "History", class: "number", cell: chartButton },
    ], rows, (rank) => rank.rank),
    pager,
  ];
}
