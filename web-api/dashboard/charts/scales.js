// Scales turn values into shares of an axis, from 0 to 1.

import { CLOSE_DIGITS, measurement } from "../core/format.js";

/** @typedef {{share: (value: any) => number, ticks: {value: any, text: string}[]}} Scale */

const COMPACT = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: CLOSE_DIGITS });

/**
 * @param {number} value
 * @returns {{value: number, text: string}}
 */
function tick(value) {
  const size = Math.abs(value);
  if (size >= 1e3 && size < 1e15) return { value, text: COMPACT.format(value) };
  // Close ticks need more digits than a measurement has.
  return { value, text: measurement(value, CLOSE_DIGITS) };
}

/**
 * @param {number[]} values
 * @returns {[number, number]} Never an empty range.
 */
function extent(values) {
  if (!values.length) return [0, 1];
  const low = values.reduce((a, b) => Math.min(a, b));
  const high = values.reduce((a, b) => Math.max(a, b));
  const room = Math.abs(low) / 10 || 1;
  return high - low > room * 1e-9 ? [low, high] : [low - room, high + room];
}

/**
 * @param {number[]} values Finite ones.
 * @param {number} tickCount Roughly.
 * @param {object} [options]
 * @param {boolean} [options.isTight] The axis ends at the data, not at round numbers.
 * @param {boolean} [options.isWhole] No tick falls between two whole numbers.
 * @returns {Scale}
 */
export function linearScale(values, tickCount, { isTight = false, isWhole = false } = {}) {
  let [low, high] = extent(values);
  const rough = Math.max(high / tickCount - low / tickCount, isWhole ? 1 : 0);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power * 1.3 >= rough) ?? 10);
  if (!isTight) [low, high] = [Math.floor(low / step) * step, Math.ceil(high / step) * step];
  const first = Math.ceil(low / step - 1e-9);
  const length = Math.min(Math.floor(high / step + 1e-9) - first + 1, 4 * tickCount);
  const ticks = Array.from({ length }, (_, index) => tick((first + index) * step));
  return { share: (value) => (value - low) / (high - low), ticks };
}

/**
 * @param {number[]} values Positive ones.
 * @param {number} tickCount
 * @returns {Scale}
 */
export function logScale(values, tickCount) {
  const [least, most] = extent(values.map(Math.log10));
  const [low, high] = [least - (most - least) / 25, most + (most - least) / 25];
  const share = (value) => (Math.log10(value) - low) / (high - low);
  const factors = high - low > 2 ? [1] : [1, 2, 5];
  const round = [];
  for (let power = Math.floor(low); power <= high; power++) {
    round.push(...factors.map((factor) => Number(`${factor}e${power}`)));
  }
  const isOnAxis = (value) => share(value) >= 0 && share(value) <= 1;
  const inside = round.filter(isOnAxis);
  if (inside.length < 2) {
    return { share, ticks: linearScale(values, tickCount).ticks.filter(({ value }) => isOnAxis(value)) };
  }
  return { share, ticks: thinned(inside, tickCount + 1).map(tick) };
}

/**
 * @param {string[]} names
 * @param {number} tickCount At most.
 * @param {(name: string) => string} [wordsOf]
 * @returns {Scale}
 */
export function bandScale(names, tickCount, wordsOf = String) {
  const places = new Map(names.map((name, index) => [name, index]));
  const ticks = thinned(names, tickCount).map((value) => ({ value, text: wordsOf(value) }));
  return { share: (name) => ((places.get(name) ?? 0) + 0.5) / names.length, ticks };
}

/**
 * @template T
 * @param {T[]} items
 * @param {number} most
 * @returns {T[]}
 */
function thinned(items, most) {
  return items.filter((_, index) => index % Math.ceil(items.length / most) === 0);
}

/**
 * @param {any} value
 * @param {boolean} isLog
 * @returns {boolean} Whether an axis has a place for it. NaN and the infinities come as text.
 */
export function isPlottable(value, isLog) {
  return Number.isFinite(value) && (!isLog || value > 0);
}
