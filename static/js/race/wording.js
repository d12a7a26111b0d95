/** The text of a race room. A "match" is a series of races, scored by points. */

/** @import { Match, Member, Racer, Room } from "./types.js" */
import { formatDuration, movesInWords } from "../game/wording.js";
import { _, locale, ngettext, pgettext, sentences } from "../ui/language.js";

const ORDINALS = new Intl.PluralRules(locale, { type: "ordinal" });
/** Names with a common prefix this long look the same when truncated. */
const ALIKE_LETTERS = 4;
const SHORTEST_TAIL = 5;

/** @typedef {[headline: string, subline: string]} Headlines */

/** @param {number} place */
export function ordinal(place) {
  /** @type {Record<string, string>} */
  const forms = {
    // Translators: these follow your language's Unicode rules for ordinals. Most use only "other".
    one: pgettext("ordinal: one", "{place}st", { place }),
    two: pgettext("ordinal: two", "{place}nd", { place }),
    few: pgettext("ordinal: few", "{place}rd", { place }),
  };
  return forms[ORDINALS.select(place)] ?? pgettext("ordinal: other", "{place}th", { place });
}

/** @param {{name: string | null}} racer */
export function nameOf({ name }) {
  return name ?? _("A former player");
}

/**
 * Drops most of a prefix shared with another racer's name, so that truncated names differ.
 * @param {Racer} racer
 * @param {Racer[]} racers
 */
export function shortNameOf(racer, racers) {
  const name = nameOf(racer);
  const others = racers.filter((each) => each !== racer && !each.is_you).map(nameOf);
  if (others.includes(name)) {
    return `${racer.seat + 1}. ${name}`;
  }
  const letters = [...name];
  const shared = letters.findLastIndex((_, at) =>
    others.some((other) => other.startsWith(letters.slice(0, at + 1).join(""))),
  );
  if (racer.is_bot || shared + 1 < ALIKE_LETTERS) {
    return name;
  }
  const word = letters.lastIndexOf(" ", shared) + 1;
  const from = Math.min(Math.max(word, shared - 2), Math.max(letters.length - SHORTEST_TAIL, 0));
  return from ? `…${letters.slice(from).join("")}` : name;
}

/**
 * How far a racer has come.
 * @param {Racer} racer
 * @param {Room} room
 */
export function standingOf(racer, { phase, starts_at, ends_at }) {
  if (racer.state === "won") {
    const ms = Number(racer.time_ms);
    const wasCutShort = racer.is_bot && Date.parse(`${starts_at}`) + ms > Date.parse(`${ends_at}`);
    const duration = formatDuration(ms);
    return wasCutShort
      ? _("Would clear it in {duration}", { duration })
      : _("Cleared in {duration}", { duration });
  }
  if (racer.state === "absent") {
    return phase === "finished" ? _("Did not come") : _("Not at the table yet");
  }
  const left = ngettext("{count} card left", "{count} cards left", racer.cards_left);
  const isAway = racer.is_away && phase === "running";
  const note = racer.state === "gave_up" ? _("Gave up") : isAway && _("Away");
  return note ? `${note} · ${left}` : left;
}

/**
 * A racer's moves, and for a win how they compare with par.
 * @param {Racer} racer
 * @param {Room} room
 */
export function movesOf({ state, moves }, { par }) {
  const count = movesInWords(moves).replace(" ", "\u00a0");
  if (state !== "won" || !par) {
    return count;
  }
  const overPar = moves === par ? _("par") : _("{over} over par", { over: moves - par });
  return `${count} (${overPar.replaceAll(" ", "\u00a0")})`;
}

/**
 * The room's state for its visitor: a headline, and a line beneath it.
 * @param {Room} room
 * @param {boolean} isFull
 * @returns {Headlines}
 */
