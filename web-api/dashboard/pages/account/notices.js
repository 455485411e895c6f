// Where and when the user hears of their own work.

import { request } from "../../core/api.js";
import { h } from "../../core/dom.js";
import { amount } from "../../core/format.js";
import { isWriter } from "../../core/session.js";
import { actionButton } from "../../ui/actions.js";
import { card, facts, timeAgo } from "../../ui/blocks.js";
import { showDialog, toast } from "../../ui/dialogs.js";
import { formCheckbox, formField, typed } from "../../ui/forms.js";
import { showOnce } from "./shown-once.js";

const OCCASIONS = { start: "It starts", end: "It ends", failure: "It fails", idle: "Its GPUs are idle" };
/** `name` is the field of a change, and `format` that of a stored address. */
const CHANNELS = [
  { name: "mail", format: "mail", label: "Mail" },
  { name: "slack", format: "slack", label: "Slack" },
  { name: "webhook", format: "json", label: "Webhook" },
];

/**
 * @param {View} view
 * @param {Api.NoticeSettings} settings
 * @returns {Content}
 */
export function noticesCard(view, settings) {
  const { notify, addresses, allowed_hosts: hosts } = settings;
  const test = async () => {
    await request("POST", "notifications/test");
    toast("good", "A test notice is on its way.");
    await view.refresh();
  };
  const tools = isWriter()
    ? [
      actionButton({ id: "change-notices", words: "Change" }, () => askToChange(view, settings)),
      actionButton({ id: "test-notices", words: "Test", applies: addresses.length > 0 }, test),
    ]
    : h("span.muted", null, "A viewer has no work to hear of.");
  return card({ title: "Notices of your work", id: "notices", tools },
    facts([["When", notify.map((occasion) => OCCASIONS[occasion]).join(" · ") || "Never"]]),
    facts(CHANNELS.map(({ format, label }) => [label, delivery(addressOf(settings, format))])),
    h("p.footnote", null, hosts.length
      ? `Addresses may be at: ${hosts.join(", ")}.`
      : "No address can be set until an admin allows some hosts, with notice_hosts."));
}

/**
 * @param {Api.NoticeSettings} settings
 * @param {string} format
 * @returns {Api.Schemas["Address"] | undefined}
 */
function addressOf({ addresses }, format) {
  return addresses.find((address) => address.format === format);
}

/**
 * @param {Api.Schemas["Address"]} [stored]
 * @returns {Content}
 */
function delivery(stored) {
  if (!stored) return h("span.muted", null, "None");
  const { address, pending, last_error: error, last_success_at: delivered } = stored;
  return [
    h("div", null, address),
    delivered && h("div.muted", null, "Last delivered ", timeAgo(delivered)),
    pending > 0 && h("div.muted", null, `${amount(pending)} waiting`),
    error && h("div.toned.tone-bad", null, error),
  ];
}

/**
 * @param {View} view
 * @param {Api.NoticeSettings} settings
 */
function askToChange(view, settings) {
  const fields = CHANNELS.map((channel) => ({ ...channel, value: addressOf(settings, channel.format)?.address ?? "" }));
  const ticks = Object.entries(OCCASIONS).map(([name, label]) =>
    formCheckbox({ name, label, isOn: settings.notify.some((occasion) => occasion === name) }));
  const act = async (inputs) => {
    // A stored URL may be shown in part, and setting a webhook again changes its key, so only edits are sent.
    const edited = fields.filter(({ name, value }) => typed(inputs, name) !== value);
    const change = {
      notify: Object.keys(OCCASIONS).filter((occasion) => inputs.has(occasion)),
      ...Object.fromEntries(edited.map(({ name }) => [name, typed(inputs, name)])),
    };
    const { secret } = await request("PATCH", "notifications", { body: JSON.stringify(change) });
    if (secret) showOnce("The key that signs your webhook's notices", secret);
    await view.refresh();
  };
  const body = [h("fieldset", null, h("legend", null, "Tell me of my work when"), ticks), fields.map(formField)];
  showDialog("Notices", body, { words: "Save", act, isHarmless: true });
}
