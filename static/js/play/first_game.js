/** @import { Position } from "../game/rules.js" */
import { isPair, isPileStep, isSlot, placesOf } from "../game/notation.js";

/**
 * A pointer for someone's first game. Each stops for good once they have done what it teaches.
 * @param {Position} position
 */
export function firstGamePointer(position) {
  const { variant, line, steps } = position;
  const removals = steps.filter((step) => !isPileStep(step));
  const hasNever = (/** @type {(step: string) => boolean} */ isSuch) => !line.some(isSuch);
  const isKing = (/** @type {string} */ step) => placesOf(step).length === 1;
  const usesPile = (/** @type {string} */ step) => isPair(step) && !placesOf(step).every(isSlot);

  if (hasNever(isPair) && (line.length === 0 || removals.some(isPair))) {
    const goal = variant.deck_is_face_up ? "that total 13 (A is 1, J 11, Q 12)" : "of one rank";
    const orTurn = removals.some(isPair) ? "" : `, or tap the ${variant.deck_word}`;
    return `Tap two free cards ${goal}${orTurn}.`;
  }
  if (hasNever(isKing) && removals.some(isKing)) {
    return "A King leaves alone: just tap it.";
  }
  if (hasNever(usesPile) && removals.some(usesPile)) {
    return variant.deck_is_face_up
      ? "The face-up card and the waste can pair too."
      : "The card on the waste can pair with one in the heart.";
  }
  if (removals.length === 0 && position.pileStep && !line.includes(position.pileStep)) {
    return position.pileStep === "turn"
      ? `No pair? Tap the ${variant.deck_word} to turn a card.`
      : `Tap the empty ${variant.deck_word} to go through it again.`;
  }
  return line.filter(isPair).length === 2 ? "Par is the fewest moves that can win this deal." : "";
}
