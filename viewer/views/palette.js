import { element } from "viewer/dom.js";

const kindColours = 7;
const territoryColours = 8;

/** A canvas cannot use style.css's variables, so an element resolves them. @param {string} name */
function resolve(name) {
  const probe = document.body.appendChild(element("span", []));
  probe.style.color = `var(--${name})`;
  const { color } = getComputedStyle(probe);
  probe.remove();
  return color;
}

function readColours() {
  /** @param {string} name @param {number} length */
  const series = (name, length) => Array.from({ length }, (_, i) => resolve(`${name}-${i}`));
  return {
    paper: resolve("paper"),
    ink: resolve("ink"),
    muted: resolve("muted"),
    link: resolve("link"),
    rule: resolve("rule"),
    node: resolve("node"),
    onColour: resolve("on-colour"),
    leader: resolve("leader"),
    off: resolve("off"),
    offInk: resolve("off-ink"),
    accent: resolve("accent"),
    alarm: resolve("alarm"),
    kinds: series("kind", kindColours),
    territories: series("territory", territoryColours),
  };
}

export const colours = readColours();
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

/** @param {number} kind */
export const kindColour = (kind) => colours.kinds[kind % kindColours];

/** @param {() => void} changed @returns {() => void} Switches between light and dark. */
export function followTheme(changed) {
  const refresh = () => {
    Object.assign(colours, readColours());
    changed();
  };
  systemIsDark.addEventListener("change", refresh);
  return () => {
    const { style } = document.documentElement;
    const isDark = style.colorScheme ? style.colorScheme === "dark" : systemIsDark.matches;
    style.colorScheme = isDark ? "light" : "dark";
    refresh();
  };
}
