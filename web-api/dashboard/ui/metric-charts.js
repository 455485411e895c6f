// A card with a chart for each metric, and the controls that choose among them.

import { h } from "../core/dom.js";
import { amount } from "../core/format.js";
import { card } from "./blocks.js";
import { logScaleSwitch, textField } from "./controls.js";

const MOST_CHARTS = 12;

/**
 * @param {View} view
 * @param {string[]} names
 * @param {(name: string, isLog: boolean) => Content} figureOf
 * @returns {Content}
 */
export function metricChartsCard(view, names, figureOf) {
  const wanted = view.param("metric");
  const shown = names.filter((name) => name.toLowerCase().includes(wanted.toLowerCase())).slice(0, MOST_CHARTS);
  const isLog = view.param("scale") === "log";
  const filter = (metric) => view.setParams({ metric }, { reload: false });
  const tools = [
    (names.length > 4 || wanted) && textField("Name", wanted, filter, { isInstant: true, type: "text" }),
    logScaleSwitch(view),
  ];
  return card({ title: "Metrics", id: "metrics", tools },
    h("div.charts", null, shown.map((name) => h("figure", { key: name }, figureOf(name, isLog)))),
    shown.length < names.length && h("p.footnote", null, `${shown.length} of ${amount(names.length)} metrics.`));
}
