/** @import { Game, Place, Settings, Variant } from "../game/types.js" */
/** @import { Room } from "../race/types.js" */
/** @import { Marks } from "../board/board.js" */
/** @import { Scene } from "../game/scene.js" */
import { Board } from "../board/board.js";
import { isSameLine } from "../game/notation.js";
import { firstGamePointer } from "../game/pointers.js";
import { Session } from "../game/session.js";
import { outcome } from "../game/wording.js";
import { one, setAttribute } from "../ui/dom.js";
import { Counts } from "./counts.js";
import { Panels } from "./panels.js";
import { Sound } from "./sound.js";
import { Voice } from "./voice.js";

/**
 * @typedef {object} TableData
 * @property {Game} game
 * @property {Variant} variant
 * @property {Settings} settings
 * @property {boolean} is_first_game
 * @property {string | null} cost_of_help what to say before the first help, if it marks a result
 * @property {Room | null} room of a race under way
 * @property {number | null} moves_to_beat of a challenge
 * @property {number} idle_ms since the last step
 */

/** @type {Marks} */
const NO_MARKS = { selected: null, hinted: [], blocking: [] };
const SIGNED_OUT = "Your moves are kept, and will be sent once you have signed in again.";
const OFFLINE = "No connection. Your moves are kept, and will be sent when it is back.";

/** Keeps everything on the page in step with the game, and takes input strictly in order. */
export class Table {
  voice = new Voice();
  marks = NO_MARKS;
  #isFirstGame;
  #counts;
  /** @type {{needs: Place[], run: () => void}[]} */
  #inputs = [];
  #isRunningInputs = false;
  /** @type {{before: Scene, after: Scene}[]} changes to speak of once their cards are known */
  #unspoken = [];

  /** @param {TableData} data */
  constructor({ game, variant, settings, is_first_game, cost_of_help, moves_to_beat, idle_ms }) {
    this.costOfHelp = cost_of_help;
    this.#isFirstGame = is_first_game;
    this.sound = new Sound(settings.sound);
    this.session = new Session(variant, game, {
      onScene: () => this.#follow(),
      onOverruled: (reason) => this.#giveWay(reason),
      onConnection: () => this.#followConnection(),
    });
    this.board = new Board(this.scene);
    this.panels = new Panels(this.voice, this.board.focus, moves_to_beat);
    this.#counts = new Counts(this.scene, idle_ms);
    this.#draw();
  }

  get scene() {
    return this.session.scene;
  }

  /**
   * Runs an input now, unless it or an earlier one waits for the face of a card just turned.
   * @param {() => void} run
   * @param {Place[]} [needs] the places whose cards it must know
   */
  queue(run, needs = []) {
    this.#inputs.push({ run, needs });
    this.#runInputs();
  }

  /** @param {Partial<Marks>} marks those left out are cleared */
  mark(marks) {
    this.marks = { ...NO_MARKS, ...marks };
    this.board.show(this.scene, this.marks);
  }

  #runInputs() {
    if (this.#isRunningInputs) {
      return;
    }
    this.#isRunningInputs = true;
    try {
      while (this.#inputs[0] && !this.#mustWait(this.scene, this.#inputs[0].needs)) {
        this.#inputs.shift()?.run();
      }
    } finally {
      this.#isRunningInputs = false;
    }
  }

  #follow() {
    const before = this.board.scene;
    if (!isSameLine(before.line, this.scene.line)) {
      this.marks = NO_MARKS;
      this.voice.hush();
      this.#unspoken.push({ before, after: this.scene });
    }
    if (this.scene.status === "won" && before.status !== "won") {
      this.sound.play("win");
    }
    this.#speakOutcomes();
    this.#draw();
    this.#runInputs();
  }

  /**
   * Waiting taps were meant for cards that are no longer there.
   * @param {string} reason
   */
  #giveWay(reason) {
    this.#inputs = [];
    this.#unspoken = [];
    this.marks = NO_MARKS;
    this.#draw();
    this.voice.say(reason);
  }

  #followConnection() {
    const { isOnline, isSignedOut } = this.session;
    const trouble = isSignedOut ? SIGNED_OUT : OFFLINE;
    this.voice.setTrouble(isOnline ? "" : trouble);
    this.#speakOutcomes();
    this.#runInputs();
  }

  #speakOutcomes() {
    while (this.#unspoken[0] && !this.#mustWait(this.#unspoken[0].after, ["d", "w"])) {
      const [{ before, after }] = this.#unspoken.splice(0, 1);
      this.voice.announce(outcome(before, after));
    }
  }

  /**
   * Waiting for a face makes sense only while one can come.
   * @param {Scene} scene
   * @param {Place[]} places
   */
  #mustWait(scene, places) {
    return this.session.isOnline && places.some((place) => scene.awaitsFace(place));
  }

  #draw() {
    const { scene } = this;
    this.board.show(scene, this.marks);
    this.#counts.show(scene);
    this.voice.setResting(this.#restingWords());
    this.panels.show(scene);
    setAttribute(one('.controls [data-action="undo"]'), "aria-disabled", scene.line.length === 0);
    setAttribute(one("#table"), "data-saved", this.session.isSaved);
  }

  #restingWords() {
    const { scene } = this;
    if (scene.status === "stuck") {
      return "No more pairs can come up. Go back, or replay the deal.";
    }
    return this.#isFirstGame && !scene.isCleared ? firstGamePointer(scene) : "";
  }
}
