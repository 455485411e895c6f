// Questions and passing messages.

import { fixedElement, h, render } from "../core/dom.js";
import { notice } from "./blocks.js";

/**
 * @typedef {object} Agreement
 * @property {string} words Of the button that agrees.
 * @property {(inputs: FormData) => Promise<any>} act If it throws, the dialog stays open and shows why.
 * @property {boolean} [isHarmless]
 */

const TOAST_MS = { good: 4000, plain: 8000, bad: 10_000 };

/**
 * @param {string} title
 * @param {Content} body
 * @param {Agreement} [agreement] Without it, the dialog only informs.
 */
export function showDialog(title, body, agreement) {
  // A double click must not ask twice.
  if (document.querySelector("dialog[open]")) return;
  const dialog = document.body.appendChild(document.createElement("dialog"));
  let isBusy = false;
  const agree = async (event) => {
    event.preventDefault();
    if (isBusy) return;
    isBusy = true;
    try {
      await agreement?.act(new FormData(event.target));
      dialog.close();
    } catch (error) {
      if (dialog.open) draw(error.message);
      else toast("bad", error.message);
    }
    isBusy = false;
  };
  const draw = (problem) => render(dialog, h("form", { onsubmit: agree },
    h("h2", null, title),
    body,
    problem && notice("bad", problem),
    h("div.tools", null,
      h("button", { type: "button", onclick: () => dialog.close() }, agreement ? "Go back" : "Close"),
      agreement &&
        h("button.primary", { type: "submit", class: !agreement.isHarmless && "danger" }, agreement.words))));
  dialog.setAttribute("aria-label", title);
  dialog.onclose = () => dialog.remove();
  draw(null);
  dialog.showModal();
}

/** A question is about the page behind it, and goes with that. */
export function closeDialogs() {
  document.querySelectorAll("dialog").forEach((dialog) => dialog.close());
}

/**
 * @param {"good" | "plain" | "bad"} tone
 * @param {string} text
 */
export function toast(tone, text) {
  const element = document.createElement("p");
  element.className = `notice tone-${tone}`;
  element.textContent = text;
  fixedElement("toasts").append(element);
  setTimeout(() => element.remove(), TOAST_MS[tone]);
}
