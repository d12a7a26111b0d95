/** @import { Place } from "../game/types.js" */
/** @import { Table } from "./table.js" */
import { isPair, isPileStep } from "../game/notation.js";
import { nameAt, sentence, theCards, whatCovers } from "../game/wording.js";

const UNSEEN = "The next card cannot be shown until the connection is back.";

/** What the player's taps and drops mean. */
export class Hand {
  #table;

  /** @param {Table} table */
  constructor(table) {
    this.#table = table;
  }

  /** @param {Place} place */
  tap(place) {
    this.#whilePlaying(() => (place === "deck" ? this.#tapDeck() : this.#tapCard(place)), [place]);
  }

  /**
   * @param {Place} from
   * @param {Place | "cleared"} onto
   */
  drop(from, onto) {
    const places = onto === "cleared" ? [from] : [from, onto];
    this.#whilePlaying(() => {
      const step = this.#table.scene.removalOf(...places);
      if (step) {
        this.#play(step);
      } else if (onto !== "cleared") {
        this.#refusePair(from, onto);
      }
    }, places);
  }

  tapFelt() {
    this.#whilePlaying(() => this.#putDown());
  }

  undo() {
    this.#undoTo((line) => line.length - 1);
  }

  undoAll() {
    this.#undoTo(() => 0);
  }

  /** Goes back to just before the last pair was taken. */
  undoLastPair() {
    this.#undoTo((line) => Math.max(line.findLastIndex(isPair), 0));
    this.#table.voice.say("Back before your last pair. Try another, or undo further.");
  }

  /** @param {(line: string[]) => number} length */
  #undoTo(length) {
    this.#whilePlaying(() => {
      const { scene, session, sound, voice } = this.#table;
      if (scene.line.length === 0) {
        voice.say("There is nothing to undo.");
        return;
      }
      sound.play("undo");
      session.undoTo(length(scene.line));
    });
  }

  #tapDeck() {
    const { scene, session, sound, voice } = this.#table;
    if (!session.isOnline && (scene.awaitsFace("d") || scene.awaitsFace("w"))) {
      voice.say(UNSEEN);
      return;
    }
    if (scene.pileStep) {
      this.#play(scene.pileStep);
      return;
    }
    sound.play("refuse");
    const isLastPass = scene.cards.waste.length > 0;
    voice.say(isLastPass ? "That was the last pass." : "There are no cards left to turn.");
  }

  /** @param {Place} place */
  #tapCard(place) {
    const { scene, marks, voice } = this.#table;
    const { selected } = marks;
    const step = scene.removalOf(place) ?? (selected && scene.removalOf(selected, place));
    if (step) {
      this.#play(step);
    } else if (scene.cardAt(place) === null || place === selected) {
      this.#putDown();
    } else if (scene.coversOf(place).length > 0) {
      this.#table.mark({ selected, blocking: scene.coversOf(place) });
      voice.say(whatCovers(scene, place));
    } else if (selected) {
      // Pyramid's player has moved on to the second card; Heart's is still seeking a twin.
      this.#table.mark({ selected: scene.variant.name === "heart" ? selected : place });
      this.#table.board.cardAt(place)?.wiggle();
      this.#refusePair(selected, place);
    } else {
      this.#select(place);
    }
  }

  #putDown() {
    const { marks, voice } = this.#table;
    if (marks.selected) {
      voice.announce("Nothing selected.");
    }
    voice.hush();
    this.#table.mark({});
  }

  /** @param {Place} place */
  #select(place) {
    const { scene, marks, sound, voice } = this.#table;
    const followsHint = marks.hinted.includes(place);
    this.#table.mark({ selected: place, hinted: followsHint ? marks.hinted : [] });
    if (!followsHint) {
      voice.hush();
    }
    voice.announce(`${nameAt(scene, place)} selected.`);
    sound.play("select");
  }

  /**
   * @param {Place} first
   * @param {Place} second
   */
  #refusePair(first, second) {
    const { scene, marks, sound, voice } = this.#table;
    const cards = theCards(scene, [first, second]);
    const held = marks.selected ? `${nameAt(scene, marks.selected)} selected.` : "";
    voice.say(sentence(`${cards} don’t pair: ${scene.variant.pairing_rule}`), held);
    sound.play("refuse");
  }

  /** @param {string} step */
  #play(step) {
    this.#table.sound.play(isPileStep(step) ? "turn" : "pair");
    this.#table.session.play(step);
  }

  /**
   * @param {() => void} run
   * @param {Place[]} [needs]
   */
  #whilePlaying(run, needs = []) {
    this.#table.queue(() => {
      const { scene, voice } = this.#table;
      if (needs.some((place) => scene.awaitsFace(place))) {
        voice.say(UNSEEN);
      } else if (!scene.isCleared) {
        run();
      }
    }, needs);
  }
}
