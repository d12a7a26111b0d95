/** @import { Position } from "../game/rules.js" */
/** @import { Pose } from "./card.js" */
/** @import { Places } from "./places.js" */
import { slotZIndex } from "./places.js";

const PILE_Z = { deck: 100, waste: 150, cleared: 200 };
const SHOWN_IN_A_PILE = 4;
const PEEK_WIDTHS = 0.8;
const WREATH_MAX_ASPECT = 1.6;

/** @typedef {import("./places.js").Box} Room the box in which a card's top left corner may lie */

/**
 * Returns every card's pose, by its index in the deal.
 * @param {Position} position
 * @param {Places} places
 * @param {number} [revealed] a buried waste card to reveal
 */
export function posesOf(position, places, revealed) {
  const { layout, deck, waste, cleared } = position.cards;
  /** @type {Pose[]} */
  const poses = [];

  /**
   * @param {number[]} fromBottom
   * @param {string} place
   * @param {number} z
   */
  const stack = (fromBottom, place, z) => {
    const { x, y } = places.box(place);
    fromBottom.forEach((card, index) => {
      const isBuried = index < fromBottom.length - SHOWN_IN_A_PILE;
      const isFaceUp = place !== "deck";
      poses[card] = { x, y, z: z + index, isFaceUp, isBuried, isSpent: place === "cleared" };
    });
  };

  for (const slot of layout.filter((card) => card !== null)) {
    const { x, y } = places.box(String(slot));
    const isCovered = position.coversOf(String(slot)).length > 0;
    poses[slot] = { x, y, z: slotZIndex(position.variant, slot), isFaceUp: true, isCovered };
  }
  const faceUp = position.variant.deck_is_face_up ? 1 : 0;
  stack(deck.slice(faceUp).reverse(), "deck", PILE_Z.deck);
  if (faceUp) {
    stack(deck.slice(0, faceUp), "d", PILE_Z.deck + deck.length);
  }
  stack(waste.toReversed(), "w", PILE_Z.waste);
  stack(cleared, "cleared", PILE_Z.cleared);
  if (revealed !== undefined) {
    spreadOut(poses, waste.slice(0, waste.indexOf(revealed) + 1), places);
    for (const card of waste.slice(waste.indexOf(revealed) + 1)) {
      poses[card].isBuried = true;
    }
  }
  return poses;
}

/**
 * Fans out the top waste cards towards the empty deck, to reveal the deepest of them.
 * @param {Pose[]} poses
 * @param {number[]} fromTop
 * @param {Places} places
 */
function spreadOut(poses, fromTop, places) {
  const ends = [places.box("deck").x, places.box("w").x];
  const [left, right] = ends.sort((first, second) => first - second);
  const { width } = places.box("w");
  const covers = fromTop.length - 1;
  const gap = Math.min(width / 2, (right - left - PEEK_WIDTHS * width) / covers);
  fromTop.forEach((card, depth) => {
    const behind = depth < covers ? depth * gap : (covers - 1) * gap + PEEK_WIDTHS * width;
    Object.assign(poses[card], { x: right - behind, isBuried: false, isCovered: depth > 0 });
  });
}

/**
 * Returns poses in a ring around the won panel, sorted so as not to reveal the deck's order.
 * @param {string[]} faces in deal order
 * @param {Room} room
 * @returns {Pose[]}
 */
export function wreathOf(faces, { x, y, width, height }) {
  const value = (/** @type {number} */ card) =>
    13 * "shcd".indexOf(faces[card][1]) + "A23456789TJQK".indexOf(faces[card][0]);
  const order = [...faces.keys()].sort((first, second) => value(first) - value(second));
  const radiusY = height / 2;
  // On a portrait phone the ring overflows both sides, where the panel would hide it.
  const radiusX = Math.max(Math.min(width / 2, radiusY * WREATH_MAX_ASPECT), radiusY * 0.9);
  return faces.map((_, card) => {
    const turns = order.indexOf(card) / faces.length;
    return {
      x: x + width / 2 + radiusX * Math.sin(2 * Math.PI * turns),
      y: y + radiusY - radiusY * Math.cos(2 * Math.PI * turns),
      z: PILE_Z.cleared + order.indexOf(card),
      angle: 360 * turns,
      isFaceUp: true,
    };
  });
}
