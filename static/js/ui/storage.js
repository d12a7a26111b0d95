/** Web Storage helpers that never throw, even if storage is blocked or full. */

/** @typedef {"localStorage" | "sessionStorage"} Area */

/**
 * @param {Area} area
 * @param {string} key
 * @returns {any} null if missing or unreadable
 */
export function readJson(area, key) {
  return orNull(() => JSON.parse(window[area].getItem(key) ?? "null"));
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
  return orNull(store) !== null;
}

/**
 * @param {Area} area
 * @returns {string[]}
 */
export function storageKeys(area) {
  return orNull(() => Object.keys(window[area])) ?? [];
}

/**
 * @param {() => any} use
 * @returns {any}
 */
function orNull(use) {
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
