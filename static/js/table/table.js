/** A table of cards, for play and for review alike. It knows the rules, and nothing of the server. */

/** @import { Marks } from "../board/board.js" */
/** @import { Position } from "../game/rules.js" */
/** @import { Settings } from "../game/types.js" */
import { Board } from "../board/board.js";
import { listenToKeys } from "../board/keyboard.js";
import { listenToPointers } from "../board/pointer.js";
import { isSameLine } from "../game/notation.js";
import { freeCards, outcome, wholeLayout } from "../game/wording.js";
import { all, listenToActions, setAttribute, setText } from "../ui/dom.js";
import { afterNextPaint } from "../ui/frames.js";
import { _, pgettext } from "../ui/language.js";
import { Counter } from "./counter.js";
import { Hand } from "./hand.js";
import { Sound } from "./sound.js";
import { Voice } from "./voice.js";

/**
 * @typedef {object} TableOptions
 * @property {Position} position
 * @property {Settings} settings
 * @property {Controls} [controls] without them, the table is only for looking at
 * @property {boolean} [isDealt] whether the cards fly in from the deck
 *
 * @typedef {object} Controls what the player asks for. The table changes only by `show`
 * @property {(steps: string[]) => void} onSteps legal ones, taken in one go
 * @property {(length: number) => void} [onUndo]
 * @property {Record<string, () => void>} [letters] more keys
 *
 * @typedef {object} Table
 * @property {() => Position} position
 * @property {(position: Position) => void} show
 * @property {(marks: Partial<Marks>) => void} mark those left out are cleared
 * @property {(marks: Partial<Marks>) => void} keepMarks these stay through taps, until the next step
 * @property {(name: string, figure: string | number) => void} setFigure such as `par` or `time`
 * @property {(length: number) => void} undoTo as if the player had asked
 * @property {(honours: number) => void} cheer for a win that is more than a win
 * @property {(message: string, spokenOnly?: string) => void} say until the next action
 * @property {(words: string) => void} announce to screen readers only
 * @property {(words: string) => void} setResting shown while there is nothing else to say
 * @property {(words: string) => void} setTrouble shown until it is set to nothing
 * @property {() => void} focus
 * @property {() => void} destroy
 */

const SPARKS_FOR_AN_HONOUR = 40;
const PAR = _("Par is the fewest moves that can win this deal. Each pair and each turn is a move.");

/** @type {Marks} */
const NO_MARKS = { selected: null, hinted: [], blocking: [], fatal: [] };

/**
 * @param {HTMLElement} root holds the markup of `play/board.html`
 * @param {TableOptions} options
 * @returns {Table}
 */
export function createTable(root, { position: first, settings, controls, isDealt = false }) {
  const life = new AbortController();
  const { signal } = life;
  const counter = controls && new Counter(root, first);
  const board = new Board(root, first, { isDealt, signal });
  const voice = new Voice(root);
  const sound = new Sound(settings.sound);
  const figures = all("[data-count]", root);
  let marks = NO_MARKS;
  let kept = NO_MARKS;

  /** @param {Position} position */
  function draw(position) {
    const hinted = [...kept.hinted, ...marks.hinted];
    const blocking = [...kept.blocking, ...marks.blocking];
    const joined = { ...kept, selected: marks.selected, hinted, blocking };
    board.show(position, marks.ahead ? marks : joined);
  }

  /** @type {Table["mark"]} */
  function mark(wanted) {
    marks = { ...NO_MARKS, ...wanted };
    draw(board.position);
  }

  /** @type {Table["setFigure"]} */
  function setFigure(name, figure) {
    for (const element of figures.filter(({ dataset }) => dataset.count === name)) {
      setText(element, String(figure));
    }
  }

  /** @type {Table["show"]} */
  function show(position) {
    const before = board.position;
    const hasMoved = !isSameLine(before.line, position.line);
    if (hasMoved) {
      marks = NO_MARKS;
      kept = NO_MARKS;
    }
    draw(position);
    if (controls && hasMoved) {
      voice.hush();
      voice.announce(outcome(before, position));
    }
    if (controls && position.isWon && !before.isWon) {
      sound.play("win");
      board.celebrate();
    }
    afterNextPaint().then(() => {
      for (const [name, figure] of Object.entries(countsOf(board.position))) {
        setFigure(name, figure);
      }
      counter?.draw(board.position);
    });
  }

  const feedback = { board, voice, sound, mark, marks: () => marks };
  const hand = controls && new Hand(feedback, controls, settings.one_tap_pairs);
  listenToActions({ "explain-par": () => voice.say(PAR) }, signal);
  if (hand) {
    const undo = () => hand.undo();
    const toggleCounter = () => counter?.toggle(board.position);
    const turnOn = () => hand.turnToNextMatch();
    const letters = {
      f: () => voice.announce(freeCards(board.position)),
      l: () => voice.announce(wholeLayout(board.position)),
      u: undo,
      c: toggleCounter,
      ...(first.deal.passes === null && { n: turnOn }),
      ...controls.letters,
    };
    const keys = {
      tap: (/** @type {string} */ place) => hand.tap(place),
      escape: () => hand.tapFelt(),
      undo,
      redo: () => hand.redo(),
      letters: settings.letter_keys ? letters : {},
    };
    listenToActions({ undo, counter: toggleCounter, "next-match": turnOn }, signal);
    listenToPointers(board, hand, signal);
    listenToKeys(board, keys, signal);
  }
  // Where nothing can be played, the cards are no buttons to stop at.
  for (const part of all("#layout, .tray", root)) {
    setAttribute(part, "inert", controls ? null : "");
  }
  show(first);

  return {
    position: () => board.position,
    show,
    mark,
    keepMarks(wanted) {
      const next = { ...NO_MARKS, ...wanted };
      if (JSON.stringify(next) !== JSON.stringify(kept)) {
        kept = next;
        draw(board.position);
      }
    },
    setFigure,
    undoTo: (length) => hand?.undoTo(length),
    cheer(honours) {
      sound.play("honour");
      board.sparkle(honours * SPARKS_FOR_AN_HONOUR);
    },
    say(message, spokenOnly) {
      // A scene hides the message line.
      if (marks.ahead) {
        mark({});
      }
      voice.say(message, spokenOnly);
    },
    announce: (words) => voice.announce(words),
    setResting: (words) => voice.setResting(words),
    setTrouble: (words) => voice.setTrouble(words),
    focus: () => board.focus.enter(),
    destroy: () => life.abort(),
  };
}

/** @param {Position} position */
function countsOf({ moves, pairs, recycles, recyclesLeft, cards, deal }) {
  return {
    moves,
    pairs,
    recycles,
    deck: cards.deck.length,
    pass: _("{part} of {whole}", { part: recycles + 1, whole: deal.passes }),
    "passes-left": deal.passes ? pgettext("passes", "{number} left", { number: recyclesLeft }) : "",
  };
}
