/** What the table of any stored game does, a puzzle's too: it follows the store and the network. */

/** @import { Table } from "../table/table.js" */
/** @import { Session } from "./session.js" */
import { isCopy, signOuts } from "../offline/copies.js";
import { sendNow } from "../offline/outbox.js";
import { isUnstored, store, takeNotices } from "../offline/store.js";
import { closeDialogsOnOutsideTap, showDialog } from "../ui/dialogs.js";
import { listenToActions, one, setAttribute } from "../ui/dom.js";
import { afterNextPaint } from "../ui/frames.js";
import { _, sentences } from "../ui/language.js";
import { showSignedOut } from "../ui/signed_out.js";
import { listenToStarts } from "./starting.js";

const OFFLINE = _("No connection. Your moves are kept, and will be sent when it is back.");
const NOT_TAKEN = _(
  "The server has not taken your moves yet. They are kept, and will be sent again.",
);
const NOT_STORED = _(
  "Your moves are not sent, and this browser cannot store them. Keep this page open.",
);
const SIGNED_OUT = _("Your moves are kept, and will be sent once you have signed in again.");

/** @type {Session["trouble"]} */
let shownTrouble;

/**
 * @param {Session} session
 * @param {{draw: () => void, say: (words: string) => void}} screen
 */
export function keepInStep(session, { draw, say }) {
  const { game } = session;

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
      say(sentences(...notices));
    }
  }

  listenToActions({
    menu: () => {
      // The player may be about to leave for a page that shows this game.
      sendNow();
      showDialog("#menu");
    },
    keys: () => showDialog("#keys"),
  });
  listenToStarts(say);
  closeDialogsOnOutsideTap();
  document.addEventListener("visibilitychange", () => document.hidden || session.refresh());
  store.addEventListener("change", followStore);
  signOuts.addEventListener("message", () => location.replace("/"));
  addEventListener("beforeunload", (event) => {
    if (session.trouble && isUnstored(game.id)) {
      event.preventDefault();
    }
  });
  followStore();
  if (isCopy) {
    // The server may only have been slow.
    afterNextPaint().then(() => session.refresh());
  }
}

/**
 * Says whether the moves have reached the server, and why not.
 * @param {Session} session
 * @param {Table} table
 */
export function showDelivery(session, table) {
  const { trouble } = session;
  setAttribute(one("#table"), "data-saved", session.isSaved);
  table.setTrouble(troubleWords(session));
  if (trouble?.isSignedOut && trouble !== shownTrouble) {
    showSignedOut(trouble.reason);
  }
  shownTrouble = trouble;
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
