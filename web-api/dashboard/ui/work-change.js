// The dialog that renames, relabels or extends a task or an experiment.

import { request } from "../core/api.js";
import { numberProblem } from "../core/checks.js";
import { isFinal } from "../core/work.js";
import { showDialog, toast } from "./dialogs.js";
import { formField, pairsText, parsePairs, typed } from "./forms.js";

/**
 * @param {View} view
 * @param {Api.Kind} kind
 * @param {any} work
 */
export function askToChange(view, kind, work) {
  const fields = fieldsOf(work);
  const act = async (inputs) => {
    // Only what was edited is sent, so that a change from elsewhere to another field stays.
    const edited = fields.filter(({ name, value }) => typed(inputs, name) !== value?.trim());
    if (!edited.length) return;
    const update = Object.fromEntries(edited.map((field) => [field.name, newValue(work, field, inputs)]));
    await request("PATCH", `${kind}s/${work.id}`, { body: JSON.stringify(update) });
    toast("good", `Changed ${kind} ${work.id}.`);
    await view.refresh();
  };
  showDialog(`Change ${kind} ${work.id}`, fields.map(formField), { words: "Save", act, isHarmless: true });
}

/**
 * @param {Api.Task | Api.Experiment} work
 * @returns {import("./forms.js").Field[]}
 */
function fieldsOf(work) {
  const { name, spec } = work;
  const always = [
    { name: "name", label: "Name", value: name, isRequired: true },
    { name: "labels", label: "Labels", value: pairsText(spec?.labels), rows: 3, hint: "One key=value to a line." },
  ];
  if (isFinal(work)) return always;
  const hint = "The whole time, as in 8h. Empty gives the pool's default, or else no limit.";
  return [
    ...always,
    { name: "time_limit", label: "Time limit", value: String(spec?.time_limit ?? ""), hint },
    { name: "priority", label: "Priority", value: String(spec?.priority), isRequired: true },
  ];
}

/**
 * @param {Api.Task | Api.Experiment} work
 * @param {import("./forms.js").Field} field
 * @param {FormData} inputs
 * @returns {any}
 */
function newValue(work, { name }, inputs) {
  const text = typed(inputs, name);
  if (name === "labels") return labelChanges(work.spec?.labels ?? {}, parsePairs("Labels", text));
  const problem = name === "priority" && numberProblem("The priority", text);
  if (problem) throw new Error(problem);
  return text || null;
}

/**
 * @param {Record<string, string>} before
 * @param {Record<string, string>} after
 * @returns {Record<string, string | null>} Null removes a label.
 */
function labelChanges(before, after) {
  const removed = Object.keys(before).filter((key) => !Object.hasOwn(after, key)).map((key) => [key, null]);
  const changed = Object.entries(after).filter(([key, value]) => before[key] !== value);
  return Object.fromEntries([...removed, ...changed]);
}
