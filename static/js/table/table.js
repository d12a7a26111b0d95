/** The board with its input, messages and sound, for play or review. Makes no requests. */

/** @import { Marks } from "../board/board.js" */
/** @import { Position } from "../game/rules.js" */
/** @import { Settings } from "../game/types.js" */
/** @import { Words } from "../ui/language.js" */
import { Board } from "../board/board.js";
import { listenToKeys } from "../board/keyboard.js";
import { listenToPointers } from "../board/pointer.js";
import { isSameLine } from "../game/notation.js";
import { freeCards, outcome, wholeLayout } from "../game/wording.js";
import { showDialog } from "../ui/dialogs.js";
import { all, closestTarget, listenToActions, one, setAttribute, setText } from "../ui/dom.js";
import { afterNextPaint } from "../ui/frames.js";
import { _, pgettext, sentences } from "../ui/language.js";
import { Counter } from "./counter.js";
import { Input } from "./input.js";
import { Sound } from "./sound.js";
import { StatusLine } from "./status_line.js";

/**
 * @typedef {object} TableOptions
 * @property {Position} position
 * @property {Settings} settings
 * @property {Controls} [controls] omitted for a read-only table
 * @property {boolean} [isDealt] whether the cards fly in from the deck
 * @property {Board} [board] to reuse, from `release` of an earlier table in the same root
 *
 * @typedef {object} Controls callbacks for the player's input. The table changes only by `show`
 * @property {(steps: string[]) => void} onSteps legal steps, from one action
 * @property {(length: number) => void} [onUndo]
 * @property {() => string} [nextStar] describes the move limit for stars
 * @property {Record<string, () => void>} [letters] extra shortcuts
 *
 * @typedef {object} Table
 * @property {HTMLElement} element
 * @property {() => Position} position
 * @property {() => boolean} isPreviewing whether another position is drawn in its place
 * @property {(position: Position) => void} show
 * @property {(marks: Partial<Marks>) => void} mark replaces the highlights
 * @property {(marks: Partial<Marks>) => void} pinMarks highlights that last until the next step
 * @property {(name: string, figure: string | number) => void} setFigure such as `par` or `time`
 * @property {(length: number) => void} undoTo as if the player had asked
 * @property {(line: string[]) => void} offerRedo lets Redo restore a rewound line
 * @property {(stars: number) => void} celebrate plays the win animation
 * @property {() => void} showWon shows a win without the animation
 * @property {() => void} cheer celebrates a solved puzzle or lesson
 * @property {Sound} sound
 * @property {(message: Words, spokenOnly?: Words) => void} say shown until the next action
 * @property {(words: Words) => void} announce to screen readers only
 * @property {(words: string) => void} setTip shown while there is nothing else to say
 * @property {(words: string) => void} setWarning shown until set to ""
 * @property {() => void} focus
 * @property {() => Board} release ends the table, but leaves its board for the next game
 * @property {() => void} destroy
 */

const PAR = _("Par is the fewest moves that can win.");
const RESTARTS = _("When the stock runs out, tap it to restart it. There is no limit.");

/** @type {Marks} */
const NO_MARKS = { selected: null, hinted: [], blocking: [], fatal: [] };

/**
 * @param {HTMLElement} root holds the markup of `play/board.html`
 * @param {TableOptions} options
 * @returns {Table}
 */
