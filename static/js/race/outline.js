/** @import { Variant } from "../game/types.js" */

const SVG = "http://www.w3.org/2000/svg";
const ROW_STEP = 2;
const CARD_SIZE = 1.7;

/**
 * Draws which slots of a layout still hold a card.
 * @param {SVGSVGElement} picture
 * @param {Variant} variant
 * @param {boolean[]} layout
 */
export function drawOutline(picture, variant, layout) {
  if (picture.childElementCount === 0) {
    const width = Math.max(...variant.slots.map(({ left }) => left)) + CARD_SIZE;
    const height = Math.max(...variant.slots.map(({ row }) => row)) * ROW_STEP + CARD_SIZE;
    picture.setAttribute("viewBox", `0 0 ${width} ${height}`);
    picture.append(...variant.slots.map(({ left, row }) => card(left, row * ROW_STEP)));
  }
  layout.forEach((isThere, slot) => {
    picture.children[slot].classList.toggle("is-gone", !isThere);
  });
}

/**
 * @param {number} x
 * @param {number} y
 */
function card(x, y) {
  const rect = document.createElementNS(SVG, "rect");
  const box = { x, y, width: CARD_SIZE, height: CARD_SIZE, rx: 0.3 };
  for (const [name, value] of Object.entries(box)) {
    rect.setAttribute(name, String(value));
  }
  return rect;
}
