// The lines of a trace, as docs/traces.md describes them.

/** @typedef {number | string | boolean | null} Value */
/** @typedef {Record<string, Value>} Fields */

/**
 * @typedef {object} Header
 * @property {string} format
 * @property {number} version
 * @property {string} source
 * @property {number} nodes
 * @property {string} wiring
 * @property {string} algorithm
 * @property {string} route
 * @property {number} message_bound
 * @property {string} seed
 * @property {string} trial
 * @property {{reorder: boolean, as_printed: boolean}} options
 * @property {string[]} message_kinds
 * @property {Fields} state
 * @property {Fields} port_state
 */

/**
 * @typedef {object} NodeLine
 * @property {string} name
 * @property {[neighbour: number, back: number][]} ports
 * @property {string} [label]
 * @property {number} [identity]
 * @property {number} [weight]
 */

/**
 * @typedef {object} Look
 * @property {[label: string, owner: number]} [territory]
 * @property {[label: string, value: number]} [badge]
 * @property {[label: string, port: number]} [arrow]
 * @property {[label: string]} [faded]
 * @property {[label: string]} [marked]
 */

/** @typedef {{port: number, kind: number, announcement?: boolean, fields?: Fields}} Send */

/**
 * @typedef {object} EventLine
 * @property {number} time
 * @property {"start" | "timer" | "message"} event
 * @property {number} node
 * @property {string} rule
 * @property {number} [message]
 * @property {boolean} [woken]
 * @property {Fields} [state]
 * @property {Record<string, Fields>} [ports]
 * @property {Send[]} [sends]
 * @property {"leader" | "follower"} [role]
 * @property {Look} [look]
 * @property {number[]} [tree]
 */

/** @typedef {{end: true, leader: number | null, failure: string | null, cycle_start: number | null}} Ending */
/** @typedef {{kind: string, points: [number, number][]}} Layout */

export const traceVersion = 1;
export const Role = { asleep: 0, awake: 1, follower: 2, leader: 3 };
