/**
 * The service worker. It keeps copies of some pages, each with its files, and answers with one only
 * when the server does not. So an upgrade arrives with the next page, and never changes an open one.
 */

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));

const PAGES = "pages";
const FILES = "files";
const COPIED = /^\/($|offline$|play\/|how-to-play\/)/;
const FILE = /\/static\/[0-9a-f]{12}\/[^"]+/g;
const GONE = [401, 403, 404, 410];
const PATIENCE_MS = 3000;

/**
 * @typedef {object} Order what a page wants kept
 * @property {string[]} paths
 * @property {string[]} outdated
 * @property {string} player
 * @property {string} look changes with the site's version and the player's settings
 */

/** Work on the caches goes one job at a time, so that none deletes what another is about to need. */
let jobs = Promise.resolve();

worker.addEventListener("install", () => worker.skipWaiting());
worker.addEventListener("activate", (event) => event.waitUntil(worker.clients.claim()));
worker.addEventListener("message", (event) => event.waitUntil(inTurn(() => follow(event.data))));
worker.addEventListener("fetch", (event) => {
  const { request } = event;
  const { pathname } = new URL(request.url);
  if (request.method !== "GET" || pathname.startsWith("/api/")) {
    return;
  }
  if (request.mode === "navigate") {
    event.respondWith(pageOrCopy(event));
  } else if (pathname.match(FILE)) {
    event.respondWith(stored(pathname).then((file) => file ?? fetch(request)));
  }
});

/** @param {string} path a damaged cache counts as an empty one */
function stored(path) {
  return caches.match(path).catch(() => undefined);
}

/** @param {() => Promise<void>} job one that fails is done by the next page's order */
function inTurn(job) {
  jobs = jobs.then(job).catch(() => {});
  return jobs;
}

/** @param {FetchEvent} event */
async function pageOrCopy(event) {
  const { pathname, search } = new URL(event.request.url);
  const fresh = fetch(event.request).then((response) => {
    if (COPIED.test(pathname) && !search) {
      const clone = response.clone();
      event.waitUntil(inTurn(() => copyPage(pathname, clone)));
    }
    return response;
  });
  const copy = await stored(pathname === "/how-to-play" ? `${pathname}/pyramid` : pathname);
  /** @type {Promise<null>} */
  const tooSlow = new Promise((resolve) => copy && setTimeout(resolve, PATIENCE_MS, null));
  const response = await Promise.race([fresh, tooSlow]).catch(() => null);
  if (response && (response.status < 500 || !copy)) {
    return response;
  }
  return copy ?? (await stored("/offline")) ?? Response.error();
}

/**
 * The files go in first, so a copy never lacks them, though the server may have moved on.
 * @param {string} path
 * @param {Response} response
 */
async function copyPage(path, response) {
  const pages = await caches.open(PAGES);
  if (GONE.includes(response.status)) {
    await pages.delete(path);
  }
  if (!response.ok || response.redirected) {
    return;
  }
  const html = await response.text();
  const attribute = (/** @type {string} */ name) => html.match(` data-${name}="([^"]+)"`)?.[1];
  // A hotel's sign-in page, say, has answered in the server's place.
  if (!attribute("look")) {
    return;
  }
  const files = await caches.open(FILES);
  const held = new Set((await files.keys()).map(({ url }) => new URL(url).pathname));
  await files.addAll([...new Set(html.match(FILE))].filter((file) => !held.has(file)));
  const headers = {
    "Content-Type": "text/html; charset=utf-8",
    "Content-Security-Policy": response.headers.get("Content-Security-Policy") ?? "",
    "X-Player": String(attribute("meant-for")),
    "X-Look": String(attribute("look")),
  };
  const marked = html.replace("<html ", `<html data-copied-at="${Date.now()}" `);
  await pages.put(path, new Response(marked, { headers }));
}

/** @param {Order} order */
async function follow({ paths, outdated, player, look }) {
  const pages = await caches.open(PAGES);
  for (const request of await pages.keys()) {
    const isTheirs = (await pages.match(request))?.headers.get("X-Player") === player;
    if (!isTheirs || !paths.includes(new URL(request.url).pathname)) {
      await pages.delete(request);
    }
  }
  for (const path of paths) {
    const isCurrent = (await pages.match(path))?.headers.get("X-Look") === look;
    if (!isCurrent || outdated.includes(path)) {
      await copyPage(path, await fetch(path));
    }
  }
  await dropUnusedFiles(pages);
}

/** @param {Cache} pages */
async function dropUnusedFiles(pages) {
  // A look begins with the version under which its page's files are served.
  const looks = (await pages.matchAll()).map(({ headers }) => String(headers.get("X-Look")));
  const files = await caches.open(FILES);
  for (const request of await files.keys()) {
    const [, , version] = new URL(request.url).pathname.split("/");
    if (!looks.some((look) => look.startsWith(version))) {
      await files.delete(request);
    }
  }
}
