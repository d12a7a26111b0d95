/** @import { Table } from "../table/table.js" */
/** @import { Tour } from "./tour.js" */
import { whereAre } from "../game/wording.js";
import { compare, showWhy } from "../table/why.js";
import { one, setAttribute, shownText } from "../ui/dom.js";
import { commentOn } from "./commentary.js";
import { drawSidebar, pointAt } from "./sidebar.js";

const STEP_MS = { turn: 550, removal: 1100, slip: 2800 };

/** Shows one position of a tour on the board, with its next step picked out. */
export class Viewer {
  index = 0;
  /** @type {Tour | null} */
  tour = null;
  #table;
  #timer = 0;

  /** @param {Table} table */
  constructor(table) {
    this.#table = table;
  }

  /** @param {Tour} tour */
  follow(tour) {
    this.tour = tour;
    drawSidebar(tour);
    this.goTo(tour.index);
  }

  /** @param {number} index */
  goTo(index) {
    this.pause();
    this.#show(index);
  }

  pause() {
    this.#setTimer(0);
  }

  togglePlaying() {
    if (this.#timer) {
      this.pause();
    } else if (this.tour) {
      this.#playFrom(this.tour, this.index === this.tour.length ? 0 : this.index);
    }
  }

  /** Whether a practice game could start here and be won. */
  get canTry() {
    const { tour, index } = this;
    return tour !== null && (tour.isPar || !(tour.isLostAt(index) || this.#table.position().isWon));
  }

  /**
   * @param {Tour} tour
   * @param {number} index
   */
  #playFrom(tour, index) {
    this.#show(index);
    const next = tour.steps[index];
    if (!next) {
      this.pause();
      return;
    }
    const pace = next.cost || next.fatal ? "slip" : next.step === "turn" ? "turn" : "removal";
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
    tour.index = this.index;
    const position = tour.positionAt(this.index);
    const { step = "", better = null, why = null } = tour.steps[this.index] ?? {};
    this.#table.show(position);
    if (why) {
      showWhy(this.#table, why);
    } else {
      compare(this.#table, { played: step, hinted: better ?? "" });
    }
    const detail = better ? shownText("#legend") : whereAre(position, step);
    this.#table.say(commentOn(tour, position), detail);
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
