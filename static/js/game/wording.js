/** The game in words, for the message line and for screen readers. */

/** @import { Place } from "./types.js" */
/** @import { Scene } from "./scene.js" */
import { cardName, isPileStep, isSlot, placesOf, rankName } from "./notation.js";

const list = new Intl.ListFormat("en-GB");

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
 * @param {Scene} scene
 * @param {Place} place
 */
export function nameAt(scene, place) {
  const face = scene.faceAt(place);
  return face ? cardName(face) : "card being turned";
}

/**
 * "the 7 of spades and the 2 of clubs"
 * @param {Scene} scene
 * @param {Place[]} places
 */
export function theCards(scene, places) {
  return list.format(places.map((place) => `the ${nameAt(scene, place)}`));
}

/** @param {string} text */
export function sentence(text) {
  return `${text[0].toUpperCase()}${text.slice(1)}.`;
}

/**
 * @param {Scene} scene
 * @param {Place} place
 */
function whereIs(scene, place) {
  if (isSlot(place)) {
    return `row ${scene.variant.slots[Number(place)].row + 1}`;
  }
  return place === "d" ? "face up" : "waste";
}

/**
 * "row 3 and waste"
 * @param {Scene} scene
 * @param {string} step
 */
export function wheres(scene, step) {
  return list.format(placesOf(step).map((place) => whereIs(scene, place)));
}

/**
 * A place's name as a button.
 * @param {Scene} scene
 * @param {Place} place
 */
export function placeLabel(scene, place) {
  if (place === "deck") {
    return deckLabel(scene);
  }
  if (scene.cardAt(place) === null) {
    return place === "d" ? "Face up, empty" : "Waste, empty";
  }
  const state = scene.coversOf(place).length > 0 ? "covered" : "free";
  return `${nameAt(scene, place)}, ${whereIs(scene, place)}, ${state}`;
}

/** @param {Scene} scene */
function deckLabel(scene) {
  const deck = sentence(scene.variant.deck_word).slice(0, -1);
  if (scene.pileStep === "turn") {
    return `${deck}, ${counted(scene.cards.deck.length, "card")}: turn a card`;
  }
  if (scene.pileStep === "recycle") {
    const left = counted(scene.recyclesLeft, "pass", "passes");
    return `${deck}, empty: recycle the waste${scene.game.passes ? `, ${left} left` : ""}`;
  }
  return `${deck}, used up`;
}

/**
 * @param {Scene} scene
 * @param {Place} place a covered card
 */
export function whatCovers(scene, place) {
  const covers = scene.coversOf(place);
  const verb = covers.length === 1 ? "lies" : "lie";
  return sentence(`${theCards(scene, covers)} ${verb} on ${theCards(scene, [place])}`);
}

/**
 * @param {Scene} scene
 * @param {string} step
 */
export function stepInWords(scene, step) {
  if (isPileStep(step)) {
    return step === "turn" ? "turn a card" : "recycle the waste";
  }
  const [first, second] = placesOf(step).map((place) => rankName(scene.faceAt(place) ?? "?"));
  if (!second) {
    return `take the ${first}`;
  }
  return first === second ? `pair the two ${first}s` : `pair the ${first} and the ${second}`;
}

/**
 * @param {Scene} scene
 * @param {string} step
 */
export function hintFor(scene, step) {
  const deck = scene.variant.deck_word;
  const how = { turn: `tap the ${deck} to `, recycle: `tap the empty ${deck} to ` }[step] ?? "";
  return `Hint: ${how}${stepInWords(scene, step)}.`;
}

/**
 * Which cards a step takes and where they lie, which those who see them lit need not be told.
 * @param {Scene} scene
 * @param {string} step
 */
export function whereAre(scene, step) {
  return isPileStep(step) ? "" : sentence(cardsWithPlaces(scene, placesOf(step)));
}

/**
 * What a step or an undo did, and which cards it brought into play.
 * @param {Scene} before
 * @param {Scene} after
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
  if (step === "turn") {
    return `Turned.${news}`;
  }
  if (step === "recycle") {
    const pass = after.game.passes ? ` Pass ${after.recycles + 1} of ${after.game.passes}.` : "";
    return `Waste recycled.${pass}${news}`;
  }
  return `Cleared ${theCards(before, placesOf(step))}.${news}`;
}

/**
 * @param {Scene} scene
 * @param {Place[]} places
 */
function cardsWithPlaces(scene, places) {
  return places.map((place) => `${nameAt(scene, place)}, ${whereIs(scene, place)}`).join("; ");
}

/** @param {Scene} scene */
export function freeCards(scene) {
  return `Free cards: ${cardsWithPlaces(scene, scene.freePlaces) || "none"}. ${deckLabel(scene)}.`;
}

/** @param {Scene} scene */
export function wholeLayout(scene) {
  /** @type {string[][]} */
  const rows = [];
  for (const { slot, row } of scene.variant.slots) {
    rows[row] ??= [];
    rows[row].push(scene.cardAt(String(slot)) === null ? "gap" : nameAt(scene, String(slot)));
  }
  return rows
    .map((names, row) => {
      const isEmpty = names.every((name) => name === "gap");
      return `Row ${row + 1}: ${isEmpty ? "cleared" : names.join(", ")}.`;
    })
    .join(" ");
}
