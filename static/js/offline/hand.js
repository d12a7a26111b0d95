/** Prefetches games for offline play ("in hand"): today's dailies and some practice deals. */

/** @import { GameRequest, Rules, TableGame, Today } from "../game/types.js" */
/** @import { StoredGame } from "./store.js" */
import { asApiError, gameIdInAddress, request } from "../net/api.js";
import { onOutbox } from "./outbox.js";
import { profile, today, updateProfile } from "./profile.js";
import {
  isUnfinished,
  isUnsent,
  lineOf,
  loadGames,
  playableGames,
  removeGame,
  saveServerGame,
} from "./store.js";
import { supportsOffline } from "./worker.js";

/** How many practice deals of a variant to hold, by whether the player has played it. */
const IN_HAND = { played: 10, unplayed: 3 };
const RECENT_GAMES = 10;
const TIMEOUT_MS = 10_000;
const IN_USE_MS = 3600_000;

let isRefilling = false;
let hasFailed = false;

// Refill when the connection is back after a failure, and after a win.
onOutbox("delivered", ({ game }) => (hasFailed || game.status === "won") && refillHand());

/** Fetches the games that are missing, in one request, and then removes old ones. */
export async function refillHand() {
  if (isRefilling) {
    return;
  }
  isRefilling = true;
  try {
    await fetchMissingGames();
    hasFailed = false;
  } catch (error) {
    asApiError(error);
    hasFailed = true;
  } finally {
    isRefilling = false;
  }
  removeOldGames();
}

/**
 * Returns the stored game, if any, that satisfies a request for a new game.
 * @param {GameRequest} wanted
 */
export function findOnDevice(wanted) {
  if (wanted.mode === "daily") {
    const attempts = dailyAttempts(wanted.variant, wanted.date === "today" ? today() : wanted.date);
    const unfinished = attempts.filter(isUnfinished);
    return unfinished.find((stored) => lineOf(stored).length > 0) ?? unfinished[0] ?? attempts[0];
  }
  return practiceInHand(wanted).find(({ game }) => hasRules(game, wanted));
}

/**
 * The practice deals in hand of the wanted variant, at any level.
 * @param {GameRequest} wanted
 */
export function practiceInHand({ variant, mode }) {
  const inHand = mode ? [] : playableGames().filter(isInHand);
  return inHand.filter(({ game }) => game.variant === variant && !game.date);
}

/**
 * @param {string} variant
 * @param {string | null | undefined} date
 */
export function dailyAttempts(variant, date) {
  return playableGames().filter(
    ({ game }) => game.variant === variant && date && game.date === date,
  );
}

/**
 * @param {Partial<Rules>} game
 * @param {Partial<Rules> | undefined} rules
 */
export function hasRules(game, rules) {
  return game.passes === rules?.passes && game.level === rules?.level;
}

async function fetchMissingGames() {
  const dailies = Object.keys(profile.usual).filter(
    (variant) => dailyAttempts(variant, today()).length === 0,
  );
  const practice = Object.values(profile.usual)
    .map((rules) => ({ ...rules, count: countMissing(rules) }))
    .filter(({ count }) => count > 0);
  if (supportsOffline && dailies.length + practice.length > 0) {
    const options = { timeoutMs: TIMEOUT_MS, handlesSignOut: true };
    /** @type {Today & {games: TableGame[]}} */
    const { games, ...date } = await request("POST", "/hand", { dailies, practice }, options);
    updateProfile(date);
    games.filter(({ game }) => game.id !== gameIdInAddress()).forEach(saveServerGame);
  }
}

/** @param {Rules} rules */
function countMissing(rules) {
  const wanted = profile.played.includes(rules.variant) ? IN_HAND.played : IN_HAND.unplayed;
  return wanted - practiceInHand(rules).filter(({ game }) => hasRules(game, rules)).length;
}

/** Keeps what is unsent, today's dailies, the practice deals in hand and the last games played. */
function removeOldGames() {
  const games = playableGames();
  const recent = games.filter((stored) => !isInHand(stored)).slice(0, RECENT_GAMES);
  const todays = games.filter(({ game }) => game.date === profile.today);
  const inHand = Object.values(profile.usual).flatMap((rules) => {
    // Deals of another level are better than none.
    const isShort = countMissing(rules) > 0;
    return practiceInHand(rules).filter(({ game }) => isShort || hasRules(game, rules));
  });
  const ids = [...recent, ...todays, ...inHand].map(({ game }) => game.id);
  for (const stored of loadGames()) {
    const { id } = stored.game;
    // A race or a puzzle may be open in another tab.
    const isInUse = id === gameIdInAddress() || Date.now() - stored.usedAt < IN_USE_MS;
    if (!(isUnsent(stored) || isInUse || ids.includes(id))) {
      removeGame(id);
    }
  }
}

/** @param {StoredGame} stored */
function isInHand({ usedAt }) {
  return usedAt === 0;
}
