/** The page's side of the service worker, `/sw.js`, which stores the offline pages. */

import { hasPlayer, page } from "../net/api.js";

const QUICK_ANSWER_MS = 1500;

/** Browsers allow a service worker only on https and loopback. */
export const supportsOffline = "serviceWorker" in navigator;

/** Registers the worker once there is a player, and keeps its cached pages current. */
export function startWorker() {
  if (!supportsOffline) {
    return;
  }
  const update = () => updateStoredPages(page.edition);
  navigator.serviceWorker.addEventListener("controllerchange", update);
  update();
  if (hasPlayer()) {
    // A browser that blocks site data refuses, and then simply has no offline pages.
    navigator.serviceWorker.register("/sw.js").catch(() => null);
  }
}

/**
 * Has the worker refresh its cache, and resolves when it has finished.
 * @param {string} [edition] a cache name; nothing is downloaded if that is the current one
 */
export async function updateStoredPages(edition = "") {
  if (supportsOffline && navigator.serviceWorker.controller) {
    await fetch(`/offline.json?edition=${edition}`).catch(() => null);
  }
}

export async function deleteStoredPages() {
  const names = supportsOffline ? await caches.keys().catch(() => []) : [];
  await Promise.all(names.map((name) => caches.delete(name)));
}

/** Whether a reload would get this page from the site, and not from the worker again. */
export async function isServerBack() {
  const options = { method: "HEAD", signal: AbortSignal.timeout(QUICK_ANSWER_MS) };
  const response = await fetch(location.href, options).catch(() => null);
  return Boolean(response?.headers.has("X-App") && response.status < 500);
}
