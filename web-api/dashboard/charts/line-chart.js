// Metric curves.

import { h } from "../core/dom.js";
import { CLOSE_DIGITS, measurement, plural } from "../core/format.js";
import { plot, tooltipText } from "./plot.js";
import { isPlottable, linearScale, logScale } from "./scales.js";

/** @typedef {{step: number, value: any}} Point */
/** @typedef {{name: string, colour: string, points: Point[], href?: string, kind?: "bold" | "dashed"}} Curve */

/**
 * A value that has no place on the axis breaks the line, and is marked by a cross at the top.
 * @param {object} options
 * @param {string} options.label
 * @param {Curve[]} options.curves
 * @param {boolean} [options.isLog]
 * @param {boolean} [options.isFromZero]
 * @param {number} [options.height]
 * @param {string} [options.stepName]
 * @returns {Content}
 */
export function lineChart({ label, curves, isLog = false, isFromZero = false, height = 190, stepName = "step" }) {
  const points = curves.flatMap((curve) => curve.points);
  const values = points.map(({ value }) => value).filter((value) => isPlottable(value, isLog));
  const draw = (area) => ({
    marks: curves.map((curve) => curveMarks(curve, area, isLog)),
    targets: curves.flatMap(({ name, href, points }) => points.map(({ step, value }) => ({
      x: area.x(step),
      y: isPlottable(value, isLog) ? area.y(value) : area.top / 2,
      href,
      describe: () => tooltipText(name, [[stepName, measurement(step)], [label, measurement(value, CLOSE_DIGITS)]]),
    }))),
  });
  const steps = points.map(({ step }) => step);
  const isWhole = steps.every(Number.isInteger);
  const xScale = (tickCount) => linearScale(steps, tickCount, { isTight: true, isWhole });
  const yScale = (isLog ? logScale : linearScale)(isFromZero ? [0, ...values] : values, Math.round(height / 50));
  const offAxis = points.length - values.length;
  const kinds = isLog ? "NaN, infinite or not above zero" : "NaN or infinite";
  return [
    plot({ label: `${label} by ${stepName}`, height, xScale, yScale, draw, picksByColumn: curves.length === 1 }),
    offAxis > 0 && h("p.footnote", null, `× marks ${plural(offAxis, "point")}: ${kinds}.`),
  ];
}

/**
 * @param {Curve} curve
 * @param {import("./plot.js").Area} area
 * @param {boolean} isLog
 * @returns {Content}
 */
function curveMarks({ points, colour, kind }, { x, y, top }, isLog) {
  const fits = (index) => isPlottable(points[index]?.value, isLog);
  let line = "";
  let dots = "";
  let crosses = "";
  points.forEach(({ step, value }, index) => {
    if (!fits(index)) {
      crosses += `M${x(step) - 3},${top / 2 - 3}l6,6m0,-6l-6,6`;
      return;
    }
    line += `${fits(index - 1) ? "L" : "M"}${x(step)},${y(value)}`;
    // Shows where a curve stops, and a lone point, which makes no line.
    if (!fits(index + 1)) dots += `M${x(step)},${y(value)}h0`;
  });
  return h("g", { style: { stroke: colour } },
    h("path.curve", { d: line, class: kind }),
    h("path.ends", { d: dots }),
    h("path.curve", { d: crosses }));
}
