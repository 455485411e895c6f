// Who is signed in. The token is sent once and never kept: the master answers with a cookie that scripts cannot read.

import { request } from "./api.js";
import { drafts } from "./drafts.js";

/** All tabs share the cookie, so each tells the others when it may have changed. */
const otherTabs = new BroadcastChannel("berth-session");

/** @type {Api.Info | null} */
let info = null;
/** It outlasts a session that expires, so that signing in again finds the drafts. */
let ownerOfDrafts = "";
/** Rises with each change, so that a late answer about an earlier session is dropped. */
let changes = 0;

/** @returns {Api.Info | null} Null while nobody is signed in. */
export function sessionInfo() {
  return info;
}

/** @returns {string} */
export function myName() {
  return info?.user.name ?? "";
}

/** @param {Api.Info | null} next */
export function setSession(next) {
  info = next;
  changes++;
  if (!next || next.user.name === ownerOfDrafts) return;
  drafts.clear();
  ownerOfDrafts = next.user.name;
}

/**
 * Takes up the session of the cookie, which single sign-on may just have set.
 * @returns {Promise<void>}
 */
export async function resumeSession() {
  setSession(await request("GET", "info"));
  otherTabs.postMessage("changed");
}

/**
 * @param {string} token
 * @returns {Promise<void>}
 */
export async function signIn(token) {
  if (!/^[\x20-\x7e]+$/.test(token)) throw new Error("That is not a token. Check that it was copied whole.");
  setSession(await request("POST", "session", { headers: { Authorization: `Bearer ${token}` } }));
  otherTabs.postMessage("changed");
}

/** @returns {Promise<void>} */
export async function signOut() {
  await request("DELETE", "session");
  drafts.clear();
  setSession(null);
  otherTabs.postMessage("changed");
}

/**
 * Asks who is signed in whenever another tab says so, and whenever this one is shown again.
 * @param {() => void} onChange Called if it is another user, or the same with another role or other teams.
 */
export function followSession(onChange) {
  const check = async () => {
    const changesBefore = changes;
    // A session that has ended is handled like any other 401, and a master that is away by the page.
    const latest = await request("GET", "info").catch(() => null);
    if (!latest || changes !== changesBefore || JSON.stringify(latest.user) === JSON.stringify(info?.user)) return;
    setSession(latest);
    onChange();
  };
  otherTabs.onmessage = check;
  document.addEventListener("visibilitychange", () => info && !document.hidden && check());
}

/** @returns {boolean} */
export function isAdmin() {
  return info?.user.role === "admin";
}

/** @returns {boolean} Whether the user may submit work. */
export function isWriter() {
  return isAdmin() || info?.user.role === "user";
}

/**
 * Only decides which buttons to show; the API does the checking.
 * @param {Api.Work} work
 * @returns {boolean}
 */
export function mayControl(work) {
  return isAdmin() || (isWriter() && myName() === work.user);
}
