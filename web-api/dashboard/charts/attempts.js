// A task that starts again may report from an earlier step. What its dead attempts reported beyond that is still
// stored, and must not pass for where the task stands.

/** @typedef {import("./line-chart.js").Point} Point */

/**
 * @param {Api.Series} series
 * @returns {{current: Point[], superseded: Point[]}} `current` has the newest attempt, and the steps that it
 *   resumed from.
 */
export function splitByAttempt({ points, latest, attempt }) {
  if (!latest) return { current: points, superseded: [] };
  const own = points.filter((point) => point.attempt === attempt);
  // Thinning may have dropped it, since it need not be the last of the series.
  if (!own.some(({ step }) => step === latest.step)) own.push({ ...latest, attempt });
  own.sort((a, b) => a.step - b.step);
  const earlier = points.filter((point) => point.attempt !== attempt);
  return {
    current: [...earlier.filter(({ step }) => step < own[0].step), ...own],
    superseded: earlier.filter(({ step }) => step >= own[0].step),
  };
}
