/** Tells the server this device's time zone, which decides today's date. */

import { all } from "../ui/dom.js";
import { readJson, setCookie, writeJson } from "../ui/storage.js";
import { asApiError, hasPlayer, isStoredPage, page, request } from "./api.js";

const { timeZone } = new Intl.DateTimeFormat().resolvedOptions();

setCookie("timezone", timeZone);

if (page.zone !== timeZone && !isStoredPage) {
  updateZone();
}

/** Saves the zone for the player's other clients, and reloads a page that shows a date. */
async function updateZone() {
  if (hasPlayer()) {
    const options = { handlesSignOut: true };
    await request("PATCH", "/me/settings", { timezone: timeZone }, options).catch(asApiError);
  }
  // Once only, as the server may not know the zone, or the cookie may be blocked.
  const move = `${page.zone} ${timeZone}`;
  const showsDate = all("[data-shows-games]").length > 0 && all("[aria-busy]").length === 0;
  const changesClock = clockIn(page.zone || "UTC") !== clockIn(timeZone);
  if (showsDate && changesClock && readJson("sessionStorage", "move") !== move) {
    if (writeJson("sessionStorage", "move", move)) {
      location.reload();
    }
  }
}

/** @param {string} zone */
function clockIn(zone) {
  const options = { timeZone: zone, day: "numeric", hour: "numeric", minute: "numeric" };
  try {
    return new Date().toLocaleString("en", /** @type {Intl.DateTimeFormatOptions} */ (options));
  } catch {
    // Another device has named a zone that this browser is too old to know.
    return "";
  }
}
