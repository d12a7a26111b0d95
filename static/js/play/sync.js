/** Keeps the table of a stored game, or of a puzzle, in sync with the store and the outbox. */

/** @import { ApiError } from "../net/api.js" */
/** @import { Table } from "../table/table.js" */
/** @import { Session } from "./session.js" */
import { sendNow } from "../offline/outbox.js";
import { isOnlyInMemory, store, takeNotices } from "../offline/store.js";
import { noticeText } from "../site/notices.js";
import { listenToActions, setAttribute } from "../ui/dom.js";
import { afterNextPaint } from "../ui/frames.js";
import { _, sentences } from "../ui/language.js";
import { showSignedOut, signOuts } from "../ui/signed_out.js";

const OFFLINE = _("No connection. Your moves are kept.");
const NOT_TAKEN = _("The server has not taken your moves yet. They are kept.");
const NOT_STORED = _("Your moves are not saved yet. Keep this page open.");
const SIGNED_OUT = _("Your moves are kept until you sign in.");

/**
 * @typedef {object} View
 * @property {() => void} draw
 * @property {(text: string) => void} say
 * @property {(id: string) => void} [onFork] called when a conflict moves unsent steps to a new game
 */

export class Sync {
  #session;
  #table;
  #view;
  /** @type {ApiError | undefined} */
  #shownError;

  /**
   * @param {Session} session
   * @param {Table} table
   * @param {View} view
   * @param {AbortSignal} [signal]
   */
  constructor(session, table, view, signal) {
    this.#session = session;
    this.#table = table;
    this.#view = view;
    const warnOfLoss = (/** @type {Event} */ event) => {
      if (session.sendError && isOnlyInMemory(session.game.id)) {
        event.preventDefault();
      }
    };
    const onVisibilityChange = () => document.hidden || session.refresh();
    // The player may be about to leave for a page that shows this game.
    listenToActions({ menu: sendNow }, { signal });
    document.addEventListener("visibilitychange", onVisibilityChange, { signal });
    store.addEventListener("change", () => this.update(), { signal });
    signOuts.addEventListener("message", () => location.replace("/"), { signal });
    addEventListener("beforeunload", warnOfLoss, { signal });
  }

  /** Draws the game as the store now has it, and shows its notices. */
  async update() {
    this.#session.reload();
    const { game, forkedTo } = this.#session.stored;
    if (forkedTo) {
      this.#view.onFork?.(forkedTo);
      return;
    }
    this.#view.draw();
    const notices = takeNotices(
      (notice) => !document.hidden && [game.id, null].includes(notice.game),
    );
    if (notices.length > 0) {
      await afterNextPaint();
      this.#view.say(sentences(...(await Promise.all(notices.map(noticeText)))));
    }
  }

  /** Says whether the moves have reached the server, and why not. */
  showStatus() {
    const { sendError, isSaved, game } = this.#session;
    setAttribute(this.#table.element, "data-saved", isSaved);
    this.#table.setWarning(sendError ? warningFor(sendError, game.id) : "");
    if (sendError?.isSignedOut && sendError !== this.#shownError) {
      showSignedOut(sendError.reason);
    }
    this.#shownError = sendError;
  }
}

/**
 * @param {ApiError} error
 * @param {string} id of the game
 */
function warningFor(error, id) {
  if (error.isSignedOut) {
    return SIGNED_OUT;
  }
  if (isOnlyInMemory(id)) {
    return NOT_STORED;
  }
  return error.status === 0 ? OFFLINE : NOT_TAKEN;
}
