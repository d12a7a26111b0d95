import { one } from "../ui/dom.js";
import { animate, TRAVEL_MS } from "./motion.js";

const IN_FLIGHT_Z = 400;

/**
 * How a card should lie.
 * @typedef {object} Pose
 * @property {number} x
 * @property {number} y
 * @property {number} z
 * @property {number} [angle] in degrees
 * @property {boolean} isFaceUp
 * @property {boolean} [isCovered]
 * @property {boolean} [isBuried]
 * @property {boolean} [isSpent] on the cleared pile
 */

/** The picture of one card. CSS transitions carry it from one pose to the next. */
export class Card {
  #face = "";
  #translate = "";
  /** @type {Pose} */
  pose = { x: 0, y: 0, z: 0, isFaceUp: false };

  /** @param {HTMLElement} layer */
  constructor(layer) {
    /** @type {HTMLTemplateElement} */
    const template = one("#card-template");
    this.element = one(".card", document.importNode(template.content, true));
    layer.append(this.element);
  }

  /** @param {string} face such as `Td` */
  setFace(face) {
    if (face === this.#face) {
      return;
    }
    this.#face = face;
    const [rank, suit] = face;
    const pip = "JQK".includes(rank) ? `court-${rank}` : `suit-${suit}`;
    this.element.dataset.suit = suit;
    this.element.dataset.card = face;
    one(".rank", this.element).textContent = rank === "T" ? "10" : rank;
    one(".suit use", this.element).setAttribute("href", `#suit-${suit}`);
    one(".pip use", this.element).setAttribute("href", `#${pip}`);
  }

  /**
   * @param {Pose} pose
   * @param {boolean} isTravelling whether a change of place is a flight rather than a jump
   */
  setPose(pose, isTravelling) {
    const { classList, style } = this.element;
    if (pose.z !== this.pose.z) {
      style.setProperty("--z", String(pose.z));
    }
    if (pose.angle !== this.pose.angle) {
      style.rotate = `${pose.angle ?? 0}deg`;
    }
    classList.toggle("is-face-up", pose.isFaceUp);
    classList.toggle("is-covered", Boolean(pose.isCovered));
    classList.toggle("is-buried", Boolean(pose.isBuried));
    classList.toggle("is-spent", Boolean(pose.isSpent));
    const hasMoved = pose.x !== this.pose.x || pose.y !== this.pose.y;
    this.pose = pose;
    if (hasMoved && isTravelling) {
      this.drop();
    } else if (!classList.contains("is-dragged")) {
      this.#moveTo(pose.x, pose.y);
    }
  }

  /**
   * Holds the card this far from its place.
   * @param {number} dx
   * @param {number} dy
   */
  drag(dx, dy) {
    this.element.classList.add("is-dragged");
    this.#moveTo(this.pose.x + dx, this.pose.y + dy);
  }

  /** Lets it fly to its place, above the cards at rest. */
  drop() {
    const zIndex = IN_FLIGHT_Z + this.pose.z;
    this.element.classList.remove("is-dragged");
    this.#moveTo(this.pose.x, this.pose.y);
    animate(this.element, { zIndex: [zIndex, zIndex] }, { duration: TRAVEL_MS });
  }

  wiggle() {
    const rotate = ["0deg", "-7deg", "6deg", "-4deg", "0deg"];
    animate(this.element, { rotate }, { id: "wiggle", duration: TRAVEL_MS });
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
