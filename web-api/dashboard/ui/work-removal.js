// The dialog that deletes ended work.

import { request } from "../core/api.js";
import { h } from "../core/dom.js";
import { bytes, plural } from "../core/format.js";
import { link } from "../core/route.js";
import { warningNotices } from "./blocks.js";
import { showDialog, toast } from "./dialogs.js";
import { formCheckbox } from "./forms.js";

/**
 * Asks the master first what would go, so that a refusal comes before the question.
 * @param {Api.Kind} kind
 * @param {Api.Work} work
 * @returns {Promise<void>}
 */
export async function askToDelete(kind, { id, name }) {
  const path = `${kind}s/${id}`;
  /** @type {Api.Removal} */
  const plan = await request("DELETE", path, { query: { dry_run: true } });
  const losses = `${plural(plan.tasks, "task")}, ${bytes(plan.log_bytes)} of logs and ` +
    plural(plan.metric_points, "metric point");
  const body = [
    h("p", null, `${name} is deleted for good: ${losses}.`),
    plan.folders_left > 0 && [
      formCheckbox({ name: "checkpoints", label: `Delete ${plural(plan.folders_left, "checkpoint folder")} too` }),
      h("p.muted", null, "A folder that is kept stays on its volume, where Berth can no longer reach it."),
    ],
    warningNotices(plan.warnings),
  ];
  const act = async (inputs) => {
    const { warnings = [] } = await request("DELETE", path, { query: { checkpoints: inputs.has("checkpoints") } });
    toast(warnings.length ? "plain" : "good", [`Deleted ${kind} ${id}.`, ...warnings].join("\n"));
    location.hash = link([`${kind}s`]);
  };
  showDialog(`Delete ${kind} ${id}?`, body, { words: `Delete ${kind}`, act });
}
