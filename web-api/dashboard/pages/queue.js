// The tasks that wait in a pool, in order.

import { h } from "../core/dom.js";
import { NOTHING, plural, withLocalTimes } from "../core/format.js";
import { link } from "../core/route.js";
import { card, emptyState, reasonWords, timeAgo } from "../ui/blocks.js";
import { cursorPager, table } from "../ui/table.js";
import { COLUMNS, nameColumn } from "../ui/task-columns.js";
import { loadPage } from "./filtered.js";
import { poolHeader } from "./pool/header.js";

/**
 * @param {View} view
 * @param {string} name
 * @returns {Page}
 */
export function queuePage(view, name) {
  const pager = cursorPager(view);
  const load = () => Promise.all([view.get(`pools/${name}`), loadPage(view, `pools/${name}/queue`, { limit: 50 })]);
  const draw = ([pool, page]) => [
    poolHeader(pool, "Queue"),
    card({ title: `${plural(pool.status?.waiting ?? 0, "task")} waiting`, id: "queue", tools: allQueuedLink(pool) },
      queueTable(pool, page.items), pager(page.next_cursor)),
  ];
  return { load, draw };
}

/**
 * @param {Api.Pool} pool
 * @returns {Content} Leads also to the tasks that have no place, since they are far back or wait for other work.
 */
function allQueuedLink(pool) {
  return h("a", { href: link(["tasks"], { pool: pool.name, state: "Queued" }) }, "All queued tasks");
}

/**
 * @param {Api.Pool} pool
 * @param {Api.Task[]} tasks
 * @returns {Content}
 */
export function queueTable(pool, tasks) {
  if (!tasks.length) {
    if (pool.status?.waiting) return emptyState("The queue is being put in order", allQueuedLink(pool));
    return emptyState("Nothing is waiting for room", "Tasks that wait for other work or a start time are not here.");
  }
  const here = tasks.map((task) => ({ ...task, ...waitIn(pool, task) }));
  return table([
    { title: "#", class: "number narrow", cell: (task) => task.queue?.position ?? NOTHING },
    nameColumn("tasks", "Task"),
    { ...COLUMNS.user, class: undefined },
    COLUMNS.team,
    COLUMNS.gpus,
    { title: "Waits for", class: "wide", cell: (task) => reasonWords(task.reason, task.message) },
    { title: "Starts", class: "wide lesser titled", cell: estimatedStart },
  ], here, (task) => task.id);
}

/**
 * @param {Api.Pool} pool
 * @param {Api.Task} task
 * @returns {{reason: string, message: string, queue: Api.Task["queue"]}} It may wait in other pools too.
 */
export function waitIn(pool, task) {
  const own = task.pools?.find(({ name }) => name === pool.name);
  // A requeued task's own reason is what sent it back; `Admitted` has what it waits for now.
  const admitted = task.conditions.find(({ type }) => type === "Admitted");
  return {
    reason: own?.reason ?? admitted?.reason ?? task.reason,
    message: own?.message ?? task.message,
    queue: own ? own.queue : task.queue,
  };
}

/**
 * @param {{queue?: Api.Task["queue"]}} task
 * @returns {Content}
 */
export function estimatedStart({ queue }) {
  if (!queue?.estimated_start) return h("span.muted", null, `No estimate. ${withLocalTimes(queue?.no_estimate)}`);
  return Date.parse(queue.estimated_start) < Date.now() ? "soon" : timeAgo(queue.estimated_start);
}
