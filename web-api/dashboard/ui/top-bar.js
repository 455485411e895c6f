// The bar above every page.

import { fixedElement, h, render } from "../core/dom.js";
import { currentRoute } from "../core/route.js";
import { sessionInfo, signOut } from "../core/session.js";
import { SECTIONS } from "../pages/index.js";
import { toast } from "./dialogs.js";
import { showShortcuts } from "./shortcuts.js";
import { currentTheme, nextTheme } from "./theme.js";

/**
 * Draws it for the present address and user.
 * @param {() => void} onSignedOut
 */
export function drawTopBar(onSignedOut) {
  const info = sessionInfo();
  const section = `#/${currentRoute().path.split("/")[1]}`;
  const changeTheme = () => {
    nextTheme();
    drawTopBar(onSignedOut);
  };
  const leave = () => signOut().then(() => onSignedOut(), (error) => toast("bad", error.message));
  const theme = `Theme: ${currentTheme()}`;
  render(fixedElement("top-bar"), info && [
    h("button.skip", { onclick: () => fixedElement("page").focus() }, "Skip to the page"),
    h("a.brand", { href: "#/", title: `Berth ${info.version}` },
      h("img", { src: "/assets/icon.svg", alt: "", width: 24, height: 24 }), "Berth"),
    h("nav", { "aria-label": "Sections" }, SECTIONS.filter(({ isAside }) => !isAside).map(({ title, href }) =>
      h("a", { href, "aria-current": href === section && "page" }, title))),
    h("div.tools", null,
      h("a.user", { id: "user", href: "#/account", title: "Your tokens, secrets and notices" }, info.user.name),
      h("button.quiet", { id: "theme", onclick: changeTheme }, theme),
      h("button.quiet.optional", { onclick: showShortcuts }, "Keys"),
      h("button.quiet", { id: "sign-out", onclick: leave }, "Sign out")),
  ]);
}
