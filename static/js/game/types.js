/**
 * The API's responses, as far as the pages read them. The API docs describe each field.
 *
 * @typedef {object} Game
 * @property {string} id
 * @property {string} variant
 * @property {"practice" | "daily" | "race" | "puzzle"} mode
 * @property {string | null} date
 * @property {Status} status
 * @property {number} version
 * @property {string[]} line
 * @property {number} moves
 * @property {number} played_ms
 * @property {number | null} passes
 * @property {string | null} level
 * @property {number | null} par
 * @property {boolean} assisted
 * @property {boolean} first_try
 * @property {boolean} at_par
 * @property {boolean} typed
 * @property {string | null} sealed_until when solutions stop being hidden
 * @property {boolean} in_hand prefetched for offline play
 * @property {string[]} allowed
 * @property {number} start_steps
 * @property {Puzzle | null} puzzle
 *
 * @typedef {object} Details what the table needs besides the game
 * @property {string[]} cards
 * @property {string | null} counts_until of a daily on which the player has no result yet
 * @property {{code: string, moves: number, is_open: boolean} | null} challenge
 * @property {boolean} is_first the player's first game of its variant
 * @property {boolean} was_helped on this deal, so that a further win is assisted
 * @property {boolean} allows_guard
 *
 * @typedef {{game: Game, details: Details}} TableGame
 * @typedef {{variant: string, passes: number | null, level: string | null}} Rules of a practice deal
 * @typedef {{now: string, today: string, day_ends_at: string}} Today
 *
 * @typedef {object} Habits
 * @property {Record<string, Rules>} usual by variant
 * @property {string[]} played the variants that the player has played
 * @property {Record<string, string>} last_won by variant, the date of the last daily result
 * @property {string[]} days_to_mend missed dates that can still save the streak
 *
 * @typedef {Today & Habits} Profile
 *
 * @typedef {object} GameRequest the body of `POST /games`
 * @property {string} variant
 * @property {"daily" | "puzzle"} [mode] practice, if there is none
 * @property {string} [date]
 * @property {number | null} [passes]
 * @property {string | null} [level]
 * @property {boolean} [remember]
 *
 * @typedef {object} Puzzle
 * @property {"open" | "solved" | "failed"} state
 * @property {{disguised: boolean, returns_in_days: number | null, retired: boolean} | null} drill
 * @property {boolean} rated
 * @property {number | null} rating
 * @property {number | null} change
 * @property {Why | null} why
 *
 * @typedef {object} Why the explanation of a loss; see docs/coach.md
 * @property {Part[]} text_parts
 * @property {number} at
 * @property {string} step
 * @property {string} instead
 * @property {string[]} ending
 * @property {number} needy
 * @property {Partner[]} partners
 * @property {string[]} missed
 * @property {string | null} spared
 * @property {string | null} buried
 *
 * @typedef {{card: string, fate: string, slot: number | null, other_slot: number | null}} Partner
 * @typedef {{why: Why, line: string[], locale: string}} StoredLoss with its losing line
 *
 * @typedef {"playing" | "stuck" | "won"} Status
 *
 * @typedef {object} Variant
 * @property {string} name
 * @property {string} title
 * @property {{slot: number, row: number, left: number, covered_by: number[]}[]} slots
 * @property {number} deck_size
 * @property {string} deck_word
 * @property {boolean} deck_is_face_up
 * @property {Record<string, string>} partners
 * @property {boolean} keeps_selection
 *
 * @typedef {{sound: boolean, guard: boolean, letter_keys: boolean, one_tap_pairs: boolean, name_prompt: boolean}} Settings
 * @typedef {{status: "step", step: string, reason_parts: Part[]} | {status: "none" | "unknown"}} Hint
 * @typedef {{step: string, cost: number | null, fatal: boolean, better: string | null, why?: Why | null}} StepReview
 * @typedef {{version: number, par: number, steps: StepReview[], par_line: string[], isPlayback?: boolean}} Review
 * @typedef {object} Report
 * @property {number} moves
 * @property {{cost: number}[]} steps
 * @property {number} plain_wins
 * @property {number | null} plain_moves
 * @property {number} field_wins
 * @property {number | null} field_moves
 * @property {string} share
 * @property {string[]} squares
 *
 * @typedef {{done: number, total: number}} Progress
 * @typedef {{date: string, now: string, ends_at: string, result: {moves: number, late: boolean, void: boolean, game: string | null} | null, share: string | null, trophy_game: string | null}} Daily
 * @typedef {{total: number, tied_with: number, better_than: number | null, you: {rank: number} | null}} Leaderboard
 * @typedef {{moves: number | null, is_you: boolean, game: string | null}} Score
 * @typedef {{sender: Score, takers: Score[]}} Challenge
 * @typedef {{step: string, ms?: number} | {undo_to: number, ms?: number}} Change
 * @typedef {{identity: string, name: string | null, chose_name: boolean, guest: boolean, anonymous: boolean, streak: {current: number}, settings: Settings}} Me
 */

/** @import { Part } from "../ui/language.js" */

/**
 * Where something can be tapped: a slot's number, `d`, `w`, or `deck` for the pile that turns.
 * @typedef {string} Place
 */

export {};
