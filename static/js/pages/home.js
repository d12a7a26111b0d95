/**
 * Home. The template draws what only the server knows. This draws the progress on today's dailies
 * and the games to continue, from the stored games, so they include moves that are not yet sent.
 */

/** @import { Profile, TableGame } from "../game/types.js" */
/** @import { PlayableGame } from "../offline/store.js" */
import { kindInWords } from "../game/wording.js";
import { isStoredPage } from "../net/api.js";
import { refillHand } from "../offline/hand.js";
import { msUntil, profile, today, updateProfile } from "../offline/profile.js";
import {
  isSameDeal,
  isUnfinished,
  isUnsent,
  isWon,
  lineOf,
  playableGames,
  saveServerGame,
  store,
} from "../offline/store.js";
import { firstDelivery } from "../site/common.js";
import { chooseDeal } from "../site/starting.js";
import { all, fromTemplate, listenToActions, one, readPageData, setText } from "../ui/dom.js";
import { _, ngettext } from "../ui/language.js";
import { launcher } from "./site.js";

const FORK_SIDES = { here: _("This device’s attempt"), elsewhere: _("The other device’s attempt") };

/**
 * @typedef {object} Daily
 * @property {string} title of its variant
 * @property {number | null} par
 * @property {number} winners
 * @property {{moves: number, assisted: boolean} | null} result
 */

/** @type {{profile: Profile | null, dailies: Record<string, Daily>, games: TableGame[]}} */
const data = readPageData("#home-data");
const idsFromServer = data.games.map(({ game }) => game.id);
const timer = setInterval(tick, 1000);

if (data.profile) {
  updateProfile(data.profile);
}
data.games.forEach(saveServerGame);
draw();
tick();
store.addEventListener("change", draw);
listenToActions({ practise: (button) => chooseDeal(button, launcher) });
if (profile.played.length > 0) {
  firstDelivery.then(refillHand);
}

function tick() {
  if (today()) {
    const seconds = Math.ceil(msUntil(profile.day_ends_at) / 1000);
    const parts = [seconds / 3600, (seconds / 60) % 60, seconds % 60];
    const digits = parts.map((part) => String(Math.floor(part)).padStart(2, "0"));
    document.querySelector("#countdown")?.replaceChildren(digits.join(":"));
    return;
  }
  clearInterval(timer);
  if (isStoredPage) {
    draw();
  } else {
    location.reload();
  }
}

function draw() {
  const games = playableGames().filter((stored) => {
    const isBegun = lineOf(stored).length > 0;
    return idsFromServer.includes(stored.game.id) || isUnsent(stored) || (isStoredPage && isBegun);
  });
  const tiles = Object.keys(data.dailies).flatMap((variant) => {
    const ofVariant = games.filter(({ game }) => game.variant === variant);
    const todays = ofVariant.filter(({ game }) => game.mode === "daily" && game.date === today());
    const [attempt, ...otherAttempts] = todays.filter(isUnfinished);
    const win = todays.findLast(isWon);
    drawDaily(variant, win ?? attempt);
    const earlier = ofVariant.filter((stored) => !todays.includes(stored));
    return [...(win ? [] : otherAttempts), ...attemptsToContinue(earlier)].map(tileOf);
  });
  const list = one("#continuing .tiles");
  list.replaceChildren(...tiles, ...all("[data-review]", list));
  one("#continuing").hidden = list.childElementCount === 0;
  if (isStoredPage) {
    drawOfflineNotice(games.filter((stored) => isWon(stored) && isUnsent(stored)).length);
  }
}

/**
 * The unfinished attempts on the deal that was played last, unless that ended in a win.
 * @param {PlayableGame[]} games last used first
 */
function attemptsToContinue(games) {
  const latest = games.find((stored) => !(stored.game.date && isWon(stored)));
  if (!latest || isWon(latest)) {
    return [];
  }
  return games.filter((stored) => isSameDeal(stored, latest) && isUnfinished(stored));
}

/** @param {number} unsentWins */
function drawOfflineNotice(unsentWins) {
  const waiting = ngettext(
    "{count} win is waiting to be sent.",
    "{count} wins are waiting to be sent.",
    unsentWins,
  );
  setText(one("#offline-wins"), unsentWins > 0 ? waiting : "");
  setText(one("h1"), today() ? _("Today’s deals") : _("No connection"));
  one("#offline-dailies").hidden = Boolean(today());
  one(".dailies").hidden = !today();
}

/**
 * @param {string} variant
 * @param {PlayableGame | undefined} attempt
 */
function drawDaily(variant, attempt) {
  const card = one(`.daily[data-variant="${variant}"]`);
  const daily = data.dailies[variant];
  const hasWon = Boolean(daily.result || (attempt && isWon(attempt)));
  setText(one(".daily-progress", card), progressInWords(daily, attempt));
  one(".daily-progress", card).classList.toggle("daily-won", hasWon);
  // With a result, the card has a link to the leaderboard instead.
  const button = card.querySelector("button");
  if (button) {
    const facts = { game: daily.title };
    const unwon =
      attempt && movesIn(attempt) > 0
        ? [_("Continue"), _("Continue today’s {game}", facts)]
        : [_("Play"), _("Play today’s {game}", facts)];
    const [text, label] = hasWon ? [_("Open"), _("Open today’s {game}", facts)] : unwon;
    setText(one(".daily-action", button), text);
    button.ariaLabel = label;
  }
}

/**
 * @param {Daily} daily
 * @param {PlayableGame | undefined} attempt
 */
function progressInWords({ result, par, winners }, attempt) {
  const moves = attempt ? movesIn(attempt) : 0;
  if (result) {
    const won = ngettext(
      "Won in {count} move (par {par})",
      "Won in {count} moves (par {par})",
      result.moves,
      { par: par ?? "–" },
    );
    return result.assisted ? [won, _("Assisted")].join(" · ") : won;
  }
  if (attempt && isWon(attempt)) {
    return isUnsent(attempt)
      ? ngettext(
          "Won in {count} move, and waiting to be sent.",
          "Won in {count} moves, and waiting to be sent.",
          moves,
        )
      : ngettext("Won in {count} move.", "Won in {count} moves.", moves);
  }
  if (moves > 0) {
    return ngettext("You are {count} move in.", "You are {count} moves in.", moves);
  }
  return winners > 0 ? ngettext("{count} winner so far.", "{count} winners so far.", winners) : "";
}

/** @param {PlayableGame} stored */
function tileOf(stored) {
  const { game, forkSide } = stored;
  const moves = movesIn(stored);
  const progress =
    moves > 0
      ? ngettext("{count} move so far", "{count} moves so far", moves)
      : _("From the start");
  const details = [kindInWords(game), forkSide && FORK_SIDES[forkSide], progress];
  const tile = fromTemplate("#continue-tile");
  tile.setAttribute("href", `/play/${game.id}`);
  one(".game-mark", tile).dataset.variant = game.variant;
  one("strong", tile).textContent = data.dailies[game.variant].title;
  one("small", tile).textContent = details.filter(Boolean).join(" · ");
  return tile;
}

/** @param {PlayableGame} stored */
function movesIn(stored) {
  return lineOf(stored).filter((step) => step !== "recycle").length;
}
