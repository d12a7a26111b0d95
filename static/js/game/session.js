/** @import { Game, Variant } from "./types.js" */
import { asApiError, request } from "../net/api.js";
import { afterNextPaint } from "../ui/frames.js";
import { showSignedOut } from "../ui/signed_out.js";
import { recall, remember } from "../ui/storage.js";
import { facesIn } from "./arrangement.js";
import { isSameLine } from "./notation.js";
import { Scene } from "./scene.js";

const STEP_PATIENCE_MS = 6000;
const FIRST_RETRY_MS = 400;
const LONGEST_RETRY_MS = 5000;

const MOVED_ON = "This game moved on elsewhere, and this tab has caught up.";

/**
 * A step or an undo that the server has not yet answered. It is stored, to outlast the tab.
 * @typedef {object} Change
 * @property {number} version the version that it applies to
 * @property {string[]} line the line that it leads to
 * @property {string} [step] absent for an undo
 */

/**
 * @typedef {object} Listener
 * @property {() => void} onScene the scene has changed
 * @property {(reason: string) => void} onOverruled the scene has given way to the server's game
 * @property {() => void} onConnection `isOnline` may have changed
 */

/** Lets play run ahead of the server, and sends the changes after it, one at a time, in order. */
export class Session {
  #variant;
  #game;
  #listener;
  /** @type {Change[]} */
  #pending;
  /** @type {Map<number, string>} */
  #faces = new Map();
  #isSending = false;
  /** @type {(() => void)[]} */
  #waitingForNews = [];
  isOnline = true;
  isSignedOut = false;

  /**
   * @param {Variant} variant
   * @param {Game} game
   * @param {Listener} listener
   */
  constructor(variant, game, listener) {
    this.#variant = variant;
    this.#game = game;
    this.#listener = listener;
    this.#pending = recall("localStorage", `unsent:${game.id}`) ?? [];
    if (!this.#adopt(game)) {
      queueMicrotask(() => listener.onOverruled(MOVED_ON));
    }
    this.scene = this.#currentScene();
    this.#send();
  }

  get isSaved() {
    return this.#pending.length === 0;
  }

  /** @param {string} step */
  play(step) {
    this.#add({ step, line: [...this.scene.line, step] });
  }

  /** @param {number} length */
  undoTo(length) {
    this.#add({ line: this.scene.line.slice(0, length) });
  }

  /** Waits until the server has answered every change (true), or cannot be reached (false). */
  async settled() {
    while (this.isOnline && !this.isSaved) {
      await new Promise((resolve) => this.#waitingForNews.push(() => resolve(null)));
    }
    return this.isSaved;
  }

  /** Catches up with play in another tab. A failure is left for the next step to report. */
  async refresh() {
    this.#send();
    try {
      /** @type {Game} */
      const game = await request("GET", `/games/${this.#game.id}`);
      if (this.isSaved && game.version >= this.#game.version) {
        this.#receive(game);
      }
    } catch (error) {
      asApiError(error);
    }
  }

  /** @param {Game} game the server's latest word */
  #receive(game) {
    if (this.#adopt(game)) {
      this.#publish();
    } else {
      this.#overrule(MOVED_ON);
    }
  }

  /** @param {Game} game the answer to a change that this tab asked the server to choose */
  accept(game) {
    if (!this.isSaved || game.version < this.#game.version) {
      return;
    }
    this.#adopt(game);
    this.#publish();
  }

  /** Help changes the game but not its version, so no answer brings this news. */
  markAssisted() {
    this.#game = { ...this.#game, assisted: true };
    this.#publish();
  }

  /** @param {Omit<Change, "version">} change */
  #add(change) {
    const version = this.#game.version + this.#pending.length;
    this.#setPending([...this.#pending, { ...change, version }]);
    this.#publish();
    this.#send();
  }

  #send() {
    if (!this.#isSending && !this.isSaved) {
      this.#isSending = true;
      this.#sendAll().finally(() => {
        this.#isSending = false;
        if (!this.isSignedOut) {
          this.#send();
        }
      });
    }
  }

  async #sendAll() {
    await afterNextPaint();
    let retryMs = FIRST_RETRY_MS;
    while (!this.isSaved) {
      this.isOnline = await this.#sendFirst(retryMs === FIRST_RETRY_MS);
      this.#listener.onConnection();
      for (const wake of this.#waitingForNews.splice(0)) {
        wake();
      }
      if (this.isSignedOut) {
        // The changes are kept. The next move tries again, and so does a return to this tab.
        return;
      }
      if (this.isOnline) {
        retryMs = FIRST_RETRY_MS;
      } else {
        await onlineOrAfter(retryMs);
        retryMs = Math.min(retryMs * 2, LONGEST_RETRY_MS);
      }
    }
  }

  /**
   * Sending twice is safe: the version makes the server apply a change once.
   * @param {boolean} isFirstTry
   */
  async #sendFirst(isFirstTry) {
    const { step, line, version } = this.#pending[0];
    const path = `/games/${this.#game.id}/${step ? "steps" : "undo"}`;
    const body = step ? { step, version } : { to: line.length, version };
    const options = { patienceMs: STEP_PATIENCE_MS, isQuiet: true };
    this.isSignedOut = false;
    try {
      this.#receive(await request("POST", path, body, options));
    } catch (error) {
      const refusal = asApiError(error);
      // A sign-in in another tab moves the game a moment before the new cookie arrives.
      const mayHaveMoved = refusal.code === "not_found" || refusal.reason === "gone";
      if (refusal.isPassing || (isFirstTry && mayHaveMoved)) {
        return false;
      }
      if (refusal.isSignedOut) {
        this.isSignedOut = true;
        showSignedOut(refusal.reason);
        return false;
      }
      if (refusal.game) {
        this.#receive(refusal.game);
      } else {
        this.#overrule(refusal.message);
      }
    }
    return true;
  }

  /**
   * Takes the server's game as the truth, and drops the changes that it holds or rules out.
   * @param {Game} game
   * @returns {boolean} whether it is the game that this tab expected
   */
  #adopt(game) {
    const arrived = this.#pending.findIndex(
      ({ version, line }) => version + 1 === game.version && isSameLine(line, game.line),
    );
    const expectedVersion = this.#pending[0]?.version ?? this.#game.version;
    const wasExpected = arrived >= 0 || game.version === expectedVersion;
    this.#setPending(wasExpected ? this.#pending.slice(arrived + 1) : []);
    this.#game = game;
    for (const [card, face] of facesIn(this.#variant, game)) {
      this.#faces.set(card, face);
    }
    return wasExpected;
  }

  /** @param {string} reason */
  #overrule(reason) {
    this.#setPending([]);
    this.scene = this.#currentScene();
    this.#listener.onOverruled(reason);
  }

  /** @param {Change[]} changes */
  #setPending(changes) {
    if (changes.length !== this.#pending.length) {
      remember("localStorage", `unsent:${this.#game.id}`, changes.length > 0 ? changes : null);
    }
    this.#pending = changes;
  }

  #currentScene() {
    const line = this.#pending.at(-1)?.line ?? this.#game.line;
    return new Scene(this.#variant, this.#game, line, this.#faces);
  }

  #publish() {
    this.scene = this.#currentScene();
    this.#listener.onScene();
  }
}

/**
 * @param {number} ms
 * @returns {Promise<void>}
 */
function onlineOrAfter(ms) {
  return new Promise((resolve) => {
    const wake = () => {
      clearTimeout(timer);
      removeEventListener("online", wake);
      resolve();
    };
    const timer = setTimeout(wake, ms);
    addEventListener("online", wake);
  });
}
