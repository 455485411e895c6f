// Reads a task's log as it grows, and goes on from the last line after any break.

import { ApiError, send } from "../core/api.js";
import { retryDelay, sleep, whileVisible } from "../core/waiting.js";

/** @typedef {{time: string, attempt: number, rank: number, text: string, cursor: string, redrawn?: true}} LogLine */
/** @typedef {{attempt: number, rank: number, text: string}} LiveLine One that the program has not finished. */
/** @typedef {"following" | "retrying" | "ended" | "refused"} Status */
/**
 * @typedef {object} Follower
 * @property {() => boolean} hasTaskEnded
 * @property {(lines: LogLine[]) => void} onLines
 * @property {(lines: LiveLine[]) => void} onLive They replace the earlier ones.
 * @property {(status: Status, error?: Error) => void} onStatus
 */

/**
 * @param {number} taskId
 * @param {{rank: string, attempt: string, tail: number | null}} query
 * @param {AbortSignal} signal
 * @param {Follower} follower
 */
export function followLog(taskId, { rank, attempt, tail }, signal, { hasTaskEnded, onLines, onLive, onStatus }) {
  let after = null;
  let isDone = false;
  whileVisible(signal, async (shown) => {
    let failures = 0;
    while (!isDone && !shown.aborted) {
      // A stream also ends cleanly when the master stops, so only one begun after the task's end is surely whole.
      const isLast = hasTaskEnded();
      try {
        const query = { follow: true, live: true, rank, attempt, after, tail: after ? null : tail };
        const headers = { Accept: "application/x-ndjson" };
        const response = await send("GET", `tasks/${taskId}/logs`, { query, headers, signal: shown });
        failures = 0;
        onStatus("following");
        onLive([]);
        for await (const entries of batchesOfEntries(response)) {
          if (shown.aborted) return;
          const lines = entries.filter((entry) => !entry.live);
          after = lines.at(-1)?.cursor ?? after;
          // A line that is drawn in place needs no earlier states.
          onLines(lines.filter((line) => !line.redrawn));
          const latest = entries.findLast((entry) => entry.live);
          if (latest) onLive(latest.live);
        }
        isDone = isLast;
        if (isDone) onStatus("ended");
        else await sleep(retryDelay(1), shown);
      } catch (error) {
        if (shown.aborted) return;
        isDone = error instanceof ApiError && !error.isPassing;
        onStatus(isDone ? "refused" : "retrying", error);
        if (!isDone) await sleep(retryDelay(++failures, error), shown);
      }
    }
  });
}

/**
 * @param {Response} response
 * @returns {AsyncGenerator<any[]>} Each entry is a LogLine, or has LiveLines under `live`.
 */
async function* batchesOfEntries(response) {
  if (!response.body) return;
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (unfinished + chunk.value).split("\n");
    unfinished = lines.pop() ?? "";
    if (lines.length) yield lines.map((line) => JSON.parse(line));
  }
}
