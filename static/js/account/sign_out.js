/** Clears local data after a sign-out or an account's deletion. */

import { page } from "../net/api.js";
import { isUnsent, loadGames, saveGame } from "../offline/store.js";
import { deleteStoredPages } from "../offline/worker.js";
import { signOuts } from "../ui/signed_out.js";
import { storageKeys, writeJson } from "../ui/storage.js";

/** Deletes everything stored, except other players' unsent moves. */
export async function forgetPlayer() {
  const others = loadGames().filter((stored) => isUnsent(stored) && stored.owner !== page.meantFor);
  for (const area of /** @type {const} */ (["localStorage", "sessionStorage"])) {
    for (const key of storageKeys(area)) {
      writeJson(area, key, null);
    }
  }
  others.forEach(saveGame);
  signOuts.postMessage(null);
  await deleteStoredPages();
}
