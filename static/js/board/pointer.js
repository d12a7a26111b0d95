/** Taps and drags, by mouse, touch or pen. */

/** @import { Place } from "../game/types.js" */
/** @import { Board } from "./board.js" */
/** @import { Card } from "./card.js" */
/** @import { Box } from "./places.js" */
import { targetOf } from "../ui/dom.js";

const TAP_SLOP_PX = 8;
const LEAST_OVERLAP = 1 / 2;
const CLICK_ECHO_MS = 500;

/**
 * @typedef {object} Gestures
 * @property {(place: Place) => void} tap
 * @property {(from: Place, onto: Place | "cleared") => void} drop
 * @property {() => void} tapFelt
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
    const button = targetOf(event, "button[data-place]");
    if (button?.dataset.place && event.button === 0) {
      button.setPointerCapture(event.pointerId);
      presses.set(event.pointerId, { place: button.dataset.place, x: event.x, y: event.y });
    } else if (!targetOf(event, "button, a, .panel")) {
      gestures.tapFelt();
    }
  });

  on("pointermove", (event) => {
    const press = presses.get(event.pointerId);
    if (!press) {
      return;
    }
    const [dx, dy] = [event.x - press.x, event.y - press.y];
    if (Math.hypot(dx, dy) >= TAP_SLOP_PX && board.position.freePlaces.includes(press.place)) {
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
    const [dx, dy] = [event.x - press.x, event.y - press.y];
    if (press.card) {
      // The other thumb may have turned this card away meanwhile.
      const isStillThere = board.cardAt(press.place) === press.card;
      const onto = isStillThere ? mostOverlapped(board, press.place, dx, dy) : undefined;
      press.card.drop();
      if (onto) {
        gestures.drop(press.place, onto);
      }
    } else if (press.place === "deck" || Math.hypot(dx, dy) < board.places.box(press.place).width) {
      gestures.tap(press.place);
    }
  });

  on("pointercancel", (event) => {
    presses.get(event.pointerId)?.card?.drop();
    presses.delete(event.pointerId);
  });

  // Screen readers and switches click without a pointer. A real tap's own click is ignored.
  on("click", (event) => {
    const place = targetOf(event, "button[data-place]")?.dataset.place;
    if (place && event.timeStamp - releasedAt > CLICK_ECHO_MS) {
      gestures.tap(place);
    }
  });

  // The tap is handled by now; the mouse events that would mimic it only delay its first frame.
  on("touchend", (event) => {
    if (event.cancelable && targetOf(event, "button[data-place]")) {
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
 * The free card, or the cleared pile, that a dragged card mostly lies on.
 * @param {Board} board
 * @param {Place} from
 * @param {number} dx
 * @param {number} dy
 */
function mostOverlapped(board, from, dx, dy) {
  const home = board.places.box(from);
  const held = { ...home, x: home.x + dx, y: home.y + dy };
  const share = (/** @type {Place} */ place) => overlap(held, board.places.box(place));
  const [best] = [...board.position.freePlaces, "cleared"].sort((a, b) => share(b) - share(a));
  return best !== from && share(best) >= LEAST_OVERLAP ? best : undefined;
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
