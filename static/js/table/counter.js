/** @import { Position } from "../game/rules.js" */
import { rankName } from "../game/notation.js";
import { all, one, setAttribute, setText } from "../ui/dom.js";
import { recall, remember } from "../ui/storage.js";

/** The card counter. Once opened, it stays open on this device. */
export class Counter {
  #element;
  #button;

  /** @param {HTMLElement} root */
  constructor(root) {
    this.#element = one("#counter", root);
    this.#button = one('[data-action="counter"]', root);
    this.#setOpen(Boolean(recall("localStorage", "counter")));
  }

  /** @param {Position} position */
  toggle(position) {
    const isOpen = Boolean(this.#element.hidden);
    this.#setOpen(isOpen);
    remember("localStorage", "counter", isOpen || null);
    this.draw(position);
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
    this.#button.ariaExpanded = String(isOpen);
  }
}

/**
 * It shows only what the line so far has shown, or what follows from that.
 * @param {HTMLElement} counter
 * @param {Position} position
 */
function fill(counter, position) {
  const { deal, cards, recycles, freePlaces } = position;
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
    const isSeen = recycles > 0 || index < cards.waste.length || onShow.includes(card);
    const face = deal.cards[card];
    setText(item, isSeen ? face[0].replace("T", "10") : "");
    setAttribute(item, "aria-label", isSeen ? rankName(face) : "Not seen yet");
    setAttribute(item, "aria-current", onShow.includes(card) || null);
  });
}
