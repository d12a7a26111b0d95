/**
 * Home. Draws the daily tiles and the games to continue from the local store, so that they
 * include unsent moves. The template draws the rest.
 */

/** @import { Profile, TableGame } from "../game/types.js" */
/** @import { PlayableGame } from "../offline/store.js" */
import { starsFor } from "../game/stars.js";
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
import { all, fromTemplate, one, readPageData, setText } from "../ui/dom.js";
import { _, ngettext } from "../ui/language.js";
import "./site.js";

const FORK_SIDES = { here: _("This device’s attempt"), elsewhere: _("The other device’s attempt") };

/**
 * @typedef {object} Daily
 * @property {string} title of its variant
 * @property {{moves: number, assisted: boolean, stars: number} | null} result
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
if (profile.played.length > 0) {
  firstDelivery.then(refillHand);
}

function tick() {
  if (today()) {
    const left = Math.ceil(msUntil(profile.day_ends_at) / 60_000);
    const params = { hours: Math.floor(left / 60), minutes: left % 60 };
    const text = params.hours
      ? _("Next deals in {hours} h {minutes} min", params)
      : _("Next deals in {minutes} min", params);
    for (const countdown of all("#countdown")) {
      setText(countdown, text);
    }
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
  one("#offline-dailies").hidden = Boolean(today());
}

/**
 * @param {string} variant
 * @param {PlayableGame | undefined} attempt
 */
function drawDaily(variant, attempt) {
  const card = one(`.daily[data-variant="${variant}"]`);
  const daily = data.dailies[variant];
  const starsHere = attempt && isWon(attempt) ? starsFor(movesIn(attempt), attempt.game) : 0;
  const stars = daily.result?.stars ?? starsHere;
  const hasWon = stars > 0;
  const progress = one(".daily-progress", card);
  setText(progress, progressInWords(daily, attempt) || String(progress.dataset.pitch));
  progress.classList.toggle("daily-won", hasWon);
  drawStars(card, stars);

  const dailyButton = one(".daily-button", card);
  const newGame = one(".new-game", card);
  dailyButton.hidden = !today();
  newGame.dataset.start = JSON.stringify(profile.usual[variant] ?? { variant });
  const main = hasWon || !today() ? newGame : dailyButton;
  for (const button of [dailyButton, newGame]) {
    button.classList.toggle("primary", button === main);
    button.classList.toggle("on-felt", button !== main);
  }
  // With a result, the button links to the leaderboard.
  if (!daily.result) {
    const params = { game: daily.title };
    const unwon =
      attempt && movesIn(attempt) > 0
        ? [_("Continue"), _("Continue today’s {game}", params)]
        : [_("Today’s deal"), _("Today’s deal: {game}", params)];
    const [text, label] = hasWon ? [_("Open"), _("Open today’s {game}", params)] : unwon;
    setText(dailyButton, text);
    dailyButton.ariaLabel = label;
  }
}

/**
 * @param {HTMLElement} card
 * @param {number} count
 */
function drawStars(card, count) {
  const stars = one(".stars", card);
  stars.dataset.stars = String(count);
  stars.ariaLabel = ngettext("{count} star", "{count} stars", count);
  one(".daily-stars", card).hidden = count === 0;
}

/**
 * @param {Daily} daily
 * @param {PlayableGame | undefined} attempt
 */
function progressInWords({ result }, attempt) {
  const moves = result?.moves ?? (attempt ? movesIn(attempt) : 0);
  if (!result && attempt && isWon(attempt) && isUnsent(attempt)) {
    return _("Won, and waiting to be sent");
  }
  if (result || (attempt && isWon(attempt))) {
    return result?.assisted
      ? ngettext("Won in {count} move, with help", "Won in {count} moves, with help", moves)
      : ngettext("Won in {count} move", "Won in {count} moves", moves);
  }
  return moves > 0 ? ngettext("{count} move so far", "{count} moves so far", moves) : "";
}

/** @param {PlayableGame} stored */
function tileOf(stored) {
  const { game, forkSide } = stored;
  const moves = movesIn(stored);
  const progress =
    moves > 0
      ? ngettext("{count} move so far", "{count} moves so far", moves)
      : _("From the start");
  const details = [kindInWords(game, profile.today), forkSide && FORK_SIDES[forkSide], progress];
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
