/** Refreshes a leaderboard or standings that are still open. */

import "./site.js";
import { all } from "../ui/dom.js";

const REFRESH_MS = 20_000;

/** The last HTML received for each live part. The DOM's copy changes as it is used. */
const drawn = new Map(all("[data-live]").map((part) => [part.id, part.outerHTML]));

setInterval(refresh, REFRESH_MS);
document.addEventListener("visibilitychange", refresh);

async function refresh() {
  if (document.hidden || !document.querySelector("[data-open]")) {
    return;
  }
  // A failure needs no message: what is shown stays true, and the next try is soon.
  const html = await fetch(location.href)
    .then((response) => response.text())
    .catch(() => "");
  const page = new DOMParser().parseFromString(html, "text/html");
  // At midnight, "today" becomes another day's board.
  const isAnotherDay = page.title !== document.title;
  const isForAnother =
    page.documentElement.dataset.meantFor !== document.documentElement.dataset.meantFor;
  if (page.querySelector("[data-live]") && (isAnotherDay || isForAnother)) {
    location.reload();
    return;
  }
  for (const fresh of all("[data-live]", page)) {
    redraw(fresh);
  }
}

/**
 * Replaces a part if it has changed, and keeps the reader's place in it.
 * @param {HTMLElement} fresh
 */
function redraw(fresh) {
  const old = document.getElementById(fresh.id);
  if (!old || drawn.get(fresh.id) === fresh.outerHTML) {
    return;
  }
  drawn.set(fresh.id, fresh.outerHTML);
  const focused = all("a, summary", old).find((each) => each === document.activeElement);
  fresh.querySelector("details")?.toggleAttribute("open", Boolean(old.querySelector("[open]")));
  old.replaceWith(fresh);
  all("a, summary", fresh)
    .find((each) => each.textContent === focused?.textContent)
    ?.focus({ preventScroll: true });
}