export function headlinesOf(room, isFull) {
  const member = room.members.find(({ is_you }) => is_you);
  const racer = room.racers.find(({ is_you }) => is_you);
  if (room.was_removed) {
    return [_("You have been removed"), _("You can watch, but not join this room again.")];
  }
  if (room.phase === "lobby" && room.is_public) {
    return publicLobbyHeadlines(room);
  }
  if (!member) {
    return nonMemberHeadlines(room, isFull, racer);
  }
  if (room.phase === "lobby") {
    return lobbyHeadlines(room, member);
  }
  if (room.phase === "finished") {
    return [resultOf(room, racer), sentences(howItEnded(room), whatComesNext(room))];
  }
  if (!racer) {
    const next = member.sits_out ? _("You are sitting out.") : _("You are in the next one.");
    return [_("A race is under way"), allAwayNote(room) || next];
  }
  if (room.phase === "countdown") {
    return [_("Get ready"), countdownNote(room)];
  }
  if (racer.place) {
    return [placeInWords(racer.place), whoIsLeft(room)];
  }
  return racer.state === "gave_up"
    ? [_("You gave up"), whoIsLeft(room)]
    : [_("The race is on"), ""];
}

/**
 * Like `headlinesOf`, for the shared big screen.
 * @param {Room} room
 * @param {boolean} isFull
 * @returns {Headlines}
 */
export function headlinesForAll(room, isFull) {
  const { phase, match, racers } = room;
  const winner = racers.find(({ place }) => place === 1);
  if (phase === "lobby") {
    return isFull
      ? [_("Waiting to start"), _("This room is full. You can watch, or join if someone leaves.")]
      : [_("Join the race"), _("Scan the code with your phone.")];
  }
  if (phase === "countdown") {
    return [_("Get ready"), countdownNote(room)];
  }
  if (phase === "running") {
    return [
      winner ? winnerInWords(winner) : _("The race is on"),
      allAwayNote(room) || roundOf(match),
    ];
  }
  const unnamed = match && { ...match, entries: match.entries.map(withoutYou) };
  return [resultOf({ ...room, match: unnamed }), howItEnded(room)];
}

/** @param {number} place */
export function placeInWords(place) {
  return place === 1 ? _("You won the race!") : _("You came {place}", { place: ordinal(place) });
}

/** @param {Racer} bot */
export function botRivalInWords({ name }) {
  return _("Nobody else is here, so your rival is {name}.", { name });
}

/** @param {Racer} winner */
function winnerInWords(winner) {
  return _("{name} won the race", { name: nameOf(winner) });
}

/** @param {Match["entries"][number]} entry */
function withoutYou(entry) {
  return { ...entry, is_you: false };
}

/** @param {Match | null} match */
function roundOf(match) {
  return match
    ? _("This is race {round} of {rounds}.", { round: match.round, rounds: match.rounds })
    : "";
}

/**
 * @param {Room} room
 * @returns {Headlines}
 */
function publicLobbyHeadlines({ members }) {
  return members.length > 1
    ? [_("You have a rival"), _("The race starts soon.")]
    : [_("Looking for rivals"), _("If nobody comes, you race the computer.")];
}

/**
 * @param {Room} room
 * @param {boolean} isFull
 * @param {Racer} [you] if the visitor raced before leaving
 * @returns {Headlines}
 */
function nonMemberHeadlines(room, isFull, you) {
  const { phase, members, is_public } = room;
  const wayIn = isFull
    ? _("This room is full. You can watch, or join if someone leaves.")
    : _("Join, and you are in the next race.");
  if (phase === "lobby") {
    const invitation = _("{name} invites you to race", { name: members[0].name });
    return [invitation, isFull ? wayIn : _("The first to clear the deal wins.")];
  }
  const state = phase === "finished" ? resultOf(room, you) : _("A race is under way");
  return [state, is_public ? "" : wayIn];
}

/**
 * @param {Room} room
 * @param {Member} you
 * @returns {Headlines}
 */
