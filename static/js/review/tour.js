/** @import { Game, Review, StepReview, Variant } from "../game/types.js" */
import { Scene } from "../game/scene.js";

/** A judged line to step through. Position `index` is the one before step `index`. */
export class Tour {
  #variant;
  #game;
  #faces;

  /**
   * @param {Variant} variant
   * @param {Game} game
   * @param {Review} review
   * @param {boolean} isPar whether it follows the par line rather than the player's
   */
  constructor(variant, game, review, isPar) {
    this.#variant = variant;
    // Never "won", or the board would fan its cards out for good.
    this.#game = { ...game, par: review.par, status: /** @type {const} */ ("playing") };
    this.#faces = new Map(review.cards.entries());
    this.isPar = isPar;
    /** @type {StepReview[]} */
    this.steps = isPar
      ? review.par_line.map((step) => ({ step, cost: 0, fatal: false, better: null }))
      : review.steps;
    this.length = this.steps.length;
    this.fatalIndex = this.steps.findIndex(({ fatal }) => fatal);
    this.movesLost = this.steps.reduce((sum, { cost }) => sum + (cost ?? 0), 0);
  }

  /** @param {number} index */
  sceneAt(index) {
    const line = this.steps.slice(0, index).map(({ step }) => step);
    return new Scene(this.#variant, this.#game, line, this.#faces);
  }

  /** @param {number} index */
  isLostAt(index) {
    return this.fatalIndex >= 0 && index > this.fatalIndex;
  }

  /** The indexes of the steps that were not best. */
  get slips() {
    return this.steps.flatMap(({ better }, index) => (better ? [index] : []));
  }
}
