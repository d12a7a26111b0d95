/** What the server last said about the player and the date, stored for pages that open offline. */

/** @import { Profile, Rules, Today } from "../game/types.js" */
import { hasPlayer } from "../net/api.js";
import { readJson, writeJson } from "../ui/storage.js";

/** @type {Profile & {clockOffsetMs: number}} */
export const profile = {
  now: "",
  today: "",
  day_ends_at: "",
  usual: {},
  played: [],
  last_won: {},
  days_to_mend: [],
  clockOffsetMs: 0,
  ...readJson("localStorage", "profile"),
};

/** @param {Partial<Profile> | Today} changes */
export function updateProfile(changes) {
  Object.assign(profile, changes);
  if (changes.now) {
    profile.clockOffsetMs = Date.parse(changes.now) - Date.now();
  }
  if (hasPlayer()) {
    writeJson("localStorage", "profile", profile);
  }
}

/** @param {Rules} rules of the practice deal that the player has just chosen */
export function setUsualRules({ variant, passes, level }) {
  updateProfile({ usual: { ...profile.usual, [variant]: { variant, passes, level } } });
}

/**
 * Measures by the server's clock, as the device's may be wrong.
 * @param {string} moment
 */
export function msUntil(moment) {
  return Date.parse(moment) - Date.now() - profile.clockOffsetMs;
}

/** Today's date, or null if the last date that the server gave has ended. */
export function today() {
  return msUntil(profile.day_ends_at) > 0 ? profile.today : null;
}
