// Tables, and the two ways of paging them.

import { h } from "../core/dom.js";
import { amount } from "../core/format.js";

/**
 * @typedef {object} Column
 * @property {string} title
 * @property {Content} [heading] Shown in place of the title.
 * @property {(row: any) => Content} cell
 * @property {string} [class] `number` aligns it right, `optional` hides it on a phone, and `wide` is for
 *   sentences. On a phone, each wide cell has a line to itself, and the other cells carry their titles.
 * @property {() => void} [onSort]
 * @property {"ascending" | "descending" | false} [sorted]
 */

/**
 * @param {(Column | false | null | undefined)[]} columns
 * @param {any[]} rows
 * @param {(row: any) => string | number} keyOf
 * @returns {Content}
 */
export function table(columns, rows, keyOf) {
  const shown = /** @type {Column[]} */ (columns.filter(Boolean));
  const hasSentences = shown.some((column) => column.class?.includes("wide"));
  const cell = (row) => (column) => h("td", { class: column.class, "data-title": column.title }, column.cell(row));
  const headingCell = (/** @type {Column} */ { title, heading = title, onSort, sorted, class: kind }) =>
    h("th", { scope: "col", class: kind, "aria-sort": sorted },
      onSort ? h("button.sort", { onclick: onSort }, heading) : heading);
  return h("div.table", { class: hasSentences && "sentences" }, h("table", null,
    h("thead", null, h("tr", null, shown.map(headingCell))),
    h("tbody", null, rows.map((row) => h("tr", { key: keyOf(row) }, shown.map(cell(row)))))));
}

/**
 * @param {string} words
 * @param {(() => void) | false | "" | null} [onclick]
 * @returns {Content}
 */
function pageButton(words, onclick) {
  // Not `disabled`, which would drop the focus on reaching the last page.
  return h("button.small", { "aria-disabled": !onclick && "true", onclick: onclick || null }, words);
}

/**
 * Pages a list by the API's cursors, which cost the same at any depth. They only lead on, so the way back is
 * remembered here.
 * @param {View} view
 * @returns {(nextCursor?: string | null) => Content}
 */
export function cursorPager(view) {
  const cameFrom = new Map();
  const goTo = (cursor) => {
    view.setParams({ cursor });
    window.scrollTo(0, 0);
  };
  return (nextCursor) => {
    const cursor = view.param("cursor");
    if (nextCursor && nextCursor !== cursor) cameFrom.set(nextCursor, cursor);
    return Boolean(cursor || nextCursor) && h("nav.pager", { "aria-label": "Pages" },
      pageButton("First", cursor && (() => goTo(null))),
      pageButton("Previous", cameFrom.has(cursor) && (() => goTo(cameFrom.get(cursor)))),
      pageButton("Next", nextCursor && (() => goTo(nextCursor))));
  };
}

/**
 * Pages rows that are all loaded.
 * @param {View} view
 * @param {any[]} rows
 * @param {number} size
 * @param {string} [parameter] Holds the page's number. Each table on a page needs its own.
 * @returns {{rows: any[], pager: Content}}
 */
export function pageOf(view, rows, size, parameter = "page") {
  const last = Math.max(1, Math.ceil(rows.length / size));
  const page = Math.min(Math.max(parseInt(view.param(parameter), 10) || 1, 1), last);
  const goTo = (other) => view.setParams({ [parameter]: other > 1 ? other : null }, { reload: false });
  const pager = numberedPager({ page, size, total: rows.length }, goTo);
  return { rows: rows.slice((page - 1) * size, page * size), pager };
}

/**
 * @param {{page: number, size: number, total: number}} paging Pages count from 1.
 * @param {(page: number) => void} goTo
 * @returns {Content}
 */
export function numberedPager({ page, size, total }, goTo) {
  const last = Math.ceil(total / size);
  const range = `${amount((page - 1) * size + 1)}–${amount(Math.min(page * size, total))} of ${amount(total)}`;
  const jump = ({ target }) => goTo(Math.min(Math.max(Math.trunc(target.valueAsNumber) || 1, 1), last));
  return last > 1 && h("nav.pager", { "aria-label": "Pages" },
    h("span.muted", null, range),
    last > 3 && h("label.field", null, h("span", null, "Page"),
      h("input", { type: "number", name: "page", min: 1, max: last, value: String(page), onchange: jump })),
    pageButton("Previous", page > 1 && (() => goTo(page - 1))),
    pageButton("Next", page < last && (() => goTo(page + 1))));
}
