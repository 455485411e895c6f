// A task's checkpoint folder, one level at a time.

import { ApiError, apiUrl, send } from "../../core/api.js";
import { h } from "../../core/dom.js";
import { NOTHING, bytes, naturalOrder } from "../../core/format.js";
import { link } from "../../core/route.js";
import { card, emptyState, pageHeader, timeAgo } from "../../ui/blocks.js";
import { textField } from "../../ui/controls.js";
import { pageOf, table } from "../../ui/table.js";

/** @typedef {Api.FileEntry & {name: string}} Entry */

/**
 * @param {View} view
 * @param {string} id
 * @returns {Page}
 */
export function filesPage(view, id) {
  const load = async () => {
    const folder = view.param("path").split("/").filter(Boolean);
    // A browser would resolve these, and so ask another route.
    if (folder.some((name) => name === "." || name === "..")) {
      throw new ApiError(404, { detail: "A path in the folder cannot have “.” or “..” in it." });
    }
    const items = await list(filesRoute(id, folder), view.loadSignal);
    const entries = items.map((entry) => ({ ...entry, name: entry.path.split("/").at(-1) ?? "" }));
    const foldersFirst = (a, b) => Number(b.kind === "folder") - Number(a.kind === "folder");
    return { folder, entries: entries.sort((a, b) => foldersFirst(a, b) || naturalOrder(a.name, b.name)) };
  };
  const draw = ({ folder, entries }) => {
    const search = view.param("search");
    const matching = entries.filter(({ name }) => name.toLowerCase().includes(search.toLowerCase()));
    const { rows, pager } = pageOf(view, matching, 100);
    const nothing = emptyState(search ? "No name matches" : "This folder is empty", null);
    const onSearch = (text) => view.setParams({ search: text, page: null }, { reload: false });
    return [
      pageHeader({ title: `Files of task ${id}`, parent: ["Back to the task", link(["tasks", id])] },
        textField("Search", search, onSearch, { isInstant: true }),
        h("button", { onclick: () => view.refresh() }, "Refresh")),
      breadcrumbs(id, folder),
      card({ id: "files" }, rows.length ? entryTable(id, folder, rows) : nothing, pager),
      h("p.footnote", null, "To fetch a whole folder, use ", h("code", null, `berth cp ${id}:FOLDER/ .`)),
    ];
  };
  // Each listing runs a command in a pod, so it is read only when asked for.
  return { load, draw, watches: false, pollMs: false, waitWords: "Opening the folder takes a few seconds…" };
}

/**
 * @param {string} route
 * @param {AbortSignal} signal
 * @returns {Promise<Api.FileEntry[]>}
 */
async function list(route, signal) {
  const response = await send("GET", route, { signal });
  if (response.headers.get("Content-Type")?.includes("json")) return (await response.json()).items;
  // The same route gives a file's bytes, which may be gigabytes.
  await response.body?.cancel();
  throw new ApiError(404, { detail: "This path is a file. Open its folder to download it." });
}

/**
 * @param {string} id
 * @param {string[]} path
 * @returns {string}
 */
function folderLink(id, path) {
  return link(["tasks", id, "files"], { path: path.join("/") });
}

/**
 * @param {string} id
 * @param {string[]} path
 * @returns {string}
 */
function filesRoute(id, path) {
  return ["tasks", id, "files", ...path].map(encodeURIComponent).join("/");
}

/**
 * @param {string} id
 * @param {string[]} folder
 * @returns {Content}
 */
function breadcrumbs(id, folder) {
  return h("nav.breadcrumbs", { "aria-label": "Folders" }, ["Checkpoint folder", ...folder].map((name, depth) =>
    [depth > 0 && " / ", h("a", { href: folderLink(id, folder.slice(0, depth)) }, name)]));
}

/**
 * @param {string} id
 * @param {string[]} folder
 * @param {Entry[]} entries
 * @returns {Content}
 */
function entryTable(id, folder, entries) {
  const named = ({ name, kind, target }) => {
    const path = [...folder, name];
    if (kind === "folder") return h("a.name", { href: folderLink(id, path), title: name }, `${name}/`);
    if (kind === "file") return h("a.name", { href: apiUrl(filesRoute(id, path)), download: name, title: name }, name);
    return h("span.name.muted", { title: target }, target ? `${name} → ${target}` : name);
  };
  return table([
    { title: "Name", cell: named },
    { title: "Size", class: "number", cell: ({ kind, size }) => (kind === "file" ? bytes(size) : NOTHING) },
    { title: "Changed", class: "number", cell: (entry) => timeAgo(entry.modified_at) },
  ], entries, (entry) => entry.name);
}
