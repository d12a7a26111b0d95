/** Joins a table to a player's game: its session, its panels and its buttons. */

/** @import { Game, Settings, Variant } from "../game/types.js" */
/** @import { Room } from "../race/types.js" */
/** @import { Table } from "../table/table.js" */
import { isPair } from "../game/notation.js";
import { asClock } from "../game/wording.js";
import { isCopy, signOuts } from "../offline/copies.js";
import { sendNow } from "../offline/outbox.js";
import { isUnstored, store, takeNotices } from "../offline/store.js";
import { createTable } from "../table/table.js";
import { closeDialogsOnOutsideTap, showDialog } from "../ui/dialogs.js";
import { all, listenToActions, one, setAttribute, whileBusy } from "../ui/dom.js";
import { afterNextPaint } from "../ui/frames.js";
import { showSignedOut } from "../ui/signed_out.js";
import { firstGamePointer } from "./first_game.js";
import { Panels } from "./panels.js";
import { challenge, replay, review, rewind, showHint } from "./server_actions.js";
import { Session } from "./session.js";
import { chooseDeal, listenToStarts } from "./starting.js";

/**
 * @typedef {object} PageData
 * @property {Game} game
 * @property {string[]} cards
 * @property {Variant} variant
 * @property {Settings} settings
 * @property {Room | null} room of a race
 * @property {boolean} is_first_game
 * @property {string | null} cost_of_help what to say before the first help, if it marks a result
 * @property {string | null} challenge the code of the one that this game counts for
 *
 * @typedef {{table: Table, session: Session, panels: Panels, costOfHelp: string | null}} GameTable
 */

const TICK_MS = 250;
const OFFLINE = "No connection. Your moves are kept, and will be sent when it is back.";
const NOT_TAKEN = "The server has not taken your moves yet. They are kept, and will be sent again.";
const NOT_STORED =
  "Your moves are not sent, and this browser cannot store them. Keep this page open.";
const SIGNED_OUT = "Your moves are kept, and will be sent once you have signed in again.";

/**
 * @param {PageData} data
 * @returns {GameTable}
 */
export function openGameTable(data) {
  const { game, cards, variant, settings } = data;
  const session = new Session({ variant, cards, passes: game.passes }, game);
  const hint = () => whileBusy(one('[data-action="hint"]'), () => showHint(play));
  const listKeys = () => showDialog("#keys");
  const table = createTable(one(".room"), {
    position: session.position,
    settings,
    isDealt: session.game.version === 0 && session.position.line.length === 0,
    controls: {
      onSteps(steps) {
        session.play(steps);
        draw();
      },
      onUndo(length) {
        session.undoTo(length);
        draw();
      },
      letters: { "?": listKeys, ...(game.allowed.includes("hint") && { h: hint }) },
    },
  });
  const panels = new Panels(table, session, data.challenge);
  const play = { table, session, panels, costOfHelp: data.cost_of_help };
  /** @type {Session["trouble"]} */
  let shownTrouble;

  function draw() {
    table.show(session.position);
    setAttribute(one("#table"), "data-saved", session.isSaved);
    // The cards go first: finding out whether the game is stuck takes a moment.
    afterNextPaint().then(drawSurroundings);
  }

  function drawSurroundings() {
    const { position, trouble } = session;
    drawClock();
    panels.draw();
    table.setFigure("par", session.game.par ?? "–");
    const isGuided = data.is_first_game && !panels.isOpen;
    table.setResting(isGuided ? firstGamePointer(position) : "");
    table.setTrouble(troubleWords(session));
    setAttribute(
      one('.controls [data-action="undo"]'),
      "aria-disabled",
      position.line.length === 0,
    );
    for (const control of all("[data-needs]")) {
      control.hidden = !session.game.allowed.includes(String(control.dataset.needs));
    }
    if (trouble?.isSignedOut && trouble !== shownTrouble) {
      showSignedOut(trouble.reason);
    }
    shownTrouble = trouble;
  }

  function drawClock() {
    table.setFigure("time", asClock(session.playedMs));
  }

  async function followStore() {
    session.reread();
    if (session.game.id !== game.id) {
      // The line has become another attempt, whose page tells the player so.
      location.replace(`/play/${session.game.id}`);
      return;
    }
    draw();
    const notices = takeNotices(
      (notice) => !document.hidden && [game.id, null].includes(notice.game),
    );
    if (notices.length > 0) {
      await afterNextPaint();
      panels.say(notices.join(" "));
    }
  }

  const busy =
    (/** @type {(play: GameTable) => Promise<void>} */ action) =>
    (/** @type {HTMLElement} */ button) => {
      button.closest("dialog")?.close();
      return whileBusy(button, () => action(play));
    };
  listenToActions({
    "last-pair": () => {
      table.undoTo(Math.max(session.position.line.findLastIndex(isPair), 0));
      table.say("Back before your last pair. Try another, or undo further.");
    },
    hint,
    rewind: busy(rewind),
    review: busy(review),
    replay: busy(replay),
    new: (button) => {
      one("#new-deal-note").hidden = !panels.hasGameToLose;
      chooseDeal(button, (words) => panels.say(words));
    },
    challenge: busy(challenge),
    menu: () => {
      // The player may be about to leave for a page that shows this game.
      sendNow();
      showDialog("#menu");
    },
    keys: listKeys,
  });
  listenToStarts((words) => panels.say(words));
  closeDialogsOnOutsideTap();
  // A button that a click left focused would take the next Space, which is meant for the deck.
  for (const button of all(".controls button, .skip, .term")) {
    button.addEventListener("mousedown", (event) => event.preventDefault());
  }
  document.addEventListener("visibilitychange", () => document.hidden || session.refresh());
  store.addEventListener("change", followStore);
  signOuts.addEventListener("message", () => location.replace("/"));
  addEventListener("beforeunload", (event) => {
    if (session.trouble && isUnstored(game.id)) {
      event.preventDefault();
    }
  });
  setInterval(drawClock, TICK_MS);
  for (const promise of isCopy ? all("[data-true-until]") : []) {
    promise.hidden = Date.now() >= Date.parse(String(promise.dataset.trueUntil));
  }
  followStore();
  if (isCopy) {
    // The server may only have been slow.
    afterNextPaint().then(() => session.refresh());
  }
  return play;
}

/** @param {Session} session */
function troubleWords({ trouble, game }) {
  if (!trouble) {
    return "";
  }
  if (trouble.isSignedOut) {
    return SIGNED_OUT;
  }
  if (isUnstored(game.id)) {
    return NOT_STORED;
  }
  return trouble.status === 0 ? OFFLINE : NOT_TAKEN;
}
