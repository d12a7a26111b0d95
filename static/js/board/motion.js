/** @import { Card } from "./card.js" */

/** As `--travel` and `--ease` in tokens.css. */
export const TRAVEL_MS = 240;
const EASE = "cubic-bezier(0.2, 0.7, 0.3, 1)";
const STAGGER_MS = 14;

const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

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
 * Brings the cards to where they already lie, one after another, from one point.
 * @param {Card[]} cards
 * @param {{x: number, y: number}} from
 * @returns {Animation[]}
 */
export function spread(cards, from) {
  const start = [{ translate: `${from.x}px ${from.y}px`, rotate: "0deg", offset: 0 }];
  return cards.flatMap(
    (card, index) =>
      animate(card.element, start, {
        id: "spread",
        duration: TRAVEL_MS,
        delay: index * STAGGER_MS,
        easing: EASE,
        fill: "backwards",
      }) ?? [],
  );
}
