/** The review of a race's game, which must not let its reader miss the rematch. */

import "./review.js";
import { RoomFeed } from "../race/feed.js";
import { dataIn, one } from "../ui/dom.js";

const { room: first } = dataIn("#table-data");

new RoomFeed(first, ({ phase, racers }) => {
  const isAwaited = racers.some(({ is_you, state }) => is_you && state === "absent");
  one("#rematch").hidden = phase === "finished" || !isAwaited;
});
