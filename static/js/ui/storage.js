/** The browser's storage, which may be switched off or full. Then nothing outlasts the page. */

/** @typedef {"localStorage" | "sessionStorage"} Area */

/**
 * @param {Area} area
 * @param {string} key
 * @returns {any} null if nothing is stored
 */
export function recall(area, key) {
  return attempt(() => JSON.parse(window[area].getItem(key) ?? "null"));
}

/**
 * @param {Area} area
 * @param {string} key
 * @param {unknown} value null removes it
 */
export function remember(area, key, value) {
  attempt(() =>
    value === null
      ? window[area].removeItem(key)
      : window[area].setItem(key, JSON.stringify(value)),
  );
}

export function forgetEverything() {
  attempt(() => localStorage.clear());
}

/** @param {() => unknown} use */
function attempt(use) {
  try {
    return use();
  } catch {
    return null;
  }
}
