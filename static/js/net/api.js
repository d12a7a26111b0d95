/** @import { Game } from "../game/types.js" */
import { leaveFor } from "../ui/dom.js";

const NO_ANSWER = 0;
const PASSING_STATUSES = [NO_ANSWER, 429, 502, 503, 504];
const PATIENCE_MS = 40_000;

export class ApiError extends Error {
  /**
   * @param {number} status 0 if no answer came
   * @param {{code?: string, detail?: string, field?: string, game?: Game}} problem
   */
  constructor(status, problem = {}) {
    const fallback =
      status === NO_ANSWER
        ? "The server cannot be reached. Check your connection and try again."
        : `The server answered with error ${status}.`;
    super(problem.detail ?? fallback);
    this.field = problem.field;
    this.status = status;
    this.code = problem.code;
    this.game = problem.game;
  }

  /** Whether the same request may well succeed later. */
  get isPassing() {
    return PASSING_STATUSES.includes(this.status);
  }
}

/**
 * Calls the API. Every failure is an `ApiError` whose message a player can read.
 * @template Answer
 * @param {string} method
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
 * Asks for a game and goes to its table.
 * @param {string} path
 * @param {object} [body]
 * @param {"play" | "review"} [page]
 */
export async function openGame(path, body, page = "play") {
  /** @type {Game} */
  const game = await request("POST", path, body);
  await leaveFor(`/${page}/${game.id}`);
}
