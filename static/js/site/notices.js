/** Turns the outbox's events into notices for the player. */

/** @import { Notice } from "../offline/store.js" */
import { gameIdInAddress } from "../net/api.js";
import { onOutbox } from "../offline/outbox.js";
import { addNotice } from "../offline/store.js";
import { _, ngettext, sentences } from "../ui/language.js";
import { resultOf } from "./results.js";

const MESSAGES = /** @type {const} */ ([
  ["caught-up", _("A game moved on elsewhere, and this device has caught up.")],
  ["overruled", _("This game went on in another place, so the last moves here did not count.")],
  [
    "forked",
    _(
      "One of your games also went on elsewhere. Your moves here are kept as another attempt on its deal.",
    ),
  ],
  ["refused", _("Your last moves could not be saved.")],
  ["gone", _("The server no longer has one of your games, so its last moves could not be saved.")],
]);

export function collectNotices() {
  for (const [type, message] of MESSAGES) {
    onOutbox(type, ({ game, reason }) =>
      addNotice({ game: game.id, text: sentences(message, reason) }),
    );
  }
  onOutbox("delivered", ({ game }) => {
    // An open game shows its result itself.
    if (game.status !== "won" || game.puzzle || game.id === gameIdInAddress()) {
      return;
    }
    const text = game.date
      ? ngettext(
          "Your daily win in {count} move has been sent.",
          "Your daily win in {count} moves has been sent.",
          game.moves,
        )
      : ngettext(
          "Your win in {count} move has been sent.",
          "Your win in {count} moves has been sent.",
          game.moves,
        );
    addNotice({ game: null, text, win: game.date ? game : undefined });
  });
}

/** @param {Notice} notice */
export async function noticeText({ text, win }) {
  const result = win && (await resultOf(win, { couldCount: true }));
  return sentences(text, result?.text, result?.trophy);
}
