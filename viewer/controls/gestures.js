/** @import { Camera } from "viewer/views/camera.js" */
/** @import { Point } from "viewer/model/geometry.js" */

const longestTap = 5;

/**
 * Dragging pans; the wheel and pinching zoom.
 * @param {HTMLElement} canvas @param {Camera} camera @param {(pixel: Point) => void} tapped
 */
export function bindGestures(canvas, camera, tapped) {
  /** @type {Map<number, Point>} */
  const pointers = new Map();
  let travelled = 0;

  canvas.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    canvas.setPointerCapture(event.pointerId);
    travelled = pointers.size ? Infinity : 0;
    pointers.set(event.pointerId, [event.offsetX, event.offsetY]);
  });

  canvas.addEventListener("pointermove", ({ pointerId, offsetX: x, offsetY: y }) => {
    const before = pointers.get(pointerId);
    if (!before) return;
    pointers.set(pointerId, [x, y]);
    const [dx, dy] = [x - before[0], y - before[1]];
    travelled += Math.hypot(dx, dy);
    camera.pan(dx / pointers.size, dy / pointers.size);
    const other = [...pointers].find(([id]) => id !== pointerId)?.[1];
    if (!other) return;
    const spread = Math.hypot(x - other[0], y - other[1]);
    const spreadBefore = Math.hypot(before[0] - other[0], before[1] - other[1]);
    if (spreadBefore > 0) camera.zoomBy(spread / spreadBefore, [(x + other[0]) / 2, (y + other[1]) / 2]);
  });

  canvas.addEventListener("pointerup", (event) => {
    if (pointers.delete(event.pointerId) && travelled <= longestTap) tapped([event.offsetX, event.offsetY]);
  });
  canvas.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));

  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    camera.zoomBy(Math.exp(-pixels / 400), [event.offsetX, event.offsetY]);
  }, { passive: false });
}
