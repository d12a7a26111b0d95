/** @import { Game, Variant } from "../game/types.js" */
/** @import { Tour } from "./tour.js" */
import { Board } from "../board/board.js";
import { facesIn } from "../game/arrangement.js";
import { placesToLight } from "../game/notation.js";
import { Scene } from "../game/scene.js";
import { whereAre } from "../game/wording.js";
import { Counts } from "../table/counts.js";
import { Voice } from "../table/voice.js";
import { all, one, setAttribute } from "../ui/dom.js";
import { commentOn } from "./commentary.js";
import { drawFindings, pointAt } from "./findings.js";

const STEP_MS = { turn: 550, removal: 1100, slip: 2800 };

/** Shows one position of a tour on the board, with its next step picked out. */
export class Viewer {
  voice = new Voice();
  index = 0;
  /** @type {Tour | null} */
  tour = null;
  #counts;
  #timer = 0;

  /**
   * @param {Variant} variant
   * @param {Game} game
   */
  constructor(variant, game) {
    const faces = facesIn(variant, game);
    const waiting = new Scene(variant, { ...game, status: "playing", version: 1 }, [], faces);
    this.board = new Board(waiting);
    this.#counts = new Counts(waiting, 0);
    // Nothing can be played here, so the cards are no buttons to stop at.
    for (const part of all("#layout, .tray")) {
      part.inert = true;
    }
    this.board.show(waiting, { selected: null, hinted: [], blocking: [] });
    this.#counts.show(waiting);
    one("#table").dataset.status = "review";
  }

  /** @param {Tour} tour */
  follow(tour) {
    this.tour = tour;
    drawFindings(tour);
    this.goTo(Math.max(tour.fatalIndex, 0));
  }

  /** @param {number} index */
  goTo(index) {
    this.#setTimer(0);
    this.#show(index);
  }

  togglePlaying() {
    if (this.#timer) {
      this.#setTimer(0);
    } else if (this.tour) {
      this.#playFrom(this.tour, this.index === this.tour.length ? 0 : this.index);
    }
  }

  /** Whether a practice game could start here and be won. */
  get canTry() {
    const { tour, index, board } = this;
    return tour !== null && (tour.isPar || !(tour.isLostAt(index) || board.scene.isCleared));
  }

  /**
   * @param {Tour} tour
   * @param {number} index
   */
  #playFrom(tour, index) {
    this.#show(index);
    const next = tour.steps[index];
    if (!next) {
      this.#setTimer(0);
      return;
    }
    const pace = next.better ? "slip" : next.step === "turn" ? "turn" : "removal";
    this.#setTimer(setTimeout(() => this.#playFrom(tour, index + 1), STEP_MS[pace]));
  }

  /** @param {number} timer */
  #setTimer(timer) {
    clearTimeout(this.#timer);
    this.#timer = timer;
    one(".review").dataset.playing = String(timer !== 0);
  }

  /** @param {number} wanted */
  #show(wanted) {
    const { tour } = this;
    if (!tour) {
      return;
    }
    this.index = Math.max(0, Math.min(wanted, tour.length));
    const scene = tour.sceneAt(this.index);
    const { step = "", better = null } = tour.steps[this.index] ?? {};
    const hinted = placesToLight(better ?? "");
    const played = placesToLight(step).filter((place) => !hinted.includes(place));
    this.board.show(scene, { selected: null, hinted, blocking: [], played });
    this.#counts.show(scene);
    this.voice.say(commentOn(tour, scene), step ? whereAre(scene, better ?? step) : "");
    pointAt(tour, this.index);
    const disabled = {
      back: this.index === 0,
      watch: false,
      next: this.index === tour.length,
      try: !this.canTry,
    };
    for (const [action, isDisabled] of Object.entries(disabled)) {
      setAttribute(one(`[data-action="${action}"]`), "aria-disabled", isDisabled);
    }
  }
}
