/** @import { Game, Progress } from "../game/types.js" */
import { leaveFor } from "../ui/dom.js";
import { _ } from "../ui/language.js";
import { hideSignedOut, showSignedOut } from "../ui/signed_out.js";

const NO_ANSWER = 0;
const PASSING_STATUSES = [NO_ANSWER, 429, 502, 503, 504];
const PATIENCE_MS = 40_000;
const NOBODY_YET = "guest";

/** What this page was drawn with. The server lets it act on nobody but `meantFor`. */
export const page = document.documentElement.dataset;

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
 * @property {number} [patienceMs]
 * @property {Record<string, string>} [headers]
 * @property {string | null} [meantFor] if not for this page's player; null is for anyone
 * @property {boolean} [isQuiet] the caller itself deals with a sign-in that has ended
 */

export class ApiError extends Error {
  /**
   * @param {number} status 0 if no answer came
   * @param {Problem} problem
   */
  constructor(status, problem = {}) {
    const fallback =
      status === NO_ANSWER
        ? _("The server cannot be reached. Check your connection and try again.")
        : _("The server answered with error {status}.", { status });
    super(problem.detail ?? fallback);
    this.status = status;
    this.code = problem.code;
    this.reason = problem.reason;
    this.index = problem.index;
    this.game = problem.game;
    this.guestHelps = problem.guest_helps;
    this.mayBeSaved = problem.in_doubt ?? false;
    this.fields = problem.fields ?? { [problem.field ?? ""]: this.message };
  }

  /** Whether the same request may well succeed later. */
  get isPassing() {
    return PASSING_STATUSES.includes(this.status);
  }

  /** Whether the request may have been carried out all the same. A proxy's error has no code. */
  get isInDoubt() {
    const isUnexplained = this.status >= 500 && this.code !== "unavailable";
    return this.status === NO_ANSWER || isUnexplained || this.mayBeSaved;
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
    const refusal = asApiError(error);
    if (refusal.guestHelps && (page.meantFor === NOBODY_YET || path === "/session")) {
      // Others at this address have spent what browsers without a cookie share.
      page.meantFor = NOBODY_YET;
      await becomeGuest();
      return send(method, path, body, options);
    }
    if (refusal.isSignedOut && !options.isQuiet) {
      showSignedOut(refusal.reason);
    }
    throw refusal;
  }
}

/**
 * Gets a newcomer their cookie before anything is made in their name. If that answer were lost
 * with the cookie in it, the name or seat would stay with a guest whom nobody can be.
 */
export async function becomeGuest() {
  if (page.meantFor === NOBODY_YET) {
    /** @type {{identity: string}} */
    const { identity } = await send("PATCH", "/me", {}, {});
    page.meantFor = identity;
  }
}

/** Forgets a sign-in that has ended. Meant for a guest, this can never end a newer one. */
export function dropDeadCookie() {
  return request("DELETE", "/session", undefined, { meantFor: NOBODY_YET });
}

/**
 * @param {string} method
 * @param {string} path
 * @param {object | undefined} body
 * @param {Options} options
 */
async function send(method, path, body, { patienceMs = PATIENCE_MS, headers, meantFor }) {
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
      // A change goes on its way even if the page is left.
      keepalive: method !== "GET",
      signal: AbortSignal.timeout(patienceMs),
    });
    const isJson =
      response.headers.get("Content-Type")?.includes("json") && response.status !== 204;
    answer = isJson ? await response.json() : undefined;
  } catch {
    throw new ApiError(NO_ANSWER);
  }
  if (!response.ok) {
    throw new ApiError(response.status, answer);
  }
  if (answer === undefined && response.status !== 204) {
    // A hotel's sign-in page, say, has answered in the server's place.
    throw new ApiError(NO_ANSWER);
  }
  return answer;
}

/**
 * What to tell the player about a failed request. Any other error is a fault, and is thrown on.
 * @param {unknown} error
 */
export function asApiError(error) {
  if (error instanceof ApiError) {
    return error;
  }
  throw error;
}

/**
 * Asks for a review or a report until it is worked out.
 * @template Answer
 * @param {string} path
 * @param {(progress: Progress) => void} [onProgress]
 * @returns {Promise<Answer>}
 */
export async function workOut(path, onProgress) {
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
 * Asks for a game and goes to its table.
 * @param {string} path
 * @param {object} [body]
 * @param {"play" | "review"} [screen]
 */
export async function openGame(path, body, screen = "play") {
  /** @type {Game} */
  const game = await request("POST", path, body);
  await leaveFor(`/${screen}/${game.id}`);
}
