/** @import { Board } from "../board/board.js" */
/** @import { Profile, Settings, TableGame, Variant } from "../game/types.js" */
/** @import { Launcher } from "../site/starting.js" */
import { isPair } from "../game/notation.js";
import { nextStarInWords } from "../game/stars.js";
import { formatDuration } from "../game/wording.js";
import { today } from "../offline/profile.js";
import { lineOf, playableGames, versionOf } from "../offline/store.js";
import { linkMenu } from "../table/menu.js";
import { createTable } from "../table/table.js";
import { ask } from "../ui/dialogs.js";
import { all, listenToActions, one, setAttribute, setText, whileBusy } from "../ui/dom.js";
import { afterNextPaint } from "../ui/frames.js";
import { _ } from "../ui/language.js";
import { Finish } from "./finish.js";
import { firstGameTip } from "./first_game.js";
import { LossPanels } from "./loss_panels.js";
import { listenToMute } from "./mute.js";
import { watchForNewDay } from "./new_day.js";
import { challenge, guard, openReview, rewind, showHint } from "./server_actions.js";
import { Session } from "./session.js";
import { Stakes } from "./stakes.js";
import { Sync } from "./sync.js";
import { WonPanel } from "./won_panel.js";

/**
 * The JSON in a table's page. The service worker's stored page has no game and no profile.
 * @typedef {object} TablePageData
 * @property {Record<string, Variant>} variants
 * @property {Settings} settings
 * @property {TableGame | null} table
 * @property {Profile | null} profile
 *
 * @typedef {object} Navigation how the page moves to another game. A race has none
 * @property {Launcher} [launcher]
 * @property {(id: string) => void} [onFork]
 */

const TICK_MS = 250;
const REPLAY = {
  title: _("Start this deal again?"),
  text: _("The same cards, from the first move."),
  yes: _("Replay"),
};

/** A stored game on a table, with its caption, clock, panels and buttons. */
export class GameTable {
  #lifetime = new AbortController();
  #settings;
  #launcher;
  #sync;
  #won;
  #finish;
  #isFirstGame;

  /**
   * @param {HTMLElement} root holds the markup of `play/table.html`
   * @param {string} id of a stored game
   * @param {TablePageData & Navigation & {variant: Variant, board?: Board}} options
   */
  constructor(root, id, { variants, variant, settings, launcher, onFork, board }) {
    const { signal } = this.#lifetime;
    this.root = root;
    this.signal = signal;
    this.variants = variants;
    this.#settings = settings;
    this.#launcher = launcher;
    this.session = new Session(id, { variant }, signal);
    const { game, stored, position } = this.session;
    this.stakes = new Stakes(stored);
    this.#isFirstGame = stored.details.is_first && !hasPlayedAnother(game);
    // Text first, as its size affects the board's layout.
    setText(one("h1", root), titleOf(game, variant));
    this.#drawCaption();
    this.#showControls();
    linkMenu(root, game);
    listenToMute(settings, this);
    this.table = createTable(root, {
      position,
      settings,
      board,
      isDealt: versionOf(stored) === 0 && position.line.length === 0,
      controls: {
        onSteps: (steps) => this.#play(steps),
        onUndo: (length) => this.#undoTo(length),
        nextStar: () => nextStarInWords(this.session.position.moves, this.session.game),
        letters: game.allowed.includes("hint") ? { h: () => this.#hint() } : {},
      },
    });
    this.lossPanels = new LossPanels(root, this.table, this.session, signal);
    this.#won = new WonPanel(this);
    this.#finish = new Finish(this);
    const view = { draw: () => this.draw(), say: this.say.bind(this), onFork };
    this.#sync = new Sync(this.session, this.table, view, signal);
    this.#listenToButtons();
    const clock = setInterval(() => this.#drawClock(), TICK_MS);
    signal.addEventListener("abort", () => clearInterval(clock));
    if (this.stakes.couldCount) {
      watchForNewDay(this);
    }
    this.#drawPanels();
    this.#sync.update();
  }

  /** Ends this game's table, and returns its board. */
  release() {
    this.#lifetime.abort();
    return this.table.release();
  }

  /** Whether to ask before starting the deal again. */
  get isInProgress() {
    const { line, isWon } = this.session.position;
    return line.length > 0 && !isWon && !this.lossPanels.isStuck;
  }

  /**
   * Shows a message where the player is looking: the won panel hides the status line.
   * @param {string} text
   */
  say(text) {
    if (this.session.position.isWon) {
      this.#won.setNotice(text);
    } else {
      this.table.say(text);
    }
  }

  async draw() {
    if (this.signal.aborted) {
      return;
    }
    this.table.show(this.session.position);
    this.#sync.showStatus();
    // Paint the cards first, as the check for a stuck game is slow.
    await afterNextPaint();
    if (!this.signal.aborted) {
      this.#drawPanels();
    }
  }

  /** Draws everything but the cards. */
  #drawPanels() {
    const { position, game } = this.session;
    const hasPanel = this.lossPanels.draw(position) || position.isWon;
    setAttribute(this.table.element, "data-status", position.status);
    this.#won.draw();
    this.#drawClock();
    this.#drawCaption();
    this.#showControls();
    this.#finish.draw();
    this.table.setFigure("par", game.par ?? "–");
    this.table.setTip(this.#isFirstGame && !hasPanel ? firstGameTip(position) : "");
  }

  /** @param {string[]} steps */
  #play(steps) {
    this.session.play(steps);
    this.draw();
    // The guard (a warning after a losing step) is help, so it is off where help affects a result.
    const mayGuard = this.session.stored.details.allows_guard && !this.stakes.costOfHelp;
    if (this.#settings.guard && mayGuard) {
      afterNextPaint().then(() => guard(this));
    }
  }

  /** @param {number} length */
  #undoTo(length) {
    this.session.undoTo(length);
    this.draw();
  }

