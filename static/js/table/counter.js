/** @import { Position } from "../game/rules.js" */
import { rankName, rankOnCard } from "../game/card_names.js";
import { all, one, setAttribute, setText } from "../ui/dom.js";
import { _ } from "../ui/language.js";
import { readJson, writeJson } from "../ui/storage.js";

/** Shows the ranks left in the deck and waste. Remembers whether it is open. */
export class Counter {
  #element;
  #button;

  /**
   * @param {HTMLElement} root
   * @param {Position} position
   */
  constructor(root, position) {
    this.#element = one("#counter", root);
    this.#button = one('#menu [data-action="counter"]', root);
    const wasOpen = readJson("localStorage", "counter");
    this.#setOpen(Boolean(wasOpen));
    this.draw(position);
  }

  /**
   * @param {Position} position
   * @returns {string} what a screen reader should say
   */
  toggle(position) {
    const isOpen = Boolean(this.#element.hidden);
    this.#setOpen(isOpen);
    writeJson("localStorage", "counter", isOpen || null);
    this.draw(position);
    return isOpen ? inWords(this.#element) : _("Card counter closed.");
  }

  /** @param {Position} position */
  draw(position) {
    if (!this.#element.hidden) {
      fill(this.#element, position);
    }
  }

  /** @param {boolean} isOpen */
  #setOpen(isOpen) {
    this.#element.hidden = !isOpen;
    this.#button.setAttribute("aria-expanded", String(isOpen));
  }
}

/** @param {HTMLElement} counter */
function inWords(counter) {
  const counts = all("[data-rank]", counter).map(
    (cell) => `${rankName(String(cell.dataset.rank))}: ${one("dd", cell).textContent}`,
  );
  return _("Left in the piles: {counts}.", { counts: counts.join("; ") });
}

/**
 * Fills in the counts and the pile's order, hiding cards not yet seen.
 * @param {HTMLElement} counter
 * @param {Position} position
 */
function fill(counter, position) {
  const { deal, cards, recycles, recyclesLeft, freePlaces } = position;
  const inOrder = [...cards.waste.toReversed(), ...cards.deck];
  for (const cell of all("[data-rank]", counter)) {
    const left = inOrder.filter((card) => deal.cards[card][0] === cell.dataset.rank).length;
    setText(one("dd", cell), String(left));
    cell.classList.toggle("is-spent", left === 0);
  }
  const onShow = freePlaces.map((place) => position.cardAt(place));
  const list = one("#pile-order", counter);
  while (list.children.length > inOrder.length) {
    list.lastChild?.remove();
  }
  inOrder.forEach((card, index) => {
    const item = list.children[index] ?? list.appendChild(document.createElement("li"));
    const isInWaste = index < cards.waste.length;
    const isSeen = recycles > 0 || isInWaste || onShow.includes(card);
    // On the last pass, the waste does not come round again.
    item.classList.toggle("is-past", isInWaste && recyclesLeft === 0 && !onShow.includes(card));
    const face = deal.cards[card];
    setText(item, isSeen ? rankOnCard(face) : "");
    setAttribute(item, "aria-label", isSeen ? rankName(face) : _("Not seen yet"));
    setAttribute(item, "aria-current", onShow.includes(card) || null);
  });
}
