/** @import { TableData } from "../table/table.js" */
import "./common.js";
import { listenToKeys } from "../board/keyboard.js";
import { listenToPointers } from "../board/pointer.js";
import { freeCards, wholeLayout } from "../game/wording.js";
import { challenge, newDeal, replay, rewind, showHint } from "../table/errands.js";
import { Hand } from "../table/hand.js";
import { Table } from "../table/table.js";
import { closeDialogsOnOutsideTap, showDialog } from "../ui/dialogs.js";
import { listenToActions, one, whileBusy } from "../ui/dom.js";

/** @type {TableData} */
export const data = JSON.parse(one("#table-data").textContent ?? "");
export const table = new Table(data);
export const hand = new Hand(table);

const hint = () => whileBusy(one('[data-action="hint"]'), () => showHint(table));
const listKeys = () => showDialog("#keys");

listenToActions({
  undo: () => hand.undo(),
  "last-pair": () => hand.undoLastPair(),
  hint,
  rewind: (button) => whileBusy(button, () => rewind(table)),
  replay: (button) => whileBusy(button, () => replay(table)),
  new: (button) => whileBusy(button, () => newDeal(table)),
  challenge: (button) => whileBusy(button, () => challenge(table)),
  look: () => table.panels.dismiss(),
  menu: () => showDialog("#menu"),
  keys: listKeys,
});

const letters = {
  u: () => hand.undo(),
  h: hint,
  f: () => table.voice.announce(freeCards(table.scene)),
  l: () => table.voice.announce(wholeLayout(table.scene)),
  "?": listKeys,
};

listenToPointers(table.board, hand);
listenToKeys(table.board, {
  tap: (place) => hand.tap(place),
  undo: () => hand.undo(),
  escape: () => {
    table.panels.dismiss();
    hand.tapFelt();
  },
  letters: data.settings.letter_keys ? letters : {},
});
closeDialogsOnOutsideTap();

// A button that a click left focused would take the next Space, which is meant for the deck.
one(".controls").addEventListener("mousedown", (event) => event.preventDefault());

document.addEventListener("visibilitychange", () => document.hidden || table.session.refresh());
