// Draws a fold of the report when it is opened, follows links to cards, and searches.
/* global document, HTMLDetailsElement, location, window */

const cards = /** @type {HTMLDetailsElement[]} */ ([...document.querySelectorAll(".card")]);
const search = /** @type {HTMLInputElement} */ (document.querySelector('[type="search"]'));
const overview = /** @type {HTMLElement} */ (document.querySelector(".overview"));
const found = /** @type {HTMLElement} */ (document.querySelector(".found"));
/** @type {Map<HTMLElement, string>} */
const searchTexts = new Map();

/** What the report prints may be pasted: without its quotes, subscripts and line number. */
function soughtWords() {
  return search.value
    .toLowerCase()
    .replaceAll("\\", "/")
    .split(/\s+/)
    .map((word) => word.replace(/^'|'$|\[\d*\]|[()]|:\d+$/g, ""))
    .filter(Boolean);
}

/**
 * The names in a path such as `sun.color.x`, but for a swizzle.
 * @param {string} word
 */
function stepsOf(word) {
  return word.replace(/(?<=\..+)\.[xyzw]{1,4}$/, "").split(".");
}

/**
 * A `noscript` holds the server's markup as text, in which the users' own is escaped.
 * @param {HTMLDetailsElement} fold
 */
function draw(fold) {
  const deferred = fold.querySelector(":scope > noscript");
  if (deferred) deferred.outerHTML = deferred.textContent ?? "";
  markHits(fold);
}

/** @param {HTMLElement} card */
function markHits(card) {
  const words = soughtWords();
  const paths = words.filter((word) => word.includes(".")).map((word) => stepsOf(word).join("."));
  for (const name of card.querySelectorAll(":is(.cell, .entry, .heading) b, th")) {
    const text = name.textContent?.toLowerCase() ?? "";
    // The first line of a member's details ends in its path from the buffer.
    const own = /\S*$/m.exec(name.closest("[title]")?.getAttribute("title") ?? "")?.[0] ?? "";
    const path = own.toLowerCase().replace(/\[\d+\]/g, "");
    const isHit =
      words.some((word) => text.includes(word)) ||
      paths.some((one) => `.${path}`.endsWith(`.${one}`) || one.endsWith(`.${path}`));
    name.parentElement?.classList.toggle(
      "hit",
      isHit && !name.closest(".gap, .tail, .rest > summary"),
    );
  }
}

/** @param {HTMLElement} card */
function searchTextOf(card) {
  const text =
    searchTexts.get(card) ??
    [
      "",
      card.querySelector("h2")?.textContent,
      card.dataset.terms,
      card.querySelector(".users p")?.textContent,
      "",
    ]
      .join(" ")
      .toLowerCase();
  searchTexts.set(card, text);
  return text;
}

function showMatches() {
  const words = soughtWords();
  for (const card of cards) {
    const text = searchTextOf(card);
    card.hidden = !words.every(
      (word) => text.includes(word) || stepsOf(word).every((step) => text.includes(` ${step} `)),
    );
    if (card.open) markHits(card);
  }
  const count = cards.filter((card) => !card.hidden).length;
  overview.hidden = words.length > 0;
  found.textContent = words.length > 0 ? `${count} of ${cards.length} found` : "";
}

/** @type {HTMLDetailsElement | undefined} */
let visited;

/** Opens the next card that was found, at the first member that was. */
function goToNextHit() {
  const shown = cards.filter((card) => !card.hidden);
  const card = shown[(shown.findIndex((one) => one === visited) + 1) % shown.length];
  if (!card || soughtWords().length === 0) return;
  visited = card;
  card.open = true;
  draw(card);
  const hit = card.querySelector(".hit:not(.witness *)");
  for (let at = hit?.parentElement; at; at = at.parentElement)
    if (at instanceof HTMLDetailsElement) at.open = true;
  (hit ?? card).scrollIntoView({ block: hit ? "center" : "start" });
}

/** @param {string} hash */
function showLinked(hash) {
  const card = cards.find(({ id }) => `#${id}` === hash);
  if (!card) return;
  if (card.hidden) {
    search.value = "";
    showMatches();
  }
  card.open = true;
  draw(card);
  card.scrollIntoView();
  card.querySelector("summary")?.focus({ preventScroll: true });
}

// This event does not bubble.
document.addEventListener(
  "toggle",
  ({ target }) => {
    if (target instanceof HTMLDetailsElement && target.open) draw(target);
  },
  { capture: true },
);
// A second click on a link changes no address.
document.addEventListener("click", ({ target }) => {
  const link = /** @type {Element} */ (target).closest("a");
  if (link?.hash === location.hash) showLinked(link.hash);
});
document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === search) return;
  event.preventDefault();
  search.select();
});
window.addEventListener("hashchange", () => showLinked(location.hash));
search.addEventListener("keydown", ({ key }) => {
  if (key === "Enter") goToNextHit();
});
search.addEventListener("input", () => {
  visited = undefined;
  showMatches();
  window.scrollTo(0, 0);
});

search.hidden = false;
for (const fold of document.querySelectorAll("details")) if (fold.open) draw(fold);
showLinked(location.hash);
