// What other pools hold on a pool's nodes, which is neither in its own use nor free.

import { h } from "../../core/dom.js";
import { amount, bytes, plural } from "../../core/format.js";
import { link } from "../../core/route.js";
import { notice } from "../../ui/blocks.js";

/**
 * @param {Api.PoolStatus} status
 * @returns {number}
 */
export function gpusOfNeighbours(status) {
  return Object.values(status.held_by_pools ?? {}).reduce((sum, held) => sum + held.gpus, 0);
}

/**
 * @param {Api.Pool} pool
 * @returns {Content}
 */
export function neighboursNotice({ status }) {
  const holders = Object.entries(status?.held_by_pools ?? {}).map(([pool, held]) =>
    [" The pool ", h("a", { href: link([], { pool }) }, pool), ` holds ${amountWords(held)}.`]);
  return holders.length > 0 && h("div", { id: "neighbours" }, notice("plain", "These nodes are shared.", holders));
}

/**
 * @param {Api.Amount} held
 * @returns {string}
 */
function amountWords({ gpus, cpu_millis: millis, memory_bytes: memory }) {
  const parts = [
    gpus && plural(gpus, "GPU"),
    millis && `${amount(millis / 1000)} CPU`,
    memory && `${bytes(memory)} of memory`,
  ];
  return parts.filter(Boolean).join(", ") || "only room for pods";
}
