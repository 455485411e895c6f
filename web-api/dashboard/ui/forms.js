// The fields of forms. Unlike filters, they apply only when their form is sent.

import { h } from "../core/dom.js";

/**
 * @typedef {object} Field
 * @property {string} name
 * @property {string} label
 * @property {string} [value]
 * @property {string} [hint]
 * @property {number} [rows] Makes it a text area.
 * @property {boolean} [isRequired]
 * @property {(value: string) => void} [onInput]
 */

/**
 * @param {Field} field
 * @returns {Content}
 */
export function formField({ name, label, value, hint, rows, isRequired, onInput }) {
  const input = h(rows ? "textarea" : "input", {
    name,
    value,
    rows,
    required: isRequired,
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
    oninput: onInput && ((event) => onInput(event.target.value)),
  });
  return h("label.field.stacked", { key: name, class: rows && "long" },
    h("span", null, label), input, hint && h("small.muted", null, hint));
}

/**
 * @param {{name: string, label: string, isOn?: boolean}} field
 * @returns {Content}
 */
export function formCheckbox({ name, label, isOn = false }) {
  return h("label.field.tick", { key: name }, h("input", { type: "checkbox", name, checked: isOn }), label);
}

/**
 * @param {FormData} inputs
 * @param {string} name
 * @returns {string} Without spaces around it.
 */
export function typed(inputs, name) {
  return String(inputs.get(name) ?? "").trim();
}

/**
 * @param {Record<string, string>} [pairs]
 * @returns {string} A line of `key=value` for each.
 */
export function pairsText(pairs = {}) {
  return Object.entries(pairs).map(([key, value]) => `${key}=${value}`).join("\n");
}

/**
 * The reverse of `pairsText`.
 * @param {string} what As in `Labels`, for the error about a line that it cannot read.
 * @param {string} text
 * @returns {Record<string, string>}
 */
export function parsePairs(what, text) {
  const lines = text.split(/\r?\n/).filter((line) => line.trim());
  return Object.fromEntries(lines.map((line) => {
    const sign = line.indexOf("=");
    if (sign < 1) throw new Error(`${what} are written as key=value, one to a line, and “${line}” is not.`);
    return [line.slice(0, sign).trim(), line.slice(sign + 1)];
  }));
}
