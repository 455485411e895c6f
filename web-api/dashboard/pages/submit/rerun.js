// The file that runs stored work again. It follows `berth rerun`.

import { ApiError, requestText } from "../../core/api.js";
import { isMap, parseKeepingNumbers, setValueAt } from "../../core/nested.js";

const DATA_LABEL = "berth.dev/data";
/** How the command of a shell's task begins. */
const SHELL_MARK = "# Holds this room for `berth run -it`.";

/**
 * @param {View} view
 * @param {"task" | "experiment"} kind
 * @param {string} id
 * @returns {Promise<object>}
 */
export async function loadFileOf(view, kind, id) {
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
