/** Finds out whether the rest of a game plays itself, from the cards that have been shown. */

/** @import { Position } from "../game/rules.js" */
import { isSlot, placesOf } from "../game/notation.js";

const MOST_CARDS = 10;
/** It runs after every step, on a phone, so a long proof counts as none. */
const MOST_POSITIONS = 200;

/**
 * The rest of the game, if it is forced. That is when clearing any card that can be cleared, and
 * otherwise turning, always wins in the same number of moves, and no other play could take fewer.
 * @param {Position} start
 * @returns {string[] | null}
 */
export function forcedWin(start) {
  if (start.isWon || cardsLeft(start) > MOST_CARDS) {
    return null;
  }
  const unseen = start.recycles > 0 ? [] : start.cards.deck.filter((c) => c !== start.cardAt("d"));
  const showsUnseen = (/** @type {Position} */ position) =>
    ["d", "w"].some((place) => unseen.includes(position.cardAt(place) ?? -1));
  let budget = MOST_POSITIONS;

  /** @type {(position: Position) => Position | null} if every plain way wins, equally fast */
  const plainWin = remembered((position) => {
    if (position.isWon) {
      return position;
    }
    budget -= 1;
    if (budget < 0 || showsUnseen(position) || position.recycles > start.recycles + 2) {
      return null;
    }
    const clearing = position.steps.filter((step) => placesOf(step).some(isSlot));
    const { pileStep } = position;
    /** @type {Position | null} */
    let first = null;
    for (const step of clearing.length > 0 || !pileStep ? clearing : [pileStep]) {
      /** @type {Position | null} */
      const win = plainWin(position.after(step));
      first ??= win;
      if (!win || win.moves !== first?.moves) {
        return null;
      }
    }
    return first;
  });

  const win = plainWin(start);
  if (!win) {
    return null;
  }

  /** @type {(position: Position) => boolean} an unseen card may be just what is needed */
  const mayBeShorter = remembered((position) => {
    if (position.moves + fewestMoves(position) >= win.moves) {
      return false;
    }
    budget -= 1;
    const isOpen = budget < 0 || position.isWon || showsUnseen(position);
    return isOpen || position.steps.some((step) => mayBeShorter(position.after(step)));
  });

  return mayBeShorter(start) ? null : win.line.slice(start.line.length);
}

/** @param {Position} position */
function cardsLeft({ cards }) {
  return cards.layout.filter((card) => card !== null).length;
}

/**
 * A lower bound: a card with no partner in the layout takes a move of its own.
 * @param {Position} position
 */
function fewestMoves({ cards, deal, variant }) {
  const ranks = cards.layout.flatMap((card) => (card === null ? [] : deal.cards[card][0]));
  let moves = 0;
  for (let rank = ranks.pop(); rank; rank = ranks.pop()) {
    const partner = ranks.indexOf(variant.partners[rank]);
    if (partner >= 0) {
      ranks.splice(partner, 1);
    }
    moves += 1;
  }
  return moves;
}

/**
 * Judges a position once, however many orders of the same steps lead to it.
 * @template T
 * @param {(position: Position) => T} judge
 * @returns {(position: Position) => T}
 */
function remembered(judge) {
  const verdicts = new Map();
  return (position) => {
    const { layout, deck, waste } = position.cards;
    const key = [layout, deck, waste, position.moves, position.recycles].join("/");
    if (!verdicts.has(key)) {
      verdicts.set(key, judge(position));
    }
    return verdicts.get(key);
  };
}
