/** @import { Game, Report } from "../game/types.js" */
/** @import { GameTable } from "./game_table.js" */
import { dateInWords, formatDuration, timeAndWeekday } from "../game/wording.js";
import { asApiError, pollUntilDone } from "../net/api.js";
import { dailyAttempts } from "../offline/hand.js";
import { profile, today } from "../offline/profile.js";
import { isOnlyInMemory, isWon } from "../offline/store.js";
import { resultOf } from "../site/results.js";
import { all, one, setText } from "../ui/dom.js";
import { _, ngettext, sentences } from "../ui/language.js";
import { share } from "../ui/share.js";

const WAITING = _("Your win is kept on this device, and is waiting to be sent.");
const NOT_STORED = _(
  "This browser cannot store your win. Keep this page open until it has been sent.",
);

/** The panel of a won game: its result, a daily's report, and what to play next. */
export class WonPanel {
  #play;
  #panel;
  #wasWon;
  #hasResult = false;

  /** @param {GameTable} play */
  constructor(play) {
    this.#play = play;
    this.#panel = one("#won-panel", play.root);
    this.#wasWon = play.session.position.isWon;
    const isRace = play.session.game.mode === "race";
    one("#won-title", this.#panel).textContent = isRace ? _("Cleared!") : _("You won!");
  }

  draw() {
    const { game, position, isSaved, sendError } = this.#play.session;
    if (!position.isWon) {
      this.#panel.hidden = true;
      return;
    }
    if (this.#panel.hidden) {
      this.#open();
    }
    if (isSaved && !this.#hasResult) {
      this.#hasResult = true;
      this.#showHonours();
      this.#showResult();
    } else if (sendError) {
      this.#setNote(isOnlyInMemory(game.id) ? NOT_STORED : this.#waitingNote());
    }
  }

  /** @param {string} text */
  setNotice(text) {
    setText(one("#won-notice", this.#panel), text);
  }

  #open() {
    const { position, playedMs } = this.#play.session;
    this.#showActions();
    this.#panel.hidden = false;
    this.#panel.focus({ preventScroll: true });
    this.#play.table.announce(
      ngettext(
        "You won in {count} move, {duration}.",
        "You won in {count} moves, {duration}.",
        position.moves,
        { duration: formatDuration(playedMs) },
      ),
    );
  }

  /** Shows each part whose `data-after` names this kind of win, and points the buttons. */
  #showActions() {
    const { game, details } = this.#play.session.stored;
    const isCurrentDaily = game.mode === "daily" || !game.allowed.includes("review");
    const next = game.date && isCurrentDaily ? nextDaily(game) : undefined;
    const afterDaily = next ? "daily-with-next" : isCurrentDaily ? "last-daily" : "archive";
    const kinds = game.date
      ? ["daily", afterDaily, details.challenge && "daily-challenge"]
      : [details.challenge ? "challenge" : "practice"];
    const { variant, passes, level } = game;
    const nextDeal = profile.usual[variant] ?? { variant, passes, level };
    for (const part of all("[data-after]", this.#panel)) {
      part.hidden = !part.dataset.after?.split(" ").some((kind) => kinds.includes(kind));
    }
    for (const link of all("[data-to-challenge]", this.#panel)) {
      link.setAttribute("href", `/challenge/${details.challenge?.code}`);
    }
    for (const link of all("[data-to-calendar]", this.#panel)) {
      link.setAttribute("href", `/calendar?month=${game.date?.slice(0, 7)}`);
    }
    for (const button of all("[data-next-deal]", this.#panel)) {
      button.dataset.start = JSON.stringify(nextDeal);
    }
    if (next) {
      const button = one("#next-daily", this.#panel);
      const title = this.#play.variants[next.variant].title;
      button.dataset.start = JSON.stringify({ ...next, mode: "daily" });
      button.textContent =
        next.date === "today"
          ? _("Play today’s {game}", { game: title })
          : _("Save your streak: {day}", { day: dateInWords(next.date) });
    }
  }

  /** It promises no rank, as the game may have gone on elsewhere. */
  #waitingNote() {
    const { sealed_until } = this.#play.session.game;
    if (!(sealed_until && this.#play.stakes.wasAtStake)) {
      return WAITING;
    }
    const time = timeAndWeekday(new Date(sealed_until));
    return sentences(WAITING, _("It can be ranked only if it arrives by {time}.", { time }));
  }

  /** Only the server knows of help or of a try on another device, so honours wait for it. */
  async #showHonours() {
    const { session, table } = this.#play;
    const earned = Object.entries({
      par: session.game.at_par,
      "first-try": session.game.first_try,
    });
    const honours = earned.filter(([, isEarned]) => isEarned).map(([name]) => name);
    table.element.dataset.honours = honours.join(" ");
    for (const name of honours) {
      one(`[data-honour="${name}"]`, this.#panel).hidden = false;
    }
    if (honours.length > 0 && !this.#wasWon) {
      await Promise.allSettled(this.#panel.getAnimations().map(({ finished }) => finished));
      if (!this.#play.signal.aborted) {
        table.celebrateHonours(honours.length);
      }
    }
  }

  async #showResult() {
    const { game, details } = this.#play.session.stored;
    const { wasAtStake } = this.#play.stakes;
    const result = await resultOf(game, { challenge: details.challenge?.code, wasAtStake });
    this.#setNote(result.text);
    if (!game.date) {
      return;
    }
    // After a second win, the first is still the result to share.
    const report = await reportOn(result.firstWin ?? game.id).catch((error) => {
      const { message } = asApiError(error);
      one("#won-report", this.#panel).textContent = result.firstWin ? "" : message;
    });
    if (report && !result.firstWin) {
      this.#showReport(report, game);
    }
    this.#offerSharing(game, report?.share ?? result.share);
  }

  /**
   * @param {Report} report
   * @param {Game} game
   */
  #showReport(report, game) {
    const squares = one("#won-squares", this.#panel);
    for (const square of report.squares) {
      squares.appendChild(document.createElement("span")).dataset.square = square;
    }
    squares.role = "img";
    squares.ariaLabel = ngettext(
      "{count} step cost you moves.",
      "{count} steps cost you moves.",
      report.steps.filter(({ cost }) => cost > 0).length,
    );
    one("#won-report", this.#panel).textContent = comparison(report, game);
  }

  /**
   * @param {Game} game
   * @param {string | null | undefined} text
   */
  #offerSharing(game, text) {
    const button = one("#share", this.#panel);
    if (text) {
      button.removeAttribute("aria-disabled");
      button.addEventListener("click", async () => {
        const path = `/leaderboard/${game.variant}/${game.date}`;
        button.textContent = (await share(text, path)) || button.textContent;
      });
    }
  }

  /** @param {string} text */
  #setNote(text) {
    const note = one("#won-note", this.#panel);
    if (note.textContent !== text) {
      note.textContent = text;
      this.#play.table.announce(text);
    }
  }
}

/**
 * The daily to offer after this one: a date that the streak needs, or else one of today's.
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
  const unwon = Object.keys(profile.usual).find(isUnwon);
  return unwon ? { variant: unwon, date: "today" } : undefined;
}

/**
 * @param {string} id of a won daily
 * @returns {Promise<Report>}
 */
function reportOn(id) {
  return pollUntilDone(`/games/${id}/report`);
}

/**
 * How a win compares with other players', and when its review opens.
 * @param {Report} report
 * @param {Game} game
 */
function comparison({ plain_wins, plain_moves, field_wins, field_moves }, game) {
  const plain = plain_moves
    ? ngettext(
        "Playing with no plan wins once in 100, in about {moves} moves.",
        "Playing with no plan wins {count} times in 100, in about {moves} moves.",
        plain_wins,
        { moves: plain_moves },
      )
    : _("Playing with no plan never wins this deal.");
  const field =
    field_wins === 1
      ? _("The one other winner took {moves}.", { moves: field_moves })
      : _("The other winners typically took {moves}.", { moves: field_moves });
  const opens = game.allowed.includes("review") ? null : game.sealed_until;
  const time = opens && timeAndWeekday(new Date(opens));
  return sentences(
    plain,
    field_wins && field,
    time && _("The full review opens at {time}.", { time }),
  );
}
