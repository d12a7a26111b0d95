/** @import { Card } from "./card.js" */
import { reducedMotion } from "../ui/frames.js";

/** Must match `--travel` and `--ease` in tokens.css. */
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
 * @param {{x: number, y: number}} deck
 * @param {boolean} gathers false starts the cards on the deck
 * @returns {Animation[]}
 */
export function deal(cards, deck, gathers) {
  const onDeck = { translate: `${deck.x}px ${deck.y}px`, easing: EASE };
  const gatherMs = gathers ? GATHER_MS : 0;
  // Read every style first: a read after each new animation would force a restyle.
  const starts = cards.map(({ element }) =>
    gathers ? getComputedStyle(element).translate : onDeck.translate,
  );
  return cards.flatMap((card, index) => {
    const leavesAt = gatherMs + index * STAGGER_MS;
    const duration = leavesAt + TRAVEL_MS;
    const keyframes = [
      { translate: starts[index], easing: EASE, offset: 0 },
      { ...onDeck, offset: gatherMs / duration },
      { ...onDeck, offset: leavesAt / duration },
    ];
    return animate(card.element, keyframes, { id: "deal", duration }) ?? [];
  });
}

/**
 * Makes the cards hop in place, from left to right.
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
