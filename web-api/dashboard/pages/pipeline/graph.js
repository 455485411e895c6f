// A pipeline's steps as boxes, with an arrow from each to those that wait for it.

import { h } from "../../core/dom.js";
import { amount } from "../../core/format.js";
import { link } from "../../core/route.js";
import { toneOf } from "../../ui/blocks.js";
import { endedTrials } from "../experiment/progress.js";

/** @typedef {{step: Api.StepProgress, column: number, x: number, y: number}} Box */

const BOX = { width: 168, height: 48 };
const GAP = { x: 56, y: 20 };

/**
 * @param {Api.StepProgress} step
 * @returns {string}
 */
export function stepLink({ kind, id }) {
  return link([kind === "task" ? "tasks" : "experiments", id]);
}

/**
 * @param {Api.StepProgress[]} steps Each comes after those that it waits for.
 * @returns {Content}
 */
export function pipelineGraph(steps) {
  const boxes = layOut(steps);
  const all = [...boxes.values()];
  const width = Math.max(...all.map(({ x }) => x)) + BOX.width;
  const height = Math.max(...all.map(({ y }) => y)) + BOX.height + GAP.y;
  const arrows = all.flatMap((to) => sourcesOf(to.step, boxes).map((from) => h("path", { d: arrow(from, to) })));
  return h("div.graph", null, h("div", { style: { width: `${width}px`, height: `${height}px` } },
    h("svg", { width, height, "aria-hidden": "true" }, arrows),
    all.map(stepBox)));
}

/**
 * @param {Api.StepProgress} step
 * @param {Map<string, Box>} boxes
 * @returns {Box[]}
 */
function sourcesOf(step, boxes) {
  return step.after.flatMap((name) => boxes.get(name) ?? []);
}

/**
 * A step stands one column beyond the last that it waits for, and as near to their height as there is room.
 * @param {Api.StepProgress[]} steps
 * @returns {Map<string, Box>}
 */
function layOut(steps) {
  const boxes = new Map();
  const taken = new Set();
  const rowHeight = BOX.height + GAP.y;
  for (const step of steps) {
    const sources = sourcesOf(step, boxes);
    const column = Math.max(-1, ...sources.map((source) => source.column)) + 1;
    let row = sources.length ? Math.min(...sources.map(({ y }) => y)) / rowHeight : 0;
    while (taken.has(`${column} ${row}`)) row++;
    taken.add(`${column} ${row}`);
    boxes.set(step.name, { step, column, x: column * (BOX.width + GAP.x), y: row * rowHeight });
  }
  return boxes;
}

/**
 * An arrow that skips columns runs between two rows, so that it never seems to join the boxes on its way.
 * @param {Box} from
 * @param {Box} to
 * @returns {string} An SVG path.
 */
function arrow(from, to) {
  const bend = (startY, endY) => `c${GAP.x / 2},0 ${GAP.x / 2},${endY - startY} ${GAP.x},${endY - startY}`;
  const startY = from.y + BOX.height / 2;
  const endY = to.y + BOX.height / 2;
  const betweenRows = from.y + BOX.height + GAP.y / 2;
  const way = to.column === from.column + 1
    ? bend(startY, endY)
    : `${bend(startY, betweenRows)}H${to.x - GAP.x}${bend(betweenRows, endY)}`;
  return `M${from.x + BOX.width},${startY}${way}m-6,-4l6,4l-6,4`;
}

/**
 * @param {Box} box
 * @returns {Content}
 */
function stepBox({ step, x, y }) {
  const { name, state, counts } = step;
  const style = { left: `${x}px`, top: `${y}px`, width: `${BOX.width}px`, height: `${BOX.height}px` };
  const progress = counts && ` ${amount(endedTrials(counts))}/${amount(counts.total ?? 0)}`;
  return h("a.step", { key: name, href: stepLink(step), class: toneOf(state), style, title: name },
    h("strong", null, name), h("span.toned", null, state, h("span.muted", null, progress)));
}
