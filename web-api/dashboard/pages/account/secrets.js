// The user's secrets. Their values go to the master, and never come back.

import { request } from "../../core/api.js";
import { nameProblem } from "../../core/checks.js";
import { h } from "../../core/dom.js";
import { isWriter } from "../../core/session.js";
import { actionButton } from "../../ui/actions.js";
import { card, timeAgo } from "../../ui/blocks.js";
import { showDialog, toast } from "../../ui/dialogs.js";
import { formField, typed } from "../../ui/forms.js";
import { table } from "../../ui/table.js";

/**
 * @param {View} view
 * @param {Api.Secret[]} secrets
 * @returns {Content}
 */
export function secretsCard(view, secrets) {
  const tools = isWriter()
    ? actionButton({ id: "set-secret", words: "Set a secret" }, () => askForSecret(view))
    : h("span.muted", null, "A viewer cannot set secrets.");
  const deleteButton = ({ name }) => actionButton(
    { id: `delete-${name}`, words: "Delete", label: `Delete ${name}`, kind: "danger" },
    () => askToDelete(view, name));
  return card({ title: "Secrets", id: "secrets", tools },
    h("p.muted", null, "A task gets one as a variable, with ", h("code", null, "secrets: {HF_TOKEN: name}"), "."),
    secrets.length > 0 && table([
      { title: "Secret", cell: ({ name }) => h("span.name", { title: name }, name) },
      { title: "Set", class: "number", cell: (secret) => timeAgo(secret.updated_at) },
      { title: "Upkeep", class: "number actions", cell: deleteButton },
    ], secrets, (secret) => secret.name));
}

/** @param {View} view */
function askForSecret(view) {
  const fields = [
    formField({ name: "name", label: "Name", isRequired: true, hint: "A secret of the same name is replaced." }),
    formField({ name: "value", label: "Value", isRequired: true, rows: 3, hint: "Nobody can read it back." }),
  ];
  const act = async (inputs) => {
    const name = typed(inputs, "name");
    const problem = nameProblem("a secret", name);
    if (problem) throw new Error(problem);
    await request("PUT", `secrets/${name}`, { body: JSON.stringify({ value: inputs.get("value") }) });
    toast("good", `Set the secret ${name}.`);
    await view.refresh();
  };
  showDialog("Set a secret", fields, { words: "Save", act, isHarmless: true });
}

/**
 * @param {View} view
 * @param {string} name
 */
function askToDelete(view, name) {
  const act = async () => {
    await request("DELETE", `secrets/${encodeURIComponent(name)}`);
    await view.refresh();
  };
  const warning = h("p", null, "A task that names it fails when its next pod starts.");
  showDialog(`Delete the secret ${name}?`, warning, { words: "Delete secret", act });
}
