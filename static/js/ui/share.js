/** Copying and sharing. Plain http has neither the clipboard API nor Web Share. */

import { _ } from "./language.js";

/**
 * @param {string} text
 * @returns {Promise<string>} what to tell the player
 */
export async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    return _("Copied");
  } catch {
    if (copyBySelecting(text)) {
      return _("Copied");
    }
    prompt(_("Copy this:"), text);
    return "";
  }
}

/**
 * Opens a phone's share sheet, or else copies.
 * @param {string} words
 * @param {string} path
 * @returns {Promise<string>} what to tell the player
 */
export async function share(words, path) {
  const text = `${words}\n${location.origin}${path}`;
  if ("share" in navigator && matchMedia("(pointer: coarse)").matches) {
    try {
      await navigator.share({ text });
      return "";
    } catch (error) {
      if (error instanceof DOMException && error.name === "AbortError") {
        return "";
      }
    }
  }
  return copy(text);
}

/** @param {string} text */
function copyBySelecting(text) {
  const focused = document.activeElement;
  const area = document.createElement("textarea");
  area.value = text;
  area.readOnly = true;
  area.className = "visually-hidden";
  area.style.position = "fixed";
  document.body.append(area);
  area.select();
  const wasCopied = document.execCommand("copy");
  area.remove();
  if (focused instanceof HTMLElement) {
    focused.focus();
  }
  return wasCopied;
}
