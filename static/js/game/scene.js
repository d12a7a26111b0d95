/** @import { Game, Place, Status, Variant } from "./types.js" */
import { arrange } from "./arrangement.js";
import { isPair, isPileStep, isSameLine, isSlot, placesOf } from "./notation.js";

/** What the table shows: the server's game, with any steps that are still on their way to it. */
export class Scene {
  /**
   * @param {Variant} variant
   * @param {Game} game the server's last word
   * @param {string[]} line
   * @param {Map<number, string>} faces every card that the server has shown
   */
  constructor(variant, game, line, faces) {
    this.variant = variant;
    this.game = game;
    this.line = line;
    this.faces = faces;
    this.cards = arrange(variant, line);
    this.recycles = line.filter((step) => step === "recycle").length;
    this.moves = line.length - this.recycles;
    this.pairs = line.filter(isPair).length;
    this.recyclesLeft = game.passes === null ? Infinity : game.passes - 1 - this.recycles;
    this.isCleared = this.cards.layout.every((card) => card === null);
    /** @type {Place[]} */
    this.freePlaces = [...variant.slots.map(({ slot }) => String(slot)), "d", "w"].filter(
      (place) => this.cardAt(place) !== null && this.coversOf(place).length === 0,
    );
    const isConfirmed = isSameLine(line, game.line);
    const staysStuck =
      game.status === "stuck" && isSameLine(line.slice(0, game.line.length), game.line);
    /** @type {Status} */
    this.status = isConfirmed || staysStuck ? game.status : "playing";
    this.steps = isConfirmed ? game.legal : this.#likelySteps();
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
   * @returns {string | undefined} nothing if the place is empty or its card is yet to be shown
   */
  faceAt(place) {
    return this.faces.get(this.cardAt(place) ?? -1);
  }

  /** @param {Place} place */
  awaitsFace(place) {
    return this.cardAt(place) !== null && !this.faceAt(place);
  }

  /**
   * @param {Place} place
   * @returns {Place[]} the cards that still lie on it
   */
  coversOf(place) {
    const covers = isSlot(place) ? this.variant.slots[Number(place)].covered_by : [];
    return covers.filter((slot) => this.cards.layout[slot] !== null).map(String);
  }

  /** The step that a tap on the deck takes, if any. */
  get pileStep() {
    return this.steps.find(isPileStep);
  }

  /**
   * The step that removes exactly these places' cards, if there is one.
   * @param {Place[]} places
   */
  removalOf(...places) {
    return this.steps.find((step) => isSameLine(placesOf(step).sort(), places.toSorted()));
  }

  /**
   * Ahead of the server there is no list of legal steps, so this guesses it from the covers and
   * partners that the server gave. The guess only lets cards move early: the server still judges.
   */
  #likelySteps() {
    if (this.isCleared) {
      return [];
    }
    const steps = [];
    if (this.cards.deck.length > 0) {
      steps.push("turn");
    } else if (this.cards.waste.length > 0 && this.recyclesLeft > 0) {
      steps.push("recycle");
    }
    const shown = this.freePlaces.filter((place) => this.faceAt(place));
    const ranks = shown.map((place) => this.faceAt(place)?.[0] ?? "");
    shown.forEach((place, index) => {
      const partner = this.variant.partners[ranks[index]];
      const partners = shown.filter((_, other) => other > index && ranks[other] === partner);
      steps.push(...(partner ? partners.map((other) => `${place}+${other}`) : [place]));
    });
    return steps;
  }
}
