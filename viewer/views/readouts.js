/** @import { Player } from "viewer/model/player.js" */
import { byId } from "viewer/dom.js";
import { showInspector } from "viewer/views/inspector.js";
import * as narration from "viewer/model/narration.js";

/** The page's text, rewritten only when it would change. */
export class Readouts {
  #shown = "";

  /** @param {Player} player */
  constructor(player) {
    const { trace } = (this.player = player);
    this.decisiveStep = narration.decisiveStep(trace);
    document.title = byId("title").textContent = narration.title(trace);
    byId("subtitle").textContent = narration.subtitle(trace);
    byId("verdict").classList.toggle("failed", trace.ending.failure !== null);
    byId("verdict").addEventListener("click", () => player.seek(this.decisiveStep));
  }

  update() {
    const { trace, moment, selected, playing } = this.player;
    const { step } = moment;
    const wanted = [step, selected, playing].join();
    if (wanted === this.#shown) return;
    this.#shown = wanted;

    // A screen reader could not keep up with playback.
    byId("caption").ariaLive = playing ? "off" : "polite";
    byId("play").ariaLabel = playing ? "Pause" : "Play";
    /** @type {HTMLInputElement} */ (byId("scrubber")).valueAsNumber = step;
    byId("sentence").textContent = narration.sentence(trace, step);
    byId("sends").textContent = narration.sends(trace, step);
    byId("progress").textContent = narration.progress(trace, step);
    byId("counts").textContent = narration.counts(trace, step);
    byId("verdict").textContent = narration.verdict(moment, step >= this.decisiveStep);
    byId("verdict").classList.toggle("reached", step >= this.decisiveStep);
    showInspector(moment, selected ?? (playing || step === 0 ? null : trace.node[step - 1]));
  }
}
