/** The game in words, for the message line and for screen readers. */

/** @import { Place } from "./types.js" */
/** @import { Position } from "./rules.js" */
import { cardName, isPair, isPileStep, isSlot, placesOf, rankName } from "./notation.js";

const list = new Intl.ListFormat("en-GB");
const ORDINALS = ["first", "second", "third", "fourth"];
const WHICH_OF = [[], [""], ["left", "right"]];

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun, plural = `${noun}s`) {
  return `${count} ${count === 1 ? noun : plural}`;
}

/** @param {number} ms */
export function asClock(ms) {
  const seconds = Math.floor(ms / 1000);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/**
 * A name that fits no other card. With one suit, that takes the card's place.
 * @param {Position} position
 * @param {Place} place
 */
export function nameAt(position, place) {
  const { variant, deal } = position;
  const face = position.faceAt(place);
  if (deal.cards.some((card) => card[1] !== face[1])) {
    return cardName(face);
  }
  if (!isSlot(place)) {
    return `${rankName(face)} on the waste`;
  }
  const { row } = variant.slots[Number(place)];
  const twins = variant.slots
    .filter((slot) => slot.row === row && position.faceAt(String(slot.slot)) === face)
    .map(({ slot }) => String(slot));
  const which = (WHICH_OF[twins.length] ?? ORDINALS)[twins.indexOf(place)];
  return `${which} ${rankName(face)} in row ${row + 1}`.trimStart();
}

/**
 * "the 7 of spades and the 2 of clubs"
 * @param {Position} position
 * @param {Place[]} places
 */
export function theCards(position, places) {
  return list.format(places.map((place) => `the ${nameAt(position, place)}`));
}

/** @param {string} text */
export function sentence(text) {
  return `${text[0].toUpperCase()}${text.slice(1)}.`;
}

/**
 * @param {Position} position
 * @param {Place} place
 */
function whereIs(position, place) {
  if (isSlot(place)) {
    return `row ${position.variant.slots[Number(place)].row + 1}`;
  }
  return place === "d" ? "face up" : "waste";
}

/**
 * A place's name as a button.
 * @param {Position} position
 * @param {Place} place
 */
export function placeLabel(position, place) {
  if (place === "deck") {
    return deckLabel(position);
  }
  if (position.cardAt(place) === null) {
    return place === "d" ? "Face up, empty" : "Waste, empty";
  }
  const state = position.coversOf(place).length > 0 ? "covered" : "free";
  return `${cardName(position.faceAt(place))}, ${whereIs(position, place)}, ${state}`;
}

/** @param {Position} position */
function deckLabel(position) {
  const deck = sentence(position.variant.deck_word).slice(0, -1);
  if (position.pileStep === "turn") {
    return `${deck}, ${counted(position.cards.deck.length, "card")}: turn a card`;
  }
  if (position.pileStep === "recycle") {
    const left = counted(position.recyclesLeft, "pass", "passes");
    return `${deck}, empty: recycle the waste${position.deal.passes ? `, ${left} left` : ""}`;
  }
  return `${deck}, used up`;
}

/**
 * @param {Position} position
 * @param {Place} place a covered card
 */
export function whatCovers(position, place) {
  const covers = position.coversOf(place);
  const verb = covers.length === 1 ? "lies" : "lie";
  return sentence(`${theCards(position, covers)} ${verb} on ${theCards(position, [place])}`);
}

/**
 * @param {Position} position
 * @param {string} step
 */
export function stepInWords(position, step) {
  if (isPileStep(step)) {
    return step === "turn" ? "turn a card" : "recycle the waste";
  }
  return `${isPair(step) ? "pair" : "take"} ${theCards(position, placesOf(step))}`;
}

/**
 * @param {Position} position
 * @param {string} step
 */
export function hintFor(position, step) {
  const deck = position.variant.deck_word;
  const how = { turn: `tap the ${deck} to `, recycle: `tap the empty ${deck} to ` }[step] ?? "";
  return `Hint: ${how}${stepInWords(position, step)}.`;
}

/**
 * Which cards a step takes and where they lie, which those who see them lit need not be told.
 * @param {Position} position
 * @param {string} step
 */
export function whereAre(position, step) {
  return !step || isPileStep(step) ? "" : sentence(cardsWithPlaces(position, placesOf(step)));
}

/**
 * What a step or an undo did, and which cards it brought into play.
 * @param {Position} before
 * @param {Position} after
 */
export function outcome(before, after) {
  const step = after.line[before.line.length];
  const freed = after.freePlaces.filter(
    (place) => !before.freePlaces.includes(place) || before.cardAt(place) !== after.cardAt(place),
  );
  const news = freed.length > 0 ? ` Now free: ${cardsWithPlaces(after, freed)}.` : "";
  if (!step) {
    return `Undone, back to ${counted(after.moves, "move")}.${news}`;
  }
  if (after.line.length > before.line.length + 1) {
    return `Moved on to ${counted(after.moves, "move")}.${news}`;
  }
  if (step === "turn") {
    return `Turned.${news}`;
  }
  if (step === "recycle") {
    const pass = after.deal.passes ? ` Pass ${after.recycles + 1} of ${after.deal.passes}.` : "";
    return `Waste recycled.${pass}${news}`;
  }
  return `Cleared ${theCards(before, placesOf(step))}.${news}`;
}

/**
 * @param {Position} position
 * @param {Place[]} places
 */
function cardsWithPlaces(position, places) {
  return places
    .map((place) => `${cardName(position.faceAt(place))}, ${whereIs(position, place)}`)
    .join("; ");
}

/** @param {Position} position */
export function freeCards(position) {
  return `Free cards: ${cardsWithPlaces(position, position.freePlaces) || "none"}. ${deckLabel(position)}.`;
}

/** @param {Position} position */
export function wholeLayout(position) {
  /** @type {string[][]} */
  const rows = [];
  for (const { slot, row } of position.variant.slots) {
    rows[row] ??= [];
    const face = position.faceAt(String(slot));
    rows[row].push(face ? cardName(face) : "gap");
  }
  return rows
    .map((names, row) => {
      const isEmpty = names.every((name) => name === "gap");
      return `Row ${row + 1}: ${isEmpty ? "cleared" : names.join(", ")}.`;
    })
    .join(" ");
}

/** @param {Date} moment shown in the device's time zone */
export function timeAndWeekday(moment) {
  if (moment.getHours() + moment.getMinutes() === 0) {
    const evening = new Date(moment.getTime() - 1);
    return `midnight on ${evening.toLocaleDateString("en", { weekday: "long" })} night`;
  }
  const time = moment.toLocaleTimeString(undefined, { hour: "numeric", minute: "2-digit" });
  const weekday = moment.toLocaleDateString("en", { weekday: "long" });
  return `${time.replace(" ", "\u00a0")} on ${weekday}`;
}
