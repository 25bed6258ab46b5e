/** Marks too small to have a shape. There are thousands, so they go on whole pixels and one colour at a time. */
export class Specks {
  /** @type {Map<string, number[]>} */
  #boxesByColour = new Map();

  /** @param {import("viewer/model/geometry.js").Point} at @param {number} radius @param {string} colour */
  add(at, radius, colour) {
    let boxes = this.#boxesByColour.get(colour);
    if (!boxes) this.#boxesByColour.set(colour, (boxes = []));
    const left = Math.round(at[0] - radius);
    const top = Math.round(at[1] - radius);
    boxes.push(left, top, Math.round(at[0] + radius) - left || 1, Math.round(at[1] + radius) - top || 1);
  }

  /** @param {import("viewer/dom.js").Pen} pen */
  draw(pen) {
    for (const [colour, boxes] of this.#boxesByColour) {
      pen.fillStyle = colour;
      for (let i = 0; i < boxes.length; i += 4) pen.fillRect(boxes[i], boxes[i + 1], boxes[i + 2], boxes[i + 3]);
    }
  }
}
