/** @import { Deal } from "../game/rules.js" */
/** @import { Review, StepReview } from "../game/types.js" */
import { replay } from "../game/rules.js";

/** A game's steps with the solver's verdicts. Position `index` is the one before step `index`. */
export class ReviewedLine {
  #deal;

  /**
   * @param {Deal} deal
   * @param {Review} review
   * @param {boolean} isPar whether it follows the shortest win rather than the player's
   */
  constructor(deal, review, isPar) {
    this.#deal = deal;
    this.isPar = isPar;
    /** Whether `par_line` holds another player's win instead. */
    this.isPlayback = Boolean(review.isPlayback);
    /** Whether solutions are still hidden, as in an open daily. */
    this.isSealed = review.par_line.length === 0;
    /** @type {StepReview[]} */
    this.steps = isPar
      ? review.par_line.map((step) => ({ step, cost: 0, fatal: false, better: null }))
      : review.steps;
    this.length = this.steps.length;
    this.fatalIndex = this.steps.findIndex(({ fatal }) => fatal);
    /** Where the viewer last was on this line. */
    this.index = this.worstFirst[0] ?? 0;
    this.movesLost = this.steps.reduce((sum, { cost }) => sum + (cost ?? 0), 0);
  }

  /** @param {number} index */
  positionAt(index) {
    const line = this.steps.slice(0, index).map(({ step }) => step);
    return replay(this.#deal, line);
  }

  /** @param {number} index */
  isLostAt(index) {
    return this.fatalIndex >= 0 && index > this.fatalIndex;
  }

  /** The mistakes, with the fatal one first and then by their cost. */
  get worstFirst() {
    const harm = (/** @type {number} */ index) => this.steps[index].cost ?? Number.MAX_VALUE;
    return this.mistakes.toSorted((first, second) => harm(second) - harm(first));
  }

  /** The indexes of the steps that were not best. */
  get mistakes() {
    return this.steps.flatMap(({ cost, fatal }, index) => (cost || fatal ? [index] : []));
  }
}
