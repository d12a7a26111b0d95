/** @import { Card } from "./card.js" */
import { reducedMotion } from "../ui/frames.js";

/** @typedef {{x: number, y: number}} Point */

/** As `--travel` and `--ease` in tokens.css. */
export const TRAVEL_MS = 240;
const EASE = "cubic-bezier(0.2, 0.7, 0.3, 1)";
const GATHER_MS = 200;
const STAGGER_MS = 18;

/**
 * Animates, unless the player has asked for less motion.
 * @param {Element} element
 * @param {PropertyIndexedKeyframes | Keyframe[]} keyframes
 * @param {KeyframeAnimationOptions} options
 */
export function animate(element, keyframes, options) {
  return reducedMotion.matches ? null : element.animate(keyframes, options);
}

/**
 * Gathers the cards on the deck, and then throws them to their places one after another.
 * @param {Card[]} cards
 * @param {Point} deck
 * @param {Point[]} [lying] where each lay in the last game, if there was one
 * @returns {Animation[]}
 */
export function deal(cards, deck, lying) {
  const at = (/** @type {Point} */ { x, y }) => ({ translate: `${x}px ${y}px`, easing: EASE });
  const gatherMs = lying ? GATHER_MS : 0;
  return cards.flatMap((card, index) => {
    const leavesAt = gatherMs + index * STAGGER_MS;
    const duration = leavesAt + TRAVEL_MS;
    const keyframes = [
      { ...at(lying?.[index] ?? deck), offset: 0 },
      { ...at(deck), offset: gatherMs / duration },
      { ...at(deck), offset: leavesAt / duration },
    ];
    return animate(card.element, keyframes, { id: "deal", duration }) ?? [];
  });
}

/**
 * A small cheer: the cards hop where they lie, from left to right.
 * @param {Card[]} cards
 * @returns {Animation[]}
 */
export function wave(cards) {
  const transform = ["none", "translateY(-25%) rotate(-4deg)", "none"];
  return cards.flatMap(({ element, pose }) => {
    const delay = TRAVEL_MS + (pose.x / innerWidth) * 2 * TRAVEL_MS;
    return animate(element, { transform }, { id: "wave", duration: TRAVEL_MS, delay }) ?? [];
  });
}
