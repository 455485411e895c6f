// Days in UTC, written as `2026-12-01`.

const DAY_MS = 86_400_000;
/** Ten years, which bounds what a mistyped date can make the chart draw. */
const MOST_DAYS = 3660;

/**
 * @param {string} day
 * @param {number} count
 * @returns {string}
 */
export function addDays(day, count) {
  return new Date(Date.parse(day) + count * DAY_MS).toISOString().slice(0, 10);
}

/**
 * @param {string} first
 * @param {string} last
 * @returns {string[]} With both ends.
 */
export function daysOf(first, last) {
  const length = (Date.parse(last) - Date.parse(first)) / DAY_MS + 1;
  return Array.from({ length }, (_, index) => addDays(last, index + 1 - length));
}

/** @returns {string} */
export function today() {
  return new Date().toISOString().slice(0, 10);
}

/** @returns {{name: string, first: string, last: string}[]} The default first. */
export function periods() {
  const last = today();
  const startOfMonth = (day) => `${day.slice(0, 7)}-01`;
  const endOfLastMonth = addDays(startOfMonth(last), -1);
  return [
    { name: "This month", first: startOfMonth(last), last },
    { name: "Last month", first: startOfMonth(endOfLastMonth), last: endOfLastMonth },
    ...[7, 30, 90].map((count) => ({ name: `Last ${count} days`, first: addDays(last, 1 - count), last })),
  ];
}

/**
 * @param {string} text
 * @returns {boolean} Whether it is a day of the calendar, from 1970 on.
 */
export function isDay(text) {
  // `Date` takes February 30 for a day in March, which then reads differently.
  return /^\d{4}-\d\d-\d\d$/.test(text) && Date.parse(text) >= 0 && addDays(text, 0) === text;
}

/**
 * @param {string} first
 * @param {string} last
 * @returns {string | null} Why no usage can be shown for these days.
 */
export function periodProblem(first, last) {
  const wrong = [first, last].find((day) => !isDay(day));
  if (wrong !== undefined) return `“${wrong}” is not a day. Choose one from 1970 on, written as in ${today()}.`;
  if (first > last) return `The period ends on ${last}, before it begins on ${first}. Change From or Through.`;
  if (first > today()) return `The period begins on ${first}, which is still to come.`;
  const end = last < today() ? last : today();
  return addDays(first, MOST_DAYS) <= end ? "The period is longer than ten years. Choose a shorter one." : null;
}