function lobbyHeadlines(room, you) {
  if (lacksRacers(room)) {
    const isChoosing = you.is_host && !you.sits_out;
    return isChoosing ? [_("Choose a rival"), ""] : [_("Waiting to start"), tooFewRacers(room)];
  }
  if (room.can_start) {
    return [_("Ready when you are"), ""];
  }
  const { rounds } = room;
  const name = hostNameOf(room);
  const match = _("{name} starts the match of {rounds} races.", { name, rounds });
  return [_("You are in"), rounds > 1 ? match : _("{name} starts the race.", { name })];
}

/** @param {Room} room */
function hostNameOf({ members }) {
  return members.find(({ is_host }) => is_host)?.name;
}

/** @param {Room} room */
function lacksRacers({ members }) {
  const racing = members.filter(({ sits_out }) => !sits_out);
  return racing.length < 2 || racing.every(({ is_bot }) => is_bot);
}

/** @param {Room} room */
function tooFewRacers({ members }) {
  const isHost = members.some(({ is_you, is_host }) => is_you && is_host);
  const canUseBot = isHost && members.some(({ is_bot, sits_out }) => !is_bot && !sits_out);
  return canUseBot
    ? _("Invite a friend, or add a computer rival.")
    : _("Share the link, so that more players can join.");
}

/** @param {Room} room */
function peoplePlaying({ racers }) {
  return racers.filter(({ state, is_bot }) => state === "playing" && !is_bot);
}

/**
 * Returns a note if every remaining human racer is away, or else "".
 * @param {Room} room
 */
function allAwayNote(room) {
  const playing = peoplePlaying(room);
  const isDeserted = playing.length > 0 && playing.every(({ is_away }) => is_away);
  return isDeserted ? _("Everyone who is still in the race is away.") : "";
}

/** @param {Room} room */
function whoIsLeft(room) {
  return peoplePlaying(room).length
    ? allAwayNote(room) || _("The others are playing on for places.")
    : _("Someone has not come yet, and has this long to sit down.");
}

/** @param {Room} room */
function countdownNote({ is_public, racers, match }) {
  const bot = racers.find(({ is_bot }) => is_bot);
  if (is_public && bot) {
    return botRivalInWords(bot);
  }
  return roundOf(match) || _("Everyone gets the same deal.");
}

/**
 * @param {Room} room
 * @param {Racer} [you]
 */
function resultOf({ racers, match }, you) {
  const champions = match?.is_over
    ? match.entries.filter(({ rank, points }) => rank === 1 && points)
    : [];
  if (champions.length > 1) {
    return _("The match is a tie");
  }
  if (champions.length === 1) {
    return champions[0].is_you
      ? _("You are the champion!")
      : _("{name} is the champion", { name: champions[0].name });
  }
  const winners = racers.filter(({ place }) => place === 1);
  if (winners.length > 1 && (!you?.place || you.place === 1)) {
    return _("It is a tie");
  }
  if (racers.filter(({ place }) => place).length === 1 && winners[0].state !== "won") {
    return _("Nobody cleared it");
  }
  if (you?.place) {
    return placeInWords(you.place);
  }
  return winners[0] ? winnerInWords(winners[0]) : _("Nobody came to this race");
}

/** @param {Room} room */
function howItEnded({ racers, match }) {
  if (match?.is_over) {
    return _("The match is over.");
  }
  if (match) {
    return _("That was race {round} of {rounds}.", { round: match.round, rounds: match.rounds });
  }
  const isUncleared = racers.some(({ place, state }) => place === 1 && state !== "won");
  return isUncleared ? _("With no win, fewer cards left ranks higher.") : "";
}

/** @param {Room} room */
function whatComesNext(room) {
  const { is_public, can_start, match, rounds } = room;
  const name = hostNameOf(room);
  if (is_public) {
    return "";
  }
  if (lacksRacers(room)) {
    return tooFewRacers(room);
  }
  if (can_start) {
    return match || rounds > 1 ? "" : _("A rematch starts at once for all the racers.");
  }
  return match && !match.is_over
    ? _("{name} starts the next race.", { name })
    : _("{name} can start a new match.", { name });
}
