// Makes the server's static page live: it keeps folds across edits, marks the member under the
// cursor, and reports clicks.
import type { FromWebview, Place, ToWebview } from "../src/messages";

const editor = acquireVsCodeApi();
const page = document.getElementById("page") ?? document.body;
/** Whether the user left each fold open, by shader and fold. */
const folds = new Map<string, boolean>();
let shown = { subject: "", html: "" };
let compares = true;
let lastCursor = "";

function send(message: FromWebview): void {
  editor.postMessage(message);
}

interface Declaration {
  element: HTMLElement;
  name: Place;
  start: Place;
  end: Place;
}

function declarationOf(element: HTMLElement): Declaration {
  const file = element.closest<HTMLElement>("[data-file]")?.dataset.file ?? "";
  const numbers = (element.dataset.place ?? "").split(" ").map(Number);
  const at = (index: number): Place => ({
    file,
    line: numbers[index] ?? 0,
    character: numbers[index + 1] ?? 0,
  });
  return { element, name: at(0), start: at(2), end: at(4) };
}

function keyOf(fold: HTMLElement): string {
  const keys = [shown.subject];
  for (let at: HTMLElement | null = fold; at; at = at.parentElement)
    keys.push(at.dataset.key ?? "");
  return keys.join("\n");
}

function showPage(subject: string, html: string): void {
  if (subject === shown.subject && html === shown.html) return;
  for (const fold of page.querySelectorAll("details")) folds.set(keyOf(fold), fold.open);
  compares = page.querySelector<HTMLInputElement>(".compare")?.checked ?? compares;
  const scroll = subject === shown.subject ? window.scrollY : 0;
  shown = { subject, html };

  page.replaceChildren(
    ...new DOMParser().parseFromString(html, "text/html").querySelectorAll("style, main"),
  );
  for (const fold of page.querySelectorAll("details"))
    fold.open = folds.get(keyOf(fold)) ?? fold.open;
  for (const box of page.querySelectorAll<HTMLInputElement>(".compare")) box.checked = compares;
  window.scrollTo(0, scroll);
}

function isSameFile(first: string, second: string): boolean {
  const spelled = (path: string): string =>
    path.replaceAll("\\", "/").replace(/^[A-Z]:/, (drive) => drive.toLowerCase());
  return spelled(first) === spelled(second);
}

function distance(from: Place, to: Place): number {
  return (to.line - from.line) * 1e7 + to.character - from.character;
}

/** The smallest is the best: the fewest lines, then the narrowest around the cursor, then the nearest name. */
function rankOf({ name, start, end }: Declaration, cursor: Place): number[] {
  const isInside = distance(start, cursor) >= 0 && distance(cursor, end) >= 0;
  const fromName = distance(name, cursor);
  return [
    end.line - start.line,
    isInside ? distance(start, end) : Number.MAX_VALUE,
    Number(fromName < 0),
    Math.abs(fromName),
  ];
}

function compareRanks(first: number[], second: number[]): number {
  return first.map((value, index) => value - (second[index] ?? 0)).find((step) => step !== 0) ?? 0;
}

function showCursor(cursor: Place): void {
  for (const element of page.querySelectorAll(".current")) element.classList.remove("current");
  const ranked = [...page.querySelectorAll<HTMLElement>("[data-place]")]
    .map(declarationOf)
    .filter(({ start, end }) => start.line <= cursor.line && cursor.line <= end.line)
    .filter(({ name }) => isSameFile(name.file, cursor.file))
    .map((declaration) => ({ element: declaration.element, rank: rankOf(declaration, cursor) }))
    .sort((first, second) => compareRanks(first.rank, second.rank));
  const best = ranked
    .filter(({ rank }) => compareRanks(rank, ranked[0]?.rank ?? []) === 0)
    .map(({ element }) => element);
  for (const element of best) element.classList.add("current");

  // A refresh alone must not undo the user's scrolling and folding.
  const isNew = JSON.stringify(cursor) !== lastCursor;
  lastCursor = JSON.stringify(cursor);
  if (isNew && !best.some(isOnScreen))
    bringIntoView(best.find((element) => !element.closest(".other")));
}

function isOnScreen(element: HTMLElement): boolean {
  const { top, bottom } = element.getBoundingClientRect();
  return element.checkVisibility() && top >= 0 && bottom <= window.innerHeight;
}

function bringIntoView(element: HTMLElement | undefined): void {
  // A heading shows while its own fold is shut.
  const inside = element?.closest("summary")?.parentElement ?? element;
  for (let at = inside?.parentElement; at; at = at.parentElement)
    if (at instanceof HTMLDetailsElement) at.open = true;
  element?.scrollIntoView({ block: "center" });
}

window.addEventListener("message", ({ data }: MessageEvent<ToWebview>) => {
  if (data.type === "page") {
    showPage(data.subject, data.html);
  } else if (data.type === "cursor") {
    showCursor(data.place);
  } else {
    shown = { subject: "", html: "" };
    page.replaceChildren(Object.assign(document.createElement("p"), { textContent: data.text }));
  }
});

function linkAt({ target }: MouseEvent): HTMLElement | null {
  return target instanceof Element ? target.closest("[data-place]") : null;
}

// VS Code learns late that a webview took the focus, and would then take it back from the editor.
page.addEventListener("mousedown", (event) => {
  if (linkAt(event)) event.preventDefault();
});

page.addEventListener("click", (event) => {
  const element = linkAt(event);
  if (!element) return;
  // A name jumps; the rest of its heading folds.
  event.preventDefault();
  send({ type: "reveal", place: declarationOf(element).name });
});

send({ type: "ready" });
