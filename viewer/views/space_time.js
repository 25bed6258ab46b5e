/** @import { Pen } from "viewer/dom.js" */
/** @import { Mark } from "viewer/model/fault_marks.js" */
/** @import { Point } from "viewer/model/geometry.js" */
/** @import { TerritoryColour } from "viewer/views/territories.js" */
/** @import { Player } from "viewer/model/player.js" */
import { blank, canvasById, font } from "viewer/dom.js";
import { Role } from "viewer/model/format.js";
import { drawCross, drawDashedLine, drawDisc, drawLabel, drawLine, drawMessage, drawNode } from "viewer/views/glyphs.js";
import { inline } from "viewer/model/names.js";
import { clamp } from "viewer/model/numbers.js";
import { colours, kindColour } from "viewer/views/palette.js";

const gutter = 46;
const margin = 8;
const mostMessages = 2000;

/** A row for each node and a line for each message, step by step. A long run is shown in part. */
export class SpaceTime {
  canvas = canvasById("space-time");
  #first = 0;
  #last = 0;
  #stepWidth = 1;
  #rowHeight = 1;

  /** @param {Player} player @param {TerritoryColour} territoryColour @param {Mark[]} marks */
  constructor(player, territoryColour, marks) {
    this.marks = marks.filter(({ isFault }) => isFault);
    this.player = player;
    this.territoryColour = territoryColour;
    this.canvas.addEventListener("click", ({ offsetX }) => {
      player.seek(this.#first + Math.round((offsetX - gutter) / this.#stepWidth));
    });
  }

  draw() {
    const { trace, moment, pace, clock } = this.player;
    const { pen, width, height } = blank(this.canvas);
    const shown = Math.min(trace.length, Math.floor(width));
    // Turning by half pages is calmer to watch than scrolling.
    const half = Math.max(1, shown >> 1);
    this.#first = clamp(Math.round(moment.step / half - 1) * half, 0, trace.length - shown);
    this.#last = this.#first + shown;
    this.#stepWidth = (width - gutter - margin) / Math.max(1, shown);
    this.#rowHeight = (height - margin) / trace.nodes.length;

    this.#drawRows(pen, width);
    pen.beginPath();
    pen.rect(gutter, 0, width, height);
    pen.clip();
    this.#drawTerritories(pen, width);
    this.#drawMessages(pen);
    this.#drawEvents(pen);

    const now = this.#x(pace.positionAt(clock));
    pen.globalAlpha = 0.5;
    pen.fillStyle = colours.paper;
    pen.fillRect(now, 0, width, height);
    pen.globalAlpha = 1;
    this.#drawCycle(pen, height);
    this.#drawFaults(pen, height);
    drawLine(pen, [[now, 0], [now, height]], colours.ink, 1.5);
  }

  /** @param {number} step */
  #x(step) {
    return gutter + (step - this.#first) * this.#stepWidth;
  }

  /** @param {number} node */
  #y(node) {
    return margin / 2 + (node + 0.5) * this.#rowHeight;
  }

  /** @param {number} event @returns {Point} */
  #point(event, node = this.player.trace.node[event]) {
    return [this.#x(event + 0.5), this.#y(node)];
  }

