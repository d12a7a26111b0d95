/** @import { Place } from "../game/types.js" */
/** @import { Position } from "../game/rules.js" */
import { isSameLine } from "../game/notation.js";
import { all, one, setAttribute } from "../ui/dom.js";
import { afterNextPaint, reducedMotion } from "../ui/frames.js";
import { artworkLoaded, drawingInHeart, faceStyleFor } from "./artwork.js";
import { Card } from "./card.js";
import { FocusRing } from "./focus.js";
import { deal, TRAVEL_MS, wave } from "./motion.js";
import { Places, slotHeight } from "./places.js";
import { posesOf, wreathOf } from "./poses.js";

/** @type {typeof import("../deferred/cascade.js") | undefined} */
let cascades;
// If it cannot be fetched, a win goes straight to its panel.
import("../deferred/cascade.js").then(
  (module) => {
    cascades = module;
  },
  () => null,
);

/**
 * The highlights on the table.
 * @typedef {object} Marks
 * @property {Place | null} selected
 * @property {Place[]} hinted
 * @property {Place[]} blocking
 * @property {Place[]} fatal the step that lost the game
 * @property {Place[]} [played] in a review, the step that was taken here
 * @property {Place[]} [blocked] the card that a loss leaves stuck
 * @property {number} [dugOut] by its number, a card deep in the waste that a preview brings to light
 * @property {Position} [preview] is drawn instead of the position, and cannot be played
 */

/** Draws positions. All motion is the difference between one position and the next. */
export class Board {
  #life = new AbortController();
  #layer;
  #cards;
  #isWreathed = false;
  #drawn;
  /** @type {number | undefined} */
  #dugOut;
  /** @type {Animation[]} of the deal or the cascade, which any tap or key ends */
  #skippable = [];
  /** @type {string[]} of the table and of its parts with words, when the places were last measured */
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
    // A tap still counts, as it goes to a place and not to a card. The cascade ends only when the
    // finger lifts, or the won panel would appear under it.
    const skipDeal = () => this.#isWreathed || this.#skip();
    this.element.addEventListener("pointerdown", skipDeal, { signal });
    this.element.addEventListener("pointerup", () => this.#isWreathed && this.#skip(), { signal });
    addEventListener("keydown", () => this.#skip(), { signal, capture: true });
    if (isDealt) {
      this.#deal(false);
    }
  }

  destroy() {
    this.#life.abort();
  }

  /**
   * Takes another game of the same variant. The next `show` flies the same cards to their new
   * places, which is several times quicker than making a board.
   * @param {Position} position
   * @param {{isDealt: boolean}} options whether they go by way of the deck
   */
  changeGame(position, { isDealt }) {
    this.#skip();
    this.position = position;
    this.#isWreathed = false;
    if (isDealt) {
      // The cards set off by their transitions, which start several times sooner than a deal.
      afterNextPaint().then(() => this.position === position && this.#deal(true));
    }
  }

  /**
   * @param {Position} position
   * @param {Marks} marks
   */
  show(position, marks) {
    const before = this.position;
    this.position = position;
    this.#drawn = marks.preview ?? position;
    this.#dugOut = marks.dugOut;
    this.element.toggleAttribute("data-preview", Boolean(marks.preview));
    this.#isWreathed &&= position.isWon;
    if (!isSameLine(position.line, before.line)) {
      this.#skip();
    }
    this.#travel();
    this.#mark("is-selected", marks.selected ? [marks.selected] : (marks.played ?? []));
    this.#mark("is-hinted", marks.hinted);
    this.#mark("is-blocking", marks.blocking);
    this.#cards[marks.dugOut ?? -1]?.element.classList.add("is-blocking");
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

  /** Lays a won game's cards out as a wreath. */
  showWon() {
    this.#isWreathed = true;
    this.#jump();
  }

  /**
   * Sends every card flying into the wreath, once the last pair has landed. Until then the table
   * has `data-cascade`, which holds the won panel back.
   * @param {boolean} isGrand
   */
  async celebrate(isGrand) {
    const { position } = this;
    if (!cascades || reducedMotion.matches) {
      this.showWon();
      return;
    }
    this.element.toggleAttribute("data-cascade", true);
    await new Promise((resolve) => setTimeout(resolve, TRAVEL_MS));
    if (this.position.deal === position.deal && this.position.isWon) {
      const flights = this.#cards.map((card) => ({ card, from: card.pose }));
      this.showWon();
      flights.sort((first, second) => first.card.pose.z - second.card.pose.z);
      this.#skippable = cascades.cascade(flights, this.#room(), { isGrand, seed: position.moves });
      await Promise.allSettled(this.#skippable.map(({ finished }) => finished));
    }
    this.element.removeAttribute("data-cascade");
  }

  cheer() {
    wave(this.#cards.filter(({ pose }) => !pose.isBuried));
  }

  /** @param {boolean} gathers the cards of the last game first */
  #deal(gathers) {
    const { variant } = this.position;
    const cards = variant.slots
      .map(({ slot }) => slot)
      .sort((first, second) => slotHeight(variant, first) - slotHeight(variant, second))
      .map((slot) => this.#cards[slot]);
    this.#skippable = deal(cards, this.places.box("deck"), gathers);
  }

  /** Where a card may fly without leaving the table or hiding its title. */
  #room() {
    const { width, height } = this.places.box("cleared");
    const { clientWidth, clientHeight } = this.element;
    const line = Number.parseFloat(getComputedStyle(this.element).fontSize);
    const menu = one(".menu-button", this.element).getBoundingClientRect();
    const x = (height - width) / 2 + line / 2;
    const y = menu.bottom - this.element.getBoundingClientRect().top + line / 2;
    return { x, y, width: clientWidth - width - 2 * x, height: clientHeight - height - y - line };
  }

  /**
   * @param {HTMLElement[]} parts the table first
   * @returns {boolean} whether any had changed its size
   */
  #fit(parts) {
    const sizes = parts.map((part) => `${part.offsetWidth} ${part.offsetHeight}`);
    if (String(sizes) === String(this.#sizes)) {
      return false;
    }
    this.places.measure();
    this.#sizes = sizes;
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
    return this.#isWreathed
      ? wreathOf(this.position.deal.cards, this.#room())
      : posesOf(this.#drawn, this.places, this.#dugOut);
  }

  #pose(showsFlips = false) {
    const style = faceStyleFor(this.places.box("cleared").width);
    setAttribute(this.#layer, "data-face", style);
    const isHeart = this.position.variant.name === "heart";
    this.#poses().forEach((pose, number) => {
      if (pose.isFaceUp) {
        const face = this.position.deal.cards[number];
        const drawing = isHeart ? drawingInHeart(face, style, Boolean(pose.isCovered)) : style;
        this.#cards[number].setFace(face, drawing);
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

  #skip() {
    for (const animation of this.#skippable.splice(0)) {
      animation.finish();
    }
  }
}
