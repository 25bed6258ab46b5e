// The run in words, which match those of `elect check`.

/** @import { Send } from "viewer/format.js" */
/** @import { Trace } from "viewer/trace.js" */
import { Role } from "viewer/format.js";
import { inline } from "viewer/names.js";
import { brief, count } from "viewer/numbers.js";

const mostNamedReceivers = 8;

/** @param {Trace} trace @param {number} node */
export const nameOf = ({ nodes }, node) => inline(nodes[node].name);

/** @param {Trace} trace @param {number} node @param {number} [length] */
export function fullName({ nodes }, node, length) {
  const { name, label } = nodes[node];
  return label && label !== name ? `${inline(name, length)} (${inline(label, length)})` : inline(name, length);
}

/** @param {Trace} trace */
export function title({ header }) {
  return `${header.algorithm}${header.options.as_printed ? ", as printed," : ""} on ${header.source.split("/").at(-1)}`;
}

/** @param {Trace} trace */
export function subtitle({ header: { nodes, route, options, seed, trial } }) {
  const size = `${count(nodes)} ${nodes === 1 ? "node" : "nodes"}`;
  const parts = [size, route, options.reorder && "messages may overtake", `seed ${seed}`, trial !== "0" && `trial ${trial}`];
  return parts.filter(Boolean).join(" · ");
}

/** @param {Trace} trace @param {number} step */
export function sentence(trace, step) {
  if (step === 0) return "every node is asleep";
  const { node, event, message, woken, rule } = trace.event(step - 1);
  let stimulus = event === "start" ? "starts" : "times out";
  if (message !== undefined) {
    const kind = trace.header.message_kinds[trace.messages.kind[message]];
    stimulus = `${woken ? "is woken by" : "gets"} ${kind} from ${nameOf(trace, trace.sender(message))}`;
  }
  return `node ${nameOf(trace, node)} ${stimulus}${rule ? `: ${rule}` : ""}`;
}

/** @param {Trace} trace @param {Send} send */
function describe({ header }, { kind, announcement, fields = {} }) {
  const values = announcement ? [] : Object.entries(fields).map(([name, value]) => `${name} ${brief(value)}`);
  return header.message_kinds[kind] + (values.length ? ` (${values.join(", ")})` : "");
}

/** One message to several neighbours is told once. @param {Trace} trace @param {number} step */
export function sends(trace, step) {
  if (step === 0) return "";
  const event = trace.event(step - 1);
  /** @type {Map<string, string[]>} */
  const receivers = new Map();
  for (const send of event.sends ?? []) {
    const message = describe(trace, send);
    if (!receivers.has(message)) receivers.set(message, []);
    receivers.get(message)?.push(nameOf(trace, trace.neighbour(event.node, send.port)));
  }
  const parts = [...receivers].map(([message, names]) => {
    return `${message} to ${names.length > mostNamedReceivers ? `${count(names.length)} neighbours` : names.join(", ")}`;
  });
  return parts.length ? `sends ${parts.join("; ")}` : "";
}

/** @param {Trace} trace @param {number} step */
export function progress(trace, step) {
  const time = step > 0 ? trace.event(step - 1).time : 0;
  return `step ${count(step)} of ${count(trace.length)} · time ${brief(time)}`;
}

/** @param {Trace} trace @param {number} step */
export function counts(trace, step) {
  const announced = trace.announcedBy[step];
  const text = `${count(trace.countedBy(step))} of at most ${count(trace.header.message_bound)}`;
  return announced ? `${text}, and ${count(announced)} to announce` : text;
}

/** The step that settles the outcome. @param {Trace} trace */
export function decisiveStep(trace) {
  return trace.ending.leader === null ? trace.length : trace.roleAfter.indexOf(Role.leader) + 1;
}

/** A failure is told from the start, as it is why one watches. A leader is not given away. @param {Trace} trace @param {boolean} reached */
export function verdict(trace, reached) {
  const { leader, failure } = trace.ending;
  if (leader === null) return `${reached ? "Failed" : "This run will fail"}: ${failure}`;
  return reached ? `Node ${fullName(trace, leader)} leads` : "No leader yet";
}
