/** @import { Camera } from "viewer/views/camera.js" */
/** @import { Player } from "viewer/model/player.js" */
import { byId } from "viewer/dom.js";

const zoomFactor = 1.4;
const panPixels = 60;
const menuKeys = [" ", "Home", "End", "PageUp", "PageDown"];

/** @param {Player} player @param {Camera} camera @param {{save: () => void, switchTheme: () => void, jumpToFault: (direction: 1 | -1) => void}} page */
export function bindControls(player, camera, { save, switchTheme, jumpToFault }) {
  const { length, nodes } = player.trace;
  const scrubber = /** @type {HTMLInputElement} */ (byId("scrubber"));
  scrubber.max = String(length);
  scrubber.addEventListener("input", () => player.seek(scrubber.valueAsNumber));

  const speed = /** @type {HTMLSelectElement} */ (byId("speed"));
  const shiftSpeed = (by = 0) => {
    if (speed.options[speed.selectedIndex + by]) speed.selectedIndex += by;
    player.speed = speed.value === "steps" ? "steps" : Number(speed.value);
  };
  speed.addEventListener("change", () => shiftSpeed());

  /** @param {number} by */
  const shiftSelection = (by) => player.select(player.selected === null ? 0 : (player.selected + by + nodes.length) % nodes.length);
  const tenth = Math.ceil(length / 10);

  /** @type {{button?: string, keys: string[], act: () => void}[]} */
  const commands = [
    { button: "play", keys: [" ", "k"], act: () => player.toggle() },
    { button: "back", keys: ["ArrowLeft"], act: () => player.stepBy(-1) },
    { button: "forward", keys: ["ArrowRight"], act: () => player.stepBy(1) },
    { button: "first", keys: ["Home"], act: () => player.seek(0) },
    { button: "last", keys: ["End"], act: () => player.seek(length) },
    { keys: ["PageUp"], act: () => player.seek(player.moment.step - tenth) },
    { keys: ["PageDown"], act: () => player.seek(player.moment.step + tenth) },
    { keys: ["f"], act: () => jumpToFault(1) },
    { keys: ["F"], act: () => jumpToFault(-1) },
    { keys: ["["], act: () => shiftSpeed(-1) },
    { keys: ["]"], act: () => shiftSpeed(1) },
    { button: "zoom-in", keys: ["+", "="], act: () => camera.zoomBy(zoomFactor) },
    { button: "zoom-out", keys: ["-"], act: () => camera.zoomBy(1 / zoomFactor) },
    { button: "fit", keys: ["0"], act: () => camera.fit() },
    { keys: ["w"], act: () => camera.pan(0, panPixels) },
    { keys: ["a"], act: () => camera.pan(panPixels, 0) },
    { keys: ["s"], act: () => camera.pan(0, -panPixels) },
    { keys: ["d"], act: () => camera.pan(-panPixels, 0) },
    { keys: ["n"], act: () => shiftSelection(1) },
    { keys: ["N"], act: () => shiftSelection(-1) },
    { keys: ["Escape"], act: () => player.select(null) },
    { button: "theme", keys: ["t"], act: switchTheme },
    { button: "save", keys: ["p"], act: save },
  ];

  for (const { button, act } of commands) if (button) byId(button).addEventListener("click", act);
  document.addEventListener("keydown", (event) => {
    const { target } = event;
    // Shift decides a letter's case, whatever Caps Lock says.
    const letter = event.shiftKey ? event.key.toUpperCase() : event.key.toLowerCase();
    const key = event.key.length === 1 ? letter : event.key;
    const belongsToTarget = target === speed ? menuKeys.includes(key) : key === " " && target instanceof HTMLButtonElement;
    const command = commands.find(({ keys }) => keys.includes(key));
    if (!command || belongsToTarget || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    command.act();
  });
}
