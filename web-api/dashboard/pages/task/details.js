// A task's settings and conditions.

import { h } from "../../core/dom.js";
import { CLOSE_DIGITS, NOTHING, dateTime, duration, measurement, plural, withLocalTimes } from "../../core/format.js";
import { flatten, toYaml } from "../../core/nested.js";
import { link } from "../../core/route.js";
import { podsByRole } from "../../core/work.js";
import { badge, card, codeBlock, facts, reasonWords, timeAgo } from "../../ui/blocks.js";
import { table } from "../../ui/table.js";
import { poolNames } from "../../ui/task-columns.js";
import { estimatedStart } from "../queue.js";

/**
 * @param {Api.Task} task
 * @returns {Content} Why it waits in each of its pools, if it has several.
 */
export function poolsCard({ state, pools }) {
  if (state !== "Queued" || !pools?.length) return null;
  return card({ title: "It starts in the first of these pools that has room", id: "pools" }, table([
    { title: "Pool", cell: ({ name }) => h("a.name", { href: link(["pools", name, "queue"]) }, name) },
    { title: "Place", class: "number", cell: ({ queue }) => queue?.position ?? NOTHING },
    { title: "Waits for", class: "wide", cell: ({ reason, message }) => reasonWords(reason, message) },
    { title: "Starts", class: "wide lesser", cell: estimatedStart },
  ], pools, (pool) => pool.name));
}

/**
 * @param {Api.Task} task
 * @returns {Content}
 */
export function detailsCard(task) {
  const { spec, queue } = task;
  const tasksOf = (filter) => h("a", { href: link(["tasks"], { [filter]: task[filter] }) }, task[filter]);
  const labels = Object.entries(spec?.labels ?? {}).map(([key, value]) =>
    h("a.chip", { href: link(["tasks"], { label: `${key}=${value}` }) }, `${key}=${value}`));
  const hparams = [...flatten(task.hparams ?? {})].map(([name, value]) =>
    h("span.chip", { title: JSON.stringify(value) }, `${name}=${measurement(value, CLOSE_DIGITS)}`));
  return card({ title: "Details", id: "details" },
    facts([
      ["Task", task.id],
      ["User", tasksOf("user")],
      ["Team", tasksOf("team")],
      ["Pool", h("span.chips", null, poolNames(task).map((pool) => h("a", { href: link([], { pool }) }, pool)))],
      ["Cluster", task.allocation?.cluster !== "local" && task.allocation?.cluster],
      ["Place in queue", queue?.position],
      ["Starts", queue && estimatedStart(task)],
      ["Submitted", dateTime(task.created_at)],
      ["Started", task.started_at && dateTime(task.started_at)],
      ["Ended", task.finished_at && dateTime(task.finished_at)],
      ["Exit code", task.exit_code],
      ["Restarts", spec ? `${task.restarts} of ${spec.max_restarts}` : task.restarts],
      ["Size", spec && sizeWords(spec)],
      ["Priority", spec && `${spec.priority}, ${spec.preemptible ? "" : "not "}preemptible`],
      ["Time limit", spec?.time_limit],
      ["Time left", typeof task.seconds_left === "number" && duration(task.seconds_left * 1000)],
      ["Image", spec && [...new Set(podsByRole(spec).map((pods) => pods.image))].join(", ")],
      ["Checkpoints", task.checkpoint_dir],
      ["Labels", labels.length > 0 && h("span.chips", null, labels)],
      ["Trial", hparams.length > 0 && h("span.chips", null, hparams)],
    ]),
    spec?.run && codeBlock([spec.run].flat().join(" ").trimEnd()),
    spec && h("details", null, h("summary", null, "Task file"), codeBlock(toYaml(spec))));
}

/**
 * @param {Api.TaskSpec} spec
 * @returns {string}
 */
function sizeWords(spec) {
  const ranksBySize = new Map();
  for (const { count, resources: { gpus, cpu, memory } } of podsByRole(spec)) {
    const size = [gpus && plural(gpus, "GPU"), cpu && `${cpu} CPU`, memory].filter(Boolean).join(", ");
    ranksBySize.set(size, (ranksBySize.get(size) ?? 0) + count);
  }
  return [...ranksBySize].map(([size, count]) => plural(count, "rank") + (size && ` × ${size}`)).join("; ");
}

/**
 * @param {Api.Task} task
 * @returns {Content}
 */
export function conditionsCard(task) {
  return card({ title: "Conditions", id: "conditions" }, h("ul.conditions", null, task.conditions.map((condition) =>
    h("li", { title: withLocalTimes(condition.message) },
      h("strong", null, condition.type), badge(condition.status),
      h("span.muted", null, condition.reason), h("span.muted", null, timeAgo(condition.last_transition_time))))));
}
