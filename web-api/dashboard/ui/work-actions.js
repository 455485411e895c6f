// The buttons that steer a task, an experiment or a pipeline.

import { request } from "../core/api.js";
import { h } from "../core/dom.js";
import { link } from "../core/route.js";
import { isWriter, mayControl, myName } from "../core/session.js";
import { isFinal } from "../core/work.js";
import { actionButton } from "./actions.js";
import { whoMay } from "./blocks.js";
import { showDialog, toast } from "./dialogs.js";
import { askToChange } from "./work-change.js";
import { askToDelete } from "./work-removal.js";

/**
 * @param {View} view
 * @param {Api.Kind} kind
 * @param {Api.Work} work
 * @returns {Content}
 */
export function workActions(view, kind, work) {
  // A pipeline does not tell whether the reader may see its steps' files. If not, the rerun page says so.
  const mayRerun = isWriter() && (kind === "pipeline" || ("spec" in work && Boolean(work.spec)));
  return [
    mayRerun && h("a.button", { id: "rerun", href: link([`${kind}s`, work.id, "rerun"]) }, "Rerun"),
    mayControl(work) ? ownersButtons(view, kind, work) : whoMay(whoMaySteer(kind, work)),
  ];
}

/**
 * @param {Api.Kind} kind
 * @param {Api.Work} work
 * @returns {string}
 */
function whoMaySteer(kind, work) {
  const verbs = isFinal(work) ? "change or delete" : "pause, change or cancel";
  if (work.user === myName()) return `Your role is viewer, so only an admin can ${verbs} this ${kind}.`;
  return `Only ${work.user} and admins can ${verbs} this ${kind}.`;
}

/**
 * @param {View} view
 * @param {Api.Kind} kind
 * @param {Api.Work} work
 * @returns {Content}
 */
function ownersButtons(view, kind, work) {
  const hasEnded = isFinal(work);
  const isPaused = ["Pausing", "Paused"].includes(work.state);
  const wish = (verb) => steer(view, kind, work.id, verb);
  const cancel = () => {
    const warning = h("p", null, `${work.name} is stopped for good. To go on later, pause it instead.`);
    showDialog(`Cancel ${kind} ${work.id}?`, warning, { words: `Cancel ${kind}`, act: () => wish("cancel") });
  };
  const retry = async () => {
    await request("POST", `${kind}s/${work.id}/retry`);
    toast("good", `The ${kind} runs again what failed.`);
    await view.refresh();
  };
  const fellShort = hasEnded && (work.state !== "Succeeded" || ("counts" in work && Boolean(work.counts.failed)));
  return [
    kind !== "task" && actionButton({ id: "retry", words: "Retry failed", applies: fellShort }, retry),
    kind !== "pipeline" && actionButton({ id: "change", words: "Change" }, () => askToChange(view, kind, work)),
    actionButton({ id: "pause", words: "Pause", applies: !hasEnded && !isPaused }, () => wish("pause")),
    actionButton({ id: "resume", words: "Resume", applies: isPaused }, () => wish("resume")),
    actionButton({ id: "cancel", words: "Cancel", applies: !hasEnded, kind: "danger" }, cancel),
    actionButton({ id: "delete", words: "Delete", applies: hasEnded, kind: "danger" }, () => askToDelete(kind, work)),
  ];
}

/**
 * @param {View} view
 * @param {Api.Kind} kind
 * @param {number} id
 * @param {"pause" | "resume" | "cancel"} verb
 * @returns {Promise<void>}
 */
async function steer(view, kind, id, verb) {
  const path = `${kind}s/${id}`;
  // The API takes a cancel of ended work as done, so its answer alone cannot tell who ended it.
  const before = await request("GET", path);
  const after = isFinal(before) ? before : await request("POST", `${path}/${verb}`);
  const hadEnded = isFinal(before) || (isFinal(after) && after.state !== "Cancelled");
  if (hadEnded) toast("plain", `Nothing to ${verb}: ${kind} ${id} had already ended as ${after.state}.`);
  else toast("good", `Asked ${kind} ${id} to ${verb}.`);
  await view.refresh();
}
