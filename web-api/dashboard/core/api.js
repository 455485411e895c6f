// Calls to the REST API, by the session's cookie.

import { withLocalTimes } from "./format.js";
import { queryString } from "./route.js";

/**
 * @typedef {object} Options
 * @property {object} [query]
 * @property {string | Blob} [body]
 * @property {Record<string, string>} [headers]
 * @property {AbortSignal} [signal]
 */

export const MAX_PAGE_SIZE = 1000;
/** Without a limit, a master that hangs would leave old data looking live. */
const TIMEOUT_MS = 30_000;

let onUnauthorized = () => {};

/** A problem document. The status is 0 if nothing answered. */
export class ApiError extends Error {
  /**
   * @param {number} status
   * @param {{detail?: string, field?: string, line?: number}} problem
   * @param {number} [retryAfterMs]
   */
  constructor(status, problem, retryAfterMs = 0) {
    super(withLocalTimes(problem.detail) || `The master answered with status ${status}.`);
    this.status = status;
    this.field = problem.field;
    this.line = problem.line;
    this.retryAfterMs = retryAfterMs;
  }

  /** @returns {boolean} Whether the same request may work later. */
  get isPassing() {
    return [0, 408, 429].includes(this.status) || this.status >= 500;
  }
}

/** @param {() => void} handler Called when the cookie is no longer accepted. */
export function whenSignedOut(handler) {
  onUnauthorized = handler;
}

/**
 * @param {string} path
 * @param {object} [query]
 * @returns {string}
 */
export function apiUrl(path, query) {
  return `/api/v1/${path}${queryString(query)}`;
}

/**
 * For answers that are read as a stream or as text. Throws an ApiError unless the call succeeds.
 * @param {string} method
 * @param {string} path
 * @param {Options} [options]
 * @returns {Promise<Response>}
 */
export async function send(method, path, { query, body, headers, signal } = {}) {
  // No other site can make a browser send this header, which is the guard against forged requests.
  /** @type {RequestInit} */
  const init = { method, body, signal, cache: "no-store", headers: { "X-Berth-Dashboard": "1", ...headers } };
  const response = await fetch(apiUrl(path, query), init).catch(noAnswer);
  if (response.ok) return response;
  if (response.status === 401 && path !== "session") onUnauthorized();
  const problem = await response.json().catch(() => ({}));
  throw new ApiError(response.status, problem, Number(response.headers.get("Retry-After")) * 1000 || 0);
}

/** @returns {never} */
function noAnswer() {
  throw new ApiError(0, { detail: "The master does not answer." });
}

/**
 * @param {string} method
 * @param {string} path
 * @param {Options} [options]
 * @returns {Promise<any>} The answer's JSON, or null if it has no body.
 */
export async function request(method, path, options = {}) {
  const { text } = await requestText(method, path, options);
  return text ? JSON.parse(text) : null;
}

/**
 * @param {string} method
 * @param {string} path
 * @param {Options} [options]
 * @returns {Promise<{text: string, headers: Headers}>}
 */
export async function requestText(method, path, options = {}) {
  const timeout = AbortSignal.timeout(TIMEOUT_MS);
  const signal = options.signal ? AbortSignal.any([timeout, options.signal]) : timeout;
  const response = await send(method, path, { ...options, signal });
  return { text: await response.text().catch(noAnswer), headers: response.headers };
}
