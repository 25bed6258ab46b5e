/** @import { Camera } from "viewer/views/camera.js" */
/** @import { Pen } from "viewer/dom.js" */
/** @import { Geometry, Link, Point } from "viewer/model/geometry.js" */
/** @import { Player } from "viewer/model/player.js" */
/** @import { TerritoryColour } from "viewer/views/territories.js" */
/** @import { Trace } from "viewer/model/trace.js" */
import { Role } from "viewer/model/format.js";
import * as glyphs from "viewer/views/glyphs.js";
import { NodeLabels } from "viewer/views/node_labels.js";
import { clamp } from "viewer/model/numbers.js";
import { colours, kindColour } from "viewer/views/palette.js";
import { Specks } from "viewer/views/specks.js";

/** Below this radius a node is a speck: outlines would hide its colour, and take long in such numbers. */
const smallestDisc = 3;
const smallestLabelled = 7;
const smallestLeader = 7;
/** How far right of its link a message keeps, in its own sizes, so that it hides no other. */
const lanes = [0.7, -0.9];

/** Marks every other message of those that share a link. @param {Trace} trace @param {Geometry} geometry */
function assignLanes(trace, geometry) {
  const { sent, received, port } = trace.messages;
  const inSecondLane = new Uint8Array(sent.length);
  /** @type {Map<Link, number>} */
  const latest = new Map();
  for (let message = 0; message < sent.length; ++message) {
    const link = geometry.ports[trace.sender(message)][port[message]];
    const ahead = latest.get(link);
    if (ahead !== undefined && received[ahead] > sent[message]) inSecondLane[message] = 1 - inSecondLane[ahead];
    latest.set(link, message);
  }
  return inSecondLane;
}

/** Draws the network at the player's moment. */
export class NetworkView {
  /** @type {Point[]} */ #pixels = [];

  /** @param {Player} player @param {Geometry} geometry @param {Camera} camera @param {TerritoryColour} territoryColour */
  constructor(player, geometry, camera, territoryColour) {
    this.player = player;
    this.geometry = geometry;
    this.camera = camera;
    this.territoryColour = territoryColour;
    this.inSecondLane = assignLanes(player.trace, geometry);
    this.labels = new NodeLabels(player.trace, geometry, camera);
  }

  /** @param {Pen} pen */
  draw(pen) {
    const { camera, player: { moment, trace, selected } } = this;
    const radius = camera.nodeRadius;
    const pixels = (this.#pixels = this.geometry.points.map((point) => camera.toCanvas(point)));
    const visible = [...pixels.keys()].filter((node) => camera.shows(pixels[node]));

    if (radius >= smallestDisc) this.#drawTerritories(pen, visible);
    this.#drawLinks(pen);
    if (moment.step > 0) glyphs.drawGlow(pen, pixels[trace.node[moment.step - 1]], radius);
    if (radius >= smallestDisc) this.#drawArrows(pen, visible);
    if (radius >= smallestDisc) for (const node of visible) this.#drawNode(pen, node);
    else this.#drawSpecks(pen, visible);
    for (const node of visible) {
      if (moment.role(node) === Role.leader) glyphs.drawNode(pen, pixels[node], Math.max(radius, smallestLeader), this.#style(node));
    }
    if (selected !== null) glyphs.drawRing(pen, pixels[selected], 1.3 * radius + 3, colours.accent);
    if (radius >= smallestLabelled) {
      for (const node of visible) this.labels.draw(pen, node, pixels[node], radius, moment.look(node), this.#style(node));
    }
    this.#drawMessages(pen);
  }

  /** @param {number} node */
  #style(node) {
    const look = this.player.moment.look(node);
    return { role: this.player.moment.role(node), faded: look.faded, territory: this.territoryColour(look) };
  }

  /** @param {Pen} pen @param {Link} link @param {string} colour @param {number} width */
  #drawLink(pen, link, colour, width, dashed = link.wraps) {
    const draw = dashed ? glyphs.drawDashedLine : glyphs.drawLine;
    for (const points of this.geometry.strokes(link)) {
      draw(pen, points.map((point) => this.camera.toCanvas(point)), colour, width);
    }
  }

  /** Each half as its own end sees it. @param {Pen} pen @param {Link} link @param {number} width */
  #drawBrokenLink(pen, link, width) {
    const { camera, geometry, player: { moment, trace } } = this;
    const halves = [link, geometry.ports[link.to][trace.nodes[link.from].ports[link.port][1]]];
    moment.endsDown(link).forEach((down, end) => {
      const points = geometry.half(halves[end]).map((point) => camera.toCanvas(point));
      if (down) glyphs.drawDownLink(pen, points, width);
      else glyphs.drawLine(pen, points, colours.link, width);
    });
  }

  /** Bands join neighbours with one owner, which tells two territories of one colour apart. @param {Pen} pen @param {number[]} visible */
  #drawTerritories(pen, visible) {
    const { moment } = this.player;
    const isDense = this.geometry.links.length > 4 * this.geometry.points.length;
    const width = isDense ? 3 : 1.5 * this.camera.nodeRadius;
    pen.globalAlpha = 0.4;
    for (const node of visible) {
      const look = moment.look(node);
      const colour = this.territoryColour(look);
      if (!colour) continue;
      for (const link of this.geometry.ports[node]) {
        const isDrawnFromOtherEnd = link.to < node && this.camera.shows(this.#pixels[link.to]);
        if (isDrawnFromOtherEnd || moment.look(link.to).territory?.[1] !== look.territory?.[1]) continue;
        if (!moment.endsDown(link).includes(true)) this.#drawLink(pen, link, colour, width, false);
      }
    }
    pen.globalAlpha = 1;
  }

