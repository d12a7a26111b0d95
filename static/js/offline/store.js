/** The games that this browser keeps: the server's last word on each, and the changes since. */

import { _ } from "../ui/language.js";
/** @import { Change, Game } from "../game/types.js" */
import { keysIn, recall, remember } from "../ui/storage.js";

const PREFIX = "game:";
const PREFIX_IN_1_0 = "unsent:";
const DAMAGED = _("Some moves that were kept on this device could not be read, and are lost.");

/**
 * @typedef {object} Kept
 * @property {string} owner the identity as which its changes are sent
 * @property {Game} game
 * @property {Change[]} changes that the server has not yet answered, in order
 * @property {number} usedAt by this device's clock; 0 for a game in hand that was never opened
 * @property {number} [changedAt] when the first of those changes was made
 * @property {number} [idleMs] time at the table since the last change
 * @property {boolean} [isWon] by those changes
 * @property {string} [forkedTo] the game that has taken over this one's unsent line
 *
 * @typedef {{game: string | null, text: string}} Notice
 */

/** Fires `change` when anything here has changed, in this tab or another. */
export const store = new EventTarget();
/** @type {Map<string, unknown>} what the browser's storage would not take */
const unstored = new Map();

addEventListener("storage", ({ key }) => key?.startsWith(PREFIX) && tellOfChange());

export function tellOfChange() {
  store.dispatchEvent(new Event("change"));
}

/**
 * @param {string} id
 * @returns {Kept | null}
 */
export function keptGame(id) {
  return read(PREFIX + id);
}

/** @returns {Kept[]} */
export function keptGames() {
  const keys = new Set([...keysIn("localStorage"), ...unstored.keys()]);
  return [...keys].filter((key) => key.startsWith(PREFIX)).flatMap((key) => read(key) ?? []);
}

/** @param {Kept} kept */
export function keep(kept) {
  write(PREFIX + kept.game.id, kept);
}

/** @param {string} id */
export function forget(id) {
  write(PREFIX + id, null);
}

/**
 * Makes a guest's stored games those of the account that the guest has become part of.
 * @param {string} guest
 * @param {string} account
 */
export function transferGames(guest, account) {
  for (const kept of keptGames().filter(({ owner }) => owner === guest)) {
    keep({ ...kept, owner: account });
  }
}

/**
 * Whether the game would be lost with this page.
 * @param {string} id
 */
export function isUnstored(id) {
  return unstored.has(PREFIX + id);
}

/**
 * The line that the first so many changes lead to.
 * @param {Kept} kept
 */
export function lineOf({ game, changes }, count = changes.length) {
  const line = [...game.line];
  for (const change of changes.slice(0, count)) {
    if ("step" in change) {
      line.push(change.step);
    } else {
      line.splice(change.undo_to);
    }
  }
  return line;
}

/** @param {Kept} kept */
export function playedMsOf({ game, changes }) {
  return changes.reduce((sum, { ms = 0 }) => sum + ms, game.played_ms);
}

/** @param {Kept} kept */
export function isWon(kept) {
  return kept.game.status === "won" || Boolean(kept.isWon && kept.changes.length > 0);
}

/** @param {Notice} notice for the table of its game, or else for the next page */
export function addNotice(notice) {
  write("notices", [...notices(), notice]);
}

/**
 * The words of the notices that fit, which are then no longer waiting.
 * @param {(notice: Notice) => boolean} fits
 */
export function takeNotices(fits) {
  const waiting = notices();
  if (waiting.some(fits)) {
    const rest = waiting.filter((notice) => !fits(notice));
    write("notices", rest.length > 0 ? rest : null);
  }
  return waiting.filter(fits).map(({ text }) => text);
}

/** Takes in what a page of release 1.0.0 left unsent, and reports and drops what is damaged. */
export function checkStore() {
  for (const key of keysIn("localStorage")) {
    const stored = recall("localStorage", key);
    const kept = key.startsWith(PREFIX_IN_1_0) ? fromRelease1(key, stored) : stored;
    if (!(key.startsWith(PREFIX) || key.startsWith(PREFIX_IN_1_0))) {
      continue;
    }
    if (!isWhole(kept)) {
      remember("localStorage", key, null);
      addNotice({ game: null, text: DAMAGED });
    } else if (kept !== stored && !keptGame(kept.game.id)?.changes.length) {
      keep(kept);
      remember("localStorage", key, isUnstored(kept.game.id) ? stored : null);
    }
  }
}

/**
 * Each of its changes held a version, the line that it led to, and a step unless it was an undo.
 * @param {string} key
 * @param {{version: number, line: string[], step?: string}[]} changes
 */
function fromRelease1(key, changes) {
  if (
    !(Array.isArray(changes) && changes[0] && changes.every((each) => Array.isArray(each?.line)))
  ) {
    return null;
  }
  const [{ version, line, step }] = changes;
  const id = key.slice(PREFIX_IN_1_0.length);
  return {
    owner: "",
    game: { id, version, line: step ? line.slice(0, -1) : line, played_ms: 0 },
    changes: changes.map((each) =>
      each.step ? { step: each.step } : { undo_to: each.line.length },
    ),
    usedAt: 1,
  };
}

/** @param {any} kept */
function isWhole(kept) {
  const isChange = (/** @type {any} */ change) =>
    typeof change?.step === "string" || Number.isInteger(change?.undo_to);
  return (
    typeof kept?.owner === "string" &&
    typeof kept.game?.id === "string" &&
    Number.isInteger(kept.game.version) &&
    Array.isArray(kept.game.line) &&
    Array.isArray(kept.changes) &&
    kept.changes.every(isChange)
  );
}

/** @returns {Notice[]} */
function notices() {
  const stored = unstored.get("notices") ?? recall("localStorage", "notices");
  return Array.isArray(stored) ? stored.filter((notice) => typeof notice?.text === "string") : [];
}

/** @param {string} key */
function read(key) {
  const kept = unstored.get(key) ?? recall("localStorage", key);
  return isWhole(kept) ? kept : null;
}

/**
 * @param {string} key
 * @param {unknown} value
 */
function write(key, value) {
  if (remember("localStorage", key, value) || value === null) {
    unstored.delete(key);
  } else {
    unstored.set(key, value);
  }
}
