// The user's tokens, for scripts.

import { request } from "../../core/api.js";
import { h } from "../../core/dom.js";
import { myName } from "../../core/session.js";
import { actionButton } from "../../ui/actions.js";
import { card, timeAgo } from "../../ui/blocks.js";
import { showDialog, toast } from "../../ui/dialogs.js";
import { formField, typed } from "../../ui/forms.js";
import { table } from "../../ui/table.js";
import { showOnce } from "./shown-once.js";

/** @returns {string} */
export function tokensRoute() {
  return `users/${encodeURIComponent(myName())}/tokens`;
}

/**
 * @param {View} view
 * @param {Api.Token[]} tokens
 * @param {Content} pager
 * @returns {Content}
 */
export function tokensCard(view, tokens, pager) {
  const tools = actionButton({ id: "new-token", words: "New token" }, () => askForToken(view));
  const revokeButton = ({ id }) => actionButton(
    { id: `revoke-${id}`, words: "Revoke", label: `Revoke token ${id}`, kind: "danger" },
    () => askToRevoke(view, id));
  const expiry = ({ expires_at: time }) => {
    if (!time) return "never";
    return Date.parse(time) < Date.now() ? "expired" : timeAgo(time);
  };
  return card({ title: "Tokens", id: "tokens", tools }, tokens.length
    ? table([
      { title: "Token", cell: ({ id, name }) => h("span.name", { title: name }, h("span.id", null, id), " ", name) },
      { title: "Made", class: "number optional", cell: (token) => timeAgo(token.created_at) },
      { title: "Expires", class: "number", cell: expiry },
      { title: "Upkeep", class: "number actions", cell: revokeButton },
    ], tokens, (token) => token.id)
    : h("p.muted", null, "You have none. A token lets a script act as you."), pager);
}

/** @param {View} view */
function askForToken(view) {
  const fields = [
    formField({ name: "name", label: "Name", hint: "What it is for." }),
    formField({ name: "expires_in", label: "Lasts", value: "90d", hint: "As in 12h or 30d." }),
  ];
  const act = async (inputs) => {
    const wanted = { name: typed(inputs, "name") || null, expires_in: typed(inputs, "expires_in") || null };
    const { token } = await request("POST", tokensRoute(), { body: JSON.stringify(wanted) });
    showOnce("Your new token", token);
    await view.refresh();
  };
  showDialog("New token", fields, { words: "Make it", act, isHarmless: true });
}

/**
 * @param {View} view
 * @param {number} id
 */
function askToRevoke(view, id) {
  const warning = h("p", null, "Whatever uses it stops working. If you signed in with it, this session ends too.");
  const act = async () => {
    await request("DELETE", `tokens/${id}`);
    toast("good", `Revoked token ${id}.`);
    await view.refresh();
  };
  showDialog(`Revoke token ${id}?`, warning, { words: "Revoke", act });
}
