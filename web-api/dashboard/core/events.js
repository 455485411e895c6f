// The master's stream of changes to tasks.

import { apiUrl } from "./api.js";
import { retryDelay, sleep } from "./waiting.js";

/**
 * @param {AbortSignal} signal
 * @param {(event: {task_id: number}) => void} onEvent
 * @returns {Promise<void>}
 */
export async function watchTaskEvents(signal, onEvent) {
  let failures = 0;
  while (!signal.aborted) {
    // A new source each time: its own retries end at the first 429 or 503, and views need no replay.
    const source = new EventSource(apiUrl("events"));
    source.onopen = () => (failures = 0);
    source.addEventListener("task", (message) => onEvent(JSON.parse(message.data)));
    await new Promise((resolve) => {
      const close = () => {
        source.close();
        signal.removeEventListener("abort", close);
        resolve(null);
      };
      source.onerror = close;
      signal.addEventListener("abort", close);
    });
    await sleep(retryDelay(++failures), signal);
  }
}
