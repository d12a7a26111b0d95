/** A room's lists: the standings of its race, the points of its match, and who is in it. */

/** @import { Variant } from "../game/types.js" */
/** @import { Entrant, Member, Racer, Room } from "./types.js" */
import { fromTemplate, one, setAttribute, setText } from "../ui/dom.js";
import { _, ngettext } from "../ui/language.js";
import { drawOutline } from "./outline.js";
import { movesOf, nameOf, standingOf } from "./wording.js";

/**
 * @param {Room} room
 * @param {Variant} variant
 */
export function drawStandings(room, variant) {
  const isOver = room.phase === "finished";
  const title = isOver ? _("Results") : _("Standings");
  one("#standings").hidden = !(isOver || room.phase === "running");
  setText(
    one("#standings-title"),
    room.par ? [title, _("par {par}", { par: room.par })].join(" · ") : title,
  );
  drawRows(one("#racers"), "#racer", room.racers.toSorted(leadersFirst), (row, racer) => {
    drawEntrant(row, { ...racer, name: nameOf(racer) });
    const ahead = room.racers.filter((other) => leadersFirst(other, racer) < 0);
    drawPlace(row, racer.place, isOver || racer.state === "absent" ? "–" : ahead.length + 1);
    setText(one(".outcome", row), standingOf(racer, room));
    setText(one(".moves", row), racer.state === "absent" ? "" : ` · ${movesOf(racer, room)}`);
    drawOutline(one("svg", row), variant, racer.layout);
  });
}

/** @param {Room} room */
export function drawMatch({ match }) {
  const entries = match?.entries ?? [];
  one("#match").hidden = !entries.some(({ points }) => points);
  setText(one("#match-title"), match?.is_over ? _("Final points") : _("Points so far"));
  drawRows(one("#points"), "#entry", entries, (row, entry) => {
    drawEntrant(row, entry);
    drawPlace(row, entry.rank);
    setText(one(".wins", row), ngettext("{count} point", "{count} points", entry.points));
  });
}

/**
 * @param {Room} room
 * @param {(member: Member) => boolean} canRemove
 */
export function drawMembers({ members }, canRemove) {
  const hasBots = members.some(({ is_bot }) => is_bot);
  const title = hasBots
    ? _("In the room")
    : ngettext("{count} player in the room", "{count} players in the room", members.length);
  setText(one("#members-title"), title);
  drawRows(one("#members"), "#member", members, (row, member) => {
    drawEntrant(row, member);
    one(".host", row).hidden = !member.is_host;
    one(".away", row).hidden = !member.is_away;
    one(".sits-out", row).hidden = !member.sits_out;
    setText(
      one(".wins", row),
      member.wins ? ngettext("{count} win", "{count} wins", member.wins) : "",
    );
    const remove = one("button", row);
    remove.hidden = !canRemove(member);
    remove.dataset.member = member.id;
    setAttribute(remove, "aria-label", _("Remove {name}", { name: member.name }));
  });
}

/**
 * @param {Racer} first
 * @param {Racer} second
 */
export function leadersFirst(first, second) {
  const unplaced = Number.MAX_SAFE_INTEGER;
  const byPlace = (first.place ?? unplaced) - (second.place ?? unplaced);
  return byPlace || first.cards_left - second.cards_left;
}

/**
 * Renders a list, reusing its rows so that frequent updates are cheap and keep the focus.
 * @template Item
 * @param {HTMLElement} list
 * @param {string} template
 * @param {Item[]} items
 * @param {(row: HTMLElement, item: Item) => void} draw
 */
export function drawRows(list, template, items, draw) {
  while (list.childElementCount > items.length) {
    list.lastElementChild?.remove();
  }
  items.forEach((item, at) => {
    const row = list.children[at] ?? list.appendChild(fromTemplate(template));
    draw(/** @type {HTMLElement} */ (row), item);
  });
}

/**
 * @param {HTMLElement} row
 * @param {Entrant} entrant
 */
function drawEntrant(row, { name, is_you, is_bot }) {
  setText(one("bdi", row), name);
  row.classList.toggle("is-you", is_you);
  one(".you", row).hidden = !is_you;
  one(".bot", row).hidden = !is_bot;
}

/**
 * @param {HTMLElement} row
 * @param {number | null} place a final place, which may show a medal
 * @param {number | string} [fallback]
 */
function drawPlace(row, place, fallback = "–") {
  setText(one(".place", row), String(place ?? fallback));
  setAttribute(one(".place", row), "data-rank", String(place));
}
