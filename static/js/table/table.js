/** @import { Game, Place, Settings, Variant } from "../game/types.js" */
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

/** @typedef {{game: Game, variant: Variant, settings: Settings, is_first_game: boolean}} TableData */

/** @type {Marks} */
const NO_MARKS = { selected: null, hinted: [], blocking: [] };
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
  /** @type {{before: Scene, after: Scene} | null} a change to speak of once its cards are known */
  #unspoken = null;

  /** @param {TableData} data */
  constructor({ game, variant, settings, is_first_game }) {
    this.#isFirstGame = is_first_game;
    this.sound = new Sound(settings.sound);
    this.session = new Session(variant, game, {
      onScene: () => this.#follow(),
      onOverruled: (reason) => this.#giveWay(reason),
      onConnection: (isOnline) => this.voice.setTrouble(isOnline ? "" : OFFLINE),
    });
    this.board = new Board(this.scene);
    this.panels = new Panels(this.voice, this.board.focus);
    this.#counts = new Counts(this.scene);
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
      while (this.#inputs[0]?.needs.every((place) => !this.scene.awaitsFace(place))) {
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
      this.#unspoken = { before, after: this.scene };
    }
    if (this.scene.status === "won" && before.status !== "won") {
      this.sound.play("win");
    }
    this.#speakOutcome();
    this.#draw();
    this.#runInputs();
  }

  /**
   * Waiting taps were meant for cards that are no longer there.
   * @param {string} reason
   */
  #giveWay(reason) {
    this.#inputs = [];
    this.#unspoken = null;
    this.marks = NO_MARKS;
    this.#draw();
    this.voice.say(reason);
  }

  #speakOutcome() {
    if (this.#unspoken && !["d", "w"].some((place) => this.scene.awaitsFace(place))) {
      this.voice.announce(outcome(this.#unspoken.before, this.#unspoken.after));
      this.#unspoken = null;
    }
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
      return "No more pairs can come up. Undo, or replay the deal.";
    }
    return this.#isFirstGame && !scene.isCleared ? firstGamePointer(scene) : "";
  }
}
