// The file that runs stored work again. It follows `berth rerun`.

import { ApiError, requestText } from "../../core/api.js";
import { isMap, parseKeepingNumbers, setValueAt } from "../../core/nested.js";

const DATA_LABEL = "berth.dev/data";
/** How the command of a shell's task begins. */
const SHELL_MARK = "# Holds this room for `berth run -it`.";

/**
 * @param {View} view
 * @param {Api.Kind} kind
 * @param {string} id
 * @returns {Promise<object>}
 */
export function loadFileOf(view, kind, id) {
  return kind === "pipeline" ? loadPipelineFile(view, id) : loadStoredFile(view, kind, id);
}

/**
 * A pipeline's own file is not stored, so this joins those of its steps.
 * @param {View} view
 * @param {string} id
 * @returns {Promise<object>}
 */
async function loadPipelineFile(view, id) {
  /** @type {Api.Pipeline} */
  const { name, progress } = await view.get(`pipelines/${id}`);
  // The new steps must wait for each other, and not for the old ones.
  const stepName = (reference) =>
    progress.find((step) => step.id === reference || step.earlier_ids?.includes(reference))?.name ?? reference;
  const loadStep = async (/** @type {Api.StepProgress} */ step) => {
    const file = await loadStoredFile(view, step.kind === "task" ? "task" : "experiment", step.id);
    for (const after of file.after ?? []) after.id = stepName(after.id);
    for (const path of Object.keys(file.inputs ?? {})) file.inputs[path] = stepName(file.inputs[path]);
    return [step.name, file];
  };
  return { name, steps: Object.fromEntries(await Promise.all(progress.map(loadStep))) };
}

/**
 * @param {View} view
 * @param {"task" | "experiment"} kind
 * @param {string | number} id
 * @returns {Promise<any>}
 */
async function loadStoredFile(view, kind, id) {
  const { text } = await requestText("GET", `${kind}s/${id}`, { signal: view.loadSignal });
  const work = JSON.parse(text);
  refuseIfNotRunnable(work);
  const file = work.spec;
  const asWritten = parseKeepingNumbers(text);
  if (file.hyperparameters) file.hyperparameters = asWritten.spec.hyperparameters;
  if (work.pools?.length) {
    // Each pool fills these in again from its own defaults.
    work.by_pool?.forEach((path) => setValueAt(file, path, undefined));
    file.pool = work.pools.map((pool) => pool.name ?? pool);
  }
  // An element runs again as an array of one, and a trial as an experiment of one, for the sake of their variables.
  if (typeof work.index === "number") file.array = { indexes: work.index };
  if (work.hparams) {
    const { spec } = await view.get(`experiments/${work.experiment}`);
    const { metric, smaller_is_better, time_metric, rank_by } = spec?.searcher ?? {};
    file.hyperparameters = constants(asWritten.hparams);
    file.searcher = { name: "single", metric, smaller_is_better, time_metric, rank_by };
  }
  return file;
}

/** @param {Api.Task | Api.Experiment} work */
function refuseIfNotRunnable({ id, team, spec }) {
  if (!spec) throw new ApiError(403, { detail: `Only the team ${team} can see what ${id} ran, and so run it again.` });
  if (spec.labels?.[DATA_LABEL] !== undefined) {
    throw new ApiError(409, { detail: `${id} is stored data. Give it to a task with “inputs: {/data: ${id}}”.` });
  }
  const commands = [spec.run, ...(spec.roles ?? []).map((role) => role.run)];
  if (commands.some((command) => String(command).startsWith(SHELL_MARK))) {
    throw new ApiError(409, { detail: `Task ${id} was a shell. Start another with “berth run -it”.` });
  }
}

/**
 * A chosen value that has a `type` of its own must not be taken for a range.
 * @param {object} hparams
 * @returns {object}
 */
function constants(hparams) {
  const constant = (value) => {
    if (!isMap(value)) return value;
    return "type" in value ? { type: "const", val: value } : constants(value);
  };
  return Object.fromEntries(Object.entries(hparams).map(([name, value]) => [name, constant(value)]));
}
