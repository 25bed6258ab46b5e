/** @import { EventLine, NodeLine, Notice } from "viewer/model/format.js" */
import { partitionPoint } from "viewer/model/numbers.js";

const wipes = ["crash", "boot", "reset"];

/** What each node notices of the faults, and what they cost in messages. Without faults it stays empty. */
export class Outages {
  /** @type {Map<number, Notice>} By event. */
  notices = new Map();
  /** @type {Map<number, number>} For each lost message, the event from which it has no chance. */
  doomed = new Map();
  /** @type {Map<number, {event: number, down: boolean}[][]>} By node and port. Event -1 is the beginning. */
  #changes = new Map();
  #nodes;
  #noticed;
  #sessions;

  /** @param {NodeLine[]} nodes @param {boolean} sessions Whether a node boots with its links down. */
  constructor(nodes, sessions) {
    this.#sessions = sessions;
    this.#nodes = nodes;
    this.#noticed = new Int32Array(nodes.length);
    nodes.forEach(({ ports, starts_on = true, starts_down = [] }, node) => {
      for (const port of starts_on ? starts_down : ports.keys()) this.#set(node, port, -1, true);
    });
  }

  /** Whether the node takes that link to be down. The other end may not. @param {number} node @param {number} port @param {number} step */
  isDown(node, port, step) {
    const changes = this.#changes.get(node)?.[port];
    return changes?.[partitionPoint(changes.length, (i) => changes[i].event < step) - 1]?.down ?? false;
  }

  /** Whether some link is ever down at both ends, and some at only one. */
  linkStates() {
    const found = { down: false, halfDown: false };
    for (const [node, ports] of this.#changes) {
      ports.forEach((changes, port) => {
        const [neighbour, back] = this.#nodes[node].ports[port];
        for (const { event, down } of changes) {
          if (down !== this.isDown(neighbour, back, event + 1)) found.halfDown = true;
          else if (down) found.down = true;
        }
      });
    }
    return found;
  }

  /** @param {number} index @param {EventLine} event */
  add(index, { node, notice: kind }) {
    const { ports, notices } = this.#nodes[node];
    if (!kind || !notices) return;
    const notice = notices[this.#noticed[node]++];
    this.notices.set(index, notice);
    if (wipes.includes(notice.kind)) for (const port of ports.keys()) this.#set(node, port, index, this.#sessions || kind === "crash");
    else if (notice.port !== undefined && notice.kind !== "repeat") this.#set(node, notice.port, index, notice.kind === "down");
  }

  /** @param {number} message @param {number} sent Its event. @param {[node: number, port: number]} end Where it arrives. */
  lose(message, sent, [node, port]) {
    const change = this.#changes.get(node)?.[port].find(({ event }) => event > sent);
    this.doomed.set(message, change?.down ? change.event : sent);
  }

  /** @param {number} node @param {number} port @param {number} event @param {boolean} down */
  #set(node, port, event, down) {
    const ports = this.#changes.get(node) ?? this.#nodes[node].ports.map(() => []);
    this.#changes.set(node, ports);
    ports[port].push({ event, down });
  }
}
