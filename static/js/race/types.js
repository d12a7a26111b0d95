/**
 * A room as the API gives it, as far as the pages read it.
 *
 * @typedef {object} Room
 * @property {string} code
 * @property {string} variant
 * @property {boolean} is_public
 * @property {number} rounds
 * @property {Match | null} match
 * @property {number} version
 * @property {string} now
 * @property {"lobby" | "countdown" | "running" | "finished"} phase
 * @property {Member[]} members
 * @property {boolean} can_start
 * @property {boolean} can_end
 * @property {boolean} was_removed
 * @property {number} round
 * @property {string | null} starts_at
 * @property {string | null} ends_at
 * @property {number | null} par
 * @property {Racer[]} racers
 * @property {string | null} game
 *
 * @typedef {{name: string, is_you: boolean, is_bot: boolean}} Entrant
 * @typedef {Entrant & {id: string, is_host: boolean, is_away: boolean, sits_out: boolean, wins: number}} Member
 * @typedef {Entrant & {rank: number, points: number}} MatchEntry
 * @typedef {{round: number, rounds: number, is_over: boolean, entries: MatchEntry[]}} Match
 * @typedef {{seat: number, version: number, layout: boolean[], cards_left: number, moves: number}} Progress
 *
 * @typedef {object} Standing
 * @property {string | null} name
 * @property {boolean} is_you
 * @property {boolean} is_bot
 * @property {boolean} is_away
 * @property {"absent" | "playing" | "won" | "gave_up"} state
 * @property {number | null} place
 * @property {number | null} time_ms
 *
 * @typedef {Progress & Standing} Racer
 * @typedef {{type: "room", room: Room} | ({type: "progress", round: number} & Progress) | {type: "pong"}} Message
 */

export {};
