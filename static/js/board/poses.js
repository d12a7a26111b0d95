/** @import { Position } from "../game/rules.js" */
/** @import { Pose } from "./card.js" */
/** @import { Places } from "./places.js" */
import { slotHeight } from "./places.js";

const PILE_Z = { deck: 100, waste: 150, cleared: 200 };
const SHOWN_IN_A_PILE = 4;
const PEEK = 0.8;
const FAN_DEGREES = 100;
const FAN_LEAVES = 7;

/**
 * How every card should lie, by its number.
 * @param {Position} position
 * @param {Places} places
 * @param {{isFanned: boolean, isPreview: boolean}} options `isPreview` spreads the waste out
 */
export function posesOf(position, places, { isFanned, isPreview }) {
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
  if (isFanned) {
    fanOut(poses, cleared, places);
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
 * Spreads a won game's cards into an arch where the layout was, with the leftovers hidden under it.
 * @param {Pose[]} poses
 * @param {number[]} cleared
 * @param {Places} places
 */
function fanOut(poses, cleared, places) {
  const layout = places.box("layout");
  const centre = layout.x + (layout.width - places.box("cleared").width) / 2;
  const radius = layout.width * 0.46;
  const leafOf = (/** @type {number} */ index) => Math.floor((index * FAN_LEAVES) / cleared.length);
  poses.fill({ x: centre, y: layout.y, z: 0, isFaceUp: false, isBuried: true });
  cleared.forEach((card, index) => {
    const angle = (leafOf(index) / (FAN_LEAVES - 1) - 0.5) * FAN_DEGREES;
    const radians = (angle * Math.PI) / 180;
    poses[card] = {
      x: centre + radius * Math.sin(radians),
      y: layout.y + radius * (1 - Math.cos(radians)),
      z: PILE_Z.cleared + index,
      angle,
      isFaceUp: true,
      isBuried: leafOf(index + 1) === leafOf(index),
    };
  });
}
