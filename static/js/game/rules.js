/**
 * The rules of both games, driven by a variant's data. They let the browser move cards at once;
 * the server still validates every step. A test compares them with the Python engine.
 */

/** @import { Place, Status, Variant } from "./types.js" */
import { isPair, isPileStep, isSlot, placesOf } from "./notation.js";

/**
 * @typedef {object} Deal
 * @property {Variant} variant
 * @property {string[]} cards the layout by slot, and then the deck from its top
 * @property {number | null} passes null is no limit
 *
 * @typedef {object} Arrangement where each card lies, known by its index in the deal
 * @property {(number | null)[]} layout
 * @property {number[]} deck from the top
 * @property {number[]} waste from the top
 * @property {number[]} cleared from the first card out
 */

/**
 * The position after a line, or after as much of it as is legal.
 * @param {Deal} deal
 * @param {string[]} line
 */
export function replay(deal, line) {
  const indexes = [...deal.cards.keys()];
  const size = deal.variant.slots.length;
  const cards = {
    layout: indexes.slice(0, size),
    deck: indexes.slice(size),
    waste: [],
    cleared: [],
  };
  let position = new Position(deal, [], cards, 0);
  for (const step of line) {
    if (!position.steps.includes(step)) {
      break;
    }
    position = position.after(step);
  }
  return position;
}

/** An immutable game state: a deal after a list of steps, its `line`. */
export class Position {
  /** @type {Status | undefined} */
  #status;

  /**
   * @param {Deal} deal
   * @param {string[]} line
   * @param {Arrangement} cards
   * @param {number} recycles
   */
  constructor(deal, line, cards, recycles) {
    this.deal = deal;
    this.variant = deal.variant;
    this.line = line;
    this.cards = cards;
    this.recycles = recycles;
    this.moves = line.length - recycles;
    this.recyclesLeft = deal.passes === null ? Infinity : deal.passes - 1 - recycles;
    this.isWon = cards.layout.every((card) => card === null);
    /** @type {Place[]} in notation order: slots, `d`, `w` */
    this.freePlaces = [...cards.layout.keys(), "d", "w"]
      .map(String)
      .filter((place) => this.cardAt(place) !== null && this.coversOf(place).length === 0);
    /** The legal steps. */
    this.steps = this.isWon ? [] : [...this.#pileSteps(), ...this.#removals()];
  }

  get pairs() {
    return this.line.filter(isPair).length;
  }

  /** The step that a tap on the deck takes, if any. */
  get pileStep() {
    return this.steps.find(isPileStep);
  }

  get status() {
    this.#status ??= this.isWon ? "won" : this.#isStuck() ? "stuck" : "playing";
    return this.#status;
  }

  /** @param {string} step one of `steps` */
  after(step) {
    const { layout, deck, waste, cleared } = this.cards;
    const cards = {
      layout: [...layout],
      deck: [...deck],
      waste: [...waste],
      cleared: [...cleared],
    };
    if (step === "turn") {
      cards.waste.unshift(...cards.deck.splice(0, 1));
    } else if (step === "recycle") {
      cards.deck = cards.waste.splice(0).reverse();
    }
    for (const place of placesOf(step)) {
      cards.cleared.push(Number(this.cardAt(place)));
      if (isSlot(place)) {
        cards.layout[Number(place)] = null;
      } else {
        (place === "d" ? cards.deck : cards.waste).shift();
      }
    }
    const recycles = this.recycles + Number(step === "recycle");
    return new Position(this.deal, [...this.line, step], cards, recycles);
  }

  /**
   * @param {Place} place
   * @returns {number | null}
   */
  cardAt(place) {
    const { layout, deck, waste } = this.cards;
    if (place === "d") {
      return this.variant.deck_is_face_up ? (deck[0] ?? null) : null;
    }
    return (place === "w" ? waste[0] : layout[Number(place)]) ?? null;
  }

  /**
   * @param {Place} place
   * @returns {string} such as `Td`, or "" if the place is empty
   */
  faceAt(place) {
    return this.deal.cards[this.cardAt(place) ?? -1] ?? "";
  }

  /**
   * @param {Place} place
   * @returns {Place[]} the cards that still lie on it
   */
  coversOf(place) {
    const covers = this.variant.slots[Number(place)]?.covered_by ?? [];
    return covers.filter((slot) => this.cards.layout[slot] !== null).map(String);
  }

  /**
   * The step that removes exactly these places' cards, if there is one.
   * @param {Place[]} places
   */
  removalOf(...places) {
    const spellings = [places.join("+"), places.toReversed().join("+")];
    return this.steps.find((step) => spellings.includes(step));
  }

  /** The turns and recycles until another waste card pairs with a free card, or null. */
  stepsToNextMatch() {
    for (const position of this.#positionsByTurning()) {
      const isAnother = position.cardAt("w") !== this.cardAt("w");
      if (isAnother && position.steps.some((step) => step.endsWith("+w"))) {
        return position.line.slice(this.line.length);
      }
    }
    return null;
  }

  #pileSteps() {
    const { deck, waste } = this.cards;
    if (deck.length > 0) {
      return ["turn"];
    }
    return waste.length > 0 && this.recyclesLeft > 0 ? ["recycle"] : [];
  }

  #removals() {
    return this.freePlaces.flatMap((place, index) => {
      const partner = this.variant.partners[this.faceAt(place)[0]];
      const later = this.freePlaces.slice(index + 1);
      const partners = later.filter((other) => this.faceAt(other)[0] === partner);
      return partner ? partners.map((other) => `${place}+${other}`) : [place];
    });
  }

  #isStuck() {
    for (const position of this.#positionsByTurning()) {
      if (!position.steps.every(isPileStep)) {
        return false;
      }
    }
    return true;
  }

  /** Yields each position reached by turning alone, to the end of the next pass. */
  *#positionsByTurning() {
    /** @type {Position | undefined} */
    let position = this;
    while (position && position.recycles <= this.recycles + 1) {
      yield position;
      position = position.pileStep ? position.after(position.pileStep) : undefined;
    }
  }
}
