/** What cards are called. `app/engine/cards.py` gives the same names. */

/** @import { CardName, Words } from "../ui/language.js" */
/** @import { Position } from "./rules.js" */
/** @import { Place } from "./types.js" */
import { _, Phrase, pgettext } from "../ui/language.js";
import { isSlot } from "./notation.js";

/** @type {Record<string, string>} */
const RANK_NAMES = { A: _("Ace"), T: "10", J: _("Jack"), Q: _("Queen"), K: _("King") };
/** @type {Record<string, string>} */
const SUIT_NAMES = { c: _("clubs"), d: _("diamonds"), h: _("hearts"), s: _("spades") };
/** @type {Record<string, string>} */
const ON_CARD = {
  A: pgettext("on a card", "A"),
  T: "10",
  J: pgettext("on a card", "J"),
  Q: pgettext("on a card", "Q"),
  K: pgettext("on a card", "K"),
};

/** @param {string} card such as `Td` */
export function rankOnCard(card) {
  return ON_CARD[card[0]] ?? card[0];
}

/** @param {string} card */
export function rankName(card) {
  return RANK_NAMES[card[0]] ?? card[0];
}

/** @param {string} card */
export function cardName(card) {
  return _("{rank} of {suit}", { rank: rankName(card), suit: SUIT_NAMES[card[1]] });
}

/**
 * Names a card unambiguously: by suit, or in a one-suit game by where it lies.
 * @param {Position} position
 * @param {Place} place
 * @returns {CardName}
 */
export function nameAt(position, place) {
  const face = position.faceAt(place);
  const hasSuits = position.deal.cards.some((card) => card[1] !== face[1]);
  if (hasSuits) {
    return nameOf(face);
  }
  const plain = nameByPlace(position, place);
  return { plain, the: withArticle(plain, face[0]) };
}

/**
 * @param {string} card such as `Td`
 * @returns {CardName}
 */
export function nameOf(card) {
  const name = cardName(card);
  return { plain: pictured(card, name), the: pictured(card, String(withArticle(name, card[0]))) };
}

/**
 * @param {string} card
 * @param {string} text the words that its picture stands for
 */
function pictured(card, text) {
  return new Phrase([{ text, card }]);
}

/**
 * The slots of a row that hold the same card as this one, itself included.
 * @param {Position} position
 * @param {Place} place
 */
export function twinsOf(position, place) {
  const { slots } = position.variant;
  return slots
    .filter(({ row }) => row === slots[Number(place)].row)
    .map(({ slot }) => String(slot))
    .filter((other) => position.faceAt(other) === position.faceAt(place));
}

/**
 * @param {Position} position
 * @param {Place} place
 */
function nameByPlace(position, place) {
  const { slots } = position.variant;
  const face = position.faceAt(place);
  const rank = pictured(face, rankName(face));
  if (!isSlot(place)) {
    return _("{rank} on the waste", { rank });
  }
  const { row } = slots[Number(place)];
  const twins = twinsOf(position, place);
  const params = { rank, row: row + 1 };
  if (twins.length === 1) {
    return _("{rank} in row {row}", params);
  }
  const names = [
    _("first {rank} in row {row}", params),
    _("second {rank} in row {row}", params),
    _("third {rank} in row {row}", params),
    _("fourth {rank} in row {row}", params),
  ];
  return names[twins.indexOf(place)];
}

/**
 * @param {Words} card its name
 * @param {string} rank
 */
function withArticle(card, rank) {
  switch (rank) {
    case "A":
      return pgettext("an Ace", "the {card}", { card });
    case "J":
      return pgettext("a Jack", "the {card}", { card });
    case "Q":
      return pgettext("a Queen", "the {card}", { card });
    case "K":
      return pgettext("a King", "the {card}", { card });
    default:
      return pgettext("a number", "the {card}", { card });
  }
}
