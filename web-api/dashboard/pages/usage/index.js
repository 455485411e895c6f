// GPU-hours and CPU-hours, by day and by who used them.

import { OTHER_COLOUR, PALETTE_SIZE, colourOf } from "../../charts/colours.js";
import { dayChart } from "../../charts/day-chart.js";
import { apiUrl } from "../../core/api.js";
import { h } from "../../core/dom.js";
import { hours, naturalOrder, percent } from "../../core/format.js";
import { card, emptyState, meter, notice, pageHeader, statistic, swatch } from "../../ui/blocks.js";
import { segmented, select, textField } from "../../ui/controls.js";
import { pageOf, table } from "../../ui/table.js";
import { loadFiltered } from "../filtered.js";
import { addDays, daysOf, isDay, periodProblem, periods, today } from "./periods.js";

/** @typedef {{name: string, colour: string, gpu_hours: number, cpu_hours: number, byDay: Map}} Group */

const GROUPS = { team: "Team", user: "User", pool: "Pool", cluster: "Cluster", label: "Label" };
const MEASURES = { gpu_hours: "GPU-hours", cpu_hours: "CPU-hours" };

/**
 * @param {View} view
 * @returns {Page}
 */
export function usagePage(view) {
  const load = async () => {
    const { by, key, first, last } = choices(view);
    const problem = periodProblem(first, last);
    if (problem) return { problem, pools: await view.getAll("pools") };
    const filters = Object.fromEntries(["user", "team", "pool"].map((name) => [name, view.param(name)]));
    const groupBy = by === "label" ? key && `label:${key}` : by;
    // Days to come would lower the daily average.
    const end = today() < last ? today() : last;
    const query = { group_by: groupBy ? `day,${groupBy}` : "day", from: first, to: addDays(end, 1), ...filters };
    const [usage, pools] = await Promise.all([loadFiltered(view, "usage", query), view.getAll("pools")]);
    return { ...usage, pools, query, by, days: daysOf(first, end) };
  };
  const draw = ({ items, problem, pools, query, by, days }) => [
    pageHeader({ title: "Usage", subtitle: "The time for which pods held resources. Days are in UTC." },
      !problem &&
        h("a.button", { href: apiUrl("usage", { ...query, format: "csv" }), download: "usage.csv" }, "Download CSV")),
    filterBar(view),
    problem && notice("bad", problem),
    !problem && (query.group_by === "day"
      ? card({ id: "usage" }, emptyState("Which label?", "Type its key above, and press Enter."))
      : report(view, items, by, days)),
    budgetsCard(pools),
  ];
  return { load, draw, watches: false, pollMs: 30_000 };
}

/**
 * @param {View} view
 * @returns {{by: string, key: string, measure: string, first: string, last: string}}
 */
function choices(view) {
  const oneOf = (name, known) => (Object.hasOwn(known, view.param(name)) ? view.param(name) : Object.keys(known)[0]);
  const first = view.param("first") || periods()[0].first;
  const last = view.param("last") || periods()[0].last;
  return { by: oneOf("by", GROUPS), key: view.param("key"), measure: oneOf("measure", MEASURES), first, last };
}

/**
 * @param {View} view
 * @returns {Content}
 */
function filterBar(view) {
  const { by, key, first, last } = choices(view);
  const set = (name) => (value) => view.setParams({ [name]: value.trim(), page: null });
  // A date field reports every keystroke, as in the year 0002 on the way to 2026.
  const setDay = (name) => (day) => isDay(day) && set(name)(day);
  const period = periods().find((it) => it.first === first && it.last === last)?.name ?? "Custom";
  const setPeriod = (name) => {
    const chosen = periods().find((it) => it.name === name);
    if (chosen) view.setParams({ first: chosen.first, last: chosen.last });
  };
  return [
    h("div.filters", null,
      select("Period", periods().map(({ name }) => name), period, setPeriod),
      textField("From", first, setDay("first"), { type: "date" }),
      textField("Through", last, setDay("last"), { type: "date" }),
      select("Group by", Object.entries(GROUPS), by, set("by")),
      by === "label" && textField("Key", key, set("key"), { placeholder: "project" })),
    h("div.filters", null,
      ["user", "team", "pool"].map((name) => textField(GROUPS[name], view.param(name), set(name)))),
  ];
}

/**
 * @param {any[]} items
 * @param {string} by
 * @param {string} measure
 * @returns {Group[]} The largest first.
 */
