/** A race in words. */

/** @import { Racer, Room } from "./types.js" */
import { asClock, counted } from "../game/wording.js";

/** @param {number} place up to 8 */
export function ordinal(place) {
  return `${place}${["st", "nd", "rd"][place - 1] ?? "th"}`;
}

/** @param {Racer} racer */
export function nameOf(racer) {
  return racer.name ?? "A former player";
}

/**
 * @param {Racer} racer
 * @param {Room} room
 */
export function standingOf(racer, { par, phase }) {
  const moves = counted(racer.moves, "move").replace(" ", "\u00a0");
  if (racer.state === "won") {
    const over = racer.moves - (par ?? 0);
    const againstPar = par ? ` (${over ? `${over}\u00a0over\u00a0par` : "par"})` : "";
    return `Cleared in ${asClock(racer.time_ms ?? 0)} · ${moves}${againstPar}`;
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
 */
export function headlinesOf(room, isFull) {
  const member = room.members.find(({ is_you }) => is_you);
  const racer = room.racers.find(({ is_you }) => is_you);
  const host = room.members[0].name;
  if (!member && isFull) {
    return ["This room is full", "You can watch, or join if someone leaves."];
  }
  if (room.phase === "finished") {
    return [resultOf(room, racer), afterwards(room, Boolean(member))];
  }
  if (room.phase !== "lobby" && !racer) {
    const next = member ? "You are in the next one." : "Join now, and you are in the next one.";
    return ["A race is under way", next];
  }
  if (room.phase === "countdown") {
    return ["Get ready", "Everyone gets the same deal."];
  }
  const meanwhile = room.racers.some(({ state }) => state === "playing")
    ? "The others are playing on for places."
    : "Someone has not come yet, and has this long to sit down.";
  if (racer?.place) {
    return [placeInWords(racer.place), meanwhile];
  }
  if (racer) {
    const gaveUp = racer.state === "gave_up";
    return gaveUp ? ["You gave up", meanwhile] : ["The race is on", ""];
  }
  if (!member) {
    return [`${host} invites you to race`, "The first to clear the deal wins."];
  }
  if (room.members.length < 2) {
    return ["Waiting for a rival", "Send them the link or the code below."];
  }
  return room.can_start
    ? ["Ready when you are", "Start once everyone is here."]
    : ["You are in", `${host} starts the race.`];
}

/** @param {number} place */
export function placeInWords(place) {
  return place === 1 ? "You won the race!" : `You came ${ordinal(place)}`;
}

/**
 * @param {Room} room
 * @param {Racer | undefined} you
 */
function resultOf(room, you) {
  const winners = room.racers.filter(({ place }) => place === 1);
  if (winners.length > 1 && (!you?.place || you.place === 1)) {
    return "It is a tie";
  }
  if (you?.place) {
    return placeInWords(you.place);
  }
  return winners[0] ? `${nameOf(winners[0])} won the race` : "Nobody came to this race";
}

/**
 * @param {Room} room
 * @param {boolean} isMember
 */
function afterwards(room, isMember) {
  if (!isMember) {
    return "This race is over. Join, and you are in the rematch.";
  }
  return room.members.length < 2
    ? "The others have left. Invite someone for a rematch."
    : "A rematch starts at once for everyone in the room.";
}
