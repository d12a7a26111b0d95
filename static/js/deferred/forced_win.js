/** Decides whether the rest of a game is forced, using only cards the player has seen. */

/** @import { Position } from "../game/rules.js" */
import { isSlot, placesOf } from "../game/notation.js";

const MAX_CARDS = 10;
/** The search runs after every step, so it gives up early. */
const MAX_POSITIONS = 200;

/**
 * Returns the remaining steps if they are forced: clearing any card that can be cleared, and
 * otherwise turning, always wins in the same number of moves, and no other play could take fewer.
 * @param {Position} start
 * @returns {string[] | null}
 */
export function forcedWin(start) {
  if (start.isWon || cardsLeft(start) > MAX_CARDS) {
    return null;
  }
  const unseen = start.recycles > 0 ? [] : start.cards.deck.filter((c) => c !== start.cardAt("d"));
  const showsUnseen = (/** @type {Position} */ position) =>
    ["d", "w"].some((place) => unseen.includes(position.cardAt(place) ?? -1));
  let budget = MAX_POSITIONS;

  /** @type {(position: Position) => Position | null} if all greedy lines win equally fast */
  const greedyWin = memoised((position) => {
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
      const win = greedyWin(position.after(step));
      first ??= win;
      if (!win || win.moves !== first?.moves) {
        return null;
      }
    }
    return first;
  });

  const win = greedyWin(start);
  if (!win) {
    return null;
  }

  /** @type {(position: Position) => boolean} assumes that any unseen card helps */
  const mayBeShorter = memoised((position) => {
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
 * Caches by position, whatever order of steps led there.
 * @template T
 * @param {(position: Position) => T} judge
 * @returns {(position: Position) => T}
 */
function memoised(judge) {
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
