// A task's settings and conditions.

import { h } from "../../core/dom.js";
import { dateTime, measurement, plural } from "../../core/format.js";
import { link } from "../../core/route.js";
import { podsByRole } from "../../core/work.js";
import { badge, card, codeBlock, facts, timeAgo, toneOf } from "../../ui/blocks.js";
import { flatten } from "../experiment/hyperparameters.js";
import { estimatedStart } from "../queue.js";

/** @typedef {import("../../core/dom.js").Content} Content */

/**
 * @param {{state: string, reason: string, message: string}} work
 * @returns {Content}
 */
export function statusNotice({ state, reason, message }) {
  return h("div.notice", { id: "reason", class: toneOf(state) }, h("strong", null, reason), " ", message);
}

/**
 * @param {any} task
 * @returns {Content}
 */
export function detailsCard(task) {
  const { spec, queue } = task;
  const tasksOf = (filter) => h("a", { href: link(["tasks"], { [filter]: task[filter] }) }, task[filter]);
  const labels = Object.entries(spec?.labels ?? {}).map(([key, value]) =>
    h("a.chip", { href: link(["tasks"], { label: `${key}=${value}` }) }, `${key}=${value}`));
  const hparams = [...flatten(task.hparams ?? {})].map(([name, value]) =>
    h("span.chip", { title: JSON.stringify(value) }, `${name}=${measurement(value)}`));
  return card({ title: "Details", id: "details" },
    facts([
      ["Task", task.id],
      ["User", tasksOf("user")],
      ["Team", tasksOf("team")],
      ["Pool", h("a", { href: link([], { pool: task.pool }) }, task.pool)],
      ["Place in queue", queue?.position],
      ["Starts", queue && (queue.no_estimate ?? estimatedStart(task))],
      ["Submitted", dateTime(task.created_at)],
      ["Started", task.started_at && dateTime(task.started_at)],
      ["Ended", task.finished_at && dateTime(task.finished_at)],
      ["Exit code", task.exit_code],
      ["Restarts", spec ? `${task.restarts} of ${spec.max_restarts}` : task.restarts],
      ["Size", spec && sizeWords(task)],
      ["Priority", spec && `${spec.priority}, ${spec.preemptible ? "" : "not "}preemptible`],
      ["Time limit", spec?.time_limit],
      ["Image", spec && [...new Set(podsByRole(spec).map((pods) => pods.image))].join(", ")],
      ["Checkpoints", task.checkpoint_dir],
      ["Labels", labels.length > 0 && h("span.chips", null, labels)],
      ["Trial", hparams.length > 0 && h("span.chips", null, hparams)],
    ]),
    spec?.run && codeBlock([spec.run].flat().join(" ").trimEnd()),
    spec && h("details", null, h("summary", null, "Task file"), codeBlock(JSON.stringify(spec, null, 2))));
}

/**
 * @param {any} task
 * @returns {string}
 */
function sizeWords(task) {
  const ranksBySize = new Map();
  for (const { count, resources: { gpus, cpu, memory } } of podsByRole(task.spec)) {
    const size = [gpus && plural(gpus, "GPU"), cpu && `${cpu} CPU`, memory].filter(Boolean).join(", ");
    ranksBySize.set(size, (ranksBySize.get(size) ?? 0) + count);
  }
  return [...ranksBySize].map(([size, count]) => plural(count, "rank") + (size && ` × ${size}`)).join("; ");
}

/**
 * @param {any} task
 * @returns {Content}
 */
export function conditionsCard(task) {
  return card({ title: "Conditions", id: "conditions" }, h("ul.conditions", null, task.conditions.map((condition) =>
    h("li", { title: condition.message },
      h("strong", null, condition.type), badge(condition.status),
      h("span.muted", null, condition.reason), h("span.muted", null, timeAgo(condition.last_transition_time))))));
}
