/** @import { Mark } from "viewer/model/fault_marks.js" */
/** @import { Player } from "viewer/model/player.js" */
import { byId, element } from "viewer/dom.js";

/** Narrower ones could be neither seen nor clicked. */
const mostButtons = 200;

/** The run from end to end, with a button for each fault that reaches to the next. */
export class FaultStrip {
  /** @type {Map<Mark, HTMLElement>} */ #buttons = new Map();
  /** @type {Mark | undefined} */ #current;

  /** @param {Player} player @param {Mark[]} marks */
  constructor(player, marks) {
    this.player = player;
    this.marks = marks;
    const { length } = player.trace;
    const stride = marks.length > mostButtons ? length / mostButtons : 0;
    let room = 0;
    const shown = marks.filter(({ event }) => {
      if (event < room) return false;
      room = event + stride;
      return true;
    });
    shown.forEach((mark, i) => {
      const button = element("button", [element("b", [mark.label]), element("span", [mark.detail])], mark.isFault ? "fault" : "");
      button.title = mark.text;
      button.style.flexGrow = String((shown[i + 1]?.event ?? length) - mark.event);
      button.addEventListener("click", () => player.seek(mark.event + 1));
      this.#buttons.set(mark, button);
    });
    const lead = element("div", []);
    lead.style.flexGrow = String(shown[0]?.event ?? 0);
    byId("fault-marks").replaceChildren(lead, ...this.#buttons.values());
    byId("faults").hidden = marks.length === 0;
  }

  /** Goes to the next fault, or the one before. @param {1 | -1} direction */
  jump(direction) {
    const { step } = this.player.moment;
    const mark = direction > 0 ? this.marks.find(({ event }) => event >= step) : this.marks.findLast(({ event }) => event + 1 < step);
    if (mark) this.player.seek(mark.event + 1);
  }

  draw() {
    const { moment: { step }, trace } = this.player;
    // Faults after the last event, which nobody noticed, belong to the end.
    const current = this.marks.findLast(({ event }) => event < step || step === trace.length);
    if (current === this.#current) return;
    this.#current = current;
    for (const [mark, button] of this.#buttons) button.ariaCurrent = String(mark === current);
    byId("fault").textContent = current?.text ?? "";
  }
}
