/** A room's clock, and the alert that its race is starting. */

/** @import { RoomFeed } from "./feed.js" */
/** @import { Room } from "./types.js" */
import { formatDuration } from "../game/wording.js";
import { page } from "../net/api.js";
import { Sound } from "../table/sound.js";
import { one, setText } from "../ui/dom.js";
import { _ } from "../ui/language.js";

const sound = new Sound({ sound: page.sound === "true" });
const usualTitle = document.title;

/** @param {RoomFeed} feed */
export function drawClock({ msLeft, room }) {
  const seconds = Math.ceil(msLeft / 1000);
  const words =
    room.phase === "countdown" ? String(seconds || _("Go!")) : formatDuration(seconds * 1000);
  one("#race-clock").hidden = !Number.isFinite(msLeft);
  setText(one("#race-clock"), Number.isFinite(msLeft) ? words : "");
}

/**
 * Alerts a racer who is in another tab: by the title, and once by a sound if sound is on.
 * @param {Room} room
 * @returns {boolean} whether this player is in the race but has not opened its table
 */
export function alertToStart({ phase, racers }) {
  const isAwaited =
    phase !== "finished" && racers.some(({ is_you, state }) => is_you && state === "absent");
  if (isAwaited && document.title === usualTitle) {
    sound.play("start");
  }
  const call = phase === "running" ? _("▶ The race has begun!") : _("▶ Get ready to race!");
  document.title = isAwaited ? call : usualTitle;
  return isAwaited;
}
