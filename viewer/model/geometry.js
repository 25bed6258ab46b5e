/** @import { Layout } from "viewer/model/format.js" */
/** @import { Trace } from "viewer/model/trace.js" */

/** @typedef {[x: number, y: number]} Point */

/**
 * A link seen from one end. A straight one has `bend` 0. One that `wraps` leaves the picture on one side and comes
 * back on the other.
 * @typedef {{from: number, port: number, to: number, length: number, bend: number, wraps: boolean}} Link
 */

const stubLength = 0.75;
const bendBetweenParallels = 0.36;

/** How close the closer nodes are to their nearest, by a sample. @param {Point[]} points */
function typicalGap(points) {
  const gaps = [];
  for (let i = 0; i < points.length; i += Math.ceil(points.length / 97)) {
    const [x, y] = points[i];
    let nearest = Infinity;
    for (const other of points) nearest = Math.min(nearest, (other[0] - x) ** 2 + (other[1] - y) ** 2 || Infinity);
    if (nearest < Infinity) gaps.push(Math.sqrt(nearest));
  }
  return gaps.sort((a, b) => a - b)[gaps.length >> 2] ?? 1;
}

/** Where nodes and links lie, in units of the gap between close nodes. */
export class Geometry {
  /** @param {Trace} trace @param {Layout} layout */
  constructor({ nodes, header }, layout) {
    const gap = typicalGap(layout.points);
    /** @type {Point[]} */
    this.points = layout.points.map(([x, y]) => [x / gap, y / gap]);
    const isTorus = header.wiring === "torus" && layout.kind === "grid";

    /** @type {Link[]} Each link once. */
    this.links = [];
    /** @type {Link[][]} By node and port. */
    this.ports = nodes.map(() => []);
    nodes.forEach(({ ports }, from) => {
      /** @type {Map<number, number[]>} */
      const portsTo = new Map();
      ports.forEach(([to], port) => to > from && portsTo.set(to, [...(portsTo.get(to) ?? []), port]));
      for (const [to, parallel] of portsTo) {
        const wraps = isTorus && this.distance(from, to) > 1.5;
        const length = wraps ? 2 * stubLength : this.distance(from, to);
        parallel.forEach((port, rank) => {
          const bend = (rank - (parallel.length - 1) / 2) * bendBetweenParallels;
          this.links.push((this.ports[from][port] = { from, port, to, length, bend, wraps }));
          this.ports[to][ports[port][1]] = { from: to, port: ports[port][1], to: from, length, bend: -bend, wraps };
        });
      }
    });

    const margin = isTorus ? stubLength : 0.2;
    const drawn = [...this.points, ...this.links.filter(({ bend, wraps }) => bend && !wraps).map((link) => this.along(link, 0.5))];
    /** @param {number} axis @param {(a: number, b: number) => number} pick */
    const extreme = (axis, pick) => drawn.reduce((best, point) => pick(best, point[axis]), drawn[0][axis]);
    this.bounds = {
      left: extreme(0, Math.min) - margin,
      right: extreme(0, Math.max) + margin,
      top: extreme(1, Math.min) - margin,
      bottom: extreme(1, Math.max) + margin,
    };
  }

  /** @param {number} from @param {number} to */
  distance(from, to) {
    return Math.hypot(this.points[to][0] - this.points[from][0], this.points[to][1] - this.points[from][1]);
  }

  /** @param {Link} link @param {number} share From 0 to 1. @returns {Point} */
  along({ from, to, bend, wraps }, share) {
    const [x, y] = this.points[from];
    const [dx, dy] = [this.points[to][0] - x, this.points[to][1] - y];
    if (wraps) {
      const stub = (2 * stubLength) / Math.hypot(dx, dy);
      share = share < 0.5 ? -share * stub : 1 + (1 - share) * stub;
    }
    const aside = 4 * bend * share * (1 - share);
    return [x + dx * share + dy * aside, y + dy * share - dx * aside];
  }

  /** The link as lines through points. @param {Link} link @returns {Point[][]} */
  strokes(link) {
    const [from, to] = [this.points[link.from], this.points[link.to]];
    if (link.wraps) return [[from, this.along(link, 0.499)], [this.along(link, 0.5), to]];
    return [link.bend ? Array.from({ length: 25 }, (_, i) => this.along(link, i / 24)) : [from, to]];
  }

  /** The half of a link at its own end. @param {Link} link @returns {Point[]} */
  half(link) {
    const pieces = link.bend && !link.wraps ? 12 : 1;
    return Array.from({ length: pieces + 1 }, (_, i) => this.along(link, (0.499 * i) / pieces));
  }

  /** The nearest node within reach. @param {Point} point @param {number} reach */
  nodeAt([x, y], reach) {
    let found = null;
    for (const [node, point] of this.points.entries()) {
      const distance = Math.hypot(point[0] - x, point[1] - y);
      if (distance <= reach) [found, reach] = [node, distance];
    }
    return found;
  }
}
