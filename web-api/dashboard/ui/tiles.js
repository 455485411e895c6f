// Keys for a field of links, which is one stop for the Tab key.

const STEPS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

/**
 * Left and right go through the links in order; up and down go to the nearest in the next row on screen.
 * @param {any} event A `keydown` that is heard by the links' container.
 */
export function moveAmongTiles(event) {
  const step = STEPS[event.key];
  if (!step || event.altKey) return;
  event.preventDefault();
  const tiles = [...event.currentTarget.querySelectorAll("a")];
  const index = tiles.indexOf(event.target);
  let next = tiles[index + step];
  if (event.key === "ArrowUp" || event.key === "ArrowDown") {
    const here = event.target.getBoundingClientRect();
    const isInLine = (box) => Math.abs(box.left - here.left) < here.width / 2 && (box.top - here.top) * step > 0;
    const onward = step > 0 ? tiles.slice(index + 1) : tiles.slice(0, index).reverse();
    next = onward.find((tile) => isInLine(tile.getBoundingClientRect()));
  }
  next?.focus();
}
