// The frame of every chart: axes that fit its width, and a tooltip that follows the pointer or the arrow keys.

import { h, render } from "../core/dom.js";

/** @typedef {import("./scales.js").Scale} Scale */
/** @typedef {{x: number, y: number, describe: () => Content, href?: string}} Target */
/** @typedef {{x: (value: any) => number, y: (value: number) => number, top: number, width: number}} Area */
/**
 * @typedef {object} Model
 * @property {string} label For screen readers.
 * @property {number} height
 * @property {(tickCount: number) => Scale} xScale
 * @property {Scale} yScale
 * @property {(area: Area) => {marks: Content, targets: Target[]}} draw
 * @property {boolean} [picksByColumn] Whether the pointer's height is ignored.
 */

const MARGIN = { top: 14, right: 16, bottom: 24 };
const PIXELS_PER_TICK = 80;
const PIXELS_PER_DIGIT = 6.5;

class Plot extends HTMLElement {
  #model = /** @type {Model} */ ({});
  /** @type {Target[]} */
  #targets = [];
  #chosen = -1;
  #width = 0;
  /** @type {Content} */
  #picture = null;
  #observer = new ResizeObserver(([entry]) => {
    this.#width = Math.floor(entry.contentRect.width);
    this.#layOut();
  });

  /** @param {Model} model */
  set model(model) {
    this.#model = model;
    this.#layOut();
  }

  connectedCallback() {
    this.#observer.observe(this);
    this.onpointermove = (event) => this.#choose(this.#nearest(event));
    this.onpointerleave = this.onblur = () => this.#choose(-1);
    // A finger has no hover, so its tap only shows the tooltip.
    this.onclick = (event) => (event.pointerType === "touch" ? this.#choose(this.#nearest(event)) : this.#open());
    this.onkeydown = (event) => this.#handleKey(event);
  }

  disconnectedCallback() {
    this.#observer.disconnect();
  }

  /** Draws the axes and the marks, which stay as they are while the tooltip moves. */
  #layOut() {
    if (!this.#width) return;
    const { height, xScale, yScale, draw } = this.#model;
    const left = 14 + PIXELS_PER_DIGIT * Math.max(3, ...yScale.ticks.map(({ text }) => text.length));
    const width = this.#width - left - MARGIN.right;
    const bottom = height - MARGIN.bottom;
    const across = xScale(Math.max(2, Math.floor(width / PIXELS_PER_TICK)));
    const x = (value) => Math.round(10 * (left + across.share(value) * width)) / 10 || 0;
    const y = (value) => Math.round(10 * (bottom - yScale.share(value) * (bottom - MARGIN.top))) / 10 || 0;
    const { marks, targets } = draw({ x, y, top: MARGIN.top, width });
    this.#targets = targets.sort((a, b) => a.x - b.x || a.y - b.y);
    this.#picture = h("svg", { width: this.#width, height, "aria-hidden": "true" },
      yScale.ticks.map(({ value, text }) => [
        h("line.grid", { x1: left, x2: left + width, y1: y(value), y2: y(value) }),
        h("text", { x: left - 8, y: y(value) + 4, "text-anchor": "end" }, text),
      ]),
      across.ticks.map(({ value, text }) => h("text", { x: x(value), y: height - 6, "text-anchor": "middle" }, text)),
      marks);
    this.#choose(this.#chosen);
  }

  /** @param {number} index Of a target, or -1 for none. */
  #choose(index) {
    this.#chosen = index;
    const target = this.#targets[index];
    const side = target?.x > this.#width / 2 ? "right" : "left";
    const offset = target && (side === "left" ? target.x : this.#width - target.x) + 12;
    this.classList.toggle("links", Boolean(target?.href));
    render(this, [
      this.#picture,
      target && h("span.cursor", { style: { left: `${target.x}px`, top: `${target.y}px` } }),
      h("div", { role: "status" }, target && h("div.tooltip", { style: { [side]: `${offset}px` } }, target.describe())),
    ]);
  }

  /**
   * @param {PointerEvent} event
   * @returns {number}
   */
  #nearest(event) {
    const box = this.getBoundingClientRect();
    const [x, y] = [event.clientX - box.left, event.clientY - box.top];
    const distances = this.#targets.map((target) =>
      Math.hypot(target.x - x, this.#model.picksByColumn ? 0 : target.y - y));
    return distances.indexOf(distances.reduce((a, b) => Math.min(a, b), Infinity));
  }

  /** Follows the chosen point's link. */
  #open() {
    const href = this.#targets[this.#chosen]?.href;
    if (href) location.hash = href;
  }

  /** @param {KeyboardEvent} event */
  #handleKey(event) {
    const last = this.#targets.length - 1;
    const stride = event.shiftKey ? Math.ceil(last / 20) : 1;
    const moves = { ArrowLeft: this.#chosen - stride, ArrowRight: this.#chosen + stride, Home: 0, End: last };
    if (event.altKey) return;
    if (event.key === "Enter") this.#open();
    else if (event.key === "Escape") this.#choose(-1);
    else if (event.key in moves) this.#choose(Math.min(Math.max(moves[event.key], 0), last));
    else return;
    event.preventDefault();
  }
}

customElements.define("berth-plot", Plot);

/**
 * @param {Model} model
 * @returns {Content}
 */
export function plot(model) {
  const style = { height: `${model.height}px` };
  return h("berth-plot", { model, style, tabindex: 0, role: "group", "aria-label": model.label });
}

/**
 * @param {Content} title
 * @param {Content[][]} rows Each is a name and a value.
 * @returns {Content}
 */
export function tooltipText(title, rows) {
  return [
    h("strong", null, title),
    rows.map(([name, value]) => h("div", null, h("span.muted", null, name), h("span", null, value))),
  ];
}
