/** Saves switches and choices as they change. What is not yet saved outlasts the page. */

import { recall, remember } from "../ui/storage.js";
import { asApiError, becomeGuest, page, request } from "./api.js";

const RETRY_MS = 3000;
const SIGNED_OUT = "account";

/**
 * @typedef {Record<string, unknown>} Changes
 * @typedef {object} Listener
 * @property {(changes: Changes) => void} onSaved
 * @property {(changes: Changes, reason: string) => void} onRefused
 * @property {() => void} onDoubt no answer came, and it will be tried again
 */

export class Autosave {
  #path;
  #listener;
  /** @type {Changes} */
  #unsaved = {};
  #isSending = false;

  /**
   * @param {string} path which takes a PATCH
   * @param {Listener} listener
   */
  constructor(path, listener) {
    this.#path = path;
    this.#listener = listener;
    addEventListener("pagehide", () => {
      if (this.#hasUnsaved) {
        request("PATCH", path, this.#unsaved, { isQuiet: true }).catch(asApiError);
      }
    });
  }

  /** @param {Changes} changes */
  save(changes) {
    this.#keep({ ...this.#unsaved, ...changes });
    this.#send();
  }

  get #hasUnsaved() {
    return Object.keys(this.#unsaved).length > 0;
  }

  /** One request at a time, so that the last change wins. */
  async #send() {
    if (this.#isSending || !this.#hasUnsaved) {
      return;
    }
    const changes = this.#unsaved;
    const wasOnline = navigator.onLine;
    this.#isSending = true;
    try {
      await becomeGuest();
      await request("PATCH", this.#path, changes);
      this.#listener.onSaved(changes);
    } catch (error) {
      const refusal = asApiError(error);
      if (refusal.isSignedOut) {
        return;
      }
      if (refusal.isInDoubt && wasOnline) {
        this.#listener.onDoubt();
        setTimeout(() => this.#send(), RETRY_MS);
        return;
      }
      this.#listener.onRefused(changes, refusal.message);
    } finally {
      this.#isSending = false;
    }
    const newer = Object.entries(this.#unsaved).filter(([name, value]) => changes[name] !== value);
    this.#keep(Object.fromEntries(newer));
    this.#send();
  }

  /** @param {Changes} changes */
  #keep(changes) {
    this.#unsaved = changes;
    const kept = { meantFor: page.meantFor, path: this.#path, changes };
    remember("sessionStorage", "unsaved", this.#hasUnsaved ? kept : null);
  }
}

/** Saves what the page before left unsaved, and redraws this one if it came too soon to show it. */
export async function saveLeftovers() {
  /** @type {{meantFor: string, path: string, changes: Changes} | null} */
  const left = recall("sessionStorage", "unsaved");
  // "guest" and "account" alone stand for whichever one the visitor has become.
  const isTheirs = `${page.meantFor}:`.startsWith(`${left?.meantFor}:`);
  if (!left || !isTheirs || page.meantFor === SIGNED_OUT) {
    return;
  }
  try {
    await request("PATCH", left.path, left.changes);
  } catch (error) {
    // The next page tries again.
    asApiError(error);
    return;
  }
  if (JSON.stringify(recall("sessionStorage", "unsaved")) === JSON.stringify(left)) {
    remember("sessionStorage", "unsaved", null);
    const shown = (/** @type {string} */ name) =>
      document.documentElement.getAttribute(attributeOf(name));
    if (Object.entries(left.changes).some(([name, value]) => shown(name) !== String(value))) {
      location.reload();
    }
  }
}

/**
 * The attribute of `<html>` that holds a setting.
 * @param {string} name
 */
export function attributeOf(name) {
  return `data-${name.replaceAll("_", "-")}`;
}
