/** Saves settings as they change. Unsaved changes go to `sessionStorage`, for the next page. */

import { readJson, writeJson } from "../ui/storage.js";
import { asApiError, ensurePlayer, page, request } from "./api.js";

const RETRY_MS = 3000;
const SIGNED_OUT = "account";

/**
 * @typedef {Record<string, unknown>} Changes
 * @typedef {object} Listener
 * @property {(changes: Changes) => void} onSaved
 * @property {(changes: Changes, reason: string) => void} onRefused
 * @property {() => void} onNoAnswer called before a retry
 */

export class Autosave {
  #path;
  #listener;
  /** @type {Changes} */
  #unsaved = {};
  #isSending = false;

  /**
   * @param {string} path of a PATCH endpoint
   * @param {Listener} listener
   */
  constructor(path, listener) {
    this.#path = path;
    this.#listener = listener;
    addEventListener("pagehide", () => {
      if (this.#hasUnsaved) {
        request("PATCH", path, this.#unsaved, { handlesSignOut: true }).catch(asApiError);
      }
    });
  }

  /** @param {Changes} changes */
  save(changes) {
    this.#setUnsaved({ ...this.#unsaved, ...changes });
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
      await ensurePlayer();
      await request("PATCH", this.#path, changes);
      this.#listener.onSaved(changes);
    } catch (error) {
      const apiError = asApiError(error);
      if (apiError.isSignedOut) {
        return;
      }
      if (apiError.mayHaveSucceeded && wasOnline) {
        this.#listener.onNoAnswer();
        setTimeout(() => this.#send(), RETRY_MS);
        return;
      }
      this.#listener.onRefused(changes, apiError.message);
    } finally {
      this.#isSending = false;
    }
    const newer = Object.entries(this.#unsaved).filter(([name, value]) => changes[name] !== value);
    this.#setUnsaved(Object.fromEntries(newer));
    this.#send();
  }

  /** @param {Changes} changes */
  #setUnsaved(changes) {
    this.#unsaved = changes;
    const pending = { meantFor: page.meantFor, path: this.#path, changes };
    writeJson("sessionStorage", "unsaved", this.#hasUnsaved ? pending : null);
  }
}

/** Sends what the previous page left unsaved, and reloads if this page was drawn without it. */
export async function resendUnsaved() {
  /** @type {{meantFor: string, path: string, changes: Changes} | null} */
  const pending = readJson("sessionStorage", "unsaved");
  // A bare "guest" or "account", with no id, matches any player of that kind.
  const isSamePlayer = `${page.meantFor}:`.startsWith(`${pending?.meantFor}:`);
  if (!pending || !isSamePlayer || page.meantFor === SIGNED_OUT) {
    return;
  }
  try {
    await request("PATCH", pending.path, pending.changes);
  } catch (error) {
    // The next page tries again.
    asApiError(error);
    return;
  }
  if (JSON.stringify(readJson("sessionStorage", "unsaved")) === JSON.stringify(pending)) {
    writeJson("sessionStorage", "unsaved", null);
    const shown = (/** @type {string} */ name) =>
      document.documentElement.getAttribute(attributeOf(name));
    if (Object.entries(pending.changes).some(([name, value]) => shown(name) !== String(value))) {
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
