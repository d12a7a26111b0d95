/** A room on a big screen. It takes no seat, and changes nothing. */

/** @import { Variant } from "../game/types.js" */
/** @import { Room } from "../race/types.js" */
import { RoomFeed } from "../race/feed.js";
import { drawMatch, drawMembers, drawStandings } from "../race/lists.js";
import { drawClock } from "../race/stage.js";
import { headlinesForAll } from "../race/wording.js";
import { dataIn, one, setText } from "../ui/dom.js";

const TICK_MS = 250;
const FEWEST_ROWS = 7; // before another column begins
const MOST_COLUMNS = 4;

/** @type {{room: Room, variant: Variant}} */
const data = dataIn("#room-data");
const feed = new RoomFeed(data.room, draw, "screen");

setInterval(() => drawClock(feed), TICK_MS);

/** @param {Room} room */
function draw(room) {
  const [headline, subline] = headlinesForAll(room);
  const hasRace = room.phase === "running" || room.phase === "finished";
  const final = room.match?.is_over ? room.match : null;
  const shown = (final?.entries ?? (hasRace ? room.racers : room.members)).length;
  const columns = Math.min(Math.ceil(shown / FEWEST_ROWS), MOST_COLUMNS);
  one("#room").dataset.phase = room.phase;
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
}
