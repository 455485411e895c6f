// A node's GPUs, coloured by who holds them. The API gives counts, so the cells are not device numbers.

import { OTHER_COLOUR, colourOf, seriesColour } from "../../charts/colours.js";
import { h } from "../../core/dom.js";

/** @typedef {{by: string, only?: string}} Colouring Holders other than `only` are faded. */

/** A node that slices its GPUs can have hundreds, which no row has room for. */
const MOST_CELLS = 32;

export const GROUPINGS = {
  team: (holder) => holder.team,
  user: (holder) => holder.user,
  pool: (holder) => holder.pool,
  task: (holder) => String(holder.task_id),
};

/**
 * @param {string} by
 * @param {string} name
 * @returns {string}
 */
export function holderColour(by, name) {
  // Tasks come and go without end, so their colours are worked out, not remembered.
  return by === "task" ? seriesColour(Number(name)) : colourOf(by, name);
}

/**
 * @param {Api.Node} node
 * @param {Colouring} colouring
 * @returns {{colour: string, gpus: number}[]} Those in use.
 */
export function gpuShares(node, { by, only }) {
  const shares = node.holders.map((holder) => {
    const name = GROUPINGS[by](holder);
    const colour = holderColour(by, name);
    const isFaded = only && name !== only;
    return { colour: isFaded ? `color-mix(in srgb, ${colour} 18%, var(--free))` : colour, gpus: holder.gpus };
  });
  const foreign = node.used.gpus - shares.reduce((sum, share) => sum + share.gpus, 0);
  return [...shares, { colour: OTHER_COLOUR, gpus: foreign }].filter((share) => share.gpus > 0);
}

/**
 * @param {Api.Node} node
 * @param {Colouring} colouring
 * @returns {Content}
 */
export function gpuCells(node, colouring) {
  const { gpus } = node.capacity;
  if (!gpus) return h("span.gpus.muted", null, "No GPUs");
  const colours = gpuShares(node, colouring).flatMap((share) => Array(share.gpus).fill(share.colour));
  const length = Math.min(gpus, MOST_CELLS);
  return h("span.gpus", null, Array.from({ length }, (_, cell) =>
    h("span", { style: { background: colours[Math.floor((cell * gpus) / length)] } })));
}
