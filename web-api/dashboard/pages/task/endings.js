// How each of a task's attempts was cut short, from its events.

/** @typedef {{event: Api.Event, attempt: number, isFailure: boolean, words: string}} Ending */

/** The reasons for which a task that goes back to the queue is charged a restart. */
const FAILURES = [
  "NonZeroExit", "OOMKilled", "LimitExceeded", "NodePressure", "StartError", "SetupFailed", "SidecarFailed", "Stalled",
];

/**
 * @param {Api.Event[]} events The oldest first.
 * @returns {Ending[]} The failures and the interruptions.
 */
export function endingsOf(events) {
  return events.flatMap((event, index) => {
    const heldRoom = ["Starting", "Running", "Stopping"].includes(events[index - 1]?.state);
    if (!heldRoom || !event.attempt || !["Queued", "Failed"].includes(event.state)) return [];
    const isFailure = event.state === "Failed" || FAILURES.includes(event.reason);
    const words = `Attempt ${event.attempt} ${isFailure ? "failed" : "was interrupted"}: ${event.reason}.`;
    return [{ event, attempt: event.attempt, isFailure, words }];
  });
}
