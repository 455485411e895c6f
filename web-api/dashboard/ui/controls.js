// Inputs for filters and options.

import { h } from "../core/dom.js";

/** @typedef {(string | string[])[]} Choices Each is a value, or a value and its words. */

/**
 * @param {Choices} choices
 * @returns {string[][]}
 */
function withWords(choices) {
  return choices.map((choice) => (Array.isArray(choice) ? choice : [choice, choice]));
}

/**
 * @param {string} label
 * @param {Choices} choices
 * @param {string} value
 * @param {(value: string) => void} onChange
 * @returns {Content}
 */
export function select(label, choices, value, onChange) {
  const options = withWords(choices);
  // A link may name a value that is not on offer, and the control must not hide that it applies.
  if (!options.some(([known]) => known === value)) options.push([value, value]);
  return h("label.field", null, h("span", null, label),
    h("select", { name: label.toLowerCase(), value, onchange: (event) => onChange(event.target.value) },
      options.map(([choice, words]) => h("option", { key: choice, value: choice }, words))));
}

/**
 * A row of buttons of which one is pressed.
 * @param {string} label
 * @param {Choices} choices
 * @param {string} value
 * @param {(value: string) => void} onChange
 * @returns {Content}
 */
export function segmented(label, choices, value, onChange) {
  return h("div.segmented", { role: "group", "aria-label": label }, withWords(choices).map(([choice, words]) =>
    h("button", { "aria-pressed": String(choice === value), onclick: () => onChange(choice) }, words)));
}

/**
 * Applies on Enter or on leaving it, unless `isInstant`.
 * @param {string} label
 * @param {string} value
 * @param {(value: string) => void} onChange
 * @param {{placeholder?: string, type?: string, isInstant?: boolean}} [options]
 * @returns {Content}
 */
export function textField(label, value, onChange, { placeholder, type = "search", isInstant = false } = {}) {
  const onchange = (event) => event.target.value !== value && onChange(event.target.value);
  // The button that clears a search box sends no `change`.
  const oninput = (event) => (isInstant || (type === "search" && !event.target.value)) && onchange(event);
  const name = label.toLowerCase();
  return h("label.field", null, h("span", null, label),
    h("input", { type, name, value, placeholder, onchange, oninput, autocapitalize: "off", spellcheck: "false" }));
}

/**
 * @param {string} label
 * @param {boolean} checked
 * @param {(checked: boolean) => void} onChange
 * @returns {Content}
 */
export function checkbox(label, checked, onChange) {
  return h("label.field", null,
    h("input", { type: "checkbox", checked, onchange: (event) => onChange(event.target.checked) }),
    h("span", null, label));
}

/**
 * @param {View} view
 * @returns {Content}
 */
export function logScaleSwitch(view) {
  return checkbox("Log scale", view.param("scale") === "log",
    (isOn) => view.setParams({ scale: isOn ? "log" : null }, { reload: false }));
}
