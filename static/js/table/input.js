/** @import { Board, Marks } from "../board/board.js" */
/** @import { Place } from "../game/types.js" */
/** @import { Position } from "../game/rules.js" */
/** @import { Sound } from "./sound.js" */
/** @import { Controls } from "./table.js" */
/** @import { StatusLine } from "./status_line.js" */

import { nameAt } from "../game/card_names.js";
import { isPileStep, placesOf } from "../game/notation.js";
import { describePlaces, mismatchOf, whatCovers } from "../game/wording.js";
import { _, ngettext } from "../ui/language.js";
import { History } from "./history.js";

/** After a one-tap pair, a habitual tap on the partner's place is ignored for this long. */
const SECOND_TAP_MS = 700;
const DOUBLE_TAP_MS = 500;

/**
 * @typedef {object} Feedback how the table responds to input
 * @property {Board} board
 * @property {StatusLine} statusLine
 * @property {Sound} sound
 * @property {() => Marks} marks
 * @property {(marks: Partial<Marks>) => void} mark
 */

/** Turns the player's taps and drops into steps, or says why they are illegal. */
export class Input {
  #feedback;
  #controls;
  #pairsWithOneTap;
  #history;
  /** @type {{position?: Position, until: number}} where Skip to pair has just stopped */
  #lastSkip = { until: 0 };
  /** @type {{place?: Place, until: number}} the partner that one tap has just taken */
  #autoPaired = { until: 0 };

  /**
   * @param {Feedback} feedback
   * @param {Controls} controls
   * @param {boolean} pairsWithOneTap
   */
  constructor(feedback, controls, pairsWithOneTap) {
    this.#feedback = feedback;
    this.#controls = controls;
    this.#pairsWithOneTap = pairsWithOneTap;
    this.#history = new History(this.#position.deal.cards.join());
  }

