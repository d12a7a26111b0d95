/** The game in words, for the status line and for screen readers. */

/** @import { Game, Place } from "./types.js" */
/** @import { Position } from "./rules.js" */
import { _, clockLocale, locale, ngettext, sentences } from "../ui/language.js";
import { cardName, nameAt, nameOf, twinsOf } from "./card_names.js";
import { isPair, isPileStep, isSlot, placesOf } from "./notation.js";

/** @param {number} count */
export function movesInWords(count) {
  return ngettext("{count} move", "{count} moves", count);
}

/** @param {number} ms */
export function formatDuration(ms) {
  const seconds = Math.floor(ms / 1000);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/**
 * @param {Position} position
 * @param {Place[]} places
 */
function namesAt(position, places) {
  return places.map((place) => nameAt(position, place));
}

/**
 * @param {Position} position
 * @param {Place} place
 */
function cardAndPlace(position, place) {
  const card = cardName(position.faceAt(place));
  if (isSlot(place)) {
    // With one suit, a row may hold the same card twice.
    if (twinsOf(position, place).length > 1) {
      return String(nameAt(position, place).plain);
    }
    return _("{card}, row {row}", { card, row: position.variant.slots[Number(place)].row + 1 });
  }
  return place === "d" ? _("{card}, face up", { card }) : _("{card}, waste", { card });
}

/**
 * The accessible name of a place's button.
 * @param {Position} position
 * @param {Place} place
 */
export function placeLabel(position, place) {
  if (place === "deck") {
    return deckLabel(position);
  }
  if (position.cardAt(place) === null) {
    return place === "d" ? _("Face up, empty") : _("Waste, empty");
  }
  const card = cardAndPlace(position, place);
  const isCovered = position.coversOf(place).length > 0;
  return isCovered ? _("{card}, covered", { card }) : _("{card}, free", { card });
}

/** @param {Position} position */
function deckLabel({ variant, pileStep, cards, deal, recyclesLeft }) {
  const deck = variant.deck_is_face_up ? _("Deck") : _("Stock");
  if (pileStep === "turn") {
    return ngettext(
      "{deck}, {count} card: turn a card",
      "{deck}, {count} cards: turn a card",
      cards.deck.length,
      { deck },
    );
  }
  if (pileStep !== "recycle") {
    return _("{deck}, used up", { deck });
  }
  if (!deal.passes) {
    return _("{deck}, empty: recycle the waste", { deck });
  }
  return ngettext(
    "{deck}, empty: recycle the waste, {count} pass left",
    "{deck}, empty: recycle the waste, {count} passes left",
    recyclesLeft,
    { deck },
  );
}

/**
 * @param {Position} position
 * @param {Place} place a covered card
 */
export function whatCovers(position, place) {
  const covers = position.coversOf(place).map((cover) => nameOf(position.faceAt(cover)));
  return _("Clear {covers:the} first.", { covers });
}

/**
 * Describes a step, to follow a label such as "Better:".
 * @param {Position} position
 * @param {string} step
 */
export function stepInWords(position, step) {
  if (isPileStep(step)) {
    return step === "turn" ? _("turn a card.") : _("recycle the waste.");
  }
  const [card, other] = namesAt(position, placesOf(step));
  return isPair(step)
    ? _("pair {card:the} and {other:the}.", { card, other })
    : _("take {card:the}.", { card });
}

/**
 * @param {Position} position
 * @param {string} step
 */
export function playedInWords(position, step) {
  if (step === "recycle") {
    return _("You recycled the waste.");
  }
  if (step === "turn") {
    const passed = position.faceAt("d") || position.faceAt("w");
    return passed
      ? _("You turned past {card:the}.", { card: nameOf(passed) })
      : _("You turned up {card:the}.", { card: nameOf(position.after(step).faceAt("w")) });
  }
  const [card, other] = namesAt(position, placesOf(step));
  return isPair(step)
    ? _("You paired {card:the} and {other:the}.", { card, other })
    : _("You took {card:the}.", { card });
}

/**
 * Says why two cards do not pair.
 * @param {Position} position
 * @param {Place[]} places
 */
export function mismatchOf(position, places) {
  const [card, other] = places.map((place) => nameOf(position.faceAt(place)));
  return position.variant.partners.A === "A"
    ? _("{card:The} and {other:the} don’t match.", { card, other })
    : _("{card:The} and {other:the} don’t total 13.", { card, other });
}

/**
 * Lists a step's cards and their places, for screen readers.
 * @param {Position} position
 * @param {string} step
 */
export function describePlaces(position, step) {
  return !step || isPileStep(step) ? "" : `${cardsWithPlaces(position, placesOf(step))}.`;
}

/**
 * Says what a step or an undo did, and which cards it freed.
 * @param {Position} before
 * @param {Position} after
 */
export function outcome(before, after) {
  const freed = after.freePlaces.filter(
    (place) => !before.freePlaces.includes(place) || before.cardAt(place) !== after.cardAt(place),
  );
  const news =
    freed.length > 0 && _("Now free: {cards}.", { cards: cardsWithPlaces(after, freed) });
  return sentences(whatHappened(before, after), news);
}

/**
 * @param {Position} before
 * @param {Position} after
 */
function whatHappened(before, { line, moves, recycles, deal: { passes } }) {
  const step = line[before.line.length];
  if (!step) {
    return ngettext("Undone, back to {count} move.", "Undone, back to {count} moves.", moves);
  }
  if (line.length > before.line.length + 1) {
    return ngettext("Moved on to {count} move.", "Moved on to {count} moves.", moves);
  }
  if (step === "turn") {
    return _("Turned.");
  }
  if (step === "recycle") {
    const pass = passes && _("Pass {pass} of {passes}.", { pass: recycles + 1, passes });
    return sentences(_("Waste recycled."), pass);
  }
  return _("Cleared {cards:the}.", { cards: namesAt(before, placesOf(step)) });
}

/**
 * @param {Position} position
 * @param {Place[]} places
 */
function cardsWithPlaces(position, places) {
  return places.map((place) => cardAndPlace(position, place)).join("; ");
}

/** @param {Position} position */
export function freeCards(position) {
  const cards = cardsWithPlaces(position, position.freePlaces);
  const free = cards ? _("Free cards: {cards}.", { cards }) : _("Free cards: none.");
  return sentences(free, `${deckLabel(position)}.`);
}

/** @param {Position} position */
export function wholeLayout(position) {
  /** @type {string[][]} */
  const rows = [];
  for (const { slot, row } of position.variant.slots) {
    rows[row] ??= [];
    rows[row].push(position.faceAt(String(slot)));
  }
  return sentences(
    ...rows.map((faces, index) => {
      const row = index + 1;
      // Translators: a place in a row whose card has gone.
      const gap = _("gap");
      const cards = faces.map((face) => (face ? cardName(face) : gap));
      return faces.some(Boolean)
        ? _("Row {row}: {cards:list}.", { row, cards })
        : _("Row {row}: cleared.", { row });
    }),
  );
}

/** @param {Game} game */
export function rulesInWords({ level, passes }) {
  /** @type {Record<string, string>} */
  const names = {
    easy: _("Easy"),
    medium: _("Medium"),
    hard: _("Hard"),
    1: _("One pass"),
    3: _("Three passes"),
  };
  return names[String(level ?? passes)] ?? _("Own deal");
}

/**
 * A daily's date, or another game's level.
 * @param {Game} game
 * @param {string} today
 */
export function kindInWords(game, today) {
  return game.date ? dateInWords(game.date, today) : rulesInWords(game);
}

/**
 * @param {string} date such as 2026-03-14
 * @param {string} today a date of any other year is given with its year
 */
export function dateInWords(date, today = date) {
  const year = date.slice(0, 4) === today.slice(0, 4) ? undefined : "numeric";
  const form = /** @type {const} */ ({ day: "numeric", month: "long", year, timeZone: "UTC" });
  return new Date(date).toLocaleDateString(locale, form);
}

/** @param {Date} moment shown in the device's time zone */
export function timeOfDay(moment) {
  return moment.toLocaleTimeString(clockLocale, { hour: "numeric", minute: "2-digit" });
}

/** @param {Date} moment */
export function timeAndWeekday(moment) {
  const isMidnight = moment.getHours() + moment.getMinutes() === 0;
  const day = new Date(moment.getTime() - Number(isMidnight));
  const weekday = day.toLocaleDateString(locale, { weekday: "long" });
  if (isMidnight) {
    // Translators: the midnight that ends that day. It is the {time} of other messages.
    return _("midnight on {weekday} night", { weekday });
  }
  // Translators: the {time} of other messages, which put "at", "by" or "before" ahead of it.
  return _("{clock} on {weekday}", { clock: timeOfDay(moment).replace(" ", "\u00a0"), weekday });
}
