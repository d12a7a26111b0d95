/**
 * The picture on each card, as a CSS image. Inline SVG on 52 cards would double the cost of every
 * frame on a slow phone. Ranks are not in the picture: they are text, which is translated.
 */

import { one } from "../ui/dom.js";

/**
 * `full` is the traditional face. `compact` suits a narrow card, with one pip or half a figure.
 * `simple` has only emblems, which are part of the page and so cannot fail to load.
 * @typedef {"full" | "compact" | "simple"} FaceStyle
 *
 * In Heart a covered card shows its lower half, so nothing there may be upside down. `upright`
 * has every pip upright, and `bust` moves a covered J, Q or K's figure into that half.
 * @typedef {FaceStyle | "upright" | "bust"} Drawing
 */

const NARROWEST_FULL_FACE_PX = 72;
const BUST_BOX = "15 3 76 65";

const root = document.documentElement;
const wantsSimple = root.dataset.cardFace === "simple" || root.dataset.largePrint === "true";

/** @type {Document | null | undefined} `deck.svg`: undefined while it loads, null without it */
let deck = wantsSimple ? null : undefined;

/** Settles once the deck has arrived, or has failed to. */
export const artworkLoaded = wantsSimple ? Promise.resolve() : loadDeck();

/** @type {Map<string, string>} */
const images = new Map();

async function loadDeck() {
  try {
    const response = await fetch(new URL("../../img/deck.svg", import.meta.url));
    const file = new DOMParser().parseFromString(await response.text(), "image/svg+xml");
    deck = file.getElementById("card-Ks") ? file : null;
  } catch {
    deck = null;
  }
}

/**
 * @param {number} cardWidth in pixels
 * @returns {FaceStyle}
 */
export function faceStyleFor(cardWidth) {
  if (deck === null) {
    return "simple";
  }
  return cardWidth < NARROWEST_FULL_FACE_PX ? "compact" : "full";
}

/**
 * @param {string} card
 * @param {FaceStyle} style
 * @param {boolean} isCovered
 * @returns {Drawing}
 */
export function drawingInHeart(card, style, isCovered) {
  if (style !== "full") {
    return style;
  }
  return isCovered && isCourt(card) ? "bust" : "upright";
}

/**
 * Returns two images for `background-image`: the small suit by the rank, and then the picture.
 * @param {string} card such as `Td`
 * @param {Drawing} style
 */
export function artworkOf(card, style) {
  const key = `${card} ${style} ${Boolean(deck)}`;
  const image = images.get(key) ?? draw(card, style);
  images.set(key, image);
  return image;
}

/**
 * @param {string} card
 * @param {Drawing} style
 */
function draw(card, style) {
  const [rank, suit] = card;
  const pip = emblem(`suit-${suit}`, suit);
  if (style === "simple") {
    return `${pip}, ${isCourt(card) ? emblem(`court-${rank}`, suit) : pip}`;
  }
  if (style === "compact" && !isCourt(card)) {
    return `${pip}, ${pip}`;
  }
  if (!deck) {
    return `${pip}, none`;
  }
  const outline = `<defs>${one(`#${suit}`, deck).outerHTML}</defs>`;
  let picture = one(`#card-${card}`, deck).innerHTML;
  if (style === "compact") {
    return `${pip}, ${asImage(outline + picture, BUST_BOX, suit)}`;
  }
  if (style === "bust") {
    picture = `<svg x="3" y="76" width="75" height="64" viewBox="${BUST_BOX}">${picture}</svg>`;
  } else if (style === "upright" && !isCourt(card)) {
    // Heart's rank is at the bottom, so the pips shrink a little to clear it.
    const pips = picture.replaceAll("scale(-", "scale(");
    picture = `<g transform="translate(5 7)scale(.88)">${pips}</g>`;
  }
  const scale = style === "full" ? -0.125 : 0.125;
  const lowerPip = `<use href="#${suit}" transform="translate(85.5 100)scale(${scale})"/>`;
  return `${pip}, ${asImage(outline + picture + lowerPip, "0 0 100 140", suit)}`;
}

/** @param {string} card */
function isCourt(card) {
  return "JQK".includes(card[0]);
}

/**
 * @param {string} symbol its id in the page's sprite
 * @param {string} suit
 */
function emblem(symbol, suit) {
  const gilt = `fill="${colourOf("--gold-deep")}"`;
  return asImage(one(`#${symbol}`).innerHTML.replaceAll('class="gilt"', gilt), "0 0 100 100", suit);
}

/**
 * @param {string} shapes
 * @param {string} viewBox
 * @param {string} suit
 */
function asImage(shapes, viewBox, suit) {
  const colour = colourOf(`--suit-${suit}`);
  const attributes = `viewBox="${viewBox}" fill="${colour}" color="${colour}"`;
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" ${attributes}>${shapes}</svg>`;
  return `url("data:image/svg+xml,${encodeURIComponent(svg)}")`;
}

/** @param {string} token */
function colourOf(token) {
  return getComputedStyle(root).getPropertyValue(token);
}
