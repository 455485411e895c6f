// Buttons that change something on the master.

import { h } from "../core/dom.js";
import { toast } from "./dialogs.js";

/** The ids of the buttons whose action is under way. @type {Set<string>} */
const underWay = new Set();

/**
 * A button that does not apply keeps its place and the focus, so that no other slips under the pointer or the
 * Enter key. The second click of a double click does nothing, and a failure is shown as a toast.
 * @param {{id: string, words: string, label?: string, applies?: boolean, kind?: string | false}} look
 * @param {() => any} act
 * @returns {Content}
 */
export function actionButton({ id, words, label, applies = true, kind }, act) {
  const onclick = async (event) => {
    if (!applies || event.detail > 1 || underWay.has(id)) return;
    underWay.add(id);
    try {
      await act();
    } catch (error) {
      toast("bad", error.message);
    }
    underWay.delete(id);
  };
  const props = { id, type: "button", class: kind, "aria-label": label, "aria-disabled": !applies && "true", onclick };
  return h("button", props, words);
}
