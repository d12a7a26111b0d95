/** Taps and drags, by mouse, touch or pen. */

/** @import { Place } from "../game/types.js" */
/** @import { Board } from "./board.js" */
/** @import { Card } from "./card.js" */
/** @import { Box } from "./places.js" */
import { closestTarget } from "../ui/dom.js";

const DRAG_THRESHOLD_PX = 8;
const TAP_WITHIN_PX = 12;
const CLICK_ECHO_MS = 500;

/**
 * @typedef {object} Gestures
 * @property {(place: Place) => void} tap
 * @property {(from: Place, onto: Place[]) => void} drop with candidate targets, likeliest first
 * @property {() => void} tapBackground
 *
 * @typedef {{place: Place, x: number, y: number, card?: Card}} Press
 */

/**
 * @param {Board} board
 * @param {Gestures} gestures
 * @param {AbortSignal} signal
 */
export function listenToPointers(board, gestures, signal) {
  /**
   * @template {keyof HTMLElementEventMap} Type
   * @param {Type} type
   * @param {(event: HTMLElementEventMap[Type]) => void} listener
   */
  const on = (type, listener) => board.element.addEventListener(type, listener, { signal });
  /** @type {Map<number, Press>} two thumbs may be down at once */
  const presses = new Map();
  let releasedAt = -Infinity;

  on("pointerdown", (event) => {
    const button = closestTarget(event, "button[data-place]");
    if (button?.dataset.place && event.button === 0) {
      button.setPointerCapture(event.pointerId);
      presses.set(event.pointerId, { place: button.dataset.place, x: event.x, y: event.y });
    } else if (!closestTarget(event, "button, a, .panel")) {
      gestures.tapBackground();
    }
  });

  on("pointermove", (event) => {
    const press = presses.get(event.pointerId);
    if (!press) {
      return;
    }
    const [dx, dy] = [event.x - press.x, event.y - press.y];
    if (
      Math.hypot(dx, dy) >= DRAG_THRESHOLD_PX &&
      board.position.freePlaces.includes(press.place)
    ) {
      press.card ??= board.cardAt(press.place);
    }
    press.card?.drag(dx, dy);
  });

  on("pointerup", (event) => {
    const press = presses.get(event.pointerId);
    if (!press) {
      return;
    }
    presses.delete(event.pointerId);
    releasedAt = event.timeStamp;
    press.card?.drop();
    // A second finger may have moved this card during the drag.
    if (press.card && board.cardAt(press.place) !== press.card) {
      return;
    }
    const isUnderPointer = (/** @type {Place} */ place) => board.places.contains(place, event);
    const isNear = Math.hypot(event.x - press.x, event.y - press.y) <= TAP_WITHIN_PX;
    if (press.place === "deck" || isNear || isUnderPointer(press.place)) {
      gestures.tap(press.place);
    } else if (press.card) {
      const targets = [...new Set([...board.position.freePlaces, "w", "cleared"])];
      const { x, y, ...size } = board.places.box(press.place);
      const held = { x: x + event.x - press.x, y: y + event.y - press.y, ...size };
      const onto = [targets.find(isUnderPointer), mostOverlapped(board, held, targets)];
      gestures.drop(
        press.place,
        onto.flatMap((place) => (place && place !== press.place ? [place] : [])),
      );
    }
  });

  on("pointercancel", (event) => {
    presses.get(event.pointerId)?.card?.drop();
    presses.delete(event.pointerId);
  });

  // Screen readers and switches click without a pointer. A real tap's own click is ignored.
  on("click", (event) => {
    const place = closestTarget(event, "button[data-place]")?.dataset.place;
    if (place && event.timeStamp - releasedAt > CLICK_ECHO_MS) {
      gestures.tap(place);
    }
  });

  // Suppress the emulated mouse events, which would delay the tap's first frame.
  on("touchend", (event) => {
    if (event.cancelable && closestTarget(event, "button[data-place]")) {
      event.preventDefault();
    }
  });

  // A long press would open the phone's menu in the middle of a drag.
  on("contextmenu", (event) => {
    if (presses.size > 0) {
      event.preventDefault();
    }
  });
}

/**
 * @param {Board} board
 * @param {Box} held
 * @param {Place[]} targets
 */
function mostOverlapped(board, held, targets) {
  const share = (/** @type {Place} */ place) => overlap(held, board.places.box(place));
  const [best] = targets.toSorted((first, second) => share(second) - share(first));
  return share(best) > 0 ? best : undefined;
}

/**
 * The share of a card's area that two cards have in common.
 * @param {Box} first
 * @param {Box} second
 */
function overlap(first, second) {
  const across = Math.max(0, 1 - Math.abs(first.x - second.x) / first.width);
  const down = Math.max(0, 1 - Math.abs(first.y - second.y) / first.height);
  return across * down;
}