export function createTable(root, options) {
  const { position: first, settings, controls, isDealt = false } = options;
  const lifetime = new AbortController();
  const { signal } = lifetime;
  const counter = controls && new Counter(root, first);
  options.board?.changeGame(first, { isDealt });
  const board = options.board ?? new Board(root, first, { isDealt });
  const statusLine = new StatusLine(root);
  const sound = new Sound(settings);
  const figures = all("[data-count]", root);
  let marks = NO_MARKS;
  let pinned = NO_MARKS;

  /** @param {Position} position */
  function draw(position) {
    // A late response must not draw on a board that now shows another game.
    if (signal.aborted) {
      return;
    }
    const hinted = [...pinned.hinted, ...marks.hinted];
    const blocking = [...pinned.blocking, ...marks.blocking];
    const joined = { ...pinned, selected: marks.selected, hinted, blocking };
    board.show(position, marks.preview ? marks : joined);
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
      pinned = NO_MARKS;
    }
    draw(position);
    if (controls && hasMoved) {
      statusLine.clear();
      statusLine.announce(outcome(before, position));
    }
    afterNextPaint().then(() => {
      for (const [name, figure] of Object.entries(countsOf(board.position))) {
        setFigure(name, figure);
      }
      counter?.draw(board.position);
      root.querySelector(".redo")?.toggleAttribute("disabled", !input?.canRedo);
    });
  }

  const feedback = { board, statusLine, sound, mark, marks: () => marks };
  const input = controls && new Input(feedback, controls, settings.one_tap_pairs);
  const showKeys = () => showDialog(one("#keys", root));
  /** @type {HTMLDialogElement} */
  const menu = one("#menu", root);
  const showMenu = () => {
    // Otherwise focus would return to the menu button, where Space reopens the menu.
    board.focus.enter();
    showDialog(menu);
  };
  menu.addEventListener("click", (event) => closestTarget(event, ".menu button") && menu.close(), {
    signal,
  });
  const terms = {
    "explain-par": () => statusLine.say(sentences(PAR, controls?.nextStar?.())),
    "explain-recycles": () => statusLine.say(RESTARTS),
  };
  listenToActions({ menu: showMenu, keys: showKeys, ...terms }, { root, signal });
  if (input) {
    const undo = () => input.undo();
    const redo = () => {
      input.redo();
      // The Redo button is about to be disabled, and may have the focus.
      if (!input.canRedo) {
        board.focus.enter();
      }
    };
    const toggleCounter = () => {
      statusLine.announce(String(counter?.toggle(board.position)));
      board.focus.enter();
    };
    const nextMatch = () => input.turnToNextMatch();
    const letters = {
      f: () => statusLine.announce(freeCards(board.position)),
      l: () => statusLine.announce(wholeLayout(board.position)),
      u: undo,
      "?": showKeys,
      c: toggleCounter,
      ...(first.deal.passes === null && { n: nextMatch }),
      ...controls.letters,
    };
    const keys = {
      tap: (/** @type {string} */ place) => input.tap(place),
      escape: () => input.tapBackground(),
      undo,
      redo,
      letters: settings.letter_keys ? letters : {},
    };
    listenToActions(
      { undo, redo, counter: toggleCounter, "next-match": nextMatch },
      { root, signal },
    );
    listenToPointers(board, input, signal);
    listenToKeys(board, keys, signal);
  }
  for (const part of all("#layout, .tray", root)) {
    setAttribute(part, "inert", controls ? null : "");
  }
  show(first);
  if (isDealt) {
    afterNextPaint().then(() => sound.play("deal"));
  }

  function release() {
    lifetime.abort();
    board.element.removeAttribute("data-has-legend");
    return board;
  }

  return {
    element: board.element,
    position: () => board.position,
    isPreviewing: () => Boolean(marks.preview),
    show,
    mark,
    pinMarks(wanted) {
      const next = { ...NO_MARKS, ...wanted };
      if (JSON.stringify(next) !== JSON.stringify(pinned)) {
        pinned = next;
        draw(board.position);
      }
    },
    setFigure,
    undoTo: (length) => input?.undoTo(length),
    offerRedo(line) {
      input?.offerRedo(line);
      show(board.position);
    },
    celebrate(stars) {
      sound.play(stars === 3 ? "triumph" : "win");
      board.celebrate(stars === 3);
    },
    showWon: () => board.showWon(),
    cheer() {
      sound.play("cheer");
      board.cheer();
    },
    sound,
    say(message, spokenOnly) {
      // A preview hides the status line.
      if (marks.preview) {
        mark({});
      }
      statusLine.say(message, spokenOnly);
    },
    announce: (words) => statusLine.announce(words),
    setTip: (words) => statusLine.setTip(words),
    setWarning: (words) => statusLine.setWarning(words),
    focus: () => board.focus.enter(),
    release,
    destroy: () => release().destroy(),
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
