/** A race in words. */

/** @import { Match, Racer, Room } from "./types.js" */
import { asClock, movesInWords } from "../game/wording.js";
import { _, locale, ngettext, pgettext, sentences } from "../ui/language.js";

const ORDINALS = new Intl.PluralRules(locale, { type: "ordinal" });
/** Names that begin alike for this many letters look the same once they are cut short. */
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
 * A name for a narrow place, which starts near where it differs from the other racers' names.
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
 * @param {Racer} racer
 * @param {Room} room
 */
export function standingOf(racer, { par, phase, starts_at, ends_at }) {
  const moves = movesInWords(racer.moves).replace(" ", "\u00a0");
  if (racer.state === "won") {
    const ms = Number(racer.time_ms);
    const over = racer.moves - (par ?? 0);
    const overPar = over ? _("{over} over par", { over }) : _("par");
    const againstPar = par ? ` (${overPar.replaceAll(" ", "\u00a0")})` : "";
    const wasCutShort = racer.is_bot && Date.parse(`${starts_at}`) + ms > Date.parse(`${ends_at}`);
    const duration = asClock(ms);
    const time = wasCutShort
      ? _("Would clear it in {duration}", { duration })
      : _("Cleared in {duration}", { duration });
    return `${time} · ${moves}${againstPar}`;
  }
  if (racer.state === "absent") {
    return phase === "finished" ? _("Did not come") : _("Not at the table yet");
  }
  const left = ngettext("{count} card left", "{count} cards left", racer.cards_left);
  return [racer.state === "gave_up" && _("Gave up"), left, moves].filter(Boolean).join(" · ");
}

/**
 * The room's state for its visitor: a headline, and a line beneath it.
 * @param {Room} room
 * @param {boolean} isFull
 * @returns {Headlines}
 */
export function headlinesOf(room, isFull) {
  const isMember = room.members.some(({ is_you }) => is_you);
  const racer = room.racers.find(({ is_you }) => is_you);
  if (room.was_removed) {
    return [_("The host has removed you"), _("You can watch, but not join this room again.")];
  }
  if (!isMember && isFull) {
    return [_("This room is full"), _("You can watch, or join if someone leaves.")];
  }
  if (room.phase === "lobby") {
    return room.is_public ? whileGathering(room) : inTheLobby(room, isMember);
  }
  if (room.phase === "finished") {
    return [
      resultOf(room, racer),
      isMember ? afterwards(room) : _("Join, and you are in the next race."),
    ];
  }
  if (!(racer && isMember)) {
    const next = isMember
      ? _("You are in the next one.")
      : _("Join now, and you are in the next one.");
    return [_("A race is under way"), next];
  }
  if (room.phase === "countdown") {
    return [_("Get ready"), beforeTheStart(room)];
  }
  const meanwhile = room.racers.some(({ state, is_bot }) => state === "playing" && !is_bot)
    ? _("The others are playing on for places.")
    : _("Someone has not come yet, and has this long to sit down.");
  if (racer.place) {
    return [placeInWords(racer.place), meanwhile];
  }
  return racer.state === "gave_up" ? [_("You gave up"), meanwhile] : [_("The race is on"), ""];
}

/**
 * The same for a screen that everyone looks at.
 * @param {Room} room
 * @returns {Headlines}
 */
export function headlinesForAll(room) {
  const { phase, match, racers } = room;
  const winner = racers.find(({ place }) => place === 1);
  if (phase === "lobby") {
    return [_("Join the race"), _("Scan the code with your phone. No account is needed.")];
  }
  if (phase === "countdown") {
    return [_("Get ready"), beforeTheStart(room)];
  }
  if (phase === "running") {
    return [winner ? winnerInWords(winner) : _("The race is on"), roundOf(match)];
  }
  const unnamed = match && { ...match, entries: match.entries.map(asAnyone) };
  return [resultOf({ ...room, match: unnamed }), howItEnded(room)];
}

/** @param {number} place */
export function placeInWords(place) {
  return place === 1 ? _("You won the race!") : _("You came {place}", { place: ordinal(place) });
}

/** @param {Racer} winner */
function winnerInWords(winner) {
  return _("{name} won the race", { name: nameOf(winner) });
}

/** @param {Match["entries"][number]} entry */
function asAnyone(entry) {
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
function whileGathering({ members }) {
  return members.length > 1
    ? [_("You have a rival"), _("The race starts by itself. Others can still join.")]
    : [_("Looking for rivals"), _("If nobody comes, you race the computer.")];
}

/**
 * @param {Room} room
 * @param {boolean} isMember
 * @returns {Headlines}
 */
function inTheLobby({ members, can_start, rounds }, isMember) {
  const [{ name, is_away }] = members;
  if (!isMember) {
    return [_("{name} invites you to race", { name }), _("The first to clear the deal wins.")];
  }
  if (members.length < 2) {
    return [_("Choose a rival"), _("Invite a friend, or add a computer rival.")];
  }
  if (!can_start) {
    const match = _("{name} starts the match of {rounds} races.", { name, rounds });
    return [_("You are in"), rounds > 1 ? match : _("{name} starts the race.", { name })];
  }
  const why = is_away
    ? _("The host is away, so anyone can start.")
    : _("Start once everyone is here.");
  return [_("Ready when you are"), why];
}

/** @param {Room} room */
function beforeTheStart({ is_public, racers, match }) {
  const bot = racers.find(({ is_bot }) => is_bot);
  if (is_public && bot) {
    return _("Nobody else is here, so your rival is {name}.", { name: bot.name });
  }
  return roundOf(match) || _("Everyone gets the same deal.");
}

/**
 * @param {Room} room
 * @param {Racer} [you]
 */
function resultOf({ racers, match }, you) {
  const champions = match?.is_over ? match.entries.filter(({ rank }) => rank === 1) : [];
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
  if (match) {
    return _("That was race {round} of {rounds}.", { round: match.round, rounds: match.rounds });
  }
  const isUncleared = racers.some(({ place, state }) => place === 1 && state !== "won");
  return isUncleared ? _("With no win, fewer cards left ranks higher.") : "";
}

/** @param {Room} room */
function afterwards(room) {
  const { members, is_public, can_start } = room;
  if (members.length < 2 && !is_public) {
    return _("The others have left. Invite someone, or add a computer rival.");
  }
  if (!can_start && !is_public) {
    return sentences(
      howItEnded(room),
      _("{name} starts the next race.", { name: members[0].name }),
    );
  }
  return (
    howItEnded(room) || (is_public ? "" : _("A rematch starts at once for everyone in the room."))
  );
}
