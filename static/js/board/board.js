/** @import { Place } from "../game/types.js" */
/** @import { Position } from "../game/rules.js" */
import { isSameLine } from "../game/notation.js";
import { all, one, setAttribute } from "../ui/dom.js";
import { afterNextPaint } from "../ui/frames.js";
import { artworkLoaded, faceStyleFor } from "./artwork.js";
import { Card } from "./card.js";
import { fitCards } from "./fit.js";
import { FocusRing } from "./focus.js";
import { burst, spread, TRAVEL_MS } from "./motion.js";
import { Places } from "./places.js";
import { posesOf } from "./poses.js";

/**
 * The highlights on the table.
 * @typedef {object} Marks
 * @property {Place | null} selected
 * @property {Place[]} hinted
 * @property {Place[]} blocking
 * @property {Place[]} fatal the step that lost the game
 * @property {Place[]} [played] in a review, the step that was taken here
 * @property {Place[]} [blocked] needed a card that the losing step used
 * @property {Position} [preview] is drawn instead of the position, and cannot be played
 */

/** Draws positions. All motion is the difference between one position and the next. */
export class Board {
  #life = new AbortController();
  #layer;
  #cards;
  #isFanned;
  #drawn;
  /** @type {Animation[]} */
  #spreading = [];
  /** @type {string[]} of the table and of its parts with words, when the cards were last fitted */
  #sizes = [];

  /**
   * @param {HTMLElement} root
   * @param {Position} position
   * @param {{isDealt: boolean}} options whether the cards fly in from the deck
   */
  constructor(root, position, { isDealt }) {
    const { signal } = this.#life;
    this.element = one("#table", root);
    this.position = position;
    this.#drawn = position;
    this.#layer = one("#cards", root);
    this.#isFanned = position.isWon;
    this.places = new Places(this.element, position.variant);
    this.focus = new FocusRing(this.places, signal);
    const parts = [this.element, ...all("[data-fits]", this.element)];
    this.#fit(parts);
    this.#cards = position.deal.cards.map(() => new Card(this.#layer));
    this.#pose();
    artworkLoaded.then(() => this.#pose());
    const observer = new ResizeObserver(() => this.#fit(parts) && this.#jump());
    for (const part of parts) {
      observer.observe(part);
    }
    signal.addEventListener("abort", () => {
      observer.disconnect();
      this.#layer.replaceChildren();
      one("#layout", root).replaceChildren();
    });
    if (isDealt) {
      const layout = this.#cards.slice(0, position.variant.slots.length);
      layout.sort((first, second) => first.pose.z - second.pose.z);
      this.#spreading = spread(layout, this.places.box("deck"));
    }
  }

  destroy() {
    this.#life.abort();
  }

  /**
   * Takes another game of the same variant. The next `show` flies the same cards to their new
   * places, which is several times quicker than making a board.
   * @param {Position} position
   */
  changeGame(position) {
    this.#finishSpreading();
    this.position = position;
    this.#isFanned = position.isWon;
  }

  /**
   * @param {Position} position
   * @param {Marks} marks
   */
  show(position, marks) {
    const before = this.position;
    this.position = position;
    this.#drawn = marks.preview ?? position;
    this.element.toggleAttribute("data-preview", Boolean(marks.preview));
    this.#isFanned &&= position.isWon;
    if (!isSameLine(position.line, before.line)) {
      this.#finishSpreading();
    }
    this.#travel();
    this.#mark("is-selected", marks.selected ? [marks.selected] : (marks.played ?? []));
    this.#mark("is-hinted", marks.hinted);
    this.#mark("is-blocking", marks.blocking);
    this.#mark("is-fatal", marks.fatal);
    this.#mark("is-blocked", marks.blocked ?? []);
    this.focus.follow(position);
    this.places.show(position, marks.selected);
    this.focus.restore();
  }

  /**
   * @param {Place} place
   * @returns {Card | undefined}
   */
  cardAt(place) {
    return this.#cards[this.position.cardAt(place) ?? -1];
  }

  /** Fans the cleared cards out, once the last pair has landed. */
  celebrate() {
    setTimeout(() => {
      this.#isFanned = this.position.isWon;
      this.#pose();
      const cleared = this.position.cards.cleared.map((card) => this.#cards[card]);
      spread(cleared, this.places.box("cleared"));
    }, TRAVEL_MS);
  }

  /** @param {number} count how many sparks fly up from the fan */
  sparkle(count) {
    const { x, y, width, height } = this.places.box("layout");
    burst(this.#layer, { x: x + width / 2, y: y + height / 4 }, width * 0.6, count);
  }

  /**
   * @param {HTMLElement[]} parts the table first
   * @returns {boolean} whether any had changed its size
   */
  #fit(parts) {
    const sizes = () => parts.map((part) => `${part.offsetWidth} ${part.offsetHeight}`);
    const now = sizes();
    if (String(now) === String(this.#sizes)) {
      return false;
    }
    fitCards(this.element, now[0] === this.#sizes[0]);
    this.places.measure();
    this.#sizes = sizes();
    return true;
  }

  /** Puts the cards in place at once, for a new size of table. */
  #jump() {
    this.#layer.classList.add("is-still");
    this.#pose();
    // Reading a box applies the poses now, while transitions are off.
    this.#layer.getBoundingClientRect();
    this.#layer.classList.remove("is-still");
  }

  /** Starts the cards moving in this frame. Their faces are slower to style, and wait a frame. */
  async #travel() {
    const position = this.#drawn;
    // In quick play a flip would only hide the rank that is being looked for.
    const showsFlips = position.line.length > 0 && !this.#cards.some((card) => card.isFlying);
    this.#poses().forEach((pose, number) => {
      this.#cards[number].flyTo(pose);
    });
    await afterNextPaint();
    if (position === this.#drawn) {
      this.#pose(showsFlips);
    }
  }

  #poses() {
    const isPreview = this.#drawn !== this.position;
    return posesOf(this.#drawn, this.places, { isFanned: this.#isFanned, isPreview });
  }

  #pose(showsFlips = false) {
    const style = faceStyleFor(this.places.box("cleared").width);
    setAttribute(this.#layer, "data-face", style);
    this.#poses().forEach((pose, number) => {
      if (pose.isFaceUp) {
        this.#cards[number].setFace(this.position.deal.cards[number], style);
      }
      this.#cards[number].setPose(pose, showsFlips);
    });
  }

  /**
   * @param {string} className
   * @param {Place[]} places
   */
  #mark(className, places) {
    const marked = places.map((place) => this.#cards[this.#drawn.cardAt(place) ?? -1]);
    for (const card of this.#cards) {
      card.element.classList.toggle(className, marked.includes(card));
    }
    this.places.buttons.get("deck")?.classList.toggle(className, places.includes("deck"));
  }

  #finishSpreading() {
    for (const animation of this.#spreading.splice(0)) {
      animation.finish();
    }
  }
}
