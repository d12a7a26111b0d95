/** @import { TableData } from "../table/table.js" */
import { listenToKeys } from "../board/keyboard.js";
import { listenToPointers } from "../board/pointer.js";
import { freeCards, wholeLayout } from "../game/wording.js";
import { closeDialogsOnOutsideTap, showDialog } from "../table/dialogs.js";
import { newDeal, replay, showHint } from "../table/errands.js";
import { Hand } from "../table/hand.js";
import { Table } from "../table/table.js";
import { one, targetOf, whileBusy } from "../ui/dom.js";

/** @type {TableData} */
const data = JSON.parse(one("#table-data").textContent ?? "");
const table = new Table(data);
const hand = new Hand(table);

const hint = () => whileBusy(one('[data-action="hint"]'), () => showHint(table));
const listKeys = () => showDialog("#keys");

/** @type {Record<string, (button: HTMLElement) => void>} */
const actions = {
  undo: () => hand.undo(),
  "last-pair": () => hand.undoLastPair(),
  hint,
  replay: (button) => whileBusy(button, () => replay(table)),
  new: (button) => whileBusy(button, () => newDeal(table)),
  look: () => table.panels.dismiss(),
  menu: () => showDialog("#menu"),
  keys: listKeys,
};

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

document.addEventListener("click", (event) => {
  const button = targetOf(event, "[data-action]");
  if (button?.dataset.action) {
    actions[button.dataset.action](button);
  }
});

// A button that a click left focused would take the next Space, which is meant for the deck.
one(".controls").addEventListener("mousedown", (event) => event.preventDefault());

document.addEventListener("visibilitychange", () => document.hidden || table.session.refresh());
addEventListener("pageshow", (event) => event.persisted && location.reload());
