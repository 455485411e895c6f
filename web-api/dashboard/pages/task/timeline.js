// A task's history: a lane for each attempt, and the events behind it.

import { h } from "../../core/dom.js";
import { NOTHING, dateTime, duration, plural, withLocalTimes } from "../../core/format.js";
import { isFinal } from "../../core/work.js";
import { badge, card, reasonWords, toneOf } from "../../ui/blocks.js";
import { table } from "../../ui/table.js";

/** @typedef {{id: number, state: string, reason: string, start: number, end: number, attempt: number}} Span */

const MOST_LANES = 12;
const MOST_EVENTS = 200;
const MOST_ENDINGS_IN_WORDS = 3;

/**
 * @param {Api.Task} task
 * @param {Api.Event[]} events The oldest first.
 * @param {import("./endings.js").Ending[]} endings
 * @returns {Content}
 */
export function timelineCard(task, events, endings) {
  if (!events.length) return null;
  const all = spansOf(task, events);
  const attempts = [...new Set(all.map((span) => span.attempt))].slice(-MOST_LANES);
  const spans = all.filter((span) => attempts.includes(span.attempt));
  const start = spans[0]?.start;
  const end = spans.at(-1)?.end ?? start;
  const share = (length) => `${(100 * length) / (end - start || 1)}%`;
  const bar = (span) => h("span", {
    key: span.id,
    class: toneOf(span.state),
    style: { left: share(span.start - start), width: share(span.end - span.start) },
    title: `${span.state} (${span.reason}) for ${duration(span.end - span.start)}, from ${dateTime(span.start)}`,
  });
  const toneOfEnding = ({ isFailure }) => (isFailure ? "tone-bad" : "tone-plain");
  const mark = (ending) => h("b.ending", {
    class: toneOfEnding(ending),
    style: { left: share(Date.parse(ending.event.time) - start) },
    role: "img",
    "aria-label": ending.words,
    title: ending.words,
  }, ending.isFailure ? "×" : "!");
  const inWords = (ending) => h("li", { key: ending.event.id },
    h("strong.toned", { class: toneOfEnding(ending) }, ending.words), " ",
    h("span.muted", null, withLocalTimes(ending.event.message.split("\n")[0])));
  return card({ title: "Timeline", id: "timeline" },
    spans.length > 0 && h("div.timeline", null,
      attempts.map((attempt) => [
        h("span.muted", null, `Attempt ${attempt}`),
        h("div.lane", null,
          spans.filter((span) => span.attempt === attempt).map(bar),
          endings.filter((ending) => ending.attempt === attempt).map(mark)),
      ]),
      h("div.spread.muted.axis", null,
        h("span", null, dateTime(start)), h("span", null, isFinal(task) ? dateTime(end) : "now"))),
    timeInStates(all),
    endings.length > 0 && h("ul.endings", null, endings.slice(-MOST_ENDINGS_IN_WORDS).map(inWords)),
    h("details", null, h("summary", null, plural(events.length, "event")), eventTable(events)));
}

/**
 * @param {Api.Task} task
 * @param {Api.Event[]} events
 * @returns {Span[]}
 */
function spansOf(task, events) {
  const spans = [];
  let end = Math.max(Date.parse(events[events.length - 1].time), isFinal(task) ? 0 : Date.now());
  let attempt = events.findLast((event) => event.attempt)?.attempt ?? 1;
  // Backwards, since a wait belongs to the attempt that it leads to.
  for (const event of events.toReversed()) {
    if (event.state !== "Queued") attempt = event.attempt ?? attempt;
    const start = Date.parse(event.time);
    if (!isFinal(event)) spans.push({ id: event.id, state: event.state, reason: event.reason, start, end, attempt });
    end = start;
  }
  return spans.reverse();
}

/**
 * @param {Span[]} spans
 * @returns {Content} Doubles as the key to the colours.
 */
function timeInStates(spans) {
  const totals = new Map();
  spans.forEach(({ state, start, end }) => totals.set(state, (totals.get(state) ?? 0) + end - start));
  return h("div.legend", null, [...totals].map(([state, length]) =>
    h("span", null, h("span.swatch", { class: toneOf(state) }), state, h("span.muted", null, duration(length)))));
}

/**
 * @param {Api.Event[]} events
 * @returns {Content}
 */
function eventTable(events) {
  return [
    events.length > MOST_EVENTS && h("p.footnote", null, `These are the last ${MOST_EVENTS}.`),
    table([
      { title: "Time", class: "plain", cell: (event) => dateTime(event.time) },
      { title: "Attempt", class: "number optional", cell: (event) => event.attempt ?? NOTHING },
      { title: "State", class: "plain", cell: (event) => badge(event.state) },
      { title: "Reason", class: "wide", cell: (event) => reasonWords(event.reason, event.message) },
    ], events.slice(-MOST_EVENTS), (event) => event.id),
  ];
}
