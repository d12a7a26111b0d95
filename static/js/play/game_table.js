/** Joins a table to a player's game: its session, its panels and its buttons. */

/** @import { Game, Settings, Variant } from "../game/types.js" */
/** @import { Room } from "../race/types.js" */
/** @import { Table } from "../table/table.js" */
import { isPair } from "../game/notation.js";
import { asClock } from "../game/wording.js";
import { isCopy } from "../offline/copies.js";
import { createTable } from "../table/table.js";
import { showDialog } from "../ui/dialogs.js";
import { all, listenToActions, one, setAttribute, whileBusy } from "../ui/dom.js";
import { afterNextPaint } from "../ui/frames.js";
import { _ } from "../ui/language.js";
import { firstGamePointer } from "./first_game.js";
import { watchForNewDay } from "./new_day.js";
import { Panels } from "./panels.js";
import { keepInStep, showDelivery } from "./seat.js";
import { challenge, guard, lookBack, replay, rewind, showHint } from "./server_actions.js";
import { Session } from "./session.js";
import { chooseDeal } from "./starting.js";

/**
 * @typedef {object} PageData
 * @property {Game} game
 * @property {string[]} cards
 * @property {Variant} variant
 * @property {Settings} settings
 * @property {Room | null} room of a race
 * @property {boolean} is_first_game
 * @property {boolean} has_guard
 * @property {string | null} ranked_until of a daily that can still give a result
 * @property {string | null} cost_of_help what to say before the first help, if it marks a result
 * @property {string | null} challenge the code of the one that this game counts for
 *
 * @typedef {{table: Table, session: Session, panels: Panels, costOfHelp: string | null}} GameTable
 */

const TICK_MS = 250;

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
        if (data.has_guard) {
          afterNextPaint().then(() => guard(play));
        }
      },
      onUndo(length) {
        session.undoTo(length);
        draw();
      },
      letters: { "?": listKeys, ...(game.allowed.includes("hint") && { h: hint }) },
    },
  });
  const panels = new Panels(table, session, data);
  const play = { table, session, panels, costOfHelp: data.cost_of_help };
  function draw() {
    table.show(session.position);
    showDelivery(session, table);
    // The cards go first: finding out whether the game is stuck takes a moment.
    afterNextPaint().then(drawSurroundings);
  }

  function drawSurroundings() {
    const { position } = session;
    drawClock();
    panels.draw();
    table.setFigure("par", session.game.par ?? "–");
    const isGuided = data.is_first_game && !panels.isOpen;
    table.setResting(isGuided ? firstGamePointer(position) : "");
    setAttribute(
      one('.controls [data-action="undo"]'),
      "aria-disabled",
      position.line.length === 0,
    );
    for (const control of all("[data-needs]")) {
      control.hidden = !session.game.allowed.includes(String(control.dataset.needs));
    }
  }

  function drawClock() {
    table.setFigure("time", asClock(session.playedMs));
  }

  const busy =
    (/** @type {(play: GameTable) => Promise<void>} */ action) =>
    (/** @type {HTMLElement} */ button) => {
      button.closest("dialog")?.close();
      return whileBusy(button, () => action(play));
    };
  listenToActions({
    "last-pair": () => {
      table.undoTo(session.position.line.findLastIndex(isPair));
      table.say(_("Back before your last pair. Try another, or undo further."));
    },
    "take-back": () => table.undoTo(panels.why?.at ?? 0),
    hint,
    rewind: busy(rewind),
    review: busy(() => lookBack(play, "review")),
    report: busy(() => lookBack(play, "report")),
    replay: busy(replay),
    new: (button) => {
      one("#new-deal-note").hidden = !panels.hasGameToLose;
      chooseDeal(button, (words) => panels.say(words));
    },
    challenge: busy(challenge),
  });
  // A button that a click left focused would take the next Space, which is meant for the deck.
  for (const button of all(".controls button, .skip, .term")) {
    button.addEventListener("mousedown", (event) => event.preventDefault());
  }
  setInterval(drawClock, TICK_MS);
  for (const promise of isCopy ? all("[data-true-until]") : []) {
    promise.hidden = Date.now() >= Date.parse(String(promise.dataset.trueUntil));
  }
  keepInStep(session, { draw, say: (words) => panels.say(words) });
  if (data.ranked_until) {
    watchForNewDay(play);
  }
  return play;
}
