/** A race in words. */

/** @import { Match, Racer, Room } from "./types.js" */
import { asClock, counted } from "../game/wording.js";

const ORDINALS = new Intl.PluralRules("en", { type: "ordinal" });
/** @type {Record<string, string>} */
const SUFFIXES = { one: "st", two: "nd", few: "rd", other: "th" };
/** Names that begin alike for this many letters look the same once they are cut short. */
const ALIKE_LETTERS = 4;
const SHORTEST_TAIL = 5;

/** @typedef {[headline: string, subline: string]} Headlines */

/** @param {number} place */
export function ordinal(place) {
  return `${place}${SUFFIXES[ORDINALS.select(place)]}`;
}

/** @param {{name: string | null}} racer */
export function nameOf({ name }) {
  return name ?? "A former player";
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
  const moves = counted(racer.moves, "move").replace(" ", "\u00a0");
  if (racer.state === "won") {
    const ms = Number(racer.time_ms);
    const over = racer.moves - (par ?? 0);
    const againstPar = par ? ` (${over ? `${over}\u00a0over\u00a0par` : "par"})` : "";
    const wasCutShort = racer.is_bot && Date.parse(`${starts_at}`) + ms > Date.parse(`${ends_at}`);
    const time = wasCutShort ? `Would clear it in ${asClock(ms)}` : `Cleared in ${asClock(ms)}`;
    return `${time} · ${moves}${againstPar}`;
  }
  if (racer.state === "absent") {
    return phase === "finished" ? "Did not come" : "Not at the table yet";
  }
  const gaveUp = racer.state === "gave_up" ? "Gave up · " : "";
  return `${gaveUp}${counted(racer.cards_left, "card")} left · ${moves}`;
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
    return ["The host has removed you", "You can watch, but not join this room again."];
  }
  if (!isMember && isFull) {
    return ["This room is full", "You can watch, or join if someone leaves."];
  }
  if (room.phase === "lobby") {
    return room.is_public ? whileGathering(room) : inTheLobby(room, isMember);
  }
  if (room.phase === "finished") {
    return [
      resultOf(room, racer),
      isMember ? afterwards(room) : "Join, and you are in the next race.",
    ];
  }
  if (!(racer && isMember)) {
    const next = isMember ? "You are in the next one." : "Join now, and you are in the next one.";
    return ["A race is under way", next];
  }
  if (room.phase === "countdown") {
    return ["Get ready", beforeTheStart(room)];
  }
  const meanwhile = room.racers.some(({ state, is_bot }) => state === "playing" && !is_bot)
    ? "The others are playing on for places."
    : "Someone has not come yet, and has this long to sit down.";
  if (racer.place) {
    return [placeInWords(racer.place), meanwhile];
  }
  return racer.state === "gave_up" ? ["You gave up", meanwhile] : ["The race is on", ""];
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
    return ["Join the race", "Scan the code with your phone. No account is needed."];
  }
  if (phase === "countdown") {
    return ["Get ready", beforeTheStart(room)];
  }
  if (phase === "running") {
    return [winner ? `${nameOf(winner)} won the race` : "The race is on", roundOf(match)];
  }
  const unnamed = match && { ...match, entries: match.entries.map(asAnyone) };
  return [resultOf({ ...room, match: unnamed }), howItEnded(room)];
}

/** @param {number} place */
export function placeInWords(place) {
  return place === 1 ? "You won the race!" : `You came ${ordinal(place)}`;
}

/** @param {Match["entries"][number]} entry */
function asAnyone(entry) {
  return { ...entry, is_you: false };
}

/** @param {Match | null} match */
function roundOf(match) {
  return match ? `This is race ${match.round} of ${match.rounds}.` : "";
}

/**
 * @param {Room} room
 * @returns {Headlines}
 */
function whileGathering({ members }) {
  return members.length > 1
    ? ["You have a rival", "The race starts by itself. Others can still join."]
    : ["Looking for rivals", "If nobody comes, you race the computer."];
}

/**
 * @param {Room} room
 * @param {boolean} isMember
 * @returns {Headlines}
 */
function inTheLobby({ members, can_start, rounds }, isMember) {
  const [host] = members;
  if (!isMember) {
    return [`${host.name} invites you to race`, "The first to clear the deal wins."];
  }
  if (members.length < 2) {
    return ["Choose a rival", "Invite a friend, or add a computer rival."];
  }
  if (!can_start) {
    const match = `${host.name} starts the match of ${rounds} races.`;
    return ["You are in", rounds > 1 ? match : `${host.name} starts the race.`];
  }
  const why = host.is_away
    ? "The host is away, so anyone can start."
    : "Start once everyone is here.";
  return ["Ready when you are", why];
}

/** @param {Room} room */
function beforeTheStart({ is_public, racers, match }) {
  const bot = racers.find(({ is_bot }) => is_bot);
  if (is_public && bot) {
    return `Nobody else is here, so your rival is ${bot.name}.`;
  }
  return roundOf(match) || "Everyone gets the same deal.";
}

/**
 * @param {Room} room
 * @param {Racer} [you]
 */
function resultOf({ racers, match }, you) {
  const champions = match?.is_over ? match.entries.filter(({ rank }) => rank === 1) : [];
  if (champions.length > 1) {
    return "The match is a tie";
  }
  if (champions.length === 1) {
    return champions[0].is_you ? "You are the champion!" : `${champions[0].name} is the champion`;
  }
  const winners = racers.filter(({ place }) => place === 1);
  if (winners.length > 1 && (!you?.place || you.place === 1)) {
    return "It is a tie";
  }
  if (racers.filter(({ place }) => place).length === 1 && winners[0].state !== "won") {
    return "Nobody cleared it";
  }
  if (you?.place) {
    return placeInWords(you.place);
  }
  return winners[0] ? `${nameOf(winners[0])} won the race` : "Nobody came to this race";
}

/** @param {Room} room */
function howItEnded({ racers, match }) {
  if (match) {
    return `That was race ${match.round} of ${match.rounds}.`;
  }
  const isUncleared = racers.some(({ place, state }) => place === 1 && state !== "won");
  return isUncleared ? "With no win, fewer cards left ranks higher." : "";
}

/** @param {Room} room */
function afterwards(room) {
  const { members, is_public, can_start } = room;
  if (members.length < 2 && !is_public) {
    return "The others have left. Invite someone, or add a computer rival.";
  }
  if (!can_start && !is_public) {
    return `${howItEnded(room)} ${members[0].name} starts the next race.`.trim();
  }
  return (
    howItEnded(room) || (is_public ? "" : "A rematch starts at once for everyone in the room.")
  );
}
