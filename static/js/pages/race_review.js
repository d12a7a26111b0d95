/** The review of a race's game, which must not let its reader miss the rematch. */

import "./review.js";
import { RoomFeed } from "../race/feed.js";
import { one } from "../ui/dom.js";

const { room: first } = JSON.parse(one("#table-data").textContent ?? "");

new RoomFeed(first, ({ phase, racers }) => {
  const isAwaited = racers.some(({ is_you, state }) => is_you && state === "absent");
  one("#rematch").hidden = phase === "finished" || !isAwaited;
});
