/** @import { Scene } from "../game/scene.js" */
import { asClock } from "../game/wording.js";
import { all, setText } from "../ui/dom.js";
import { afterNextPaint } from "../ui/frames.js";

const LONGEST_GAP_MS = 60_000;
const TICK_MS = 250;

/** The figures on the table and its panels, and the timer between the server's answers. */
export class Counts {
  #elements = all("[data-count]");
  #scene;
  #answeredAt;

  /**
   * @param {Scene} scene
   * @param {number} idleMs since the last step, which the server is counting already
   */
  constructor(scene, idleMs) {
    this.#answeredAt = performance.now() - idleMs;
    this.#scene = scene;
    setInterval(() => this.#draw(), TICK_MS);
  }

  /** @param {Scene} scene */
  show(scene) {
    if (scene.game.version !== this.#scene.game.version) {
      this.#answeredAt = performance.now();
    }
    this.#scene = scene;
    afterNextPaint().then(() => this.#draw());
  }

  #draw() {
    const { game, moves, pairs, recycles, recyclesLeft, cards } = this.#scene;
    const isRunning = game.version > 0 && game.status !== "won";
    const gap = isRunning ? performance.now() - this.#answeredAt : 0;
    /** @type {Record<string, string | number | null>} */
    const figures = {
      moves,
      pairs,
      recycles,
      par: game.par ?? "–",
      deck: cards.deck.length,
      pass: `${recycles + 1} of ${game.passes}`,
      "passes-left": game.passes ? `${recyclesLeft} left` : null,
      time: asClock(game.played_ms + Math.min(gap, LONGEST_GAP_MS)),
    };
    for (const element of this.#elements) {
      setText(element, String(figures[String(element.dataset.count)] ?? ""));
    }
  }
}
