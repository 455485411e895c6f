// Signs in, and shows the page that the address names.

import { whenSignedOut } from "./core/api.js";
import { fixedElement, render } from "./core/dom.js";
import { currentRoute, replaceRoute } from "./core/route.js";
import { followSession, myName, resumeSession, sessionInfo, setSession, signIn } from "./core/session.js";
import { View } from "./core/view.js";
import { findPage } from "./pages/index.js";
import { signInForm } from "./pages/sign-in.js";
import { closeDialogs, toast } from "./ui/dialogs.js";
import { listenForShortcuts } from "./ui/shortcuts.js";
import { drawTopBar } from "./ui/top-bar.js";

const root = fixedElement("page");

/** @type {View | null} */
let view = null;

/** Ends the present view, with its requests, streams and questions. */
function closeView() {
  view?.close();
  view = null;
  closeDialogs();
  render(root, null);
}

/**
 * Leaves the address alone, so that signing in leads to the page that was asked for.
 * @param {string} [problem]
 */
function showSignIn(problem) {
  setSession(null);
  closeView();
  drawTopBar(showSignIn);
  document.title = "Sign in · Berth";
  render(root, signInForm(showRoute, problem));
  root.querySelector("input")?.focus();
}

/** @returns {Promise<void>} */
async function showRoute() {
  const route = currentRoute();
  if (route.path === "/sign-in") return followSignInLink(route.query.get("token"));
  if (!sessionInfo()) return showSignIn();
  if (view?.path === route.path) return view.queryChanged();
  closeView();
  drawTopBar(showSignIn);
  view = new View(root, route.path, findPage(route.path));
  window.scrollTo(0, 0);
  root.focus({ preventScroll: true });
}

/**
 * @param {string | null} token
 * @returns {Promise<void>}
 */
async function followSignInLink(token) {
  // Before any request, so that the token leaves the address whatever the answer is.
  replaceRoute("#/");
  if (!token) return showSignIn();
  closeView();
  try {
    await signIn(token);
  } catch (error) {
    return showSignIn(error.message);
  }
  return showRoute();
}

/** The page is made afresh, since what it holds was for somebody else. */
function showAsNewUser() {
  closeView();
  showRoute();
  toast("plain", `You are now signed in as ${myName()}.`);
}

/** @returns {Promise<void>} */
async function start() {
  let problem;
  if (currentRoute().path !== "/sign-in") {
    try {
      await resumeSession();
    } catch (error) {
      if (error.status !== 401) problem = error.message;
    }
  }
  whenSignedOut(() => sessionInfo() && showSignIn("Your session has ended. Sign in again."));
  followSession(showAsNewUser);
  window.addEventListener("hashchange", showRoute);
  listenForShortcuts();
  return problem ? showSignIn(problem) : showRoute();
}

start();
