/** The review of a race's game, with an alert when a rematch starts. */

import "./review.js";
import { RoomFeed } from "../race/feed.js";
import { alertToStart } from "../race/stage.js";
import { one, readPageData } from "../ui/dom.js";

const { room: first } = readPageData("#table-data");

new RoomFeed(first, (room) => {
  one("#rematch").hidden = !alertToStart(room);
});
