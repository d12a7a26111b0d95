/** @import { Position } from "../game/rules.js" */
/** @import { Pose } from "./card.js" */
/** @import { Places } from "./places.js" */
import { slotHeight } from "./places.js";

const PILE_Z = { deck: 100, waste: 150, cleared: 200 };
const SHOWN_IN_A_PILE = 4;
const PEEK = 0.8;
const WREATH_MOST_OBLONG = 1.6;

/** @typedef {import("./places.js").Box} Room the box in which a card's top left corner may lie */

/**
 * How every card should lie, by its number.
 * @param {Position} position
 * @param {Places} places
 * @param {boolean} isPreview spreads the waste out
 */
export function posesOf(position, places, isPreview) {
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
      // In a scene the cleared pile also takes the cards that are yet to be seen.
      const isFaceUp = place !== "deck" && !(isPreview && place === "cleared");
      poses[card] = { x, y, z: z + index, isFaceUp, isBuried, isSpent: place === "cleared" };
    });
  };

  for (const slot of layout.filter((card) => card !== null)) {
    const { x, y } = places.box(String(slot));
    const isCovered = position.coversOf(String(slot)).length > 0;
    poses[slot] = { x, y, z: slotHeight(position.variant, slot), isFaceUp: true, isCovered };
  }
  const faceUp = position.variant.deck_is_face_up ? 1 : 0;
  stack(deck.slice(faceUp).reverse(), "deck", PILE_Z.deck);
  if (faceUp) {
    stack(deck.slice(0, faceUp), "d", PILE_Z.deck + deck.length);
  }
  stack(waste.toReversed(), "w", PILE_Z.waste);
  stack(cleared, "cleared", PILE_Z.cleared);
  if (isPreview) {
    spreadOut(poses, waste, places);
  }
  return poses;
}

/**
 * Shows each rank in the waste, taking the room from the side of the table's middle.
 * @param {Pose[]} poses
 * @param {number[]} waste
 * @param {Places} places
 */
function spreadOut(poses, waste, places) {
  const { x, width } = places.box("w");
  const layout = places.box("layout");
  const staying = x < layout.x + layout.width / 2 ? waste.length - 1 : 0;
  waste.forEach((card, depth) => {
    poses[card].x += (staying - depth) * PEEK * width;
    poses[card].isCovered = depth > 0;
  });
}

/**
 * A won game's whole pack as a wreath around its panel. It is sorted, so it shows no deck's order.
 * @param {string[]} faces by number
 * @param {Room} room
 * @returns {Pose[]}
 */
export function wreathOf(faces, { x, y, width, height }) {
  const value = (/** @type {number} */ card) =>
    13 * "shcd".indexOf(faces[card][1]) + "A23456789TJQK".indexOf(faces[card][0]);
  const order = [...faces.keys()].sort((first, second) => value(first) - value(second));
  const down = height / 2;
  // On an upright phone it runs off both sides, where the panel would hide it anyway.
  const across = Math.max(Math.min(width / 2, down * WREATH_MOST_OBLONG), down * 0.9);
  return faces.map((_, card) => {
    const turns = order.indexOf(card) / faces.length;
    return {
      x: x + width / 2 + across * Math.sin(2 * Math.PI * turns),
      y: y + down - down * Math.cos(2 * Math.PI * turns),
      z: PILE_Z.cleared + order.indexOf(card),
      angle: 360 * turns,
      isFaceUp: true,
    };
  });
}
