/** What this device keeps for play with no signal: copies of pages, and games in hand. */

/** @import { Game } from "../game/types.js" */
/** @import { Kept } from "./store.js" */
import { asApiError, page, request } from "../net/api.js";
import { leaveFor } from "../ui/dom.js";
import { keysIn, remember } from "../ui/storage.js";
import { forget, isWon, keep, keptGame, keptGames, lineOf } from "./store.js";

const PAGES = ["/", "/offline", "/how-to-play/pyramid", "/how-to-play/heart"];
const IN_HAND = 10; // of each game that the player plays
const RECENT_GAMES = 10;
const PATIENCE_WITH_A_HAND_MS = 4000;

/**
 * A daily, a puzzle, or a kind of practice deal.
 * @typedef {object} Wanted
 * @property {string} variant
 * @property {"daily" | "puzzle"} [mode]
 * @property {boolean} [remember]
 * @property {string} [date]
 * @property {number | null} [passes]
 * @property {string | null} [level]
 */

/** Whether the service worker has answered with its copy of this page, for want of the server. */
export const isCopy = "copiedAt" in page;

/** Tells this browser's other tabs that its player has signed out. */
export const signOuts = new BroadcastChannel("sign-outs");

/** Only https and loopback have service workers. Without one, an open table still plays on. */
const workers = "serviceWorker" in navigator ? navigator.serviceWorker : null;

/** This player's games on this device, last used first. */
export function ownGames() {
  return keptGames()
    .filter(({ owner }) => owner === page.meantFor)
    .sort((first, second) => second.usedAt - first.usedAt);
}

/**
 * Forgets old games, and has the worker bring its copies into line with the rest.
 * @param {string[]} [outdated] paths whose copies are known to be so
 */
export async function updateCopies(outdated = []) {
  if (isCopy) {
    return;
  }
  const recent = ownGames().filter(({ usedAt }) => usedAt > 0);
  const wanted = [...recent.slice(0, RECENT_GAMES), ...ownGames().filter(isInHand)];
  const ids = new Set(wanted.map(({ game }) => game.id));
  for (const { game, changes } of keptGames()) {
    if (changes.length === 0 && !ids.has(game.id)) {
      forget(game.id);
    }
  }
  const paths = [...PAGES, ...ownGames().map(({ game }) => `/play/${game.id}`)];
  // A browser that blocks site data refuses, and then there are simply no copies.
  const registration = await workers?.register("/sw.js").catch(() => null);
  if (workers && registration) {
    const { active } = await workers.ready;
    active?.postMessage({ paths, outdated, player: page.meantFor, look: page.look });
  }
}

/**
 * Gets today's dailies and some practice deals ahead, for a player who has played before.
 * @param {{today: string, practice: Wanted[], titles: object, unfinished: Game[]}} home
 */
export async function fillHand({ today, practice, titles, unfinished }) {
  if (!workers || isCopy || practice.length === 0) {
    return;
  }
  const dailies = Object.keys(titles).map((variant) => ({ variant, date: today }));
  for (const { game } of ownGames().filter(isInHand)) {
    if (![...dailies, ...practice].some((wanted) => fits(game, wanted))) {
      forget(game.id);
    }
  }
  unfinished.forEach(hold);
  const lacking = practice.flatMap((wanted) => {
    const held = ownGames().filter((kept) => isInHand(kept) && fits(kept.game, wanted));
    return Array(Math.max(IN_HAND - held.length, 0)).fill(wanted);
  });
  try {
    for (const wanted of [...dailies.map((daily) => ({ ...daily, mode: "daily" })), ...lacking]) {
      hold(await request("POST", "/games", { ...wanted, in_hand: true }, { isQuiet: true }));
    }
  } catch (error) {
    // The next visit to Home goes on.
    asApiError(error);
  }
  await updateCopies();
}

/**
 * Starts a game and goes to its table: through the server, or for want of it from this device.
 * @param {Wanted} wanted
 */
export async function startGame(wanted) {
  const spare = workers?.controller ? await spareGame(wanted) : undefined;
  let id = spare?.game.id;
  try {
    const options = spare ? { patienceMs: PATIENCE_WITH_A_HAND_MS } : {};
    if (!(spare && isCopy)) {
      id = /** @type {Game} */ (await request("POST", "/games", wanted, options)).id;
    }
  } catch (error) {
    const refusal = asApiError(error);
    if (!(spare && (refusal.isInDoubt || refusal.isPassing))) {
      throw refusal;
    }
  }
  await leaveFor(`/play/${id}`);
}

/** Leaves nothing of this page's player in the browser. Another's unsent moves wait for them. */
export async function forgetPlayer() {
  const anothers = keptGames().filter(
    ({ owner, changes }) => changes.length > 0 && owner !== page.meantFor,
  );
  for (const area of /** @type {const} */ (["localStorage", "sessionStorage"])) {
    for (const key of keysIn(area)) {
      remember(area, key, null);
    }
  }
  anothers.forEach(keep);
  signOuts.postMessage(null);
  if (workers) {
    await caches.delete("pages").catch(() => null);
  }
}

/** @param {Wanted} wanted */
async function spareGame(wanted) {
  const found = ownGames().filter((kept) => fits(kept.game, wanted));
  // As on the server, an attempt with progress comes first.
  const hasProgress = (/** @type {Kept} */ kept) => lineOf(kept).length > 0 && !isWon(kept);
  const usable = wanted.date ? [...found.filter(hasProgress), ...found] : found.filter(isInHand);
  for (const kept of usable) {
    if (await caches.match(`/play/${kept.game.id}`).catch(() => null)) {
      return kept;
    }
  }
}

/**
 * @param {Game} game
 * @param {Wanted} wanted
 */
function fits(game, { variant, date, passes, level }) {
  const today = date === "today" ? page.today : date;
  const isOfItsKind = !game.date && game.passes === passes && game.level === level;
  return game.variant === variant && (date ? game.date === today : isOfItsKind);
}

/** @param {Kept} kept */
function isInHand({ usedAt }) {
  return usedAt === 0;
}

/** @param {Game} game */
function hold(game) {
  const kept = keptGame(game.id);
  // A batch may have arrived since Home was drawn.
  if (!kept || (kept.changes.length === 0 && kept.game.version <= game.version)) {
    const usedAt = kept?.usedAt || (game.in_hand ? 0 : Date.now());
    keep({ ...kept, owner: String(page.meantFor), game, changes: [], usedAt });
  }
}
