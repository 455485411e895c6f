// Waits that end early when their view does.

/**
 * @param {number} milliseconds
 * @param {AbortSignal} signal
 * @returns {Promise<void>}
 */
export function sleep(milliseconds, signal) {
  return new Promise((resolve) => {
    const wake = () => {
      clearTimeout(timer);
      signal.removeEventListener("abort", wake);
      resolve();
    };
    const timer = setTimeout(wake, signal.aborted ? 0 : milliseconds);
    signal.addEventListener("abort", wake);
  });
}

/**
 * @param {number} failures In a row.
 * @param {{retryAfterMs?: number}} [error]
 * @returns {number} Milliseconds.
 */
export function retryDelay(failures, error) {
  return Math.max(error?.retryAfterMs ?? 0, Math.min(500 * 2 ** failures, 15_000));
}

/**
 * Starts the work whenever the tab is shown, and aborts it when the tab is hidden. A browser has only six
 * connections to a host, so streams in background tabs would starve the one in front.
 * @param {AbortSignal} signal Ends it for good.
 * @param {(signal: AbortSignal) => void} work
 */
export function whileVisible(signal, work) {
  let shown;
  const update = () => {
    shown?.abort();
    if (document.hidden || signal.aborted) return;
    shown = new AbortController();
    work(shown.signal);
  };
  document.addEventListener("visibilitychange", update, { signal });
  // The browser keeps a page that is left, with its connections, in case the user goes back to it.
  window.addEventListener("pagehide", () => shown?.abort(), { signal });
  window.addEventListener("pageshow", (event) => event.persisted && update(), { signal });
  signal.addEventListener("abort", update);
  update();
}
