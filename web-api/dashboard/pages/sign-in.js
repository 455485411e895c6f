// Signing in: through the issuer if the master has one, or with a token.

import { h, render } from "../core/dom.js";
import { queryString } from "../core/route.js";
import { signIn } from "../core/session.js";
import { notice } from "../ui/blocks.js";

/**
 * @param {() => void} onSignedIn
 * @param {string} [problem] Why it is shown.
 * @returns {HTMLElement}
 */
export function signInForm(onSignedIn, problem) {
  const form = document.createElement("form");
  let singleSignOn = null;
  let message = problem;
  const draw = () => render(form, [
    h("img", { src: "/assets/icon.svg", alt: "", width: 44, height: 44 }),
    h("h1", null, "Sign in to Berth"),
    message && notice("bad", message),
    singleSignOn && h("a.button.primary", { id: "single-sign-on", href: singleSignOn }, "Sign in"),
    h("label.field.stacked", null, h("span", null, "Token"),
      h("input", { id: "token", type: "password", required: true, autocomplete: "off" })),
    singleSignOn
      ? h("button", { type: "submit" }, "Use the token")
      : h("button.primary", { type: "submit" }, "Sign in"),
    h("p.muted", null, "An admin can make you a token. ", h("code", null, "berth dev"),
      " prints a link that signs you in."),
  ]);
  form.className = "card sign-in";
  form.onsubmit = (event) => {
    event.preventDefault();
    signIn(form.querySelector("input")?.value.trim() ?? "").then(onSignedIn, (error) => {
      message = error.message;
      draw();
    });
  };
  draw();
  singleSignOnLink().then((link) => {
    singleSignOn = link;
    if (link) draw();
  });
  return form;
}

/** @returns {Promise<string | null>} It leads back to the present page. */
async function singleSignOnLink() {
  const methods = await fetch("/auth/methods").then((answer) => answer.json()).catch(() => ({}));
  return methods.single_sign_on ? methods.single_sign_on + queryString({ page: location.hash.slice(1) }) : null;
}
