/** @import { Trace } from "viewer/model/trace.js" */
import { partitionPoint } from "viewer/model/numbers.js";

const secondsPerHop = 0.9;
const longestPlayback = 60;

/** Events that happen side by side share one hop's time. @param {Trace} trace */
function naturalDurations({ length, isStart, sentBy, receivedBy }) {
  const durations = new Float64Array(length);
  for (let first = 0, end = 1; first < length; first = end++) {
    while (isStart[first] && isStart[end]) ++end;
    durations.fill(secondsPerHop / Math.max(end - first, sentBy[first] - receivedBy[first]), first, end);
  }
  return durations;
}

/** The limit on one event's duration that makes a long, thin ending fit. @param {Float64Array} durations */
function longestDuration(durations) {
  for (let limit = secondsPerHop; ; ) {
    const total = durations.reduce((sum, duration) => sum + Math.min(duration, limit), 0);
    if (total <= longestPlayback) return limit;
    limit *= Math.min(0.9, longestPlayback / total);
  }
}

/**
 * Playback's own clock, in seconds. A trace's times will not do: many may be equal, or all zero.
 * Each event falls half-way between two steps, so at a step every message is out on its link.
 */
export class Pace {
  /** @param {Trace} trace */
  constructor(trace) {
    const durations = naturalDurations(trace);
    const limit = longestDuration(durations);
    this.ofStep = new Float64Array(trace.length + 1);
    durations.forEach((duration, event) => (this.ofStep[event + 1] = this.ofStep[event] + Math.min(duration, limit)));
    this.end = this.ofStep[trace.length];
  }

  /** @param {number} event */
  ofEvent(event) {
    return event + 1 < this.ofStep.length ? (this.ofStep[event] + this.ofStep[event + 1]) / 2 : this.end + secondsPerHop;
  }

  /** The clock in steps, with a fraction. @param {number} clock */
  positionAt(clock) {
    const step = this.stepAt(clock);
    const beyond = clock - this.ofStep[step];
    return beyond === 0 ? step : step + beyond / this.durationOf(beyond < 0 ? step - 1 : step);
  }

  /** @param {number} event */
  durationOf(event) {
    return event + 1 < this.ofStep.length ? this.ofStep[event + 1] - this.ofStep[event] : 0;
  }

  /** How many events have happened by then. @param {number} clock */
  stepAt(clock) {
    return partitionPoint(this.ofStep.length - 1, (event) => this.ofEvent(event) <= clock);
  }
}
