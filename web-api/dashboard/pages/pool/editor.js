// Edits a pool's YAML. The API checks the file, so the messages are those of `berth pool apply`.

import { request, requestText } from "../../core/api.js";
import { nameProblem } from "../../core/checks.js";
import { h } from "../../core/dom.js";
import { drafts } from "../../core/drafts.js";
import { link } from "../../core/route.js";
import { actionButton } from "../../ui/actions.js";
import { codeBlock, notice } from "../../ui/blocks.js";
import { toast } from "../../ui/dialogs.js";
import { fileEditor, scrollToVerdict, verdictNotices, verdictOf } from "../../ui/editor.js";

/** @typedef {import("../../ui/editor.js").Verdict} Verdict */
/** @typedef {{text: string, version: string}} PoolFile `version` is its ETag. */

const TEMPLATE = `name: default
namespace: default
# node_selector: {nvidia.com/gpu.product: NVIDIA-A100-SXM4-80GB}
# teams:
#   vision: {guaranteed: {gpus: 8}}
defaults:
  image: python:3.12
`;
const NAME_LINE = /^name:[ \t]*(["']?)(.*?)\1[ \t]*(?: #.*)?$/m;
const DRAFT_PREFIX = "pool ";
const NEW_POOL_DRAFT = "new pool";

/**
 * @param {string} name
 * @param {AbortSignal} [signal]
 * @returns {Promise<PoolFile>}
 */
export async function readPoolFile(name, signal) {
  const options = { headers: { Accept: "application/yaml" }, signal };
  const { text, headers } = await requestText("GET", `pools/${name}`, options);
  return { text, version: headers.get("ETag") ?? "" };
}

/** @param {string} name Of a pool that is gone. */
export function dropPoolDraft(name) {
  drafts.delete(DRAFT_PREFIX + name);
}

/** @param {Api.Pool[]} pools All that there are. */
export function dropDraftsOfOtherPools(pools) {
  const kept = new Set(pools.map(({ name }) => DRAFT_PREFIX + name));
  for (const key of drafts.keys()) {
    if (key.startsWith(DRAFT_PREFIX) && !kept.has(key)) drafts.delete(key);
  }
}

export class PoolEditor {
  #view;
  #name;
  #draftKey;
  /** The file from which the text began. A save must replace this very version. @type {PoolFile} */
  #base;
  /** The newest file that the master has given. @type {PoolFile} */
  #stored;
  #text;
  /** @type {Verdict | null} */
  #verdict = null;

  /**
   * @param {View} view
   * @param {string | null} name Null for a new pool.
   * @param {PoolFile} [file]
   */
  constructor(view, name, file = { text: TEMPLATE, version: "" }) {
    this.#view = view;
    this.#name = name;
    this.#draftKey = name ? DRAFT_PREFIX + name : NEW_POOL_DRAFT;
    const draft = drafts.get(this.#draftKey);
    this.#stored = file;
    this.#base = draft?.base ?? file;
    this.#text = draft?.text ?? file.text;
  }

  /**
   * Text that has not been edited follows the stored file.
   * @param {PoolFile} file
   */
  noteStored(file) {
    this.#stored = file;
    if (this.#text === this.#base.text) this.#text = file.text;
    if (this.#text === file.text || this.#base.text === file.text) this.#base = file;
    this.#keepDraft();
  }

  /** @returns {Content} */
  draw() {
    const isEdited = this.#text !== this.#base.text;
    const button = (id, words, kind, ask) => actionButton({ id, words, kind }, () => this.#judge(ask));
    return [
      this.#stored.text !== this.#base.text && h("div.stack", { id: "newer-file" },
        notice("warning", "The pool has changed since you began. Copy your changes, Revert, and make them again."),
        h("details", null, h("summary", null, "The stored file"), codeBlock(this.#stored.text))),
      fileEditor({ label: "Pool file", text: this.#text, verdict: this.#verdict, onInput: (text) => this.#edit(text) }),
      h("div.tools", null,
        button("save", "Save", "primary", () => this.#save()),
        button("check", "Check", false, () => this.#check()),
        button("revert", "Revert", false, () => this.#revert()),
        isEdited && h("span.muted", null, "Not saved")),
      verdictNotices(this.#verdict),
    ];
  }

  /** @param {string} text */
  #edit(text) {
    this.#text = text;
    // A complaint stays while it is being mended, but an approval was for other text.
    if (this.#verdict?.tone === "good" || text === this.#base.text) this.#verdict = null;
    this.#keepDraft();
    this.#view.redraw();
  }

  #keepDraft() {
    if (this.#text === this.#base.text) drafts.delete(this.#draftKey);
    else drafts.set(this.#draftKey, { base: this.#base, text: this.#text });
  }

  /**
   * @param {() => Promise<Verdict | null>} ask
   * @returns {Promise<void>}
   */
  async #judge(ask) {
    this.#verdict = await verdictOf(ask);
    this.#view.redraw();
    scrollToVerdict();
  }

  /** @returns {string} */
  #nameToSave() {
    if (this.#name) return this.#name;
    const name = NAME_LINE.exec(this.#text)?.[2];
    if (!name) throw new Error("Name the pool on a line of its own, as in “name: a100”.");
    const problem = nameProblem("a pool", name);
    if (problem) throw new Error(problem);
    return name;
  }

  /** @returns {Promise<null>} */
  async #revert() {
    if (this.#name) this.#stored = await readPoolFile(this.#name);
    this.#base = this.#stored;
    this.#edit(this.#stored.text);
    // Ends a load that is under way, whose file may be older.
    this.#view.refresh();
    return null;
  }

  /** @returns {Promise<Verdict>} */
  async #check() {
    const options = { query: { dry_run: true }, body: this.#text };
    const { warnings } = await request("PUT", `pools/${this.#nameToSave()}`, options);
    return { tone: "good", message: "The file is valid. Nothing was saved.", warnings };
  }

  /** @returns {Promise<Verdict | null>} */
  async #save() {
    const name = this.#nameToSave();
    const sent = this.#text;
    const { warnings = [] } = await this.#put(name, sent);
    if (!this.#name) {
      drafts.delete(this.#draftKey);
      toast("good", [`Saved ${name}.`, ...warnings].join("\n"));
      location.hash = link(["pools", name]);
      return null;
    }
    this.#base = this.#stored = await readPoolFile(name);
    this.#edit(this.#text === sent ? this.#base.text : this.#text);
    this.#view.refresh();
    return { tone: "good", message: "Saved.", warnings };
  }

  /**
   * A save replaces the whole pool, so the master is told to refuse one that would undo somebody else's.
   * @param {string} name
   * @param {string} body
   * @returns {Promise<Api.Pool>}
   */
  async #put(name, body) {
    /** @type {Record<string, string>} */
    const headers = this.#name ? { "If-Match": this.#base.version } : { "If-None-Match": "*" };
    try {
      return await request("PUT", `pools/${name}`, { body, headers });
    } catch (error) {
      if (error.status !== 412) throw error;
      if (!this.#name) throw new Error(`Nothing was saved: there is already a pool named ${name}.`);
      await this.#view.refresh();
      throw new Error("Nothing was saved: the stored file is newer than the one that you edited.");
    }
  }
}
