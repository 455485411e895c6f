// The commonest fields of a task's file, as a form. What the form lacks or leaves untouched stays as it was.

import { numberProblem } from "../../core/checks.js";
import { h } from "../../core/dom.js";
import { setValueAt, valueAt } from "../../core/nested.js";
import { formField, pairsText, parsePairs } from "../../ui/forms.js";

/** @typedef {Record<string, string>} Edits What has been typed, by the field's path in the file. */

/** How each kind of value is shown, and read back. */
const TEXT = { show: String, read: (text) => text.trim() };
const COUNT = {
  show: String,
  read: (text, label) => {
    const problem = numberProblem(label, text.trim());
    if (problem) throw new Error(problem);
    return Number(text);
  },
};
const NAMES = {
  show: (names) => [names].flat().join(", "),
  read: (text) => (text.includes(",") ? text.split(",").map((name) => name.trim()).filter(Boolean) : text.trim()),
};
const PAIRS = { show: pairsText, read: (text, label) => parsePairs(label, text) };
const COMMAND = { show: (run) => (Array.isArray(run) ? run.map(shellWord).join(" ") : run), read: String };

const FIELDS = [
  { name: "run", label: "Command", kind: COMMAND, rows: 3, isRequired: true, hint: "A shell script." },
  { name: "name", label: "Name", kind: TEXT },
  { name: "image", label: "Image", kind: TEXT, hint: "Empty for the pool's." },
  { name: "pool", label: "Pool", kind: NAMES, hint: "One, or several with commas between." },
  { name: "team", label: "Team", kind: TEXT },
  { name: "replicas", label: "Ranks", kind: COUNT },
  { name: "resources.gpus", label: "GPUs", kind: COUNT, hint: "For each rank." },
  { name: "resources.cpu", label: "CPUs", kind: TEXT, hint: "For each rank." },
  { name: "resources.memory", label: "Memory", kind: TEXT, hint: "For each rank, as in 16Gi." },
  { name: "time_limit", label: "Time limit", kind: TEXT, hint: "As in 90m or 2d." },
  { name: "priority", label: "Priority", kind: COUNT },
  { name: "max_restarts", label: "Restarts", kind: COUNT, hint: "After a failure, at most." },
  { name: "checkpoint_from", label: "Checkpoint task", kind: COUNT, hint: "Goes on in that task's folder." },
  { name: "env", label: "Variables", kind: PAIRS, rows: 2, hint: "One NAME=value to a line." },
  { name: "labels", label: "Labels", kind: PAIRS, rows: 2, hint: "One key=value to a line." },
];

/**
 * @param {string} word
 * @returns {string}
 */
function shellWord(word) {
  return /^[\w./:=,@%+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/**
 * @param {any} base
 * @returns {typeof FIELDS} Those that can hold what the file has.
 */
function fieldsFor(base) {
  const belongsToRoles = ({ name }) => base.roles?.length && ["run", "replicas"].includes(name);
  const spansLines = ({ name, kind }) => kind === PAIRS && Object.values(base[name] ?? {}).join("").includes("\n");
  return FIELDS.filter((field) => !belongsToRoles(field) && !spansLines(field));
}

/**
 * @param {object} base
 * @param {Edits} edits
 * @param {(name: string, text: string) => void} onEdit
 * @returns {Content}
 */
export function taskForm(base, edits, onEdit) {
  const fields = fieldsFor(base);
  const input = (field) => {
    const stored = valueAt(base, field.name) ?? null;
    const value = edits[field.name] ?? (stored === null ? "" : field.kind.show(stored));
    return formField({ ...field, value, onInput: (text) => onEdit(field.name, text) });
  };
  const isShown = (key) => fields.some(({ name }) => name.split(".")[0] === key);
  const others = Object.keys(base).filter((key) => !isShown(key));
  return [
    h("div.fields", null, fields.map(input)),
    others.length > 0 && h("p.footnote", null, `These stay as they were, and are under File: ${others.join(", ")}.`),
  ];
}

/**
 * Throws if a field cannot be read.
 * @param {object} base
 * @param {Edits} edits
 * @returns {object}
 */
export function fileWith(base, edits) {
  const file = { ...base };
  for (const { name, label, kind } of FIELDS.filter((field) => field.name in edits)) {
    setValueAt(file, name, edits[name].trim() ? kind.read(edits[name], label) : undefined);
  }
  return file;
}