  /** @param {Pen} pen */
  #drawLinks(pen) {
    const { camera, geometry, player: { moment, trace } } = this;
    const width = clamp(camera.nodeRadius / 9, 0.6, 1.5);
    const hiddenBySpecks = camera.nodeRadius < smallestDisc ? Math.max(1.01, 2 / camera.scale) : 0;
    for (const link of geometry.links) {
      if (trace.hasFaults && moment.endsDown(link).includes(true)) this.#drawBrokenLink(pen, link, width);
      else if (link.length > hiddenBySpecks) this.#drawLink(pen, link, colours.link, width);
    }
    for (const [node, { event, ports }] of trace.treePorts) {
      if (event >= moment.step) continue;
      for (const port of ports) {
        const link = geometry.ports[node][port];
        const isDrawnFromOtherEnd = link.to < node && (trace.treePorts.get(link.to)?.event ?? Infinity) < moment.step;
        if (!isDrawnFromOtherEnd && link.length > hiddenBySpecks) this.#drawLink(pen, link, colours.muted, 2.2 * width);
      }
    }
  }

  /**
   * A place and heading on the part of a link that its nodes leave free.
   * @param {Link} link @param {number} share @param {number} clearance In pixels, at each end.
   */
  #place(link, share, clearance) {
    const { camera, geometry } = this;
    const hidden = Math.min(0.45, clearance / (camera.scale * link.length));
    const along = hidden + share * (1 - 2 * hidden);
    // The heading is taken on one side of the middle, where a wrapping link jumps.
    const start = along < 0.5 ? along - 2e-4 : along;
    const behind = geometry.along(link, start);
    const ahead = geometry.along(link, start + 1e-4);
    return { at: camera.toCanvas(ahead), heading: Math.atan2(ahead[1] - behind[1], ahead[0] - behind[0]) };
  }

  /** @param {Pen} pen @param {number[]} visible */
  #drawArrows(pen, visible) {
    const radius = this.camera.nodeRadius;
    const size = clamp(0.55 * radius, 3, 8);
    for (const node of visible) {
      const { arrow } = this.player.moment.look(node);
      if (!arrow) continue;
      // Short of the middle, where two that face each other would merge and a wrapping link breaks.
      const { at, heading } = this.#place(this.geometry.ports[node][arrow[1]], 0.35, radius + size / 2);
      glyphs.drawArrowhead(pen, at, size, heading);
    }
  }

  /** @param {Pen} pen @param {number} node */
  #drawNode(pen, node) {
    glyphs.drawNode(pen, this.#pixels[node], this.camera.nodeRadius, this.#style(node));
    if (this.player.moment.look(node).marked) glyphs.drawMark(pen, this.#pixels[node], this.camera.nodeRadius);
  }

  /** @param {Pen} pen @param {number[]} visible */
  #drawSpecks(pen, visible) {
    const [bodies, dots] = [new Specks(), new Specks()];
    const half = Math.max(1, this.camera.scale / 2);
    for (const node of visible) {
      const style = this.#style(node);
      const colour = glyphs.nodeColour(style);
      // Without their outline, these fills would vanish on the paper.
      bodies.add(this.#pixels[node], half, colour === colours.paper || colour === colours.rule ? colours.link : colour);
      if (this.player.moment.look(node).marked) dots.add(this.#pixels[node], half / 3, colours.alarm);
      else if (style.role === Role.follower) dots.add(this.#pixels[node], half / 3, colours.muted);
    }
    bodies.draw(pen);
    dots.draw(pen);
  }

  /** @param {Pen} pen */
  #drawMessages(pen) {
    const { moment, trace, pace, clock } = this.player;
    const { sent, received, port, kind } = trace.messages;
    const radius = this.camera.nodeRadius;
    const flying = moment.inFlight();
    const size = clamp(0.55 * radius, flying.length < 50 ? 5 : 1, 9);
    const specks = new Specks();
    const { doomed } = trace.outages;
    // One that has just been lost stays for a step where it ended.
    const justLost = [...doomed.keys()].filter((message) => received[message] === moment.step - 1);
    for (const message of [...flying, ...justLost]) {
      const [left, arrives] = [pace.ofEvent(sent[message]), pace.ofEvent(received[message])];
      const link = this.geometry.ports[trace.sender(message)][port[message]];
      const { at: [x, y], heading } = this.#place(link, Math.min(1, (clock - left) / (arrives - left)), radius + size);
      const aside = size * lanes[this.inSecondLane[message]];
      /** @type {Point} */
      const at = [x - aside * Math.sin(heading), y + aside * Math.cos(heading)];
      if (!this.camera.shows(at)) continue;
      if (size < 2) specks.add(at, size, kindColour(kind[message]));
      else if ((doomed.get(message) ?? Infinity) < moment.step) glyphs.drawLostMessage(pen, at, size, kind[message], heading);
      else glyphs.drawMessage(pen, at, size, kind[message], heading);
    }
    specks.draw(pen);
  }
}