  #hint() {
    return whileBusy(one('[data-action="hint"]', this.root), () => showHint(this));
  }

  async #replay() {
    if (!this.isInProgress || (await ask(REPLAY))) {
      this.#launcher?.open(this.session.replay());
    }
  }

  #drawClock() {
    this.table.setFigure("time", formatDuration(this.session.playedMs));
    this.table.setFigure("clock", this.session.isPaused ? _("Paused") : _("Time"));
  }

  #drawCaption() {
    const { position, game } = this.session;
    const [kind, goal] = this.stakes.caption(position.isWon, game.assisted);
    setText(one("#kind", this.root), kind);
    setText(one("#goal", this.root), goal);
    one("#goal", this.root).toggleAttribute("hidden", !goal);
  }

  /** Shows each control whose `data-if` names something that is true of the game. */
  #showControls() {
    const { game, position } = this.session;
    const isSealed = !game.allowed.includes("review");
    const facts = [
      ...game.allowed,
      game.mode,
      game.date !== today() && "not-todays",
      (!isSealed || position.isWon) && "has-review",
    ];
    for (const control of all("[data-if]", this.root)) {
      control.toggleAttribute("hidden", !facts.includes(String(control.dataset.if)));
    }
    const undo = one('.controls [data-action="undo"]', this.root);
    setAttribute(undo, "aria-disabled", position.line.length === 0);
  }

  #listenToButtons() {
    const { root, signal, table, session } = this;
    const run =
      (/** @type {(play: GameTable) => Promise<void>} */ action) =>
      (/** @type {HTMLElement} */ button) => {
        button.closest("dialog")?.close();
        return whileBusy(button, () => action(this));
      };
    /** @type {Parameters<typeof listenToActions>[0]} */
    const actions = {
      "last-pair": () => {
        table.undoTo(session.position.line.findLastIndex(isPair));
        table.say(_("Your last pair is undone."));
      },
      "take-back": () => table.undoTo(this.lossPanels.why?.at ?? 0),
      hint: () => this.#hint(),
      rewind: run(rewind),
      review: run(openReview),
      replay: run(() => this.#replay()),
      challenge: run(challenge),
    };
    listenToActions(actions, { root, signal });
    // A button that a click left focused would take the next Space, which is meant for the deck.
    for (const button of all(".controls button, .skip, .term, .mute", root)) {
      button.addEventListener("mousedown", (event) => event.preventDefault(), { signal });
    }
  }
}

/**
 * @param {TableGame["game"]} game
 * @param {Variant} variant
 */
function titleOf({ mode, date }, { title: game }) {
  if (mode === "race") {
    return _("{game} race", { game });
  }
  return date ? _("Daily {game}", { game }) : game;
}

/**
 * Checks the stored games, as `is_first` may be stale on a prefetched deal.
 * @param {TableGame["game"]} game
 */
function hasPlayedAnother({ id, variant }) {
  return playableGames().some(
    (other) => other.game.variant === variant && other.game.id !== id && lineOf(other).length > 0,
  );
}
