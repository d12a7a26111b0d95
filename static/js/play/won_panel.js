/** @import { Position } from "../game/rules.js" */
/** @import { Game, Report } from "../game/types.js" */
/** @import { PlayableGame } from "../offline/store.js" */
/** @import { GameTable } from "./game_table.js" */
import { missedStarInWords, starsFor } from "../game/stars.js";
import { dateInWords, movesInWords, rulesInWords, timeAndWeekday } from "../game/wording.js";
import { asApiError, pollUntilDone } from "../net/api.js";
import { dailyAttempts, hasRules } from "../offline/hand.js";
import { profile, today } from "../offline/profile.js";
import {
  isOnlyInMemory,
  isSameDeal,
  isWon,
  lineOf,
  playableGames,
  versionOf,
} from "../offline/store.js";
import { resultOf } from "../site/results.js";
import { all, one, setAttribute, setText } from "../ui/dom.js";
import { _, ngettext, sentences } from "../ui/language.js";
import { share } from "../ui/share.js";
import { askForName } from "./name_prompt.js";

const WINS_TO_MOVE_UP = 3;
const WAITING = _("The server cannot be reached. Your win is waiting to be sent.");
const NOT_STORED = _("This browser cannot store your win. Keep this page open until it is sent.");
/** @type {Record<string, {level: string, label: string} | undefined>} */
const LEVEL_AFTER = {
  easy: { level: "medium", label: _("Try Medium") },
  medium: { level: "hard", label: _("Try Hard") },
};

/** The panel of a won game: its stars, its result, and what to play next. */
export class WonPanel {
  #play;
  #panel;
  #wasWon;
  #hasResult = false;
  /** @type {string | null | undefined} null if it could not be fetched */
  #shareText;

