// Stacked bars, one for each day.

import { h } from "../core/dom.js";
import { hours } from "../core/format.js";
import { swatch } from "../ui/blocks.js";
import { plot, tooltipText } from "./plot.js";
import { bandScale, linearScale } from "./scales.js";

/** @typedef {{name: string, colour: string, byDay: Map<string, number>}} Layer */

const DAY = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric", timeZone: "UTC" });
const WIDEST_BAR = 56;

/**
 * @param {{label: string, days: string[], layers: Layer[]}} options
 * @returns {Content}
 */
export function dayChart({ label, days, layers }) {
  const totalOf = (day) => layers.reduce((sum, layer) => sum + (layer.byDay.get(day) ?? 0), 0);
  const present = (day) => layers.filter((layer) => layer.byDay.get(day));
  const describe = (day) => tooltipText(day, [
    ...present(day).map(({ name, colour, byDay }) => [[swatch(colour), name], hours(byDay.get(day) ?? 0)]),
    [label, hours(totalOf(day))],
  ]);
  const draw = ({ x, y, width }) => {
    const thickness = Math.min(WIDEST_BAR, (0.76 * width) / days.length);
    const bar = (day) => {
      let top = 0;
      return present(day).map(({ colour, byDay }) => {
        const base = top;
        top += byDay.get(day) ?? 0;
        const box = { x: x(day) - thickness / 2, y: y(top), width: thickness, height: y(base) - y(top) };
        return h("rect", { ...box, style: { fill: colour } });
      });
    };
    const targets = days.map((day) => ({ x: x(day), y: y(totalOf(day)), describe: () => describe(day) }));
    return { marks: days.map(bar), targets };
  };
  const xScale = (tickCount) => bandScale(days, tickCount, (day) => DAY.format(new Date(day)));
  const yScale = linearScale([0, 1e-3, ...days.map(totalOf)], 5);
  return plot({ label: `${label} by day`, height: 280, xScale, yScale, draw, picksByColumn: true });
}
