/** The review in words. */

/** @import { Scene } from "../game/scene.js" */
/** @import { Tour } from "./tour.js" */
import { counted, stepInWords, wheres } from "../game/wording.js";

/**
 * @param {Scene} scene the position before a step
 * @param {string} step
 */
export function moveInWords(scene, step) {
  return step === "recycle"
    ? "Recycle the waste"
    : `Move ${scene.moves + 1}: ${stepInWords(scene, step)}`;
}

/**
 * What is about to be played, and how good it is.
 * @param {Tour} tour
 * @param {Scene} scene
 */
export function commentOn(tour, scene) {
  const index = scene.line.length;
  if (index === tour.length) {
    return endOf(tour, scene);
  }
  const { step, cost, fatal, better } = tour.steps[index];
  const move = `${moveInWords(scene, step)}.`;
  if (better) {
    const harm = fatal ? "Fatal" : `Costs ${counted(cost ?? 0, "move")}`;
    return `${move} ${harm}. Better: ${betterInWords(scene, step, better)}.`;
  }
  if (tour.isPar) {
    return move;
  }
  return `${move} ${cost === null ? "The game was already lost." : "Best."}`;
}

/**
 * @param {Scene} scene
 * @param {string} step
 * @param {string} better
 */
export function betterInWords(scene, step, better) {
  const words = stepInWords(scene, better);
  return words === stepInWords(scene, step) ? `${words} (${wheres(scene, better)})` : words;
}

/**
 * @param {Tour} tour
 * @param {Scene} scene
 */
function endOf(tour, scene) {
  if (scene.isCleared) {
    return `Won in ${counted(scene.moves, "move")}${tour.movesLost ? "" : ", which is par"}.`;
  }
  return tour.fatalIndex < 0
    ? "You stopped here. The deal can still be won."
    : "You stopped here, with no way left to win.";
}

/** @param {Tour} tour */
export function verdictOn(tour) {
  const end = tour.sceneAt(tour.length);
  if (tour.isPar) {
    return `Par is ${counted(end.moves, "move")}`;
  }
  if (tour.fatalIndex >= 0) {
    return `Lost at move ${tour.sceneAt(tour.fatalIndex + 1).moves}`;
  }
  if (!end.isCleared) {
    return "Still winnable";
  }
  return tour.movesLost ? `${tour.movesLost} over par` : "A perfect game";
}

/** @param {Tour} tour */
export function summaryOf(tour) {
  if (tour.isPar) {
    return "The solver has proven that no line wins this deal in fewer moves.";
  }
  const moves = tour.steps.filter(
    ({ step, cost, fatal }) => step !== "recycle" && (cost !== null || fatal),
  );
  const best = moves.filter(({ cost }) => cost === 0).length;
  const caveat = tour.slips.length > 0 ? " The solver sees the face-down cards; you did not." : "";
  return `Best moves: ${best} of ${moves.length}.${caveat}`;
}
