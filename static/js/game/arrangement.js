/** @import { Game, Place, Variant } from "./types.js" */
import { placesOf } from "./notation.js";

/**
 * Where each card lies. A card is known by its number in the deal, even while its face is not.
 * @typedef {object} Arrangement
 * @property {(number | null)[]} layout
 * @property {number[]} deck from the top
 * @property {number[]} waste from the top
 * @property {number[]} cleared from the first card out
 */

/**
 * Moves the cards as the line's steps say, without asking whether they are legal.
 * @param {Variant} variant
 * @param {string[]} line
 * @returns {Arrangement}
 */
export function arrange(variant, line) {
  const size = variant.slots.length;
  /** @type {Arrangement} */
  const cards = {
    layout: variant.slots.map(({ slot }) => slot),
    deck: Array.from({ length: variant.deck_size }, (_, index) => size + index),
    waste: [],
    cleared: [],
  };
  for (const step of line) {
    if (step === "turn") {
      cards.waste.unshift(...cards.deck.splice(0, 1));
    } else if (step === "recycle") {
      cards.deck = cards.waste.reverse();
      cards.waste = [];
    } else {
      cards.cleared.push(...placesOf(step).flatMap((place) => take(cards, place)));
    }
  }
  return cards;
}

/**
 * The faces that a game shows, by their cards' numbers.
 * @param {Variant} variant
 * @param {Game} game
 * @returns {Map<number, string>}
 */
export function facesIn(variant, game) {
  const { layout, deck, waste, cleared } = arrange(variant, game.line);
  const faces = [...game.layout, ...game.deck.cards, ...game.waste.cards, ...game.cleared];
  return new Map(
    [...layout, ...deck, ...waste, ...cleared].flatMap((card, index) => {
      const face = faces[index];
      return card !== null && face ? [[card, face]] : [];
    }),
  );
}

/**
 * @param {Arrangement} cards
 * @param {Place} place
 */
function take(cards, place) {
  if (place === "d" || place === "w") {
    return (place === "d" ? cards.deck : cards.waste).splice(0, 1);
  }
  cards.layout[Number(place)] = null;
  return [Number(place)];
}
