/** The review in words. */

/** @import { Position } from "../game/rules.js" */
/** @import { Tour } from "./tour.js" */
import { counted, stepInWords } from "../game/wording.js";

const LATER_WINS = "Your earlier results stand, and later wins on this deal count as assisted.";

/**
 * @param {Position} position the position before a step
 * @param {string} step
 */
export function moveInWords(position, step) {
  return step === "recycle"
    ? "Recycle the waste"
    : `Move ${position.moves + 1}: ${stepInWords(position, step)}`;
}

/**
 * What is about to be played, and how good it is.
 * @param {Tour} tour
 * @param {Position} position
 */
export function commentOn(tour, position) {
  const index = position.line.length;
  if (index === tour.length) {
    return endOf(tour, position);
  }
  const { step, cost, why } = tour.steps[index];
  const move = `${moveInWords(position, step)}.`;
  if (why) {
    return why.text;
  }
  if (cost) {
    return `This step cost you ${counted(cost, "extra move")}.`;
  }
  if (tour.isPar) {
    return move;
  }
  return `${move} ${cost === null ? "The game was already lost." : "Best."}`;
}

/**
 * @param {Tour} tour
 * @param {Position} position
 */
function endOf(tour, position) {
  if (position.isWon) {
    return `Won in ${counted(position.moves, "move")}${tour.movesLost ? "" : ", which is par"}.`;
  }
  return tour.fatalIndex < 0
    ? "You stopped here. The deal can still be won."
    : "You stopped here, with no way left to win.";
}

/** @param {Tour} tour */
export function verdictOn(tour) {
  const end = tour.positionAt(tour.length);
  if (tour.isPar) {
    return `Par is ${counted(end.moves, "move")}`;
  }
  if (tour.fatalIndex >= 0) {
    return `Lost at move ${tour.positionAt(tour.fatalIndex + 1).moves}`;
  }
  if (!end.isWon) {
    return "Still winnable";
  }
  return tour.movesLost ? `${tour.movesLost} over par` : "A perfect game";
}

/** @param {Tour} tour */
export function summaryOf(tour) {
  if (tour.isPar) {
    return `The solver has proven that no line wins this deal in fewer moves. ${LATER_WINS}`;
  }
  const moves = tour.steps.filter(
    ({ step, cost, fatal }) => step !== "recycle" && (cost !== null || fatal),
  );
  const best = moves.filter(({ cost }) => cost === 0).length;
  const caveat = tour.slips.length > 0 ? " The solver sees the face-down cards; you did not." : "";
  return `Best moves: ${best} of ${moves.length}. ${LATER_WINS}${caveat}`;
}
