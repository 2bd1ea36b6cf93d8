// Sets the rows of maps that stand side by side at the same height where they have the same bytes.
// Folds and long names give each map its own number of lines. Pages and the panel share this.
/* global document, window */

/**
 * @typedef {object} Line
 * @property {HTMLElement} first The line, or the headings above it, which move with it.
 * @property {number} top
 */

/**
 * By offset, which for the first line of a row is that of the row.
 * @param {Element} map
 */
function linesOf(map) {
  /** @type {Map<number, Line>} */
  const lines = new Map();
  /** @type {HTMLElement | undefined} */
  let heading;
  for (const row of /** @type {NodeListOf<HTMLElement>} */ (map.querySelectorAll(".row"))) {
    if (!row.checkVisibility()) continue;
    if (row.matches(".fold[open] > summary")) {
      heading ??= row;
      continue;
    }
    const offset = Number(row.querySelector(".gutter")?.lastChild?.textContent);
    const start = offset - (offset % 16);
    const key = lines.has(start) ? offset : start;
    if (!lines.has(key))
      lines.set(key, { first: heading ?? row, top: row.getBoundingClientRect().top });
    heading = undefined;
  }
  return lines;
}

/**
 * How far to move which lines down.
 * @param {Element[]} maps
 */
function dropsFor(maps) {
  const columns = maps.map((map) => ({ lines: linesOf(map), moved: 0 }));
  const offsets = [...new Set(columns.flatMap(({ lines }) => [...lines.keys()]))];
  return offsets
    .sort((first, second) => first - second)
    .flatMap((offset) => {
      const present = columns.flatMap((column) => {
        const line = column.lines.get(offset);
        return line ? { column, first: line.first, top: line.top + column.moved } : [];
      });
      const lowest = Math.max(...present.map(({ top }) => top));
      return present.map(({ column, first, top }) => {
        column.moved += lowest - top;
        return { first, drop: lowest - top };
      });
    });
}

/** @param {ParentNode} root */
export function alignMaps(root) {
  for (const row of /** @type {NodeListOf<HTMLElement>} */ (root.querySelectorAll(".row[style]")))
    row.removeAttribute("style");
  // All is measured before anything moves, so that the page is laid out only once.
  const drops = [...root.querySelectorAll(".maps")].flatMap((maps) => {
    /** @type {Map<number, Element[]>} */
    const bands = new Map();
    for (const map of maps.children) {
      const { top } = map.getBoundingClientRect();
      if (map.checkVisibility()) bands.set(top, [...(bands.get(top) ?? []), map]);
    }
    return [...bands.values()].filter((band) => band.length > 1).flatMap(dropsFor);
  });
  for (const { first, drop } of drops) if (drop > 0) first.style.setProperty("--drop", `${drop}px`);
}

/** @type {Set<ParentNode>} */
const outdated = new Set();

/**
 * Each fold of a page that has just been drawn reports that it is open.
 * @param {ParentNode} root
 */
function alignSoon(root) {
  if (outdated.size === 0)
    window.requestAnimationFrame(() => {
      for (const one of outdated.has(document) ? [document] : outdated) alignMaps(one);
      outdated.clear();
    });
  outdated.add(root);
}

document.addEventListener(
  "toggle",
  ({ target }) => {
    const card = /** @type {Element} */ (target).closest(".card");
    if (card) alignSoon(card);
  },
  { capture: true },
);
document.addEventListener("change", () => alignSoon(document));
window.addEventListener("resize", () => alignSoon(document));
alignMaps(document);
