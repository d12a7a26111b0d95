/** The browser's storage, which may be switched off or full. Then nothing outlasts the page. */

/** @typedef {"localStorage" | "sessionStorage"} Area */

/**
 * @param {Area} area
 * @param {string} key
 * @returns {any} null if nothing is stored, or nothing that can be read
 */
export function readJson(area, key) {
  return attempt(() => JSON.parse(window[area].getItem(key) ?? "null"));
}

/**
 * @param {Area} area
 * @param {string} key
 * @param {unknown} value null removes it
 * @returns {boolean} whether that worked
 */
export function writeJson(area, key, value) {
  const store = () =>
    value === null
      ? window[area].removeItem(key)
      : window[area].setItem(key, JSON.stringify(value));
  return attempt(store) !== null;
}

/**
 * @param {Area} area
 * @returns {string[]}
 */
export function storageKeys(area) {
  return attempt(() => Object.keys(window[area])) ?? [];
}

/**
 * @param {() => any} use
 * @returns {any}
 */
function attempt(use) {
  try {
    return use();
  } catch {
    return null;
  }
}

/**
 * Sets a cookie for a year.
 * @param {string} name
 * @param {string | null} value null deletes it
 */
export function setCookie(name, value) {
  const seconds = value ? 365 * 24 * 3600 : 0;
  // biome-ignore lint/suspicious/noDocumentCookie: plain http has no Cookie Store API
  document.cookie = `${name}=${value}; path=/; samesite=lax; max-age=${seconds}`;
}
