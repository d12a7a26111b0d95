/**
 * The service worker. It caches the offline pages and their files, and serves them when the site
 * does not answer. A cache is named by its "edition": the site version, language, player and
 * display settings. `app/pages/offline.py` lists the contents.
 */

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));

const BUNDLE = "/offline.json";
const FALLBACK_PAGE = "/offline";
/** Tells the site's responses from those of a proxy or a captive portal. */
const SITE_HEADER = "X-App";
const TIMEOUT_MS = { storedPage: 3000, otherPage: 10_000, download: 60_000 };

/** Updates run one at a time, so that none deletes the cache that another is filling. */
let updates = Promise.resolve();

worker.addEventListener("install", (event) => {
  event.waitUntil(storeEdition().then(() => worker.skipWaiting()));
});
worker.addEventListener("activate", (event) => event.waitUntil(worker.clients.claim()));
worker.addEventListener("fetch", (event) => {
  const { request } = event;
  const url = new URL(request.url);
  if (request.method !== "GET" || url.pathname.startsWith("/api/")) {
    return;
  }
  if (request.mode === "navigate") {
    event.respondWith(navigate(request, url));
  } else if (url.pathname.startsWith("/static/")) {
    event.respondWith(fromCache(url.pathname).then((file) => file ?? fetch(request)));
  } else if (url.pathname === BUNDLE) {
    // A failed update is tried again when the next page asks.
    updates = updates.then(() => update(url.searchParams.get("edition"))).catch(() => {});
    event.respondWith(updates.then(() => new Response()));
  }
});

/**
 * Network first, and then the stored page.
 * @param {Request} request
 * @param {URL} url
 */
async function navigate(request, url) {
  const abort = new AbortController();
  const stored = url.searchParams.has("online") ? undefined : await fromCache(storedPathOf(url));
  const fetching = fetchPage(request, abort.signal, Boolean(stored)).catch(() => null);
  const timeoutMs = stored ? TIMEOUT_MS.storedPage : TIMEOUT_MS.otherPage;
  const timer = setTimeout(() => abort.abort(), timeoutMs);
  const response = await fetching;
  clearTimeout(timer);
  if (response && (response.status < 500 || !stored)) {
    return response;
  }
  return stored ?? (await fromCache(FALLBACK_PAGE)) ?? fetch(request);
}

/**
 * The response to a navigation, or null if it did not come from the site.
 * @param {Request} request
 * @param {AbortSignal} signal
 * @param {boolean} isStored if false, any redirect is followed, as the site may have moved
 */
async function fetchPage(request, signal, isStored) {
  const response = await fetch(request, { signal });
  const isRedirect = response.type === "opaqueredirect";
  if (isRedirect && !isStored) {
    return response;
  }
  // A redirect's headers cannot be read, so the page that it leads to is checked instead.
  const page = isRedirect ? await fetch(request.url, { mode: "same-origin", signal }) : response;
  return page.headers.has(SITE_HEADER) ? response : null;
}

/** @param {URL} url */
function storedPathOf({ pathname }) {
  if (pathname.startsWith("/play/")) {
    return "/play/";
  }
  const unprefixed = pathname.replace(/^\/[a-z]{2}(-[A-Za-z]+)?\//, "/");
  return pathname === "/how-to-play" ? "/how-to-play/pyramid" : unprefixed;
}

/**
 * Treats a cache error as a miss.
 * @param {string} path
 */
function fromCache(path) {
  return caches.match(path).catch(() => undefined);
}

/** @param {string | null} edition that the asking page belongs to */
async function update(edition) {
  const names = await caches.keys();
  const isCurrent = names.length === 1 && names[0] === edition;
  if (!(isCurrent && (await fromCache(FALLBACK_PAGE)))) {
    await storeEdition();
  }
}

/**
 * Downloads the server's current edition into a cache of its own. `caches.match` looks in the
 * oldest cache first, so the new pages take over together when the old caches are deleted.
 */
async function storeEdition() {
  const response = await download(BUNDLE);
  /** @type {{edition: string, files: string[], pages: Record<string, string>}} */
  const { edition, files, pages } = await response.json();
  const cache = await caches.open(edition);
  await Promise.all(
    files.map(async (file) => cache.put(file, (await fromCache(file)) ?? (await download(file)))),
  );
  const headers = {
    "Content-Type": "text/html; charset=utf-8",
    "Content-Security-Policy": String(response.headers.get("Content-Security-Policy")),
  };
  // The fallback page comes last, and so marks a cache as complete.
  for (const [path, html] of Object.entries(pages)) {
    await cache.put(path, new Response(html, { headers }));
  }
  for (const name of await caches.keys()) {
    if (name !== edition) {
      await caches.delete(name);
    }
  }
}

/** @param {string} path */
async function download(path) {
  const response = await fetch(path, { signal: AbortSignal.timeout(TIMEOUT_MS.download) });
  if (!(response.ok && response.headers.has(SITE_HEADER))) {
    throw new Error(`The site did not supply ${path}`);
  }
  return response;
}
