/** The client of the JSON API. */

/** @import { Game, Progress } from "../game/types.js" */
import { navigateTo } from "../ui/dom.js";
import { _ } from "../ui/language.js";
import { hideSignedOut, showSignedOut } from "../ui/signed_out.js";

const NO_ANSWER = 0;
const TEMPORARY_STATUSES = [NO_ANSWER, 429, 503];
const TIMEOUT_MS = 40_000;
const NO_PLAYER = "guest";

/** The data attributes of `<html>`. `meantFor` identifies the page's player, as in `guest:5`. */
export const page = document.documentElement.dataset;

/** Whether the service worker supplied this page, from its cache. */
export const isStoredPage = "stored" in page;

/** Whether the server has made a guest or an account for this browser. */
export function hasPlayer() {
  return String(page.meantFor).includes(":");
}

/** The id of the game whose table is on screen, or an empty string. */
export function gameIdInAddress() {
  return location.pathname.split("/play/")[1] ?? "";
}

/**
 * @typedef {object} Problem
 * @property {string} [code]
 * @property {string} [detail]
 * @property {string} [reason]
 * @property {number} [index]
 * @property {string} [field]
 * @property {Record<string, string>} [fields]
 * @property {boolean} [guest_helps]
 * @property {boolean} [in_doubt]
 * @property {Game} [game]
 *
 * @typedef {object} Options
 * @property {number} [timeoutMs]
 * @property {Record<string, string>} [headers]
 * @property {string | null} [meantFor] overrides the page's player; null allows any
 * @property {boolean} [handlesSignOut] suppresses the signed-out dialog
 */

export class ApiError extends Error {
  /**
   * @param {number} status 0 if the site did not answer
   * @param {Problem} problem
   */
  constructor(status, problem = {}) {
    super(
      problem.detail ?? _("The server cannot be reached. Check your connection and try again."),
    );
    this.status = status;
    this.code = problem.code;
    this.reason = problem.reason;
    this.index = problem.index;
    this.game = problem.game;
    this.guestHelps = problem.guest_helps;
    this.serverIsUnsure = problem.in_doubt ?? false;
    this.fields = problem.fields ?? { [problem.field ?? ""]: this.message };
  }

  /** Whether the same request may well succeed later. */
  get isTemporary() {
    return TEMPORARY_STATUSES.includes(this.status);
  }

  /** Whether the request may have taken effect despite the error. */
  get mayHaveSucceeded() {
    const isUnexplained = this.status >= 500 && this.code !== "unavailable";
    return this.status === NO_ANSWER || isUnexplained || this.serverIsUnsure;
  }

  get isSignedOut() {
    return this.code === "not_signed_in";
  }
}

/**
 * Calls the API. Every failure is an `ApiError` whose message a player can read.
 * @template Answer
 * @param {string} method
 * @param {string} path
 * @param {object} [body]
 * @param {Options} [options]
 * @returns {Promise<Answer>}
 */
export async function request(method, path, body, options = {}) {
  try {
    /** @type {Answer} */
    const answer = await send(method, path, body, options);
    hideSignedOut();
    return answer;
  } catch (error) {
    const apiError = asApiError(error);
    if (apiError.guestHelps && (page.meantFor === NO_PLAYER || path === "/session")) {
      // Browsers with no cookie share one rate limit for their address. A guest has their own.
      page.meantFor = NO_PLAYER;
      await ensurePlayer();
      return send(method, path, body, options);
    }
    if (apiError.isSignedOut && !options.handlesSignOut) {
      showSignedOut(apiError.reason);
    }
    throw apiError;
  }
}

/**
 * Creates a guest for a new visitor. Call it before a request that creates something: if that
 * request made the guest, a lost response would lose the only cookie for what it created.
 */
export async function ensurePlayer() {
  if (page.meantFor === NO_PLAYER) {
    /** @type {{identity: string}} */
    const { identity } = await send("PATCH", "/me", {}, {});
    page.meantFor = identity;
  }
}

/** Clears the cookie of an ended sign-in. Sent as a guest, so it cannot end a newer session. */
export function clearRevokedCookie() {
  return request("DELETE", "/session", undefined, { meantFor: NO_PLAYER });
}

/**
 * @param {string} method
 * @param {string} path
 * @param {object | undefined} body
 * @param {Options} options
 */
async function send(method, path, body, { timeoutMs = TIMEOUT_MS, headers, meantFor }) {
  let response;
  let answer;
  try {
    response = await fetch(`/api/v1${path}`, {
      method,
      headers: {
        ...(meantFor !== null && { "X-Meant-For": String(meantFor ?? page.meantFor) }),
        ...(body && { "Content-Type": "application/json" }),
        ...headers,
      },
      body: body && JSON.stringify(body),
      // A change is still sent if the page is closed.
      keepalive: method !== "GET",
      signal: AbortSignal.timeout(timeoutMs),
    });
    const isJson =
      response.headers.get("Content-Type")?.includes("json") && response.status !== 204;
    answer = isJson ? await response.json() : undefined;
  } catch {
    throw new ApiError(NO_ANSWER);
  }
  // The site's errors have a code, and its successes are JSON. Anything else is a proxy's page.
  const isFromSite = response.ok ? answer !== undefined || response.status === 204 : answer?.code;
  if (!isFromSite) {
    throw new ApiError(NO_ANSWER);
  }
  if (!response.ok) {
    throw new ApiError(response.status, answer);
  }
  return answer;
}

/**
 * Returns the error if it is a failed request. Any other error is a bug, and is rethrown.
 * @param {unknown} error
 */
export function asApiError(error) {
  if (error instanceof ApiError) {
    return error;
  }
  throw error;
}

/**
 * Polls for a review or a report until it is complete.
 * @template Answer
 * @param {string} path
 * @param {(progress: Progress) => void} [onProgress]
 * @returns {Promise<Answer>}
 */
export async function pollUntilDone(path, onProgress) {
  for (;;) {
    /** @type {Answer & Progress} */
    const answer = await request("POST", path);
    if ("steps" in answer) {
      return answer;
    }
    onProgress?.(answer);
  }
}

/**
 * Posts a request that returns a game, and opens that game.
 * @param {string} path
 * @param {object} [body]
 * @param {"play" | "review"} [screen]
 */
export async function requestAndOpen(path, body, screen = "play") {
  /** @type {Game} */
  const game = await request("POST", path, body);
  await navigateTo(`/${screen}/${game.id}`);
}
