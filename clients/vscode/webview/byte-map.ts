// Makes the server's static page live: it holds still across edits, marks the member under the
// cursor, and reports jumps.
import { alignMaps } from "../../../server/render/byte_map/assets/align.mjs";
import "../../../server/render/byte_map/assets/keyboard.mjs";
import type { FromWebview, Place, ToWebview } from "../src/messages";
import { GoodCards } from "./good-cards";
import { declarationOf, elementsAt } from "./places";
import { View } from "./view";

/** What is remembered of each shader. */
class Subject {
  readonly view = new View();
  goodCards = new GoodCards();
  variant?: string;
  html = "";
  /** The page's style sheet and contents. */
  nodes: Element[] = [];
  staleness?: string;
  /** The cursor and the member that were last brought into view. */
  followed = "";
}

const mostSubjects = 32;

const editor = acquireVsCodeApi();
const page = document.getElementById("page") ?? document.body;
/** It floats, so that its coming and going moves nothing. */
const banner = Object.assign(document.createElement("p"), { className: "banner", hidden: true });
/** The most recent last. */
const subjects = new Map<string, Subject>();
let shown: Subject | undefined;
let compares = true;

function send(message: FromWebview): void {
  editor.postMessage(message);
}

function subjectNamed(name: string): Subject {
  // For the panel that takes this one's place when the window is reloaded.
  editor.setState({ subject: name });
  const subject = subjects.get(name) ?? new Subject();
  subjects.delete(name);
  subjects.set(name, subject);
  for (const old of [...subjects.keys()].slice(0, -mostSubjects)) subjects.delete(old);
  return subject;
}

function read(subject: Subject, html: string): void {
  const parsed = new DOMParser().parseFromString(html, "text/html");
  subject.html = html;
  subject.nodes = [...parsed.querySelectorAll("style, main")];
  // What was good in one variant says nothing of another.
  const variant = parsed.querySelector("section")?.dataset.variant;
  if (variant !== subject.variant) subject.goodCards = new GoodCards();
  subject.variant = variant;
  const reason = subject.goodCards.patch(parsed.body);
  subject.staleness = reason && `This is the last good map. Now: ${reason}`;
}

/** Without `html` the subject's last page stays, and `notice` says why. */
function show(subject: Subject, { html, notice }: { html?: string; notice?: string }): void {
  const isChanged = html !== undefined && html !== subject.html;
  if (isChanged || subject !== shown) {
    shown?.view.save(page);
    compares = page.querySelector<HTMLInputElement>(".compare")?.checked ?? compares;
    if (isChanged) read(subject, html);
    page.replaceChildren(...subject.nodes);
    for (const box of page.querySelectorAll<HTMLInputElement>(".compare")) box.checked = compares;
    subject.view.restoreFolds(page);
    alignMaps(page);
    subject.view.restoreScroll(page);
    shown = subject;
  }
  page.classList.toggle("stale", notice !== undefined);
  banner.textContent = notice ?? subject.staleness ?? "";
  banner.hidden = banner.textContent === "";
}

function showCursor(cursor: Place): void {
  for (const element of page.querySelectorAll(".current")) element.classList.remove("current");
  if (!shown || page.matches(".stale")) return;
  const marked = elementsAt(page, cursor);
  for (const element of marked) element.classList.add("current");
  const first = marked.find((element) => !element.closest(".other"));
  if (!first) return;

  // A refresh alone must not undo the user's scrolling and folding, unless it brings a new member.
  const followed = JSON.stringify([cursor, first.textContent]);
  if (followed !== shown.followed && !marked.some(isOnScreen)) bringIntoView(first);
  shown.followed = followed;
}

function isOnScreen(element: HTMLElement): boolean {
  // Between members the cursor stands for the whole buffer, of which any part will do.
  if (element.matches("h2")) {
    const { top, bottom } = (element.closest(".card") ?? element).getBoundingClientRect();
    return bottom > 0 && top < window.innerHeight;
  }
  const { top, bottom } = element.getBoundingClientRect();
  return element.checkVisibility() && top >= 0 && bottom <= window.innerHeight;
}

function bringIntoView(element: HTMLElement): void {
  // A heading shows while its own fold is shut.
  const inside = element.closest("summary")?.parentElement ?? element;
  for (let at = inside.parentElement; at; at = at.parentElement)
    if (at instanceof HTMLDetailsElement) at.open = true;
  element.scrollIntoView({ block: "center" });
}

window.addEventListener("message", ({ data }: MessageEvent<ToWebview>) => {
  if (data.type === "page") show(subjectNamed(data.subject), { html: data.html });
  else if (data.type === "notice") show(subjectNamed(data.subject), { notice: data.text });
  else showCursor(data.place);
});

function linkAt({ target }: Event): HTMLElement | null {
  return target instanceof Element ? target.closest("[data-place]") : null;
}

function jump(event: Event, link: HTMLElement | null): void {
  if (!link) return;
  event.preventDefault();
  send({ type: "reveal", place: declarationOf(link).name });
}

// VS Code learns late that a webview took the focus, and would then take it back from the editor.
page.addEventListener("mousedown", (event) => {
  if (linkAt(event)) event.preventDefault();
});

// A name jumps; the rest of its heading folds.
page.addEventListener("click", (event) => {
  jump(event, linkAt(event));
});

// On a heading, Enter jumps and Space folds.
page.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.target instanceof Element)
    jump(event, linkAt(event) ?? event.target.querySelector("[data-place]"));
});

banner.setAttribute("role", "status");
document.body.append(banner);
send({ type: "ready" });
