// Turns what a program wrote for a terminal into what the terminal would have shown.

/** @typedef {{text: string, style: string}} Run `style` is a list of classes. */

const CONTROL = new RegExp([
  /\x1b\[([0-?]*)[ -/]*([@-~])/, // Colours and cursor moves.
  /\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)?/, // Window titles and links.
  /\x1b[ -/]*[0-~]/,
  /[\x00-\x08\x0b-\x1f\x7f]/,
].map((part) => part.source).join("|"), "g");

/**
 * A carriage return starts the line afresh once more text follows, so a progress bar leaves only its last state.
 * @param {string} line
 * @returns {Run[]}
 */
export function terminalRuns(line) {
  const pen = { colour: null, isBold: false };
  /** @type {Run[]} */
  let runs = [];
  let position = 0;
  let hasReturned = false;
  const write = (text) => {
    if (!text) return;
    if (hasReturned) runs = [];
    hasReturned = false;
    const style = [pen.colour !== null && `ansi-${pen.colour}`, pen.isBold && "ansi-bold"].filter(Boolean).join(" ");
    const last = runs.at(-1);
    if (last?.style === style) last.text += text;
    else runs.push({ text, style });
  };
  for (const match of line.matchAll(CONTROL)) {
    write(line.slice(position, match.index));
    position = match.index + match[0].length;
    if (match[0] === "\r") hasReturned = true;
    else if (match[0] === "\b") eraseLastCharacter(runs);
    else if (match[2] === "m") changePen(pen, match[1].split(";").map(Number));
  }
  write(line.slice(position));
  return runs;
}

/** @param {Run[]} runs */
function eraseLastCharacter(runs) {
  const last = runs.pop();
  if (last && last.text.length > 1) runs.push({ ...last, text: last.text.slice(0, -1) });
}

/**
 * Keeps only bold and the eight basic colours, which the themes can make legible.
 * @param {{colour: number | null, isBold: boolean}} pen
 * @param {number[]} codes
 */
function changePen(pen, codes) {
  for (let index = 0; index < codes.length; index++) {
    const code = codes[index];
    if (code === 0 || code === 1 || code === 22) pen.isBold = code === 1;
    if (code === 0 || code === 38 || code === 39) pen.colour = null;
    if ((code >= 30 && code <= 37) || (code >= 90 && code <= 97)) pen.colour = code % 10;
    // The numbers of a 256-colour or RGB code are not codes themselves.
    if (code === 38 || code === 48) index += codes[index + 1] === 5 ? 2 : 4;
  }
}
