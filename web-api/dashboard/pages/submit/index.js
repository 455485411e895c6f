// The pages that submit work: from nothing, or from the file of earlier work.

import { ApiError } from "../../core/api.js";
import { link } from "../../core/route.js";
import { isWriter } from "../../core/session.js";
import { pageHeader } from "../../ui/blocks.js";
import { Composer } from "./composer.js";
import { loadFileOf } from "./rerun.js";

/**
 * @param {View} view
 * @returns {Page}
 */
export function submitPage(view) {
  return submission(view, { title: "Submit", parent: ["Tasks", "#/tasks"] }, async () => ({}));
}

/**
 * @param {View} view
 * @param {Api.Kind} kind
 * @param {string} id
 * @returns {Page}
 */
export function rerunPage(view, kind, id) {
  const heading = { title: `Rerun ${kind} ${id}`, parent: [`Back to the ${kind}`, link([`${kind}s`, id])] };
  return submission(view, heading, () => loadFileOf(view, kind, id));
}

/**
 * @param {View} view
 * @param {{title: string, parent: string[]}} heading
 * @param {() => Promise<object>} loadBase
 * @returns {Page}
 */
function submission(view, heading, loadBase) {
  let composer;
  const load = async () => {
    if (!isWriter()) throw new ApiError(403, { detail: "A viewer cannot submit work. An admin can change your role." });
    composer ??= new Composer(view, await loadBase());
    return null;
  };
  return { load, draw: () => [pageHeader(heading), composer.draw()], watches: false, pollMs: false };
}
