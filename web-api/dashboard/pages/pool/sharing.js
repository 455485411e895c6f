// How a pool is shared: who is served next, and which tasks hold GPUs that they do not use.

import { colourOf } from "../../charts/colours.js";
import { h } from "../../core/dom.js";
import { amount, elapsed } from "../../core/format.js";
import { link } from "../../core/route.js";
import { card, meter, swatch } from "../../ui/blocks.js";
import { cursorPager, pageOf, table } from "../../ui/table.js";
import { COLUMNS, nameColumn } from "../../ui/task-columns.js";
import { loadPage } from "../filtered.js";
import { poolHeader } from "./header.js";

/**
 * @param {View} view
 * @param {string} name
 * @returns {Page}
 */
export function sharingPage(view, name) {
  const pager = cursorPager(view);
  const load = () =>
    Promise.all([view.get(`pools/${name}`), loadPage(view, "tasks", { pool: name, idle: true, limit: 50 })]);
  const draw = ([pool, idle]) => [
    poolHeader(pool, "Sharing"),
    card({ title: "Fair share", id: "standings" }, standings(view, pool)),
    card({ title: "Idle GPUs", id: "idle" }, idleTasks(pool, idle.items), pager(idle.next_cursor)),
  ];
  return { load, draw };
}

/**
 * @param {Record<string, any>} [statuses] Of teams, or of one team's users.
 * @returns {any[]} Those that have a standing, in its order, with it as `place`.
 */
function ranked(statuses = {}) {
  const all = Object.entries(statuses).map(([name, status]) =>
    ({ name, ...status, place: status.fair_share?.standing }));
  return all.filter((it) => it.place).sort((a, b) => a.place - b.place);
}

/**
 * @param {View} view
 * @param {Api.Pool} pool
 * @returns {Content}
 */
function standings(view, pool) {
  if (!pool.fair_share) {
    return h("p.muted", null, "Past use does not count here, since the pool's file has no fair_share.");
  }
  const teams = ranked(pool.status?.teams);
  const isTied = (team) => teams.some((other) => other !== team && other.place === team.place);
  const all = teams.flatMap((team) => [
    { ...team, team: team.name, place: `${isTied(team) ? "=" : ""}${team.place}` },
    ...ranked(team.users).map((user) =>
      ({ ...user, team: team.name, user: user.name, place: `${team.place}.${user.place}` })),
  ]);
  if (!all.length) return h("p.muted", null, "Nobody has used the pool yet.");
  const who = ({ name, team, user }) =>
    h("a.name", { class: user && "nested", href: link(["tasks"], { pool: pool.name, team, user }) },
      !user && swatch(colourOf("team", team)), name);
  const share = (fraction) => (fraction > 0 && fraction < 0.001 ? "<0.1%" : `${amount(100 * fraction)}%`);
  const bar = ({ team, fair_share: { usage, share: due } }) => meter({
    value: usage,
    max: 1,
    colour: colourOf("team", team),
    marks: { guarantee: due },
    label: `Has used ${share(usage)}, against a share of ${share(due)}`,
  });
  const { rows, pager } = pageOf(view, all, 50);
  return [
    h("p.muted", null,
      "The team that has used the least beyond its guarantee, for its weight, is served first. ",
      "Teams that have not used more than their guarantees are tied (=), even if they hold different amounts. ",
      `Past use counts half after ${pool.fair_share.half_life}, and what is held now counts for a tenth.`),
    table([
      { title: "#", class: "narrow", cell: (row) => row.place },
      { title: "Team and user", cell: who },
      { title: "Use against share", class: "optional", cell: bar },
      { title: "Past use", class: "number", cell: (row) => share(row.fair_share.usage) },
      { title: "Share", class: "number", cell: (row) => share(row.fair_share.share) },
      { title: "GPUs now", class: "number optional", cell: (row) => amount(row.used.gpus) },
      { title: "Waiting", class: "number", cell: (row) => amount(row.waiting) },
    ], rows, (row) => `${row.team} ${row.user ?? ""}`),
    pager,
  ];
}

/**
 * @param {Api.Pool} pool
 * @param {Api.Task[]} tasks
 * @returns {Content}
 */
function idleTasks({ idle }, tasks) {
  if (!idle) return h("p.muted", null, "Nothing looks for idle GPUs here, since the pool's file has no idle rule.");
  const threshold = parseFloat(String(idle.below));
  const consequence = idle.then === "pause" ? "paused, with a warning halfway" : "warned";
  return [
    h("p.muted", null, `A task whose GPUs all stay below ${threshold}% for ${idle.for} is ${consequence}.`),
    tasks.length
      ? table([
        nameColumn("tasks", "Task"),
        { ...COLUMNS.user, class: undefined },
        COLUMNS.team,
        COLUMNS.gpus,
        { title: "Elapsed", class: "number", cell: (task) => elapsed(task.started_at) },
      ], tasks, (task) => task.id)
      : h("p", null, "No running task has been warned."),
  ];
}
