import { one } from "../ui/dom.js";

/** @type {Map<string, string>} */
const images = new Map();

/**
 * A symbol of the page's sprite as a CSS image in its suit's colour. Inline SVG on 52 cards would
 * double the cost of every frame on a slow phone.
 * @param {string} symbol
 * @param {string} suit
 */
export function emblem(symbol, suit) {
  const key = `${symbol} ${suit}`;
  const image = images.get(key) ?? draw(symbol, suit);
  images.set(key, image);
  return image;
}

/**
 * @param {string} symbol
 * @param {string} suit
 */
function draw(symbol, suit) {
  const colour = (/** @type {string} */ name) =>
    getComputedStyle(document.documentElement).getPropertyValue(name);
  const shapes = one(`#${symbol}`).innerHTML.replaceAll(
    'class="gilt"',
    `fill="${colour("--gold-deep")}"`,
  );
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100" fill="${colour(`--suit-${suit}`)}">${shapes}</svg>`;
  return `url("data:image/svg+xml,${encodeURIComponent(svg)}")`;
}
