/** @import { Game } from "../game/types.js" */
/** @import { Wanted } from "../offline/copies.js" */
/** @import { Kept } from "../offline/store.js" */
import "./site.js";
import { asApiError, page, request } from "../net/api.js";
import { fillHand, isCopy, ownGames } from "../offline/copies.js";
import { unsentGames } from "../offline/outbox.js";
import { isWon, lineOf } from "../offline/store.js";
import { chooseDeal } from "../play/starting.js";
import { closeDialogsOnOutsideTap } from "../ui/dialogs.js";
import { all, dataIn, fromTemplate, listenToActions, one } from "../ui/dom.js";
import { _, ngettext } from "../ui/language.js";
import { toast } from "../ui/toast.js";
import { firstDelivery } from "./common.js";

const LOOK_EVERY_MS = 10_000;
const QUICK_MS = 1500;

/** @type {{today: string, practice: Wanted[], titles: Record<string, string>, unfinished: Game[]}} */
const home = dataIn("#home-data");
const countdown = one("#countdown");
// The server says how long is left, so a wrong clock here changes nothing. Unlike
// `performance.now`, the date goes on while a phone sleeps.
const endsAt = Number(page.copiedAt ?? Date.now()) + Number(countdown.dataset.msLeft);
const timer = setInterval(tick, 1000);

page.today = home.today;
if (isCopy) {
  drawFromThisDevice();
  setInterval(lookForServer, LOOK_EVERY_MS);
}
tick();
listenToActions({ practise: (door) => chooseDeal(door, toast) });
closeDialogsOnOutsideTap();
firstDelivery.then(() => fillHand(home));

/** No event says that a server is back. One that is still slow would only bring this copy again. */
function lookForServer() {
  if (!document.hidden && unsentGames().length === 0) {
    const options = { patienceMs: QUICK_MS, meantFor: null };
    request("GET", "/me", undefined, options).then(() => location.reload(), asApiError);
  }
}

function tick() {
  const seconds = Math.ceil((endsAt - Date.now()) / 1000);
  if (seconds > 0) {
    const parts = [seconds / 3600, (seconds / 60) % 60, seconds % 60];
    countdown.textContent = parts
      .map((part) => String(Math.floor(part)).padStart(2, "0"))
      .join(":");
    return;
  }
  clearInterval(timer);
  if (isCopy) {
    drawFromThisDevice();
  } else {
    location.reload();
  }
}

/** A copy is as old as the last visit with a signal, so what it says of games is put right. */
function drawFromThisDevice() {
  const isDayOver = Date.now() >= endsAt;
  const begun = ownGames().filter(
    (kept) => lineOf(kept).length > 0 && ["practice", "daily"].includes(kept.game.mode),
  );
  const isTodays = (/** @type {Kept} */ { game }) =>
    !isDayOver && game.mode === "daily" && game.date === home.today;
  for (const part of all(
    isDayOver ? "[data-from-server], [data-for-today]" : "[data-from-server]",
  )) {
    part.hidden = true;
  }
  if (isDayOver) {
    one("h1").textContent = _("No connection");
  }
  const waitingWins = begun.filter((kept) => isWon(kept) && kept.changes.length > 0).length;
  one("#offline").hidden = false;
  one(".streak").hidden ||= waitingWins > 0;
  one("#offline-dailies").hidden = !isDayOver;
  one("#offline-wins").textContent = waitingWins
    ? ngettext(
        "{count} win is waiting to be sent.",
        "{count} wins are waiting to be sent.",
        waitingWins,
      )
    : "";

  const tiles = [];
  for (const variant of Object.keys(home.titles)) {
    const ofVariant = begun.filter(({ game }) => game.variant === variant);
    const attempts = ofVariant.filter(isTodays);
    drawDaily(one(`.daily[data-variant="${variant}"]`), attempts.findLast(isWon) ?? attempts[0]);
    const latest = ofVariant.find((kept) => !isTodays(kept) && !(kept.game.date && isWon(kept)));
    tiles.push(...(latest && !isWon(latest) ? [tileOf(latest)] : []));
  }
  one("#continuing .tiles").replaceChildren(...tiles);
  one("#continuing").hidden = tiles.length === 0;
}

/**
 * @param {HTMLElement} card
 * @param {Kept | undefined} attempt
 */
function drawDaily(card, attempt) {
  const progress = card.querySelector(".daily-progress");
  if (!attempt || !progress) {
    return;
  }
  const moves = movesIn(attempt);
  const won =
    attempt.changes.length > 0
      ? ngettext(
          "Won in {count} move, and waiting to be sent.",
          "Won in {count} moves, and waiting to be sent.",
          moves,
        )
      : ngettext("Won in {count} move.", "Won in {count} moves.", moves);
  progress.textContent = isWon(attempt)
    ? won
    : ngettext("You are {count} move in.", "You are {count} moves in.", moves);
  progress.classList.toggle("daily-won", isWon(attempt));
  one(".daily-action", card).textContent = isWon(attempt) ? _("Open") : _("Continue");
  const game = home.titles[attempt.game.variant];
  one("button", card).ariaLabel = isWon(attempt)
    ? _("Open today’s {game}", { game })
    : _("Continue today’s {game}", { game });
}

/** @param {Kept} kept */
function tileOf(kept) {
  const tile = fromTemplate("#continue-tile");
  tile.setAttribute("href", `/play/${kept.game.id}`);
  one(".game-mark", tile).dataset.variant = kept.game.variant;
  one("strong", tile).textContent = home.titles[kept.game.variant];
  one("small", tile).textContent = ngettext(
    "{count} move so far",
    "{count} moves so far",
    movesIn(kept),
  );
  return tile;
}

/** @param {Kept} kept */
function movesIn(kept) {
  return lineOf(kept).filter((step) => step !== "recycle").length;
}
