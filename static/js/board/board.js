/** @import { Place } from "../game/types.js" */
/** @import { Position } from "../game/rules.js" */
import { isSameLine } from "../game/notation.js";
import { all, one, setAttribute } from "../ui/dom.js";
import { afterNextPaint, reducedMotion } from "../ui/frames.js";
import { artworkLoaded, drawingInHeart, faceStyleFor } from "./artwork.js";
import { Card } from "./card.js";
import { FocusRing } from "./focus.js";
import { deal, TRAVEL_MS, wave } from "./motion.js";
import { Places, slotZIndex } from "./places.js";
import { posesOf, wreathOf } from "./poses.js";

/** @type {typeof import("../deferred/cascade.js") | undefined} */
let cascades;
// If the import fails, a win has no animation.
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
 * @property {number} [revealed] the deal index of a buried waste card to show
 * @property {Position} [preview] is drawn instead of the position, and cannot be played
 */

/** Draws a position, animating the cards from the previous one. */
export class Board {
  #lifetime = new AbortController();
  #layer;
  #cards;
  #showsWreath = false;
  #drawn;
  /** @type {number | undefined} */
  #revealed;
  /** @type {Animation[]} the deal or win animations, which a tap or key skips */
  #skippable = [];
  /** @type {string[]} of the table and its `data-fits` parts, as last measured */
  #sizes = [];

  /**
   * @param {HTMLElement} root
   * @param {Position} position
   * @param {{isDealt: boolean}} options whether the cards fly in from the deck
   */
  constructor(root, position, { isDealt }) {
    const { signal } = this.#lifetime;
    this.element = one("#table", root);
    this.position = position;
    this.#drawn = position;
    this.#layer = one("#cards", root);
    this.places = new Places(this.element, position.variant);
    this.focus = new FocusRing(this.places, signal);
    const parts = [this.element, ...all("[data-fits]", this.element)];
    this.#measureIfResized(parts);
    this.#cards = position.deal.cards.map(() => new Card(this.#layer));
    this.#applyPoses();
    artworkLoaded.then(() => this.#applyPoses());
    const observer = new ResizeObserver(
      () => this.#measureIfResized(parts) && this.#poseInstantly(),
    );
    for (const part of parts) {
      observer.observe(part);
    }
    signal.addEventListener("abort", () => {
      observer.disconnect();
      this.#layer.replaceChildren();
      one("#layout", root).replaceChildren();
    });
    // A press skips the deal, and still counts as a tap. The win animation is skipped only on
    // release, or the won panel would appear under the finger.
    const skipDeal = () => this.#showsWreath || this.#skip();
    this.element.addEventListener("pointerdown", skipDeal, { signal });
    this.element.addEventListener("pointerup", () => this.#showsWreath && this.#skip(), { signal });
    addEventListener("keydown", () => this.#skip(), { signal, capture: true });
    if (isDealt) {
      this.#deal(false);
    }
  }

  destroy() {
    this.#lifetime.abort();
  }

  /**
   * Switches to another game of the same variant. The next `show` moves the existing cards,
   * which is several times faster than building a board.
   * @param {Position} position
   * @param {{isDealt: boolean}} options whether to animate the deal
   */
  changeGame(position, { isDealt }) {
    this.#skip();
    this.position = position;
    this.#showsWreath = false;
    if (isDealt) {
      // CSS transitions start much sooner than the deal animation, so they get the first frame.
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
    this.#revealed = marks.revealed;
    this.element.toggleAttribute("data-preview", Boolean(marks.preview));
    this.#showsWreath &&= position.isWon;
    if (!isSameLine(position.line, before.line)) {
      this.#skip();
    }
    this.#travel();
    this.#mark("is-selected", marks.selected ? [marks.selected] : (marks.played ?? []));
    this.#mark("is-hinted", marks.hinted);
    this.#mark("is-blocking", marks.blocking);
    this.#cards[marks.revealed ?? -1]?.element.classList.add("is-blocking");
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

  /** Lays a won game's cards out in a ring, the "wreath". */
  showWon() {
    this.#showsWreath = true;
    this.#poseInstantly();
  }

  /**
   * Plays the win animation once the last pair has landed. Until it ends, `data-cascade` on the
   * table hides the won panel.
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
      .sort((first, second) => slotZIndex(variant, first) - slotZIndex(variant, second))
      .map((slot) => this.#cards[slot]);
    this.#skippable = deal(cards, this.places.box("deck"), gathers);
  }

  /** The area in which cards can fly without leaving the table or hiding its title. */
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
   * @returns {boolean} whether any was resized
   */
  #measureIfResized(parts) {
    const sizes = parts.map((part) => `${part.offsetWidth} ${part.offsetHeight}`);
    if (String(sizes) === String(this.#sizes)) {
      return false;
    }
    this.places.measure();
    this.#sizes = sizes;
    return true;
  }

  #poseInstantly() {
    this.#layer.classList.add("is-still");
    this.#applyPoses();
    // Force a reflow while transitions are off.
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
      this.#applyPoses(showsFlips);
    }
  }

  #poses() {
    return this.#showsWreath
      ? wreathOf(this.position.deal.cards, this.#room())
      : posesOf(this.#drawn, this.places, this.#revealed);
  }

  #applyPoses(showsFlips = false) {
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
