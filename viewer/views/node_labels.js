/** @import { Camera } from "viewer/views/camera.js" */
/** @import { Pen } from "viewer/dom.js" */
/** @import { Look } from "viewer/model/format.js" */
/** @import { Geometry, Point } from "viewer/model/geometry.js" */
/** @import { NodeStyle } from "viewer/views/glyphs.js" */
/** @import { Trace } from "viewer/model/trace.js" */
import { font } from "viewer/dom.js";
import { drawBadge, drawLabel, nodeInk } from "viewer/views/glyphs.js";
import { inline } from "viewer/model/names.js";
import { brief, clamp } from "viewer/model/numbers.js";
import { colours } from "viewer/views/palette.js";

const longestInnerName = 3;
const longestCaption = 22;
const smallestCaptioned = 9;
const badgeDirection = -Math.PI / 4;

/** The direction with the most room between a node's links and its badge. @param {Geometry} geometry @param {number} node */
function freeDirection(geometry, node) {
  const [x, y] = geometry.points[node];
  const taken = geometry.ports[node].map((link) => geometry.along(link, 0.1)).map(([u, v]) => Math.atan2(v - y, u - x));
  taken.push(badgeDirection);
  taken.sort((a, b) => a - b);
  const gaps = taken.map((angle, i) => (taken[i + 1] ?? taken[0] + 2 * Math.PI) - angle);
  const widest = gaps.reduce((best, gap, i) => (gap > gaps[best] + 1e-6 ? i : best), 0);
  return taken[widest] + gaps[widest] / 2;
}

/** How far captions may stick out beside the network, in pixels. @param {Trace} trace */
export function roomForCaptions({ nodes }) {
  const longest = nodes.reduce((most, { name, label }) => Math.max(most, (label ?? name).length), 0);
  return 6 * Math.min(longest, longestCaption);
}

/** The text on and around nodes, as far as there is room for it. */
export class NodeLabels {
  /** @param {Trace} trace @param {Geometry} geometry @param {Camera} camera */
  constructor(trace, geometry, camera) {
    const nodes = (this.nodes = trace.nodes);
    this.badgeLabels = trace.labelsOf("badge");
    this.geometry = geometry;
    this.camera = camera;
    this.namesFitInside = nodes.every(({ name }) => name.length <= longestInnerName);
  }

  /** @param {Pen} pen @param {number} node @param {Point} at @param {number} radius @param {Look} look @param {NodeStyle} style */
  draw(pen, node, [x, y], radius, { badge, faded }, style) {
    if (this.namesFitInside) {
      pen.font = font(clamp(0.85 * radius, 8, 16), 600);
      pen.textAlign = "center";
      pen.fillStyle = nodeInk(style);
      pen.fillText(this.nodes[node].name, x, y + 0.5, 1.6 * radius);
    }
    if (radius >= smallestCaptioned) this.#drawCaption(pen, node, [x, y], radius);
    if (!badge) return;
    const reach = 1.1 * radius + 3;
    const [dx, dy] = [reach * Math.cos(badgeDirection), reach * Math.sin(badgeDirection)];
    drawBadge(pen, [x + dx, y + dy], clamp(0.62 * radius, 8, 12), brief(badge[1]), this.badgeLabels.indexOf(badge[0]), Boolean(faded));
  }

  /** @param {Pen} pen @param {number} node @param {Point} at @param {number} radius */
  #drawCaption(pen, node, [x, y], radius) {
    const { name, label, identity } = this.nodes[node];
    const title = label ?? (this.namesFitInside ? undefined : name);
    const lines = [];
    if (title !== undefined) lines.push({ text: inline(title, longestCaption), colour: colours.ink });
    if (identity !== undefined && radius > 12) lines.push({ text: `id ${identity}`, colour: colours.muted });
    if (!lines.length) return;

    const size = clamp(0.9 * radius, 10, 13);
    const direction = freeDirection(this.geometry, node);
    const [cos, sin, reach] = [Math.cos(direction), Math.sin(direction), 1.3 * radius + 7];
    const middle = y + sin * (reach + (size * lines.length) / 2);
    pen.font = font(size);
    pen.textAlign = "left";
    const shareOnLeft = cos > 0.35 ? 0 : cos < -0.35 ? 1 : 0.5;
    const width = Math.max(...lines.map(({ text }) => pen.measureText(text).width));
    const wanted = x + cos * reach - shareOnLeft * width;
    const left = x < 0 || x > this.camera.width ? wanted : clamp(wanted, 2, this.camera.width - width - 2);
    // Pushed in from the edge it would cover its node, so it goes above, clear of a row's other captions.
    const row = Math.abs(left - wanted) > 7 && Math.abs(sin) < 0.9 ? y - reach - (size * lines.length) / 2 : middle;
    lines.forEach(({ text, colour }, i) => {
      const indent = shareOnLeft * (width - pen.measureText(text).width);
      drawLabel(pen, [left + indent, row + 1.15 * size * (i - (lines.length - 1) / 2)], text, colour);
    });
  }
}
