// Numbers, sizes and times, in words.

const GROUPED = new Intl.NumberFormat("en-US", { maximumFractionDigits: 1 });
const DATE_TIME = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });
const SHORT_DATE_TIME = new Intl.DateTimeFormat(undefined, {
  month: "short", day: "numeric", hour: "numeric", minute: "2-digit",
});
/** @type {[string, number][]} */
const DURATION_UNITS = [["d", 86_400], ["h", 3600], ["m", 60], ["s", 1]];
/** A time as the master's sentences have it. The word before it spares most times in quoted log lines. */
const TIME_IN_SENTENCE = /(?<=\b(?:at|from|to|until|since|by|before|after|is) )\d{4}-\d\d-\d\dT[\d:.]{8,18}Z/g;
const USUAL_DIGITS = 4;
const ALL_DIGITS = 17;

/** The digits for a value that is looked at closely, as in a tooltip. */
export const CLOSE_DIGITS = 8;
export const NOTHING = "–";

/**
 * @param {number} value
 * @returns {string} As in `12,345.6`.
 */
export function amount(value) {
  return GROUPED.format(value);
}

/**
 * @param {number} value
 * @returns {string} With enough digits that a few minutes do not show as 0.
 */
export function hours(value) {
  return value < 1 ? String(Number(value.toFixed(3))) : amount(value < 100 ? value : Math.round(value));
}

/**
 * @param {number} value
 * @param {string} noun
 * @returns {string}
 */
export function plural(value, noun) {
  return `${amount(value)} ${noun}${value === 1 ? "" : "s"}`;
}

/**
 * @param {number} part
 * @param {number} whole
 * @returns {string}
 */
export function percent(part, whole) {
  return `${whole ? Math.round((100 * part) / whole) : 0}%`;
}

/**
 * A metric or a hyperparameter. The API sends NaN and the infinities as text, which is kept.
 * @param {any} value
 * @param {number} [digits] How many are significant.
 * @returns {string}
 */
export function measurement(value, digits = USUAL_DIGITS) {
  if (value === null || value === undefined) return NOTHING;
  if (typeof value !== "number") return typeof value === "string" ? value : JSON.stringify(value);
  if (Number.isSafeInteger(value) || !Number.isFinite(value)) return String(value);
  const size = Math.abs(value);
  const rounded = Number(value.toPrecision(digits));
  if (size < 1e-3 || size >= 1e7) return rounded.toExponential();
  if (size >= 10 ** (digits - 1)) return String(Math.round(value));
  return passesForWhole(value, digits) ? measurement(value, digits + 1) : String(rounded);
}

/**
 * An accuracy of 0.99996 must not look like a perfect one.
 * @param {number} value
 * @param {number} digits
 * @returns {boolean}
 */
function passesForWhole(value, digits) {
  if (Number.isInteger(value) || Math.abs(value) >= 1000 || digits >= CLOSE_DIGITS) return false;
  return Number.isInteger(Number(value.toPrecision(digits)));
}

/**
 * For values that are read side by side.
 * @param {any[]} values
 * @returns {(value: any) => string} Like `measurement`, with enough digits that different values look different.
 */
export function measurementAmong(values) {
  const numbers = [...new Set(values.filter(Number.isFinite))];
  const tellsApart = (digits) => new Set(numbers.map((it) => measurement(it, digits))).size === numbers.length;
  const suffices = (digits) => tellsApart(digits) && !numbers.some((it) => passesForWhole(it, digits));
  let digits = USUAL_DIGITS;
  while (digits < ALL_DIGITS && !suffices(digits)) digits++;
  return (value) => measurement(value, digits);
}

/**
 * @param {number} count
 * @returns {string}
 */
export function bytes(count) {
  const power = Math.min(Math.floor(Math.log2(Math.max(count, 1)) / 10), 5);
  return `${amount(count / 1024 ** power)} ${["B", "KiB", "MiB", "GiB", "TiB", "PiB"][power]}`;
}

/**
 * @param {string | number} size As the API writes it: `16Gi` or `500M`.
 * @returns {number} Bytes.
 */
export function parseSize(size) {
  const [, prefix, binary] = /([KMGTPE])(i?)/i.exec(String(size)) ?? [];
  const power = prefix ? "KMGTPE".indexOf(prefix.toUpperCase()) + 1 : 0;
  return parseFloat(String(size)) * (binary ? 1024 : 1000) ** power;
}

/**
 * @param {number} milliseconds
 * @param {number} [units] How many to show, from the largest.
 * @returns {string} As in `3h 20m`.
 */
export function duration(milliseconds, units = 2) {
  let seconds = Math.max(0, Math.round(milliseconds / 1000));
  const parts = DURATION_UNITS.map(([unit, length]) => {
    const count = Math.floor(seconds / length);
    seconds %= length;
    return count ? `${count}${unit}` : "";
  });
  const first = parts.findIndex(Boolean);
  return first < 0 ? "0s" : parts.slice(first, first + units).join(" ").trim();
}

/**
 * @param {string | null} [start]
 * @param {string | null} [end] Null for now.
 * @returns {string}
 */
export function elapsed(start, end) {
  return start ? duration((end ? Date.parse(end) : Date.now()) - Date.parse(start)) : NOTHING;
}

/**
 * @param {string} time
 * @returns {string} As in `5m ago` or `in 2h 10m`.
 */
export function relativeTime(time) {
  const ahead = Date.parse(time) - Date.now();
  if (Math.abs(ahead) < 5000) return "now";
  return ahead > 0 ? `in ${duration(ahead, ahead < 3_600_000 ? 1 : 2)}` : `${duration(-ahead, 1)} ago`;
}

/**
 * @param {string | number} time
 * @returns {string} In the reader's time zone.
 */
export function dateTime(time) {
  return DATE_TIME.format(new Date(time));
}

/**
 * @param {string | number} time
 * @returns {string} Like `dateTime`, without the year and the seconds.
 */
export function shortDateTime(time) {
  return SHORT_DATE_TIME.format(new Date(time));
}

/**
 * @param {string | null | undefined} message One that the master wrote, with its times in UTC.
 * @returns {string} With its times in the reader's zone.
 */
export function withLocalTimes(message) {
  return (message ?? "").replace(TIME_IN_SENTENCE, (time) => (Number.isNaN(Date.parse(time)) ? time : dateTime(time)));
}

/** Orders text so that `node-2` comes before `node-10`. */
export const naturalOrder = new Intl.Collator("en", { numeric: true }).compare;
