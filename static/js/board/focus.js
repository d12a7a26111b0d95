/** @import { Place } from "../game/types.js" */
/** @import { Position } from "../game/rules.js" */
/** @import { Places } from "./places.js" */
import { isSlot } from "../game/notation.js";
import { setAttribute } from "../ui/dom.js";

/** A roving tabindex: the board is one tab stop, and arrows move among free cards and piles. */
export class FocusRing {
  #places;
  /** @type {Place[]} */
  #stops = [];
  /** @type {Place | null} */
  #current = null;
  #hadFocus = false;

  /**
   * @param {Places} places
   * @param {AbortSignal} signal
   */
  constructor(places, signal) {
    this.#places = places;
    for (const [place, button] of places.buttons) {
      button.addEventListener("focus", () => this.#setCurrent(place), { signal });
    }
  }

  get hasFocus() {
    return [...this.#places.buttons.values()].some((button) => button === document.activeElement);
  }

  /**
   * Updates the focusable places. Call it before the buttons change, and `restore` after.
   * @param {Position} position
   */
  follow(position) {
    const slots = position.freePlaces.filter(isSlot);
    slots.sort((first, second) => this.#places.box(first).x - this.#places.box(second).x);
    const piles = [...this.#places.buttons.keys()].filter((place) => !isSlot(place));
    this.#stops = [...slots, ...piles];
    this.#hadFocus = this.hasFocus;
    if (this.#current === null) {
      this.#setCurrent(this.#stops[0]);
    } else if (!this.#stops.includes(this.#current)) {
      this.#setCurrent(this.#nearest(slots) ?? "deck");
    }
  }

  restore() {
    if (this.#hadFocus) {
      this.enter();
    }
  }

  enter() {
    const button = this.#places.buttons.get(this.#current ?? "deck");
    if (button !== document.activeElement) {
      button?.focus({ preventScroll: true });
    }
  }

  /**
   * Left and right go round every stop; up and down cross between the layout and the piles.
   * @param {string} key
   */
  move(key) {
    if (this.hasFocus) {
      const index = this.#stops.indexOf(this.#current ?? "deck");
      const next = {
        ArrowLeft: this.#stops.at(index - 1),
        ArrowRight: this.#stops[(index + 1) % this.#stops.length],
        ArrowUp: this.#nearest(this.#stops.filter(isSlot)),
        ArrowDown: this.#nearest(this.#stops.filter((place) => !isSlot(place))),
      }[key];
      this.#setCurrent(next ?? "deck");
    }
    this.enter();
  }

  /**
   * @param {Place[]} candidates
   * @returns {Place | undefined}
   */
  #nearest(candidates) {
    const from = this.#places.box(this.#current ?? "deck");
    const distance = (/** @type {Place} */ place) => {
      const { x, y } = this.#places.box(place);
      return Math.hypot(x - from.x, y - from.y);
    };
    return candidates.toSorted((first, second) => distance(first) - distance(second))[0];
  }

  /** @param {Place} current */
  #setCurrent(current) {
    this.#current = current;
    for (const [place, button] of this.#places.buttons) {
      setAttribute(button, "tabindex", place === current ? "0" : "-1");
    }
  }
}
