// A pool in time: what runs, what is planned to start when, and its reservations.

import { h } from "../../core/dom.js";
import { amount, dateTime, duration, plural, shortDateTime } from "../../core/format.js";
import { link } from "../../core/route.js";
import { gpuCount } from "../../core/work.js";
import { card } from "../../ui/blocks.js";
import { segmented } from "../../ui/controls.js";
import { cursorPager } from "../../ui/table.js";
import { workLink } from "../../ui/task-columns.js";
import { loadPage } from "../filtered.js";
import { waitIn } from "../queue.js";
import { poolHeader } from "./header.js";

/** @typedef {{start: number, end: number, now: number}} Period */
/**
 * @typedef {object} Row
 * @property {string | number} key
 * @property {Content} label
 * @property {number} start
 * @property {number} end Infinity if nothing bounds it.
 * @property {string} words All that the bar shows, for those who cannot see it.
 */

const HOUR_MS = 3_600_000;
const HOURS_AHEAD = { "6h": 6, "24h": 24, "7d": 168, "30d": 720 };
/** The past is shown too, at this fraction of the time ahead. */
const PAST_SHARE = 1 / 3;
const RUNNING_ROWS = 50;
/** The scheduler estimates no more starts than this. */
const PLANNED_ROWS = 100;

/**
 * @param {View} view
 * @param {string} name
 * @returns {Page}
 */
export function timelinePage(view, name) {
  const pager = cursorPager(view);
  const load = async () => {
    const [pool, running, queue, reservations] = await Promise.all([
      view.get(`pools/${name}`),
      loadPage(view, "tasks", { pool: name, state: "Starting,Running,Pausing,Stopping", limit: RUNNING_ROWS }),
      view.get(`pools/${name}/queue`, { limit: PLANNED_ROWS }),
      view.get("reservations", { pool: name }),
    ]);
    return { pool, running, queue, reservations, now: Date.now() };
  };
  const draw = ({ pool, running, queue, reservations, now }) => {
    const ahead = Object.hasOwn(HOURS_AHEAD, view.param("ahead")) ? view.param("ahead") : "24h";
    const length = HOURS_AHEAD[ahead] * HOUR_MS;
    const period = { start: now - length * PAST_SHARE, end: now + length, now };
    const planned = queue.items.flatMap((task) => plannedRow(pool, task, now) ?? []);
    const unplanned = (pool.status?.waiting ?? 0) - planned.length;
    const lookAhead = (choice) => view.setParams({ ahead: choice }, { reload: false });
    return [
      poolHeader(pool, "Timeline", segmented("Time ahead", Object.keys(HOURS_AHEAD), ahead, lookAhead)),
      card({ title: "Reservations", id: "reservations" },
        schedule(period, reservations.items.map(reservationRow), "tone-paused", "The pool has none.")),
      card({ title: "Running", id: "running" },
        schedule(period, running.items.map((task) => runningRow(task, now)), "tone-active", "Nothing runs."),
        pager(running.next_cursor)),
      card({ title: "Planned", id: "planned" },
        schedule(period, planned.sort((a, b) => a.start - b.start), "tone-warning", "No start is planned."),
        unplanned > 0 && h("p.muted", null, `Waiting without an estimate: ${amount(unplanned)}. `,
          h("a", { href: link(["pools", name, "queue"]) }, "The queue"), " says why."),
        h("p.footnote", null, "Estimates assume that tasks run to their limits, and that nothing new arrives.")),
    ];
  };
  return { load, draw };
}

/**
 * @param {Api.Task} task
 * @param {string} when
 * @returns {string}
 */
function taskWords(task, when) {
  const gpus = gpuCount(task);
  return [task.user, gpus && plural(gpus, "GPU"), when].filter(Boolean).join(" · ");
}

/**
 * @param {Api.Task} task
 * @param {number} now
 * @returns {Row}
 */
function runningRow(task, now) {
  // The task's own `started_at` is that of its first attempt.
  const podStarts = (task.allocation?.pods ?? []).flatMap((pod) => (pod.started_at ? Date.parse(pod.started_at) : []));
  const start = podStarts.reduce((a, b) => Math.min(a, b), now);
  const end = now + (task.seconds_left ?? Infinity) * 1000;
  const limit = end === Infinity ? "no time limit" : `at most ${duration(end - now)} left`;
  const words = taskWords(task, `${task.state.toLowerCase()} for ${duration(now - start)}, ${limit}`);
  return { key: task.id, label: workLink("tasks", task), start, end, words };
}

/**
 * @param {Api.Pool} pool
 * @param {Api.Task} task
 * @param {number} now
 * @returns {Row | null}
 */
function plannedRow(pool, task, now) {
  const estimate = waitIn(pool, task).queue?.estimated_start;
  if (!estimate) return null;
  const start = Math.max(Date.parse(estimate), now);
  const end = start + (task.seconds_left ?? Infinity) * 1000;
  const limit = end === Infinity ? "no time limit" : `for at most ${duration(end - start)}`;
  const words = taskWords(task, `starts ${shortDateTime(start)}, ${limit}`);
  return { key: task.id, label: workLink("tasks", task), start, end, words };
}

/**
 * @param {Api.Reservation} reservation
 * @returns {Row}
 */
function reservationRow({ name, nodes, team, reason, start, end }) {
  const words = [
    `${plural(nodes.length, "node")} kept ${team ? `for ${team}` : "empty"}`,
    `${shortDateTime(start)} to ${shortDateTime(end)}`,
    reason,
  ].filter(Boolean).join(" · ");
  const label = h("strong.name", { title: name }, name);
  return { key: name, label, start: Date.parse(start), end: Date.parse(end), words };
}

/**
 * @param {Period} period
 * @param {Row[]} rows
 * @param {string} tone
 * @param {string} ifEmpty
 * @returns {Content}
 */
function schedule(period, rows, tone, ifEmpty) {
  if (!rows.length) return h("p.muted", null, ifEmpty);
  const place = (time) => Math.min(Math.max((100 * (time - period.start)) / (period.end - period.start), 0), 100);
  const bar = ({ start, end }) => start < period.end && h("span", {
    class: `${tone}${end === Infinity ? " endless" : ""}`,
    style: { left: `${place(start)}%`, width: `${place(end) - place(start)}%` },
  });
  return h("div.schedule", { style: { "--now": `${place(period.now)}%` } },
    h("div.axis.muted", { title: `From ${dateTime(period.start)}` },
      h("span.now", null, "now"), h("span", null, shortDateTime(period.end))),
    rows.map((row) => h("div.row", { key: row.key },
      row.label,
      h("div.lane", null, bar(row)),
      h("span.muted.words", null, row.words))));
}
