/** @import { Card } from "./card.js" */

/** As `--travel` and `--ease` in tokens.css. */
export const TRAVEL_MS = 240;
const EASE = "cubic-bezier(0.2, 0.7, 0.3, 1)";
const STAGGER_MS = 14;
const GOLDEN_ANGLE = 2.4; // spreads any number of directions evenly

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

/**
 * Sends sparks out from a point, one after another. Each shrinks to nothing and is removed.
 * @param {HTMLElement} layer
 * @param {{x: number, y: number}} from
 * @param {number} reach
 * @param {number} count
 */
export function burst(layer, from, reach, count) {
  for (let index = 0; index < count; index += 1) {
    const angle = index * GOLDEN_ANGLE;
    const at = (/** @type {number} */ distance) =>
      `${from.x + distance * Math.cos(angle)}px ${from.y + distance * Math.sin(angle)}px`;
    const far = reach * (1 - (index % 4) / 6);
    const spark = document.createElement("div");
    spark.className = "spark";
    const flight = { translate: [at(far / 2), at(far)], scale: [0, 1, 1, 0] };
    const timing = { id: "spark", duration: TRAVEL_MS, delay: index * STAGGER_MS };
    const animation = animate(spark, flight, timing);
    if (animation) {
      layer.append(spark);
      animation.onfinish = () => spark.remove();
    }
  }
}
