/** @import { Place } from "../game/types.js" */
/** @import { Board } from "./board.js" */
import { closestTarget } from "../ui/dom.js";

/**
 * @typedef {object} Keys
 * @property {(place: Place) => void} tap
 * @property {() => void} escape
 * @property {() => void} undo
 * @property {() => void} redo
 * @property {Record<string, () => void>} letters
 */

/**
 * @param {Board} board
 * @param {Keys} keys
 * @param {AbortSignal} signal
 */
export function listenToKeys(board, keys, signal) {
  const onKeyDown = (/** @type {KeyboardEvent} */ event) => {
    const action = closestTarget(event, "dialog, input") ? null : actionFor(event, board, keys);
    if (action) {
      event.preventDefault();
      action();
    }
  };
  // Firefox clicks a button on Space's keyup, even if the keydown was prevented.
  const onKeyUp = (/** @type {KeyboardEvent} */ event) => {
    if (event.key === " " && closestTarget(event, "[data-place]")) {
      event.preventDefault();
    }
  };
  document.addEventListener("keydown", onKeyDown, { signal });
  document.addEventListener("keyup", onKeyUp, { signal });
}

/**
 * @param {KeyboardEvent} event
 * @param {Board} board
 * @param {Keys} keys
 * @returns {(() => void) | null | undefined}
 */
function actionFor(event, board, keys) {
  const place = closestTarget(event, "[data-place]")?.dataset.place;
  const isOnOtherControl = !place && closestTarget(event, "button, a");
  if (event.ctrlKey || event.metaKey || event.altKey) {
    const chords = {
      z: event.shiftKey ? keys.redo : keys.undo,
      y: event.ctrlKey ? keys.redo : null,
    };
    return event.altKey ? null : new Map(Object.entries(chords)).get(letterOf(event));
  }
  // A held key may turn through the deck, but must not spend a pass or toggle a card.
  if (
    event.repeat &&
    (event.key === "Enter" || (event.key === " " && board.position.pileStep !== "turn"))
  ) {
    return () => {};
  }
  if (event.repeat && letterOf(event) !== "u" && letterOf(event) in keys.letters) {
    return null;
  }
  if (event.key.startsWith("Arrow")) {
    return () => board.focus.move(event.key);
  }
  switch (event.key) {
    case "Enter":
      return place ? () => keys.tap(place) : null;
    case " ":
      return isOnOtherControl ? null : () => keys.tap("deck");
    case "Escape":
      return keys.escape;
    default:
      return keys.letters[letterOf(event)];
  }
}

/**
 * Returns the key in lower case, or its QWERTY letter on a non-Latin keyboard.
 * @param {KeyboardEvent} event
 */
export function letterOf({ key, code }) {
  const isLatin = /^[ -~\p{Script=Latin}]$/u.test(key);
  return (!isLatin && code.startsWith("Key") ? code.slice(3) : key).toLowerCase();
}
