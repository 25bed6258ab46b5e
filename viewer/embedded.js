import { byId } from "viewer/dom.js";

/** @returns {Promise<string>} */
export async function embeddedTrace() {
  try {
    const binary = atob(byId("trace").textContent);
    const bytes = new Uint8Array(binary.length);
    for (let i = 0; i < bytes.length; ++i) bytes[i] = binary.charCodeAt(i);
    return await new Response(new Response(bytes).body?.pipeThrough(new DecompressionStream("gzip"))).text();
  } catch (cause) {
    throw new Error("its trace is damaged. Make the page again with elect replay", { cause });
  }
}

/** @returns {import("viewer/format.js").Layout} */
export function embeddedLayout() {
  return JSON.parse(byId("layout").textContent);
}
