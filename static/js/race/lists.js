/** The room's two lists: the standings of its race, and who is in it. */

/** @import { Variant } from "../game/types.js" */
/** @import { Racer, Room } from "./types.js" */
import { counted } from "../game/wording.js";
import { fromTemplate, one } from "../ui/dom.js";
import { drawOutline } from "./outline.js";
import { nameOf, standingOf } from "./wording.js";

/**
 * @param {Room} room
 * @param {Variant} variant
 */
export function drawStandings(room, variant) {
  const isOver = room.phase === "finished";
  const title = `${isOver ? "Results" : "Standings"}${room.round > 1 ? ` of race ${room.round}` : ""}`;
  one("#standings").hidden = !(isOver || room.phase === "running");
  one("#standings-title").textContent = room.par ? `${title} · par ${room.par}` : title;
  const rows = room.racers.toSorted(leadersFirst).map((racer) => {
    const row = fromTemplate("#racer");
    one(".place", row).textContent = String(racer.place ?? "–");
    one(".place", row).dataset.rank = String(racer.place);
    one("bdi", row).textContent = nameOf(racer);
    one(".you", row).hidden = !racer.is_you;
    one("small", row).textContent = standingOf(racer, room);
    drawOutline(one("svg", row), variant, racer.layout);
    return row;
  });
  one("#racers").replaceChildren(...rows);
}

/**
 * @param {Room} room
 * @param {number} mostMembers
 */
export function drawMembers({ members }, mostMembers) {
  one("#members-title").textContent = `In the room: ${members.length} of ${mostMembers}`;
  const rows = members.map(({ name, is_you, is_host, wins }) => {
    const row = fromTemplate("#member");
    one("bdi", row).textContent = name;
    one(".you", row).hidden = !is_you;
    one(".host", row).hidden = !is_host;
    one(".wins", row).textContent = wins ? counted(wins, "win") : "";
    return row;
  });
  one("#members").replaceChildren(...rows);
}

/**
 * @param {Racer} first
 * @param {Racer} second
 */
function leadersFirst(first, second) {
  const unplaced = Number.MAX_SAFE_INTEGER;
  const byPlace = (first.place ?? unplaced) - (second.place ?? unplaced);
  return byPlace || first.cards_left - second.cards_left;
}
