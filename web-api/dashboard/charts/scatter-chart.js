// One hyperparameter against the result.

import { h } from "../core/dom.js";
import { measurementAmong, naturalOrder } from "../core/format.js";
import { plot, tooltipText } from "./plot.js";
import { bandScale, linearScale, logScale } from "./scales.js";

/** @typedef {{x: any, y: number, name: string, href: string, kind: string}} Dot `kind` is its class. */

const LONGEST_TICK = 10;

/**
 * @param {{xLabel: string, yLabel: string, dots: Dot[], axis: "linear" | "log" | "band", isLog: boolean}} options
 * @returns {Content}
 */
export function scatterChart({ xLabel, yLabel, dots, axis, isLog }) {
  const xWords = measurementAmong(dots.map((dot) => dot.x));
  const yWords = measurementAmong(dots.map((dot) => dot.y));
  const placeOf = (dot) => (axis === "band" ? xWords(dot.x) : dot.x);
  const places = dots.map(placeOf);
  const xScale = (tickCount) => {
    if (axis !== "band") return (axis === "log" ? logScale : linearScale)(places, tickCount + 1);
    const byValue = (a, b) => Number(a) - Number(b) || naturalOrder(a, b);
    const shorten = (name) => (name.length > LONGEST_TICK ? `${name.slice(0, LONGEST_TICK - 1)}…` : name);
    return bandScale([...new Set(places)].sort(byValue), tickCount + 2, shorten);
  };
  const draw = ({ x, y }) => ({
    marks: dots.map((dot) => h("circle.dot", { class: dot.kind, cx: x(placeOf(dot)), cy: y(dot.y), r: 4 })),
    targets: dots.map((dot) => ({
      x: x(placeOf(dot)),
      y: y(dot.y),
      href: dot.href,
      describe: () => tooltipText(dot.name, [[xLabel, xWords(dot.x)], [yLabel, yWords(dot.y)]]),
    })),
  });
  const yScale = (isLog ? logScale : linearScale)(dots.map((dot) => dot.y), 4);
  return plot({ label: `${yLabel} by ${xLabel}`, height: 190, xScale, yScale, draw });
}
