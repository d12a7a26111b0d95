/** @import { Legend } from "../table/why.js" */
/** @import { Table } from "../table/table.js" */
/** @import { ReviewedLine } from "./line.js" */
import { describePlaces, playedInWords } from "../game/wording.js";
import { all, one, setAttribute, visibleText } from "../ui/dom.js";
import { sentences } from "../ui/language.js";
import { commentOn } from "./commentary.js";
import { drawSidebar, moveCursor } from "./sidebar.js";

const STEP_MS = { turn: 550, removal: 1100, mistake: 2800 };

/** Shows one position of a line on the board, with its next step highlighted. */
export class Viewer {
  index = 0;
  /** @type {ReviewedLine | null} */
  line = null;
  #table;
  #legend;
  #timer = 0;

  /**
   * @param {Table} table
   * @param {Legend} legend
   */
  constructor(table, legend) {
    this.#legend = legend;
    this.#table = table;
  }

  /** @param {ReviewedLine} line */
  follow(line) {
    this.line = line;
    drawSidebar(line);
    this.goTo(line.index);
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
    } else if (this.line) {
      this.#playFrom(this.line, this.index === this.line.length ? 0 : this.index);
    }
  }

  /** Whether a practice game could start here and be won. */
  get canTry() {
    const { line, index } = this;
    return line !== null && (line.isPar || !(line.isLostAt(index) || this.#table.position().isWon));
  }

  /**
   * @param {ReviewedLine} line
   * @param {number} index
   */
  #playFrom(line, index) {
    this.#show(index);
    const next = line.steps[index];
    if (!next) {
      this.pause();
      return;
    }
    const pace = next.cost || next.fatal ? "mistake" : next.step === "turn" ? "turn" : "removal";
    this.#setTimer(setTimeout(() => this.#playFrom(line, index + 1), STEP_MS[pace]));
  }

  /** @param {number} timer */
  #setTimer(timer) {
    clearTimeout(this.#timer);
    this.#timer = timer;
    one(".review").dataset.playing = String(timer !== 0);
  }

  /** @param {number} wanted */
  #show(wanted) {
    const { line } = this;
    if (!line) {
      return;
    }
    this.index = Math.max(0, Math.min(wanted, line.length));
    line.index = this.index;
    const position = line.positionAt(this.index);
    const { step = "", better = null, why = null } = line.steps[this.index] ?? {};
    this.#table.show(position);
    if (why) {
      this.#legend.showLoss(why);
    } else {
      this.#legend.showSteps({ played: step, hinted: better ?? "" });
    }
    const detail = better ? visibleText(this.#legend.element) : describePlaces(position, step);
    this.#table.say(
      commentOn(line, position),
      sentences(why && playedInWords(position, step), detail),
    );
    moveCursor(line, this.index);
    const disabled = {
      back: this.index === 0,
      watch: false,
      next: this.index === line.length,
      try: !this.canTry,
    };
    for (const [action, isDisabled] of Object.entries(disabled)) {
      for (const button of all(`[data-action="${action}"]`)) {
        setAttribute(button, "aria-disabled", isDisabled);
      }
    }
  }
}
