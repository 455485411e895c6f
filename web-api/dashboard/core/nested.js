// Nested maps, as in a task's file: by dotted paths, and as YAML.

/** Text that YAML takes as it is, and for nothing but text. */
const PLAIN = /^(?!(?:true|false|null|yes|no|on|off|y|n|inf|infinity|nan)$)[a-z_/](?:[\w./= -]*[\w./=-])?$/i;
/** What a `|` block keeps exactly: no control codes, no space at either end, and at most one last newline. */
const FITS_A_BLOCK = /^[!-~][ -~]*(?:\n[ -~]*)*$(?<!\n\n| \n?)/;
/** TypeScript does not know `JSON.rawJSON` yet. @type {any} */
const RAW = JSON;

/**
 * @param {any} value
 * @returns {boolean}
 */
export function isMap(value) {
  return Boolean(value) && typeof value === "object" && !Array.isArray(value) && !RAW.isRawJSON?.(value);
}

/**
 * JavaScript reads `1.0` as `1`, and rounds a 64-bit seed. Where the browser can, this keeps such a number as it was
 * written, in a form that only `toYaml` and `JSON.stringify` can use.
 * @param {string} json
 * @returns {any}
 */
export function parseKeepingNumbers(json) {
  return JSON.parse(json, (_, value, /** @type {any} */ context = {}) => {
    const wouldChange = typeof value === "number" && context.source && context.source !== String(value);
    return wouldChange ? RAW.rawJSON(context.source) : value;
  });
}

/**
 * @param {object} nested
 * @param {(value: object) => boolean} [isLeaf] For maps that are values, not groups.
 * @returns {Map<string, any>} By names joined with dots.
 */
export function flatten(nested, isLeaf = () => false) {
  const flat = new Map();
  for (const [name, value] of Object.entries(nested)) {
    if (isMap(value) && !isLeaf(value)) flatten(value, isLeaf).forEach((it, inner) => flat.set(`${name}.${inner}`, it));
    else flat.set(name, value);
  }
  return flat;
}

/**
 * @param {any} nested
 * @param {string} path As in `roles.0.image`.
 * @returns {any}
 */
export function valueAt(nested, path) {
  return path.split(".").reduce((inner, name) => inner?.[name], nested);
}

/**
 * Changes only `nested` itself: the maps and lists on the path are replaced by copies.
 * @param {any} nested
 * @param {string} path
 * @param {any} value Undefined removes what is there.
 */
export function setValueAt(nested, path, value) {
  const [name, ...rest] = path.split(".");
  if (rest.length) {
    if (value === undefined && !nested[name]) return;
    nested[name] = Array.isArray(nested[name]) ? [...nested[name]] : { ...nested[name] };
    setValueAt(nested[name], rest.join("."), value);
  } else if (value === undefined) {
    delete nested[name];
  } else {
    nested[name] = value;
  }
}

/**
 * @param {any} value
 * @returns {string} On one line. YAML needs a few more characters escaped than JSON does.
 */
function scalar(value) {
  if (typeof value === "string" && PLAIN.test(value)) return value;
  const escape = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(value).replace(/[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g, escape);
}

/**
 * Maps are written as blocks, and whatever could be misread as JSON, which is YAML too.
 * @param {object} map
 * @param {string} [indent]
 * @returns {string}
 */
export function toYaml(map, indent = "") {
  const inner = `${indent}  `;
  const afterColon = (value) => {
    if (isMap(value) && Object.keys(value).length) return `\n${toYaml(value, inner)}`;
    if (Array.isArray(value) && value.length && value.every((it) => isMap(it) && Object.keys(it).length)) {
      return `\n${value.map((item) => `${inner}- ${toYaml(item, `${inner}  `).trimStart()}`).join("")}`;
    }
    if (typeof value === "string" && value.includes("\n") && FITS_A_BLOCK.test(value)) {
      const lines = value.replace(/\n$/, "").split("\n").map((line) => `${inner}${line}\n`);
      return ` ${value.endsWith("\n") ? "|" : "|-"}\n${lines.join("")}`;
    }
    return ` ${scalar(value)}\n`;
  };
  const entries = Object.entries(map).filter(([, value]) => value !== undefined);
  return entries.map(([key, value]) => `${indent}${scalar(key)}:${afterColon(value)}`).join("");
}
