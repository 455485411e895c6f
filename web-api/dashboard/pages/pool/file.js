// One pool and its file, or the form for a new one.

import { ApiError, request } from "../../core/api.js";
import { h } from "../../core/dom.js";
import { isAdmin } from "../../core/session.js";
import { actionButton } from "../../ui/actions.js";
import { card, codeBlock, pageHeader, whoMay } from "../../ui/blocks.js";
import { showDialog } from "../../ui/dialogs.js";
import { clusterQueuesCard, teamsCard } from "../overview/quotas.js";
import { PoolEditor, dropPoolDraft, readPoolFile } from "./editor.js";
import { poolHeader } from "./header.js";
import { neighboursNotice } from "./neighbours.js";

/**
 * @param {View} view
 * @param {string} name
 * @returns {Page}
 */
export function poolPage(view, name) {
  /** @type {PoolEditor | null} */
  let editor = null;
  const load = async () => {
    try {
      const [pool, file] = await Promise.all([view.get(`pools/${name}`), readPoolFile(name, view.loadSignal)]);
      if (isAdmin()) editor ??= new PoolEditor(view, name, file);
      editor?.noteStored(file);
      return { pool, file };
    } catch (error) {
      if (error.status === 404) {
        dropPoolDraft(name);
        editor = null;
      }
      throw error;
    }
  };
  const draw = ({ pool, file }) => [
    poolHeader(pool, "File", editor
      ? actionButton({ id: "delete", words: "Delete", kind: "danger" }, () => askToDelete(name))
      : whoMay("Only admins can edit or delete a pool.")),
    neighboursNotice(pool),
    h("div.columns", null,
      card({ title: "Pool file", id: "pool-file" }, editor ? editor.draw() : codeBlock(file.text)),
      h("div.stack", null, teamsCard(pool), clusterQueuesCard(pool))),
  ];
  return { load, draw };
}

/**
 * @param {View} view
 * @returns {Page}
 */
export function newPoolPage(view) {
  const editor = new PoolEditor(view, null);
  const load = async () => {
    if (!isAdmin()) throw new ApiError(403, { detail: "Only admins can make pools." });
    return null;
  };
  const draw = () => [
    pageHeader({ title: "New pool", parent: ["Pools", "#/pools"] }),
    card({ title: "Pool file", id: "pool-file" }, editor.draw()),
  ];
  return { load, draw, watches: false, pollMs: false };
}

/** @param {string} name */
function askToDelete(name) {
  const warning = h("p", null, "Its file is lost. A pool with unfinished work cannot be deleted.");
  const act = async () => {
    await request("DELETE", `pools/${name}`);
    dropPoolDraft(name);
    location.hash = "#/pools";
  };
  showDialog(`Delete ${name}?`, warning, { words: "Delete pool", act });
}
