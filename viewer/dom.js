/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} id */
export const canvasById = (id) => /** @type {HTMLCanvasElement} */ (byId(id));

/** Strings become text nodes, never markup. @param {string} tag @param {(Node | string)[]} children */
export function element(tag, children, className = "") {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/** @typedef {CanvasRenderingContext2D} Pen */

/**
 * A cleared canvas, to be drawn on in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 */
export function blank(canvas, width = canvas.clientWidth, height = canvas.clientHeight, density = devicePixelRatio) {
  const [columns, rows] = [Math.round(width * density), Math.round(height * density)];
  if (canvas.width !== columns || canvas.height !== rows) Object.assign(canvas, { width: columns, height: rows });
  const pen = /** @type {Pen} */ (canvas.getContext("2d"));
  pen.reset();
  pen.scale(density, density);
  pen.textBaseline = "middle";
  pen.lineJoin = "round";
  return { pen, width, height };
}

/** @param {number} size */
export const font = (size, weight = 400) => `${weight} ${size}px system-ui, sans-serif`;