  /** @param {GameTable} play */
  constructor(play) {
    this.#play = play;
    this.#panel = one("#won-panel", play.root);
    this.#wasWon = play.session.position.isWon;
    const isRace = play.session.game.mode === "race";
    one("#won-title", this.#panel).textContent = isRace ? _("Cleared!") : _("You won!");
    if (!isRace) {
      this.#offer("share").addEventListener("click", () => this.#share());
    }
  }

  draw() {
    const { game, stored, position, isSaved, sendError } = this.#play.session;
    if (!position.isWon) {
      this.#panel.hidden = true;
      return;
    }
    const stars = game.typed ? 0 : starsFor(position.moves, game);
    const label = ngettext("{count} star", "{count} stars", stars);
    const mark = one(".stars", this.#panel);
    mark.hidden = stars === 0;
    setAttribute(mark, "data-stars", String(stars));
    setAttribute(mark, "aria-label", label);
    const missed = missedStarInWords(position.moves, game);
    setText(one("#won-stars", this.#panel), missed);
    if (this.#panel.hidden) {
      this.#open(stars);
      const won = ngettext("You won in {count} move.", "You won in {count} moves.", position.moves);
      this.#play.table.announce(sentences(won, stars > 0 && label, missed));
    }
    if (isSaved && !this.#hasResult) {
      this.#hasResult = true;
      this.#showBadges(game.at_par, game.first_try);
      this.#showResult();
    } else if (sendError) {
      const isAtPar = position.moves === game.par && !game.assisted && !game.typed;
      this.#showBadges(isAtPar, isSurelyFirstTry(stored));
      this.#panel.querySelector('[data-offer="share"]')?.removeAttribute("aria-disabled");
      this.#setNote(isOnlyInMemory(game.id) ? NOT_STORED : this.#waitingNote());
    }
  }

  /** @param {string} text */
  setNotice(text) {
    setText(one("#won-notice", this.#panel), text);
  }

  /**
   * @param {boolean} isAtPar
   * @param {boolean} isFirstTry
   */
  #showBadges(isAtPar, isFirstTry) {
    one('[data-badge="par"]', this.#panel).hidden = !isAtPar;
    one('[data-badge="first-try"]', this.#panel).hidden = !isFirstTry;
  }

  /** @param {number} stars */
  #open(stars) {
    const { table, session, stakes } = this.#play;
    if (this.#wasWon) {
      table.showWon();
    } else {
      table.celebrate(stars);
    }
    if (session.game.mode !== "race") {
      this.#showOffers();
    }
    // Reserve space for the result, which loads later.
    const { game, details } = session.stored;
    this.#panel.classList.toggle("awaits-result", Boolean(game.date || details.challenge));
    one("#won-week", this.#panel).hidden = !(stakes.couldCount || game.mode === "daily");
    this.#panel.hidden = false;
    this.#panel.focus({ preventScroll: true });
  }

  /** Chooses the two buttons under New game. */
  #showOffers() {
    const { game, details } = this.#play.session.stored;
    const isSealed = !game.allowed.includes("review");
    const isCurrentDaily = Boolean(game.date) && (game.mode === "daily" || isSealed);
    const isArchive = Boolean(game.date) && !isCurrentDaily;
    // After a typed deal, its review is what the player came for.
    const daily = isArchive || game.typed ? undefined : nextDaily(game);
    const harder = nextLevel(game);
    const another = isArchive ? "calendar" : daily && "daily";
    const offers = [
      details.challenge ? "results" : another || "review",
      harder && !game.date ? "level" : "share",
    ];
    for (const button of all("[data-offer]", this.#panel)) {
      button.hidden = !offers.includes(String(button.dataset.offer));
    }
    // A daily's share text comes from the server.
    setAttribute(this.#offer("share"), "aria-disabled", game.date ? true : null);
    this.#offer("results").setAttribute("href", `/challenge/${details.challenge?.code}`);
    this.#offer("calendar").setAttribute("href", `/calendar?month=${game.date?.slice(0, 7)}`);
    if (daily) {
      this.#offer("daily").dataset.start = JSON.stringify({ ...daily, mode: "daily" });
      this.#offer("daily").textContent =
        daily.date === "today"
          ? _("Today’s {game}", { game: this.#play.variants[daily.variant].title })
          : _("Save your streak: {day}", { day: dateInWords(daily.date) });
    }
    if (harder) {
      const rules = { variant: game.variant, passes: game.passes, level: harder.level };
      this.#offer("level").dataset.start = JSON.stringify({ ...rules, remember: true });
      this.#offer("level").textContent = harder.label;
    }
  }

  /** @param {string} name */
  #offer(name) {
    return one(`[data-offer="${name}"]`, this.#panel);
  }

  /** The note for an unsent win. It promises no rank: another device may have played on. */
  #waitingNote() {
    const { sealed_until } = this.#play.session.game;
    if (!(sealed_until && this.#play.stakes.couldCount)) {
      return WAITING;
    }
    const time = timeAndWeekday(new Date(sealed_until));
    return sentences(WAITING, _("It can be ranked only if it arrives by {time}.", { time }));
  }

  async #showResult() {
    const { game, details } = this.#play.session.stored;
    const { couldCount } = this.#play.stakes;
    const result = await resultOf(game, { challenge: details.challenge?.code, couldCount });
    this.#setNote(result.text);
    const flames = all("#won-week .icon", this.#panel);
    // The eighth day begins a new week.
    const days = result.streak ? ((result.streak - 1) % flames.length) + 1 : 0;
    for (const flame of flames.slice(0, days)) {
      flame.classList.add("is-lit");
    }
    if (result.trophy) {
      one("#won-trophy span", this.#panel).textContent = result.trophy;
      one("#won-trophy", this.#panel).hidden = false;
      this.#play.table.announce(result.trophy);
    }
    if (result.asksName && !this.#play.signal.aborted) {
      askForName(one("#won-name", this.#panel), (text) => this.setNotice(text));
    }
    if (game.date) {
      // After a second win, the first is still the result to share.
      const path = `/games/${result.firstWin ?? game.id}/report`;
      /** @type {Report | undefined} */
      const report = await pollUntilDone(path).catch((error) => void asApiError(error));
      this.#shareText = report?.share ?? result.share ?? null;
      this.#offer("share").removeAttribute("aria-disabled");
    }
  }

  async #share() {
    const { game, position, sendError } = this.#play.session;
    const button = this.#offer("share");
    const text = game.date ? this.#shareText : shareTextOf(game, position);
    if (text) {
      const path = game.date ? `/leaderboard/${game.variant}/${game.date}` : "/";
      button.textContent = (await share(text, path)) || button.textContent;
    } else if (sendError || this.#shareText === null) {
      this.setNotice(_("That needs a connection."));
      if (!sendError) {
        // The next tap may then succeed.
        await this.#showResult();
      }
    }
  }

  /** @param {string} text */
  #setNote(text) {
    const note = one("#won-note", this.#panel);
    if (note.textContent !== text && !this.#play.signal.aborted) {
      note.textContent = text;
      this.#play.table.announce(text);
    }
  }
}

/**
 * Whether an unsent win is certainly a first try. A daily with no move on the server may have
 * been tried on another device.
 * @param {PlayableGame} stored
 */
function isSurelyFirstTry(stored) {
  const { game, changes, origin } = stored;
  const wasTried = playableGames().some(
    (other) => other.game.id !== game.id && isSameDeal(other, stored) && versionOf(other) > 0,
  );
  const isFirst = game.version > 0 || !(game.date || wasTried);
  return game.first_try && isFirst && !origin && changes.every((change) => "step" in change);
}

/**
 * The share text of a win other than a daily.
 * @param {Game} game
 * @param {Position} position
 */
function shareTextOf(game, { moves, variant }) {
  const stars = "⭐".repeat(game.typed ? 0 : starsFor(moves, game));
  const facts = [
    stars,
    movesInWords(moves),
    game.par && _("Par {par}", { par: game.par }),
    game.assisted && _("With help"),
  ];
  return `${variant.title} · ${rulesInWords(game)}\n${facts.filter(Boolean).join(" · ")}`;
}

/**
 * The daily to offer after this game: a date that the streak needs, or else one of today's.
 * @param {Game} game
 */
function nextDaily({ variant, date }) {
  const missed = date === today() ? [] : profile.days_to_mend;
  const day = missed.find((each) => !dailyAttempts(variant, each).some(isWon));
  if (day) {
    return { variant, date: day };
  }
  const isUnwon = (/** @type {string} */ each) =>
    !today() || (profile.last_won[each] !== today() && !dailyAttempts(each, today()).some(isWon));
  const unwon = [variant, ...Object.keys(profile.usual)].find(isUnwon);
  return unwon ? { variant: unwon, date: "today" } : undefined;
}

/**
 * The level to offer, if the last three deals on this device were won at the player's usual one.
 * @param {Game} game
 */
function nextLevel(game) {
  const played = playableGames().filter(
    (each) => each.game.variant === game.variant && !each.game.date && lineOf(each).length > 0,
  );
  const last = played.slice(0, WINS_TO_MOVE_UP);
  const wins = last.filter((each) => isWon(each) && hasRules(each.game, game));
  const deals = new Set(wins.map(({ details }) => String(details.cards)));
  const isReady = deals.size === WINS_TO_MOVE_UP && hasRules(game, profile.usual[game.variant]);
  return isReady ? LEVEL_AFTER[String(game.level)] : undefined;
}