function groupsOf(items, by, measure) {
  const byName = new Map();
  for (const item of items) {
    const name = item[by] ?? null;
    const group = byName.get(name) ?? { name, gpu_hours: 0, cpu_hours: 0, byDay: new Map() };
    Object.keys(MEASURES).forEach((field) => (group[field] += item[field]));
    group.byDay.set(item.day, item[measure]);
    byName.set(name, group);
  }
  const groups = [...byName.values()].sort((a, b) => b[measure] - a[measure]);
  const coloured = groups.slice(0, PALETTE_SIZE).map(({ name }) => name).filter((name) => name !== null);
  const colours = new Map(coloured.sort(naturalOrder).map((name) => [name, colourOf(by, name)]));
  return groups.map((group) =>
    ({ ...group, name: group.name ?? "(no label)", colour: colours.get(group.name) ?? OTHER_COLOUR }));
}

/**
 * @param {Group[]} groups
 * @returns {import("../../charts/day-chart.js").Layer[]} With those that have no colour of their own as one.
 */
function layersOf(groups) {
  const rest = groups.filter((group) => group.colour === OTHER_COLOUR);
  const byDay = new Map();
  rest.forEach((group) => group.byDay.forEach((value, day) => byDay.set(day, (byDay.get(day) ?? 0) + value)));
  const others = rest.length > 1 ? [{ name: "Others", colour: OTHER_COLOUR, byDay }] : rest;
  return [...groups.filter((group) => group.colour !== OTHER_COLOUR), ...others];
}

/**
 * @param {View} view
 * @param {any[]} items
 * @param {string} by
 * @param {string[]} days
 * @returns {Content}
 */
function report(view, items, by, days) {
  if (!items.length) {
    const advice = "Hours are counted while a task's pods hold resources. Run a task, or choose another period.";
    return card({ id: "usage" }, emptyState("No usage in this period", advice));
  }
  const { measure } = choices(view);
  const groups = groupsOf(items, by, measure);
  const layers = layersOf(groups);
  const total = (field) => groups.reduce((sum, group) => sum + group[field], 0);
  const whole = total(measure);
  const tools = segmented("Measure", Object.entries(MEASURES), measure,
    (chosen) => view.setParams({ measure: chosen }, { reload: false }));
  const share = (group) =>
    meter({ value: group[measure], max: whole, colour: group.colour, label: percent(group[measure], whole) });
  const { rows, pager } = pageOf(view, groups, 25);
  return [
    h("div.statistics", null, Object.entries(MEASURES).map(([field, words]) =>
      statistic(words, hours(total(field)), `${hours(total(field) / days.length)} a day`))),
    card({ title: `${MEASURES[measure]} by day`, id: "usage", tools },
      dayChart({ label: MEASURES[measure], days, layers }),
      h("div.legend", null, layers.map(({ name, colour }) => h("span", null, swatch(colour), name)))),
    card({ title: `By ${by}`, id: "totals" }, table([
      { title: GROUPS[by], cell: (group) => h("span.name", null, swatch(group.colour), group.name) },
      { title: "Share", class: "optional", cell: share },
      ...Object.entries(MEASURES).map(([field, title]) => ({ title, class: "number", cell: (it) => hours(it[field]) })),
    ], rows, (group) => `${group.name} ${group.colour}`), pager),
  ];
}

/**
 * @param {Api.Pool[]} pools
 * @returns {Content}
 */
function budgetsCard(pools) {
  const budgets = pools.flatMap((pool) => Object.entries(pool.teams ?? {}).map(([team, settings]) => ({
    pool: pool.name,
    team,
    max: settings.monthly_gpu_hours,
    value: pool.status?.teams[team]?.gpu_hours_this_month ?? 0,
  }))).filter(({ max }) => max !== undefined);
  const bar = ({ value, max }) =>
    meter({ value, max, label: percent(value, max), colour: value >= max ? "var(--bad)" : "var(--accent)" });
  return budgets.length > 0 && card({ title: "This month's budgets", id: "budgets" }, table([
    { title: "Team", cell: (budget) => budget.team },
    { title: "Pool", cell: (budget) => budget.pool },
    { title: "Spent", class: "optional", cell: bar },
    { title: "GPU-hours", class: "number", cell: ({ value, max }) => `${hours(value)} of ${hours(max)}` },
  ], budgets, (budget) => `${budget.pool} ${budget.team}`));
}
