/** @import { Geometry, Point } from "viewer/model/geometry.js" */
import { clamp } from "viewer/model/numbers.js";

const largestRadius = 19;
const padding = 68;

/** From the network's coordinates to the canvas's. At zoom 1 everything fits. */
export class Camera {
  width = 1;
  height = 1;
  zoom = 1;
  /** Pixels for the gap between close nodes. */
  scale = 1;
  /** @type {Point} */ centre = [0, 0];

  /** @param {Geometry} geometry @param {number} sideRoom In pixels. @param {() => void} changed */
  constructor(geometry, sideRoom, changed) {
    this.sideRoom = sideRoom;
    this.bounds = geometry.bounds;
    this.changed = changed;
    this.fit();
  }

  get nodeRadius() {
    return clamp(0.25 * this.scale, 1, largestRadius);
  }

  /** @param {number} width @param {number} height */
  resize(width, height) {
    const { left, right, top, bottom } = this.bounds;
    const across = width - Math.min(padding + 2 * this.sideRoom, 0.2 * width);
    this.width = width;
    this.height = height;
    this.scale = this.zoom * Math.min(across / (right - left), (height - padding) / (bottom - top));
  }

  fit() {
    const { left, right, top, bottom } = this.bounds;
    this.zoom = 1;
    this.centre = [(left + right) / 2, (top + bottom) / 2];
    this.changed();
  }

  /** @param {number} dx @param {number} dy */
  pan(dx, dy) {
    const { left, right, top, bottom } = this.bounds;
    const [x, y] = this.centre;
    this.centre = [clamp(x - dx / this.scale, left, right), clamp(y - dy / this.scale, top, bottom)];
    this.changed();
  }

  /** @param {number} factor @param {Point} fixed The pixel that stays in place. */
  zoomBy(factor, fixed = [this.width / 2, this.height / 2]) {
    const anchor = this.toNetwork(fixed);
    this.zoom = clamp(this.zoom * factor, 0.5, Math.max(4, (600 * this.zoom) / this.scale));
    this.resize(this.width, this.height);
    const [x, y] = this.toCanvas(anchor);
    this.pan(fixed[0] - x, fixed[1] - y);
  }

  /** @param {Point} point @returns {Point} */
  toCanvas(point) {
    const { centre, scale } = this;
    return [(point[0] - centre[0]) * scale + this.width / 2, (point[1] - centre[1]) * scale + this.height / 2];
  }

  /** @param {Point} pixel @returns {Point} */
  toNetwork([x, y]) {
    return [(x - this.width / 2) / this.scale + this.centre[0], (y - this.height / 2) / this.scale + this.centre[1]];
  }

  /** @param {Point} pixel */
  shows(pixel) {
    const margin = 4 * largestRadius;
    return pixel[0] > -margin && pixel[1] > -margin && pixel[0] < this.width + margin && pixel[1] < this.height + margin;
  }
}
