/** @import { Look } from "viewer/model/format.js" */
/** @import { Trace } from "viewer/model/trace.js" */
import { colours } from "viewer/views/palette.js";

/** @typedef {(look: Look) => string | undefined} TerritoryColour */

/** In larger networks clashes can neither be avoided nor seen. */
const mostNodesToSeparate = 300;

/** For each owner, those whose territories ever touch its own. @param {Trace} trace */
function findRivals({ nodes, node, looks, lookAfter }) {
  /** @type {Map<number, Set<number>>} */
  const rivals = new Map();
  if (nodes.length > mostNodesToSeparate) return rivals;
  /** @type {(number | undefined)[]} */
  const owners = [];
  node.forEach((at, event) => {
    const owner = looks[lookAfter[event]].territory?.[1];
    if (owner === undefined || owner === owners[at]) return;
    owners[at] = owner;
    if (!rivals.has(owner)) rivals.set(owner, new Set());
    for (const [neighbour] of nodes[at].ports) {
      const rival = owners[neighbour];
      if (rival === undefined) continue;
      rivals.get(owner)?.add(rival);
      rivals.get(rival)?.add(owner);
    }
  });
  return rivals;
}

/**
 * There are few safe colours. The territories that last longest choose first, and avoid those of their rivals.
 * @param {Trace} trace
 * @returns {TerritoryColour}
 */
export function territoryColouring(trace) {
  const rivals = findRivals(trace);
  const { length } = colours.territories;
  /** @type {Map<number, number>} */
  const chosen = new Map();
  for (const { territory } of trace.looks.toReversed()) {
    if (!territory || chosen.has(territory[1])) continue;
    const taken = [...(rivals.get(territory[1]) ?? [])].map((rival) => chosen.get(rival));
    const candidates = colours.territories.map((_, i) => (chosen.size + i) % length);
    chosen.set(territory[1], candidates.find((colour) => !taken.includes(colour)) ?? candidates[0]);
  }
  return ({ territory }) => territory && colours.territories[chosen.get(territory[1]) ?? 0];
}
