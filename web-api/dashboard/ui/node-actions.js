// The buttons that take a node out of service, and put it back.

import { request } from "../core/api.js";
import { h } from "../core/dom.js";
import { actionButton } from "./actions.js";
import { showDialog, toast } from "./dialogs.js";
import { formField, typed } from "./forms.js";

const EFFECTS = {
  Disable: "It takes no new work. What runs there goes on.",
  Drain: "It takes no new work, and its preemptible tasks are requeued. The others run to their end.",
};

/**
 * For admins.
 * @param {View} view
 * @param {Api.Node} node
 * @returns {Content}
 */
export function nodeActions(view, { name, state }) {
  const post = async (verb, done, note) => {
    await request("POST", `nodes/${encodeURIComponent(name)}/${verb.toLowerCase()}`, { body: JSON.stringify(note) });
    toast("good", done);
    await view.refresh();
  };
  const takeOut = (verb) => {
    const body = [h("p", null, EFFECTS[verb]), formField({ name: "reason", label: "Reason (optional)" })];
    const act = (inputs) => post(verb, `${name} takes no new work.`, { reason: typed(inputs, "reason") || null });
    showDialog(`${verb} ${name}?`, body, { words: verb, act });
  };
  const button = (verb, applies, act) =>
    actionButton({ id: `${verb.toLowerCase()}-${name}`, words: verb, label: `${verb} ${name}`, applies }, act);
  const isOut = ["Disabled", "Draining", "Quarantined"].includes(state);
  return [
    button("Enable", isOut, () => post("Enable", `${name} is enabled.`)),
    button("Disable", state !== "Disabled", () => takeOut("Disable")),
    button("Drain", state !== "Draining", () => takeOut("Drain")),
  ];
}
