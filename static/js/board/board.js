/** @import { Place } from "../game/types.js" */
/** @import { Scene } from "../game/scene.js" */
import { isSameLine } from "../game/notation.js";
import { one } from "../ui/dom.js";
import { Card } from "./card.js";
import { FocusRing } from "./focus.js";
import { spread, TRAVEL_MS } from "./motion.js";
import { Places } from "./places.js";
import { posesOf } from "./poses.js";

/**
 * What is picked out on the table.
 * @typedef {object} Marks
 * @property {Place | null} selected
 * @property {Place[]} hinted
 * @property {Place[]} blocking
 * @property {Place[]} [played] in a review, the step that was taken here
 */

/** Draws scenes. All motion is the difference between one scene and the next. */
export class Board {
  #layer = one("#cards");
  #cards;
  #isFanned;
  /** @type {Animation[]} */
  #spreading = [];

  /** @param {Scene} scene */
  constructor(scene) {
    const { variant } = scene;
    const length = variant.slots.length + variant.deck_size;
    this.scene = scene;
    this.#isFanned = scene.status === "won";
    this.places = new Places(variant);
    this.focus = new FocusRing(this.places);
    this.#cards = Array.from({ length }, () => new Card(this.#layer));
    this.#fit();
    new ResizeObserver(() => this.#fit()).observe(one("#table"));
    if (scene.game.version === 0 && scene.line.length === 0) {
      const layout = this.#cards.slice(0, variant.slots.length);
      layout.sort((first, second) => first.pose.z - second.pose.z);
      this.#spreading = spread(layout, this.places.box("deck"));
    }
  }

  /**
   * @param {Scene} scene
   * @param {Marks} marks
   */
  show(scene, marks) {
    const before = this.scene;
    this.scene = scene;
    if (!isSameLine(scene.line, before.line)) {
      this.#finishSpreading();
    }
    this.#pose(true);
    this.#mark("is-selected", marks.selected ? [marks.selected] : (marks.played ?? []));
    this.#mark("is-hinted", marks.hinted);
    this.#mark("is-blocking", marks.blocking);
    this.focus.follow(scene);
    this.places.describe(scene, marks.selected);
    this.focus.restore();
    if (scene.status === "won" && before.status !== "won") {
      setTimeout(() => this.#celebrate(), TRAVEL_MS);
    }
  }

  /**
   * @param {Place} place
   * @returns {Card | undefined}
   */
  cardAt(place) {
    return this.#cards[this.scene.cardAt(place) ?? -1];
  }

  /** Runs once the last pair has landed. */
  #celebrate() {
    this.#isFanned = true;
    this.#pose(false);
    const cleared = this.scene.cards.cleared.map((card) => this.#cards[card]);
    spread(cleared, this.places.box("cleared"));
  }

  /** Puts the cards in place at once, for a new size of table. */
  #fit() {
    this.places.measure();
    this.#layer.classList.add("is-still");
    this.#pose(false);
    // Reading a box applies the poses now, while transitions are off.
    this.#layer.getBoundingClientRect();
    this.#layer.classList.remove("is-still");
  }

  /** @param {boolean} isTravelling */
  #pose(isTravelling) {
    posesOf(this.scene, this.places, this.#isFanned).forEach((pose, number) => {
      const face = this.scene.faces.get(number);
      if (face) {
        this.#cards[number].setFace(face);
      }
      this.#cards[number].setPose(pose, isTravelling);
    });
  }

  /**
   * @param {string} className
   * @param {Place[]} places
   */
  #mark(className, places) {
    const marked = places.map((place) => this.cardAt(place));
    for (const card of this.#cards) {
      card.element.classList.toggle(className, marked.includes(card));
    }
    this.places.buttons.get("deck")?.classList.toggle(className, places.includes("deck"));
  }

  #finishSpreading() {
    for (const animation of this.#spreading.splice(0)) {
      animation.finish();
    }
  }
}
