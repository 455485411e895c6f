// Holds the work that is being written, as a form or as a file, and submits it.

import { request } from "../../core/api.js";
import { h } from "../../core/dom.js";
import { drafts } from "../../core/drafts.js";
import { bytes } from "../../core/format.js";
import { toYaml } from "../../core/nested.js";
import { link } from "../../core/route.js";
import { actionButton } from "../../ui/actions.js";
import { card, notice } from "../../ui/blocks.js";
import { segmented } from "../../ui/controls.js";
import { toast } from "../../ui/dialogs.js";
import { fileEditor, scrollToVerdict, verdictNotices, verdictOf } from "../../ui/editor.js";
import { fileWith, taskForm } from "./form.js";
import { check, kindOf, newSubmissionKey, uploadWorkdir } from "./send.js";

/** @typedef {import("../../ui/editor.js").Verdict} Verdict */
/**
 * @typedef {object} Draft
 * @property {import("./form.js").Edits} edits Those made in the form.
 * @property {string | null} text Null while the file only mirrors the form.
 * @property {{id: string, name: string} | null} workdir
 * @property {boolean} showsFile
 * @property {string} key The same draft sent twice, as after a lost answer, makes one task.
 */

/** The editor has an element for each line, so a file that was chosen by mistake must not reach it. */
const LARGEST_FILE = 256 * 1024;

export class Composer {
  #view;
  #base;
  /** The form has no fields for a pipeline's steps. */
  #hasForm;
  /** @type {Draft} */
  #draft;
  /** @type {Verdict | null} */
  #verdict = null;
  #isUploading = false;

  /**
   * @param {View} view
   * @param {object} base The file before any change.
   */
  constructor(view, base) {
    this.#view = view;
    this.#base = base;
    this.#hasForm = !("steps" in base);
    const blank = { edits: {}, text: null, workdir: null, showsFile: !this.#hasForm, key: newSubmissionKey() };
    this.#draft = drafts.get(view.path) ?? blank;
  }

  /** @returns {Content} */
  draw() {
    const { showsFile, workdir } = this.#draft;
    const tools = this.#hasForm && segmented("Write it as", ["Form", "File"], showsFile ? "File" : "Form",
      (choice) => this.#judge(async () => this.#show(choice === "File")));
    const button = (id, words, kind, ask) => actionButton({ id, words, kind }, () => this.#judge(ask));
    return card({ title: "What to run", id: "submission", tools },
      showsFile ? this.#filePane() : this.#formPane(),
      this.#picker("archive", "Workdir, as a tar archive (optional)", (archive) => this.#upload(archive)),
      workdir && h("p.footnote", null, `${workdir.name} is uploaded, and is the workdir.`,
        !this.#hasForm && " A step that names a workdir of its own keeps that one."),
      h("div.tools", null,
        button("submit", "Submit", "primary", () => this.#submit()),
        button("check", "Check", false, async () => check(this.#fileText(), workdir?.id ?? null)),
        drafts.has(this.#view.path) && button("discard", "Start again", false, async () => this.#discard())),
      verdictNotices(this.#verdict));
  }

  /** @returns {Content} */
  #formPane() {
    const { edits, text } = this.#draft;
    return [
      text !== null && notice("warning", "The form lacks your changes under File, and typing here drops them."),
      taskForm(this.#base, edits, (name, typed) => this.#change({ edits: { ...edits, [name]: typed }, text: null })),
    ];
  }

  /** @returns {Content} */
  #filePane() {
    const onInput = (text) => this.#change({ text });
    return [
      this.#picker("file", "A task, experiment or pipeline file", (file) => this.#open(file)),
      fileEditor({ label: "Task file", text: this.#fileText(), verdict: this.#verdict, onInput }),
    ];
  }

  /**
   * @param {string} name
   * @param {string} label
   * @param {(file: File) => Promise<null>} take
   * @returns {Content}
   */
  #picker(name, label, take) {
    const onchange = async ({ target }) => {
      if (target.files.length) await this.#judge(() => take(target.files[0]));
      // So that the same file can be chosen again once it is mended.
      target.value = "";
    };
    return h("label.field.stacked", null, h("span", null, label), h("input", { type: "file", name, onchange }));
  }

  /** @returns {string} What would be sent. Throws if the form cannot be read. */
  #fileText() {
    const { edits, text, showsFile } = this.#draft;
    return showsFile && text !== null ? text : toYaml(fileWith(this.#base, edits));
  }

  /** @param {Partial<Draft>} changes */
  #change(changes) {
    this.#draft = { ...this.#draft, ...changes, key: newSubmissionKey() };
    drafts.set(this.#view.path, this.#draft);
    if (this.#verdict?.tone === "good") this.#verdict = null;
    this.#view.redraw();
  }

  /**
   * @param {() => Promise<Verdict | null>} ask
   * @returns {Promise<void>}
   */
  async #judge(ask) {
    this.#verdict = await verdictOf(ask);
    // The form shows no lines, so their numbers would only puzzle.
    if (this.#verdict && !this.#draft.showsFile) {
      this.#verdict.message = this.#verdict.message.replace(/ \(line \d+\)/, "");
    }
    this.#view.redraw();
    if (this.#verdict) scrollToVerdict();
  }

  /**
   * @param {boolean} showsFile
   * @returns {null}
   */
  #show(showsFile) {
    // A form that cannot be read throws here, and stays on show.
    if (showsFile) fileWith(this.#base, this.#draft.edits);
    this.#draft.showsFile = showsFile;
    // The form and the file may differ.
    this.#draft.key = newSubmissionKey();
    return null;
  }

  /** @returns {null} */
  #discard() {
    this.#change({ edits: {}, text: null, workdir: null });
    drafts.delete(this.#view.path);
    return null;
  }

  /**
   * @param {File} file
   * @returns {Promise<null>}
   */
  async #open(file) {
    if (file.size > LARGEST_FILE) throw new Error(`${file.name} is over ${bytes(LARGEST_FILE)}, the most here.`);
    this.#change({ text: await file.text() });
    return null;
  }

  /**
   * @param {File} archive
   * @returns {Promise<null>}
   */
  async #upload(archive) {
    this.#isUploading = true;
    try {
      this.#change({ workdir: { id: await uploadWorkdir(archive), name: archive.name } });
    } finally {
      this.#isUploading = false;
    }
    return null;
  }

  /** @returns {Promise<null>} */
  async #submit() {
    if (this.#isUploading) throw new Error("The workdir is still being uploaded. Submit once that is done.");
    const body = this.#fileText();
    const kind = kindOf(body);
    const headers = { "Idempotency-Key": this.#draft.key };
    const query = { workdir: this.#draft.workdir?.id };
    const { id, warnings = [] } = await request("POST", `${kind}s`, { query, headers, body });
    drafts.delete(this.#view.path);
    toast(warnings.length ? "plain" : "good", [`Submitted ${kind} ${id}.`, ...warnings].join("\n"));
    if (!this.#view.signal.aborted) location.hash = link([`${kind}s`, id]);
    return null;
  }
}
