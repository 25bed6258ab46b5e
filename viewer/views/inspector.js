/** @import { Fields } from "viewer/model/format.js" */
/** @import { Moment } from "viewer/model/moment.js" */
import { byId, element } from "viewer/dom.js";
import { standingText } from "viewer/model/fault_narration.js";
import { nameOf } from "viewer/model/names.js";
import { fullName } from "viewer/model/narration.js";
import { brief, count } from "viewer/model/numbers.js";

const roleNames = ["asleep", "awake", "follower", "leader", "off"];
const mostPorts = 32;

/** @param {string} caption @param {Fields} fields @param {Fields} changes */
function table(caption, fields, changes = {}) {
  const rows = Object.entries(fields).map(([name, value]) =>
    element("tr", [element("th", [name]), element("td", [brief(value)])], Object.hasOwn(changes, name) ? "changed" : ""));
  return element("table", [element("caption", [caption]), ...rows]);
}

/** @param {Moment} moment @param {number} node */
function summary(moment, node) {
  const { identity, weight } = moment.trace.nodes[node];
  const { territory, badge, arrow, faded, marked } = moment.look(node);
  /** @type {Fields} */
  const fields = { role: roleNames[moment.role(node)] };
  if (identity !== undefined) fields.identity = identity;
  if (weight !== undefined) fields["own weight"] = weight;
  for (const hint of [territory, badge]) if (hint) fields[hint[0]] = hint[1];
  if (arrow) fields[arrow[0]] = nameOf(moment.trace, moment.trace.neighbour(node, arrow[1]));
  for (const hint of [faded, marked]) if (hint) fields[hint[0]] = true;
  return fields;
}

/** @param {Moment} moment @param {number} node */
function details(moment, node) {
  const { trace, step, latest } = moment;
  const { fields, ports, standing } = moment.state(node);
  const changes = step > 0 && latest[node] === step - 1 ? trace.event(step - 1) : undefined;
  const parts = [element("h2", [`Node ${fullName(trace, node, Infinity)}`]), table("", summary(moment, node)), table("State", fields, changes?.state)];
  if (standing) parts.splice(1, 0, element("p", [standingText(trace, standing)], "hint"));
  ports.slice(0, mostPorts).forEach((state, port) => {
    parts.push(table(`Port ${port}, to ${fullName(trace, trace.neighbour(node, port))}`, state, changes?.ports?.[port]));
  });
  if (ports.length > mostPorts) parts.push(element("p", [`and ${count(ports.length - mostPorts)} more ports`], "hint"));
  return parts;
}

/** @param {Moment} moment @param {number | null} node */
export function showInspector(moment, node) {
  const invitation = () => [element("h2", ["Node"]), element("p", ["Click a node, or press N, to see its state."], "hint")];
  byId("inspector").replaceChildren(...(node === null ? invitation() : details(moment, node)));
}