  get #position() {
    return this.#feedback.board.position;
  }

  get canRedo() {
    return this.#history.toRedo(this.#position.line).length > 0;
  }

  /** @param {Place} place */
  tap(place) {
    const isStrayTap =
      place === this.#autoPaired.place && performance.now() < this.#autoPaired.until;
    this.#autoPaired = { until: 0 };
    if (this.#position.isWon || isStrayTap) {
      return;
    }
    if (place === "deck") {
      this.#tapDeck();
    } else {
      this.#tapCard(place);
    }
  }

  /**
   * @param {Place} from
   * @param {Place[]} onto candidate targets, likeliest first
   */
  drop(from, onto) {
    const position = this.#position;
    const step = onto
      .map((place) => position.removalOf(...(place === "cleared" ? [from] : [from, place])))
      .find(Boolean);
    const other = onto.find((place) => position.freePlaces.includes(place));
    if (step) {
      this.#play(step);
    } else if (from === "d" && onto.includes("w")) {
      this.#play("turn");
    } else if (other) {
      this.#refusePair(from, other);
    } else {
      this.#feedback.statusLine.clear();
    }
  }

  tapBackground() {
    const { marks, mark, statusLine } = this.#feedback;
    if (marks().selected) {
      statusLine.announce(_("Nothing selected."));
    }
    statusLine.clear();
    mark({});
  }

  /** @param {number} length */
  undoTo(length) {
    const { sound, statusLine } = this.#feedback;
    if (!this.#controls.onUndo) {
      statusLine.say(_("No undo here."));
    } else if (this.#position.line.length === 0) {
      statusLine.say(_("Nothing to undo."));
    } else if (!this.#position.isWon) {
      sound.play("undo");
      this.#history.recordUndo(this.#position.line, length);
      this.#controls.onUndo(length);
    }
  }

  undo() {
    this.undoTo(this.#history.lengthBeforeLast(this.#position.line));
  }

  /** @param {string[]} line that begins with the present one */
  offerRedo(line) {
    this.#history.recordUndo(line, this.#position.line.length);
  }

  redo() {
    const steps = this.#history.toRedo(this.#position.line);
    if (steps.length > 0) {
      this.#play(...steps);
    } else {
      this.#feedback.statusLine.say(_("Nothing to redo."));
    }
  }

  turnToNextMatch() {
    const { sound, statusLine } = this.#feedback;
    const before = this.#position;
    // Ignore a double tap, which would turn past the pair just found.
    if (before === this.#lastSkip.position && performance.now() < this.#lastSkip.until) {
      return;
    }
    const steps = before.stepsToNextMatch();
    if (steps) {
      this.#play(...steps);
      if (this.#position !== before) {
        this.#lastSkip = { position: this.#position, until: performance.now() + DOUBLE_TAP_MS };
        const turned = this.#position.moves - before.moves;
        statusLine.say(ngettext("Turned {count} card.", "Turned {count} cards.", turned));
      }
    } else if (before.steps.some((step) => placesOf(step).includes("w"))) {
      statusLine.say(_("This is the only pair."));
    } else if (!before.isWon) {
      sound.play("refuse");
      statusLine.say(_("No card in the stock or the waste makes a pair."));
    }
  }

  #tapDeck() {
    const { sound, statusLine } = this.#feedback;
    const { pileStep, cards } = this.#position;
    if (pileStep) {
      this.#play(pileStep);
      return;
    }
    sound.play("refuse");
    const isLastPass = cards.waste.length > 0;
    statusLine.say(isLastPass ? _("That was the last pass.") : _("No cards left to turn."));
  }

  /** @param {Place} place */
  #tapCard(place) {
    const { board, marks, mark, statusLine } = this.#feedback;
    const position = this.#position;
    const { selected } = marks();
    const withSelected = selected ? position.removalOf(selected, place) : undefined;
    const step = position.removalOf(place) ?? withSelected;
    const onlyPair = this.#onlyPairOf(place);
    if (step) {
      this.#play(step);
    } else if (onlyPair) {
      const partner = placesOf(onlyPair).find((other) => other !== place);
      this.#autoPaired = { place: partner, until: performance.now() + SECOND_TAP_MS };
      this.#play(onlyPair);
    } else if (position.cardAt(place) === null || place === selected) {
      this.tapBackground();
    } else if (position.coversOf(place).length > 0) {
      const blocking = position.coversOf(place);
      mark({ selected, blocking });
      statusLine.say(whatCovers(position, place), describePlaces(position, blocking.join("+")));
    } else if (selected) {
      mark({ selected: position.variant.keeps_selection ? selected : place });
      board.cardAt(place)?.wiggle();
      this.#refusePair(selected, place);
    } else {
      this.#select(place);
    }
  }

  /** @param {Place} place */
  #onlyPairOf(place) {
    const pairs = this.#position.steps.filter((step) => placesOf(step).includes(place));
    return this.#pairsWithOneTap && pairs.length === 1 ? pairs[0] : undefined;
  }

  /** @param {Place} place */
  #select(place) {
    const { marks, mark, sound, statusLine } = this.#feedback;
    const { hinted } = marks();
    const followsHint = hinted.includes(place);
    mark({ selected: place, hinted: followsHint ? hinted : [] });
    if (!followsHint) {
      statusLine.clear();
    }
    statusLine.announce(_("{card} selected.", { card: nameAt(this.#position, place) }));
    sound.play("select");
  }

  /**
   * @param {Place} first
   * @param {Place} second
   */
  #refusePair(first, second) {
    const { marks, sound, statusLine } = this.#feedback;
    const position = this.#position;
    const { selected } = marks();
    const held = selected ? _("{card} selected.", { card: nameAt(position, selected) }) : "";
    statusLine.say(mismatchOf(position, [first, second]), held);
    sound.play("refuse");
  }

  /** @param {string[]} steps */
  #play(...steps) {
    this.#feedback.sound.play(steps.every(isPileStep) ? "turn" : "pair");
    this.#history.recordPlay(this.#position.line, steps);
    this.#controls.onSteps(steps);
  }
}
