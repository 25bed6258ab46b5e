/** @import { Pen } from "viewer/dom.js" */
/** @import { Look } from "viewer/model/format.js" */
/** @import { Geometry, Point } from "viewer/model/geometry.js" */
/** @import { Trace } from "viewer/model/trace.js" */
import { blank, byId, element } from "viewer/dom.js";
import { Role } from "viewer/model/format.js";
import * as glyphs from "viewer/views/glyphs.js";
import { colours } from "viewer/views/palette.js";

/** @typedef {(pen: Pen) => void} Sample Draws within `sampleSize`. */
/** @typedef {{label: string, sample: Sample}} Entry */

export const sampleSize = { width: 32, height: 24 };
/** @type {Point} */ const centre = [16, 12];
/** @type {Point[]} */ const across = [[3, 12], [29, 12]];
const radius = 7;

/** @param {number} role @returns {Sample} */
const nodeSample = (role, faded = false) => (pen) => glyphs.drawNode(pen, centre, radius, { role, faded });

/** @type {Record<keyof Look, (pen: Pen, meaning: number) => void>} */
const hintSamples = {
  territory: (pen) => [0, 1, 2].forEach((i) => glyphs.drawDisc(pen, [8 + 8 * i, 12], 6, colours.territories[i])),
  badge: (pen, meaning) => glyphs.drawBadge(pen, centre, 11, "2", meaning),
  arrow(pen) {
    glyphs.drawLine(pen, across, colours.link, 1.5);
    glyphs.drawArrowhead(pen, centre, 7);
  },
  faded: nodeSample(Role.awake, true),
  marked: (pen) => glyphs.drawMark(pen, centre, radius),
};

/** @param {Trace} trace */
function outageEntries({ outages, roleAfter, messages }) {
  const { down, halfDown } = outages.linkStates();
  const [lost] = outages.doomed.keys();
  /** @type {Entry[]} */
  const entries = [];
  if (lost !== undefined) entries.push({ label: "lost message", sample: (pen) => glyphs.drawLostMessage(pen, centre, 7, messages.kind[lost]) });
  if (down) entries.push({ label: "link down", sample: (pen) => glyphs.drawDownLink(pen, across, 1.2) });
  if (halfDown) {
    entries.push({ label: "down at the dotted end only", sample: (pen) => {
      glyphs.drawDownLink(pen, [across[0], centre], 1.2);
      glyphs.drawLine(pen, [centre, across[1]], colours.link, 1.5);
    } });
  }
  if (roleAfter.includes(Role.off)) entries.push({ label: "off", sample: nodeSample(Role.off) });
  return entries;
}

/** Only what occurs in this run. @param {Trace} trace @param {Geometry} geometry */
export function legendEntries(trace, { links }) {
  /** @type {Entry[]} */
  const entries = [];
  trace.header.message_kinds.forEach((label, kind) => {
    if (trace.messages.kind.includes(kind)) entries.push({ label, sample: (pen) => glyphs.drawMessage(pen, centre, 7, kind) });
  });
  for (const hint of /** @type {(keyof Look)[]} */ (Object.keys(hintSamples))) {
    trace.labelsOf(hint).forEach((label, meaning) => entries.push({ label, sample: (pen) => hintSamples[hint](pen, meaning) }));
  }
  if (trace.treePorts.size) entries.push({ label: "spanning tree", sample: (pen) => glyphs.drawLine(pen, across, colours.muted, 3.3) });
  if (links.some(({ wraps }) => wraps)) {
    entries.push({ label: "wraps to the far side", sample: (pen) => glyphs.drawDashedLine(pen, across, colours.link, 1.5) });
  }
  entries.push(...outageEntries(trace));
  entries.push({ label: trace.hasFaults ? "not started" : "asleep", sample: nodeSample(Role.asleep) });
  entries.push({ label: trace.hasFaults ? "electing" : "awake", sample: nodeSample(Role.awake) });
  entries.push({ label: "has just acted", sample: (pen) => {
    glyphs.drawGlow(pen, centre, 5.5);
    glyphs.drawNode(pen, centre, 5.5, { role: Role.awake });
  } });
  if (trace.roleAfter.includes(Role.follower)) entries.push({ label: "knows the result", sample: nodeSample(Role.follower) });
  if (trace.roleAfter.includes(Role.leader)) entries.push({ label: "leader", sample: nodeSample(Role.leader) });
  return entries;
}

/** @param {Entry[]} entries */
export function showLegend(entries) {
  const items = entries.map(({ label, sample }) => {
    const canvas = document.createElement("canvas");
    sample(blank(canvas, sampleSize.width, sampleSize.height).pen);
    return element("li", [canvas, label]);
  });
  byId("legend").replaceChildren(...items);
}
