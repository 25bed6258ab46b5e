// Users' names, made fit to stand among other text.

const characters = new Intl.Segmenter();
const rightToLeft = /[\u0590-\u08ff\u200f\u202a-\u202e\u2066-\u2069\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;
const longestName = 40;

/** @param {string} text @param {number} length */
function shortened(text, length) {
  if (text.length <= length) return text;
  const kept = [];
  for (const { segment } of characters.segment(text)) {
    if (kept.length === length) return `${kept.slice(0, -1).join("")}…`;
    kept.push(segment);
  }
  return text;
}

/** Cut between whole characters, and isolated if its direction could reorder the words around it. @param {string} name */
export function inline(name, length = longestName) {
  const text = shortened(name, length);
  return rightToLeft.test(text) ? `\u2068${text.replace(/[\u2066-\u2069]/g, "")}\u2069` : text;
}

/** @param {import("viewer/model/trace.js").Trace} trace @param {number} node */
export const nameOf = ({ nodes }, node) => inline(nodes[node].name);
