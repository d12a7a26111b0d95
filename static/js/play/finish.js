/** @import { Position } from "../game/rules.js" */
/** @import { GameTable } from "./game_table.js" */

import { isPileStep } from "../game/notation.js";
import { all, listenToActions } from "../ui/dom.js";
import { reducedMotion } from "../ui/frames.js";
import { _ } from "../ui/language.js";

const STEP_MS = 150;

/** @type {((position: Position) => string[] | null) | undefined} */
let forcedWin;
// If the import fails, Finish is never offered.
const loaded = import("../deferred/forced_win.js").then(
  (module) => {
    forcedWin = module.forcedWin;
  },
  () => null,
);

/** The Finish button, which replaces Hint once the rest of a game is forced. */
export class Finish {
  #play;
  /** @type {{from?: Position, steps?: string[] | null}} */
  #rest = {};
  #isPlaying = false;

  /** @param {GameTable} play */
  constructor(play) {
    this.#play = play;
    listenToActions({ finish: () => this.#playOut() }, play);
    loaded.then(() => play.signal.aborted || this.draw());
  }

  draw() {
    const { root, table } = this.#play;
    const isOffered = this.#isPlaying || this.#steps().length > 0;
    for (const button of all('[data-action="finish"]', root)) {
      if (isOffered && button.hidden) {
        table.announce(_("Press Finish to clear the last cards."));
      }
      button.hidden = !isOffered;
    }
  }

  #steps() {
    const { position, game } = this.#play.session;
    if (forcedWin && game.mode !== "race" && position !== this.#rest.from) {
      this.#rest = { from: position, steps: forcedWin(position) };
    }
    return this.#rest.steps ?? [];
  }

  /** Plays the forced steps, stopping if the player moves or undoes. */
  async #playOut() {
    const { session, table, signal } = this.#play;
    if (this.#isPlaying) {
      return;
    }
    this.#isPlaying = true;
    const steps = this.#steps();
    const line = [...session.position.line];
    for (const step of steps) {
      if (signal.aborted || String(line) !== String(session.position.line)) {
        break;
      }
      line.push(step);
      table.sound.play(isPileStep(step) ? "turn" : "pair");
      session.play([step]);
      this.#play.draw();
      if (!reducedMotion.matches) {
        await new Promise((resolve) => setTimeout(resolve, STEP_MS));
      }
    }
    this.#isPlaying = false;
    this.#play.draw();
  }
}
