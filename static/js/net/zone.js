/** Keeps the player's time zone that of their device. */

import { all } from "../ui/dom.js";
import { recall, remember } from "../ui/storage.js";
import { asApiError, page, request } from "./api.js";

const YEAR_SECONDS = 365 * 24 * 3600;
const { timeZone } = new Intl.DateTimeFormat().resolvedOptions();

// The server draws a newcomer's pages by it, and gives it to the guest that they become.
// biome-ignore lint/suspicious/noDocumentCookie: plain http has no Cookie Store API
document.cookie = `timezone=${timeZone}; path=/; samesite=lax; max-age=${YEAR_SECONDS}`;

/** Resolves once the server knows the zone, or cannot be told. */
export const zoneSaved = page.zone === timeZone || "copiedAt" in page ? null : save();

async function save() {
  const hasPlayer = String(page.meantFor).includes(":");
  try {
    if (hasPlayer) {
      await request("PATCH", "/me/settings", { timezone: timeZone }, { isQuiet: true });
    }
  } catch (error) {
    // The next page tries again.
    asApiError(error);
    return;
  }
  // Once only, as the server may not know the zone, or the cookie may be blocked.
  const move = `${page.zone} ${timeZone}`;
  const isDated = all("[data-shows-games]").length > 0 && all("[aria-busy]").length === 0;
  const isNews = clockIn(page.zone || "UTC") !== clockIn(timeZone);
  if (isDated && isNews && recall("sessionStorage", "move") !== move) {
    if (remember("sessionStorage", "move", move)) {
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
