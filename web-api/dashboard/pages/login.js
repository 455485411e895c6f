// Approving the code that `berth login` shows.

import { request } from "../core/api.js";
import { h } from "../core/dom.js";
import { myName } from "../core/session.js";
import { card, notice, pageHeader } from "../ui/blocks.js";

/**
 * @param {View} view
 * @returns {Page}
 */
export function loginPage(view) {
  let isApproved = false;
  let problem = null;
  let typed = view.param("code");
  const approve = async (event) => {
    event.preventDefault();
    const code = (typed ?? "").replace(/[^\w-]/g, "");
    try {
      await request("PUT", `logins/${code || "-"}`);
      isApproved = true;
    } catch (error) {
      problem = error.message;
    }
    view.redraw();
  };
  const form = () => h("form.approval", { onsubmit: approve },
    problem && notice("bad", problem),
    h("p", null, "Approve only a code that ", h("code", null, "berth login"), " shows in your own terminal. ",
      `Whoever ran it can then do all that ${myName()} can.`),
    h("label.field.stacked", null, h("span", null, "Code"),
      h("input", { id: "code", value: typed, required: true, autocomplete: "off",
        oninput: (event) => { typed = event.target.value; } })),
    h("button.primary", { id: "approve", type: "submit" }, "Approve"));
  const draw = () => [
    pageHeader({ title: "Sign in a command line" }),
    card({}, isApproved ? notice("good", "Approved. You can go back to the terminal.") : form()),
  ];
  return { load: async () => null, draw, watches: false, pollMs: false };
}
