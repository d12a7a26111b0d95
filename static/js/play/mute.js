/** The mute button. The choice is stored locally until the server has saved it. */

import { asApiError, request } from "../net/api.js";
import { updateStoredPages } from "../offline/worker.js";
import { all, listenToActions, setAttribute } from "../ui/dom.js";
import { readJson, writeJson } from "../ui/storage.js";

let sending = Promise.resolve();

/**
 * @param {{sound: boolean}} settings mutated
 * @param {{root: HTMLElement, signal?: AbortSignal}} scope
 */
export function listenToMute(settings, { root, signal }) {
  const draw = () => {
    for (const button of all('[data-action="mute"]', root)) {
      setAttribute(button, "aria-pressed", !settings.sound);
    }
  };
  const mute = () => {
    settings.sound = !settings.sound;
    writeJson("localStorage", "sound", { sound: settings.sound });
    draw();
    send({ sound: settings.sound });
  };
  settings.sound = unsent()?.sound ?? settings.sound;
  draw();
  send();
  listenToActions({ mute }, { root, signal });
  addEventListener("online", () => send(), { signal });
}

/** @returns {{sound: boolean} | null} */
function unsent() {
  const stored = readJson("localStorage", "sound");
  return typeof stored?.sound === "boolean" ? { sound: stored.sound } : null;
}

/** One request at a time, so that the last choice wins. */
function send(choice = unsent()) {
  const save = async () => {
    await request("PATCH", "/me/settings", { ...choice }, { handlesSignOut: true });
    await updateStoredPages();
    if (unsent()?.sound === choice?.sound) {
      writeJson("localStorage", "sound", null);
    }
  };
  if (choice) {
    sending = sending.then(save).catch((error) => void asApiError(error));
  }
}