  /** @param {Pen} pen @param {number} width */
  #drawRows(pen, width) {
    const { trace: { nodes }, selected } = this.player;
    /** @param {number} node @param {string} lineColour @param {string} textColour */
    const drawRow = (node, lineColour, textColour) => {
      const y = this.#y(node);
      drawLine(pen, [[gutter, y], [width, y]], lineColour, 1);
      drawLabel(pen, [gutter - 6, y], inline(nodes[node].name, 6), textColour, gutter - 7);
    };
    pen.font = font(10);
    pen.textAlign = "right";
    for (let node = 0; node < nodes.length; node += Math.ceil(9.5 / this.#rowHeight)) drawRow(node, colours.rule, colours.muted);
    if (selected !== null) drawRow(selected, colours.accent, colours.accent);
  }

  /** @param {Pen} pen @param {number} width */
  #drawTerritories(pen, width) {
    if (this.#rowHeight < 1) return;
    const { trace } = this.player;
    const until = trace.nodes.map(() => width);
    pen.globalAlpha = 0.45;
    for (let event = this.#last - 1; event >= 0; --event) {
      const node = trace.node[event];
      if (until[node] < gutter) continue;
      const [x, y] = this.#point(event);
      const colour = trace.roleAfter[event] === Role.off ? colours.muted : this.territoryColour(trace.looks[trace.lookAfter[event]]);
      if (colour) drawLine(pen, [[x, y], [until[node], y]], colour, Math.min(10, 0.8 * this.#rowHeight));
      until[node] = x;
    }
    pen.globalAlpha = 1;
  }

  /** @param {Pen} pen */
  #drawMessages(pen) {
    const { trace } = this.player;
    const { sent, received, port, kind } = trace.messages;
    const isRoomy = this.#rowHeight >= 6 && this.#last - this.#first < 200;
    for (let message = trace.sentBy[this.#last] - 1, drawn = 0; message >= 0 && drawn < mostMessages; --message) {
      // Those that only pass through would hide the rest.
      if (received[message] < this.#first || (sent[message] < this.#first && received[message] > this.#last)) continue;
      ++drawn;
      const [x0, y0] = this.#point(sent[message]);
      const [x1, y1] = this.#point(received[message], trace.neighbour(trace.sender(message), port[message]));
      drawLine(pen, [[x0, y0], [x1, y1]], kindColour(kind[message]), isRoomy ? 1.4 : 1);
      if (isRoomy) drawMessage(pen, [(x0 + x1) / 2, (y0 + y1) / 2], 4, kind[message], Math.atan2(y1 - y0, x1 - x0));
    }
  }

  /** @param {Pen} pen */
  #drawEvents(pen) {
    const { roleAfter, previous, outages, messages } = this.player.trace;
    for (let event = this.#first; event < this.#last; ++event) {
      const takesLead = roleAfter[event] === Role.leader && roleAfter[previous[event]] !== Role.leader;
      if (takesLead) drawNode(pen, this.#point(event), 5, { role: Role.leader });
      else if (this.#rowHeight >= 4) drawDisc(pen, this.#point(event), Math.min(3, this.#rowHeight / 5), colours.ink);
    }
    if (this.#rowHeight < 4) return;
    for (const message of outages.doomed.keys()) {
      const event = messages.received[message];
      if (event >= this.#first && event < this.#last) drawCross(pen, this.#point(event), 4.5);
    }
  }

  /** @param {Pen} pen @param {number} height */
  #drawFaults(pen, height) {
    const shown = this.marks.filter(({ event }) => event >= this.#first && event <= this.#last);
    pen.font = font(11, 600);
    pen.textAlign = "left";
    shown.forEach(({ event, label }, i) => {
      const x = this.#x(event);
      drawDashedLine(pen, [[x, 0], [x, height]], colours.alarm, 1.5);
      const room = this.#x(shown[i + 1]?.event ?? this.#last) - x - 6;
      if (pen.measureText(label).width < room) drawLabel(pen, [x + 4, 6], label, colours.alarm);
    });
  }

  /** @param {Pen} pen @param {number} height */
  #drawCycle(pen, height) {
    const { trace } = this.player;
    if (trace.ending.cycle_start === null) return;
    const [left, right] = [this.#x(trace.ending.cycle_start), this.#x(trace.length)];
    pen.globalAlpha = 0.12;
    pen.fillStyle = colours.alarm;
    pen.fillRect(left, 0, right - left, height);
    pen.globalAlpha = 1;
    pen.font = font(12, 600);
    pen.textAlign = "left";
    drawLabel(pen, [Math.max(left, gutter) + 6, 9], "repeats for ever", colours.alarm);
  }
}
