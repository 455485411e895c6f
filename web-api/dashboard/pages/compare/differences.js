// The fields in which tasks' files differ.

import { h } from "../../core/dom.js";
import { NOTHING, naturalOrder } from "../../core/format.js";
import { flatten } from "../../core/nested.js";
import { card, swatch } from "../../ui/blocks.js";
import { checkbox } from "../../ui/controls.js";
import { pageOf, table } from "../../ui/table.js";

/** @typedef {import("./index.js").Compared} Compared */

/**
 * @param {View} view
 * @param {Compared[]} compared Those whose files the reader may see.
 * @returns {Content}
 */
export function differencesCard(view, compared) {
  const files = compared.map(({ task }) => fieldsOf(task));
  const paths = [...new Set(files.flatMap((file) => [...file.keys()]))].sort(naturalOrder);
  const differs = (path) => new Set(files.map((file) => JSON.stringify(file.get(path)))).size > 1;
  const showsAll = Boolean(view.param("all")) || compared.length === 1;
  const { rows, pager } = pageOf(view, showsAll ? paths : paths.filter(differs), 100);
  const columnOf = ({ task, colour }, index) => ({
    title: `Task ${task.id}`,
    heading: [swatch(colour), `Task ${task.id}`],
    class: "value",
    cell: (path) => valueWords(files[index].get(path), files.map((file) => file.get(path))),
  });
  const showAll = (isOn) => view.setParams({ all: isOn || null, page: null }, { reload: false });
  const tools = compared.length > 1 && checkbox("Equal fields too", showsAll, showAll);
  const title = compared.length > 1 ? "Differences between their files" : `The file of task ${compared[0].task.id}`;
  return card({ title, id: "differences", tools }, rows.length
    ? table([{ title: "Field", cell: (path) => h("strong", null, path) }, ...compared.map(columnOf)], rows, String)
    : h("p.muted", null, "Their files are the same."), pager);
}

/**
 * @param {Api.Task} task
 * @returns {Map<string, any>}
 */
function fieldsOf({ spec, hparams, index }) {
  const roles = Object.fromEntries((spec?.roles ?? []).map((role) => [role.name, role]));
  return flatten({ ...spec, roles, hparams: hparams ?? {}, ...(typeof index === "number" && { index }) });
}

/**
 * @param {any} value
 * @param {any[]} all The field's value in every file.
 * @returns {Content} In a script, the lines that some other file lacks are marked.
 */
function valueWords(value, all) {
  if (value === undefined) return h("span.muted", null, NOTHING);
  if (typeof value !== "string") return JSON.stringify(value);
  if (!all.some((other) => String(other).trimEnd().includes("\n"))) return value;
  const scripts = all.map((other) => new Set(String(other ?? "").split("\n")));
  return value.trimEnd().split("\n").map((line) =>
    [scripts.every((lines) => lines.has(line)) ? line : h("mark", null, line), "\n"]);
}
