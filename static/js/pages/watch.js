/** A room on a big screen. It does not join, but a member who has it open counts as present. */

/** @import { Variant } from "../game/types.js" */
/** @import { Room } from "../race/types.js" */
import { RoomFeed } from "../race/feed.js";
import { drawMatch, drawMembers, drawStandings } from "../race/lists.js";
import { drawClock } from "../race/stage.js";
import { headlinesForAll } from "../race/wording.js";
import { one, readPageData, setText } from "../ui/dom.js";

const TICK_MS = 250;
const FEWEST_ROWS = 7; // before another column begins
const MOST_COLUMNS = 3;
const SCALES = [1, 0.94, 0.88, 0.8, 0.7, 0.6];

/** @type {{room: Room, variant: Variant, most_members: number}} */
const data = readPageData("#room-data");
const feed = new RoomFeed(data.room, draw);

setInterval(() => drawClock(feed), TICK_MS);
addEventListener("resize", shrinkToFit);
document.fonts.addEventListener("loadingdone", shrinkToFit);

/** @param {Room} room */
function draw(room) {
  const [headline, subline] = headlinesForAll(room, room.members.length >= data.most_members);
  const hasRace = room.phase === "running" || room.phase === "finished";
  const final = room.match?.is_over ? room.match : null;
  const shown = (final?.entries ?? (hasRace ? room.racers : room.members)).length;
  const columns = Math.min(Math.ceil(shown / FEWEST_ROWS), MOST_COLUMNS);
  one("#room").dataset.phase = room.phase;
  one("#room").classList.toggle("is-crowded", columns > 1);
  one("#room").style.setProperty("--columns", String(columns));
  one("#room").style.setProperty("--rows", String(Math.ceil(shown / columns)));
  one("#company").hidden = hasRace;
  setText(one("#headline"), headline);
  setText(one("#subline"), subline);
  drawStandings(room, data.variant);
  drawMatch(room);
  // Once a match is over, its points are the result.
  one("#standings").hidden ||= Boolean(final);
  const place = one(final ? ".watch-field" : ".watch-side");
  if (one("#match").parentElement !== place) {
    place.append(one("#match"));
  }
  drawMembers(room, () => false);
  drawClock(feed);
  shrinkToFit();
}

/** Scales the list down until it fits the screen, as long names wrap. */
function shrinkToFit() {
  const field = one(".watch-field");
  for (const scale of SCALES) {
    field.style.setProperty("--scale", String(scale));
    if (field.scrollHeight <= field.clientHeight) {
      return;
    }
  }
}
