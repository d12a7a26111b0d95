/** The win animation. All keyframes are precomputed, so no script runs during it. */

/** @import { Card, Pose } from "../board/card.js" */
/** @import { Room } from "../board/poses.js" */
import { animate } from "../board/motion.js";

/**
 * Gives a card's x and y, as fractions of the table, and its angle in degrees.
 * @typedef {(time: number, index: number) => [number, number, number]} Path time runs from 0 to 1
 * @typedef {{path: Path, flightMs: number, delayOf: (index: number) => number}} Kind
 */

const KEYFRAMES = 24;
/** The fractions of a flight spent blending from the old pose and into the new. */
const TAKE_OFF = 0.14;
const LANDING = 0.2;
const TURN = 2 * Math.PI;
const SUIT = 13;

const { abs, cos, floor, sin } = Math;
/** Spreads the cards evenly from 0 to 1, with no two neighbours alike. */
const scatter = (/** @type {number} */ index) => (index * 0.618) % 1;
const oneByOne = (/** @type {number} */ index) => index * 22;

/** @type {Kind} two streams that bounce across the table */
const bounce = {
  flightMs: 1900,
  delayOf: oneByOne,
  path(time, index) {
    const height = abs(sin(time * 1.25 * TURN)) * (1 - 0.6 * time);
    return [index % 2 ? time : 1 - time, 1 - height, 0];
  },
};

/** @type {Kind} */
const fountain = {
  flightMs: 1600,
  delayOf: (index) => index * 27,
  path(time, index) {
    const aim = 2 * scatter(index) - 1;
    const height = (1 - 0.3 * abs(aim)) * (1 - (2.2 * time - 1.1) ** 2);
    return [0.5 + 0.7 * aim * time, 1 - height, 360 * aim * time];
  },
};

/** @type {Kind} */
const spiral = {
  flightMs: 1900,
  delayOf: oneByOne,
  path(time, index) {
    const turns = index / (4 * SUIT) + 1 - LANDING - time;
    const radius = 0.65 * time;
    return [0.5 + radius * sin(turns * TURN), 0.5 - radius * cos(turns * TURN), 360 * turns];
  },
};

/** @type {Kind} four rockets, each of which bursts into a ring */
const fireworks = {
  flightMs: 2100,
  delayOf: (index) => floor(index / SUIT) * 450,
  path(time, index) {
    const rocket = floor(index / SUIT);
    const turns = (index % SUIT) / SUIT + time / 4;
    const burst = 1 - (1 - Math.max(0, time - 0.2)) ** 5;
    const x = [0.3, 0.7, 0.35, 0.65][rocket] + 0.36 * burst * sin(turns * TURN);
    const y = [0.3, 0.35, 0.65, 0.6][rocket] - 0.3 * burst * cos(turns * TURN);
    return [x, y, 360 * turns * burst];
  },
};

/** @type {Kind} the cards draw both halves of a heart */
const heart = {
  flightMs: 2300,
  delayOf: (index) => index * 24,
  path(time, index) {
    const side = index % 2 ? 1 : -1;
    const along = (1 - ease((time - 0.1) / 0.75)) * Math.PI;
    const up = 13 * cos(along) - 5 * cos(2 * along) - 2 * cos(3 * along) - cos(4 * along);
    return [0.5 + 0.5 * side * sin(along) ** 3, (12 - up) / 29, 360 * side * time];
  },
};

const USUAL = [bounce, fountain, spiral];
const GRAND = [fireworks, heart];

/**
 * Flies each card from where it lay to the pose that it now has.
 * @param {{card: Card, from: Pose}[]} flights in order
 * @param {Room} room
 * @param {{isGrand: boolean, seed: number}} choice
 * @returns {Animation[]}
 */
export function cascade(flights, room, { isGrand, seed }) {
  const kinds = isGrand ? GRAND : USUAL;
  const { path, flightMs, delayOf } = kinds[seed % kinds.length];
  return flights.flatMap(({ card, from }, index) => {
    const { x, y, angle = 0 } = card.pose;
    // Land with the least rotation.
    const lastAngle = angle + 360 * Math.round((path(1 - LANDING, index)[2] - angle) / 360);
    const keyframes = Array.from({ length: KEYFRAMES + 1 }, (_, frame) => {
      const time = frame / KEYFRAMES;
      const [across, down, turn] = path(time, index);
      const blend = (/** @type {number[]} */ ...[start, middle, end]) =>
        mix(mix(start, middle, time / TAKE_OFF), end, (time - 1) / LANDING + 1);
      const left = blend(from.x, room.x + across * room.width, x);
      const top = blend(from.y, room.y + down * room.height, y);
      return { translate: `${left}px ${top}px`, rotate: `${blend(0, turn, lastAngle)}deg` };
    });
    const timing = { id: "cascade", duration: flightMs, delay: delayOf(index) };
    return animate(card.element, keyframes, { ...timing, fill: "backwards" }) ?? [];
  });
}

/**
 * @param {number} from
 * @param {number} to
 * @param {number} progress
 */
function mix(from, to, progress) {
  return from + (to - from) * ease(progress);
}

/** @param {number} progress clamped to 0..1 */
function ease(progress) {
  const clamped = Math.min(Math.max(progress, 0), 1);
  return clamped * clamped * (3 - 2 * clamped);
}
