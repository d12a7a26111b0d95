/** @import { Position } from "../game/rules.js" */
import { isPair, isPileStep, isSlot, placesOf } from "../game/notation.js";
import { _ } from "../ui/language.js";

/**
 * Returns a tip for a first game. Each stops once the player has done what it teaches.
 * @param {Position} position
 */
export function firstGameTip(position) {
  const { variant, line, steps } = position;
  const removals = steps.filter((step) => !isPileStep(step));
  const hasNever = (/** @type {(step: string) => boolean} */ isSuch) => !line.some(isSuch);
  const isKing = (/** @type {string} */ step) => placesOf(step).length === 1;
  const usesPile = (/** @type {string} */ step) => isPair(step) && !placesOf(step).every(isSlot);

  const startsWithNothing = line.length === 0 && removals.length === 0;
  if (hasNever(isPair) && (startsWithNothing || removals.some(isPair))) {
    if (variant.deck_is_face_up) {
      return removals.some(isPair)
        ? _("Tap two uncovered cards that total 13.")
        : _("Pairs total 13. There are none yet, so tap the deck.");
    }
    return removals.some(isPair)
      ? _("Tap two uncovered cards that match.")
      : _("Nothing matches yet, so tap the stock.");
  }
  if (hasNever(isKing) && removals.some(isKing)) {
    return _("A King needs no partner. Just tap it.");
  }
  if (hasNever(usesPile) && removals.some(usesPile)) {
    return variant.deck_is_face_up
      ? _("You can also use the cards beside the deck.")
      : _("You can also use the card on the waste.");
  }
  if (removals.length === 0 && position.pileStep && !line.includes(position.pileStep)) {
    return position.pileStep === "turn"
      ? _("No pair? Tap the {deck} to turn a card.", { deck: variant.deck_word })
      : _("Tap the empty {deck} to go through it again.", { deck: variant.deck_word });
  }
  return line.filter(isPair).length === 2 ? _("Par is the fewest moves that can win.") : "";
}
