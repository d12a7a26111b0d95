/** A step is `turn`, `recycle`, a King's place (`21`) or a pair's (`21+w`). A line lists steps. */

/** @import { Place } from "./types.js" */

/** @param {string} step */
export function isPileStep(step) {
  return step === "turn" || step === "recycle";
}

/** @param {string} step */
export function isPair(step) {
  return step.includes("+");
}

/**
 * @param {string} step
 * @returns {Place[]} the places whose cards it removes
 */
export function placesOf(step) {
  return isPileStep(step) ? [] : step.split("+");
}

/**
 * @param {string} step
 * @returns {Place[]} where a player would tap to take it
 */
export function placesToLight(step) {
  return isPileStep(step) ? ["deck"] : placesOf(step).filter(Boolean);
}

/** @param {Place} place */
export function isSlot(place) {
  return /^\d+$/.test(place);
}

/**
 * @param {string[]} first
 * @param {string[]} second
 */
export function isSameLine(first, second) {
  return first.join(" ") === second.join(" ");
}
