const grouped = new Intl.NumberFormat("en");

/** @param {number} value @param {number} low @param {number} high */
export const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

/** @param {number} value */
export const count = (value) => grouped.format(value);

/** @param {import("viewer/format.js").Value} value */
export function brief(value) {
  if (typeof value === "number" && !Number.isInteger(value)) return String(Number(value.toPrecision(4)));
  return String(value ?? "none");
}
