// A secret that the master gives only once.

import { h } from "../../core/dom.js";
import { closeDialogs, showDialog } from "../../ui/dialogs.js";

/**
 * It takes the place of the dialog that asked for it, and is gone from the page once closed.
 * @param {string} title
 * @param {string} secret
 */
export function showOnce(title, secret) {
  closeDialogs();
  const props = { id: "shown-once", readonly: true, value: secret, "aria-label": title };
  showDialog(title, [
    h("p", null, "Copy it now. It cannot be shown again."),
    h("input", { ...props, onfocus: (event) => event.target.select() }),
  ]);
}
