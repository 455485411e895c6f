// Checks of what a reader types or a link holds. Each gives a plain sentence, or null if all is well.

/**
 * @param {string} text
 * @returns {boolean} Whether it is a whole number that JavaScript holds exactly.
 */
export function isWholeNumber(text) {
  return /^\d{1,15}$/.test(text);
}

/**
 * @param {string} what As in `The experiment's id`.
 * @param {string} text It may be empty.
 * @returns {string | null}
 */
export function numberProblem(what, text) {
  if (!text || isWholeNumber(text)) return null;
  return /^\d+$/.test(text) ? `${what} is too large.` : `${what} must be a whole number, and “${text}” is not one.`;
}

/**
 * Names go into the API's paths, so this also keeps a link from aiming at another route.
 * @param {string} what As in `a pool`.
 * @param {string} text
 * @returns {string | null}
 */
export function nameProblem(what, text) {
  if (/^[a-z0-9]([\w.-]*[a-z0-9])?$/i.test(text)) return null;
  return `“${text}” cannot be the name of ${what}. Use letters and digits, with hyphens, dots or underscores inside.`;
}
