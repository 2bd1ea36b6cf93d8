// What the user has made of one shader's page, kept while the page is replaced or another shows.

function keyOf(element: HTMLElement): string {
  const keys = [];
  for (let at: HTMLElement | null = element; at; at = at.parentElement)
    keys.push(at.dataset.key ?? "");
  return keys.join("\n");
}

export function cardsOf(page: ParentNode): HTMLElement[] {
  return [...page.querySelectorAll<HTMLElement>(".card")];
}

export class View {
  /** Whether the user left each fold open. */
  private readonly folds = new Map<string, boolean>();
  private scroll = 0;
  /** The first card on screen, which stays where it is when those above it change. */
  private anchor?: { key: string | undefined; top: number };

  save(page: HTMLElement): void {
    for (const fold of page.querySelectorAll("details")) this.folds.set(keyOf(fold), fold.open);
    this.scroll = window.scrollY;
    const card = cardsOf(page).find((one) => one.getBoundingClientRect().bottom > 0);
    this.anchor =
      card && this.scroll > 0
        ? { key: card.dataset.key, top: card.getBoundingClientRect().top }
        : undefined;
  }

  restoreFolds(page: HTMLElement): void {
    for (const fold of page.querySelectorAll("details"))
      fold.open = this.folds.get(keyOf(fold)) ?? fold.open;
  }

  restoreScroll(page: HTMLElement): void {
    const { anchor } = this;
    const card = anchor && cardsOf(page).find(({ dataset }) => dataset.key === anchor.key);
    if (card) window.scrollBy(0, card.getBoundingClientRect().top - anchor.top);
    else window.scrollTo(0, this.scroll);
  }
}
