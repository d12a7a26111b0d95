/** @import { Game } from "../game/types.js" */

const NO_ANSWER = 0;
const PATIENCE_MS = 40_000;

export class ApiError extends Error {
  /**
   * @param {number} status 0 if no answer came
   * @param {{code?: string, detail?: string, game?: Game}} problem
   */
  constructor(status, problem = {}) {
    super(problem.detail ?? "The server cannot be reached. Check your connection and try again.");
    this.status = status;
    this.code = problem.code;
    this.game = problem.game;
  }

  /** Whether the same request may well succeed later. */
  get isPassing() {
    return this.status === NO_ANSWER || this.status >= 500;
  }
}

/**
 * Calls the API. Every failure is an `ApiError` whose message a player can read.
 * @template Answer
 * @param {"GET" | "POST" | "PATCH" | "DELETE"} method
 * @param {string} path
 * @param {object} [body]
 * @param {number} [patienceMs]
 * @returns {Promise<Answer>}
 */
export async function request(method, path, body, patienceMs = PATIENCE_MS) {
  let response;
  let answer;
  try {
    response = await fetch(`/api/v1${path}`, {
      method,
      headers: body ? { "Content-Type": "application/json" } : {},
      body: body && JSON.stringify(body),
      signal: AbortSignal.timeout(patienceMs),
    });
    answer = await response.json();
  } catch {
    throw new ApiError(NO_ANSWER);
  }
  if (!response.ok) {
    throw new ApiError(response.status, answer);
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
 * Asks for a game and goes to its table.
 * @param {string} path
 * @param {object} [body]
 */
export async function openGame(path, body) {
  /** @type {Game} */
  const game = await request("POST", path, body);
  location.assign(`/play/${game.id}`);
  // The caller's button stays busy until the page has gone, or a second tap would start another.
  await new Promise((resolve) => addEventListener("pagehide", resolve, { once: true }));
}
