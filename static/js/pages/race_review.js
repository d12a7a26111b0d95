/** The review of a race's game, which must not let its reader miss the rematch. */

import "./review.js";
import { RoomFeed } from "../race/feed.js";
import { cueStart } from "../race/stage.js";
import { dataIn, one } from "../ui/dom.js";

const { room: first } = dataIn("#table-data");

new RoomFeed(first, (room) => {
  one("#rematch").hidden = !cueStart(room);
});
