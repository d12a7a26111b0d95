/** @import { Place, Variant } from "../game/types.js" */
/** @import { Position } from "../game/rules.js" */
import { isSlot } from "../game/notation.js";
import { placeLabel } from "../game/wording.js";
import { all, one, setAttribute } from "../ui/dom.js";
import { afterNextPaint } from "../ui/frames.js";

/** @typedef {{x: number, y: number, width: number, height: number}} Box */

/**
 * Stacks a slot's card above the cards that it covers.
 * @param {Variant} variant
 * @param {number} slot
 */
export function slotZIndex(variant, slot) {
  const { row } = variant.slots[slot];
  const upperRowsLieOnTop = variant.slots[0].covered_by.length === 0;
  return upperRowsLieOnTop ? 10 - row : 1 + row;
}

/** The fixed, transparent buttons over the slots and piles, and their measured boxes. */
export class Places {
  /** @type {Map<string, Box>} */
  #boxes = new Map();
  #table;
  #origin = { x: 0, y: 0 };

  /**
   * @param {HTMLElement} table
   * @param {Variant} variant
   */
  constructor(table, variant) {
    this.#table = table;
    one("#layout", table).append(...variant.slots.map(({ slot }) => slotButton(variant, slot)));
    this.buttons = new Map(
      all("button[data-place]", table).map((button) => [String(button.dataset.place), button]),
    );
  }

  /** Caches the boxes on each resize, so that a step forces no layout. */
  measure() {
    const table = this.#table.getBoundingClientRect();
    this.#origin = { x: table.x + scrollX, y: table.y + scrollY };
    for (const element of all("#layout, [data-place]", this.#table)) {
      const { x, y, width, height } = element.getBoundingClientRect();
      const box = { x: Math.round(x - table.x), y: Math.round(y - table.y), width, height };
      this.#boxes.set(element.dataset.place ?? element.id, box);
    }
  }

  /** @param {Place | "cleared" | "layout"} place */
  box(place) {
    return this.#boxes.get(place) ?? { x: 0, y: 0, width: 0, height: 0 };
  }

  /**
   * @param {Place} place
   * @param {{pageX: number, pageY: number}} point
   */
  contains(place, { pageX, pageY }) {
    const { x, y, width, height } = this.box(place);
    const [across, down] = [pageX - this.#origin.x - x, pageY - this.#origin.y - y];
    return across >= 0 && across <= width && down >= 0 && down <= height;
  }

  /**
   * @param {Position} position
   * @param {Place | null} selected
   */
  async show(position, selected) {
    for (const [place, button] of this.buttons) {
      const isFree = position.freePlaces.includes(place);
      // An invisible button keeps its box, which an undone card flies back to.
      button.classList.toggle("is-gone", isSlot(place) && position.cardAt(place) === null);
      button.classList.toggle("is-free", isFree);
      setAttribute(button, "aria-pressed", isFree ? place === selected : null);
    }
    await afterNextPaint();
    for (const [place, button] of this.buttons) {
      setAttribute(button, "aria-label", placeLabel(position, place));
    }
    const faceDown = position.cards.deck.length - (position.variant.deck_is_face_up ? 1 : 0);
    const sign = faceDown > 0 ? null : (position.pileStep ?? "spent");
    setAttribute(one('[data-place="deck"]', this.#table), "data-sign", sign);
  }
}

/**
 * @param {Variant} variant
 * @param {number} slot
 */
function slotButton(variant, slot) {
  const button = document.createElement("button");
  button.type = "button";
  button.className = "slot";
  button.tabIndex = -1;
  button.dataset.place = String(slot);
  button.style.setProperty("--row", String(variant.slots[slot].row));
  button.style.setProperty("--left", String(variant.slots[slot].left));
  button.style.setProperty("--z", String(slotZIndex(variant, slot)));
  return button;
}
