/** @import { Drawing } from "./artwork.js" */
import { rankOnCard } from "../game/card_names.js";
import { reducedMotion } from "../ui/frames.js";
import { artworkOf } from "./artwork.js";
import { animate, TRAVEL_MS } from "./motion.js";

/**
 * Where and how a card is drawn.
 * @typedef {object} Pose
 * @property {number} x
 * @property {number} y
 * @property {number} z
 * @property {number} [angle] in degrees
 * @property {boolean} isFaceUp
 * @property {boolean} [isCovered]
 * @property {boolean} [isBuried] too deep in a pile to be seen
 * @property {boolean} [isSpent] on the cleared pile
 */

const STATES = /** @type {const} */ ([
  ["isFaceUp", "is-face-up"],
  ["isCovered", "is-covered"],
  ["isBuried", "is-buried"],
  ["isSpent", "is-spent"],
]);

/** The picture of one card. CSS transitions move it between poses. */
export class Card {
  element = document.createElement("div");
  #picture = document.createElement("div");
  #rank = document.createElement("span");
  #artwork = "";
  #translate = "";
  #landingTimer = 0;
  /** @type {Pose} */
  pose = { x: 0, y: 0, z: 0, isFaceUp: false };

  /** @param {HTMLElement} layer */
  constructor(layer) {
    this.element.className = "card";
    this.#rank.className = "rank";
    this.#rank.translate = false;
    this.#picture.className = "face";
    this.#picture.append(this.#rank);
    this.element.append(this.#picture);
    layer.append(this.element);
  }

  get isFlying() {
    return this.element.classList.contains("is-flying");
  }

  /**
   * @param {string} face such as `Td`
   * @param {Drawing} style
   */
  setFace(face, style) {
    const artwork = artworkOf(face, style);
    if (face === this.element.dataset.card && artwork === this.#artwork) {
      return;
    }
    this.#artwork = artwork;
    this.element.dataset.suit = face[1];
    this.element.dataset.card = face;
    this.#rank.textContent = rankOnCard(face);
    this.#picture.dataset.rank = rankOnCard(face);
    this.#picture.style.backgroundImage = artwork;
  }

  /** @param {{x: number, y: number}} place */
  flyTo({ x, y }) {
    if (x !== this.pose.x || y !== this.pose.y) {
      this.pose = { ...this.pose, x, y };
      this.drop();
    }
  }

  /**
   * @param {Pose} pose
   * @param {boolean} showsFlip whether to animate a change of side
   */
  setPose(pose, showsFlip) {
    const { classList, style } = this.element;
    const before = this.pose;
    this.pose = pose;
    if (pose.z !== before.z) {
      style.setProperty("--z", String(pose.z));
    }
    if (pose.angle !== before.angle) {
      style.rotate = `${pose.angle ?? 0}deg`;
    }
    for (const [state, className] of STATES) {
      if (Boolean(pose[state]) !== Boolean(before[state])) {
        classList.toggle(className);
      }
    }
    if (showsFlip && pose.isFaceUp !== before.isFaceUp && !pose.isBuried) {
      this.#flip();
    }
    if (pose.x !== before.x || pose.y !== before.y || !this.#translate) {
      this.#moveTo(pose.x, pose.y);
    }
  }

  /**
   * Offsets the card from its pose.
   * @param {number} dx
   * @param {number} dy
   */
  drag(dx, dy) {
    this.element.classList.add("is-dragged");
    this.#moveTo(this.pose.x + dx, this.pose.y + dy);
  }

  /** Moves the card to its pose, above the resting cards. */
  drop() {
    const { classList } = this.element;
    classList.remove("is-dragged");
    classList.toggle("is-flying", !reducedMotion.matches);
    this.#moveTo(this.pose.x, this.pose.y);
    clearTimeout(this.#landingTimer);
    this.#landingTimer = setTimeout(() => classList.remove("is-flying"), TRAVEL_MS);
  }

  wiggle() {
    const rotate = ["0deg", "-7deg", "6deg", "-4deg", "0deg"];
    animate(this.element, { rotate }, { id: "wiggle", duration: TRAVEL_MS });
  }

  #flip() {
    const transform = ["scaleX(0.05)", "scaleX(1)"];
    animate(this.element, { transform }, { id: "flip", duration: TRAVEL_MS, easing: "ease-out" });
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  #moveTo(x, y) {
    const translate = `${x}px ${y}px`;
    if (translate !== this.#translate) {
      this.#translate = translate;
      this.element.style.translate = translate;
    }
  }
}
