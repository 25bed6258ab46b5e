/** @import { Layout } from "viewer/model/format.js" */
import { Camera } from "viewer/views/camera.js";
import { bindControls } from "viewer/controls/controls.js";
import { CountChart } from "viewer/views/count_chart.js";
import { blank, byId, canvasById } from "viewer/dom.js";
import { embeddedLayout, embeddedTrace } from "viewer/embedded.js";
import { faultMarks } from "viewer/model/fault_marks.js";
import { FaultStrip } from "viewer/views/fault_strip.js";
import { Geometry } from "viewer/model/geometry.js";
import { bindGestures } from "viewer/controls/gestures.js";
import { legendEntries, showLegend } from "viewer/views/legend.js";
import { NetworkView } from "viewer/views/network_view.js";
import { roomForCaptions } from "viewer/views/node_labels.js";
import { followTheme } from "viewer/views/palette.js";
import { savePicture } from "viewer/views/picture.js";
import { Player } from "viewer/model/player.js";
import { Readouts } from "viewer/views/readouts.js";
import { SpaceTime } from "viewer/views/space_time.js";
import { territoryColouring } from "viewer/views/territories.js";
import { Trace } from "viewer/model/trace.js";

/** A hidden tab gets no frames, and should not leap ahead when it is back. */
const longestFrameSeconds = 0.25;

/** @param {Trace} trace @param {Layout} layout */
function show(trace, layout) {
  let framePending = false;
  let requestedAt = 0;

  const canvas = canvasById("network");
  const player = new Player(trace, requestFrame);
  const geometry = new Geometry(trace, layout);
  const camera = new Camera(geometry, roomForCaptions(trace), requestFrame);
  const territoryColour = territoryColouring(trace);
  const network = new NetworkView(player, geometry, camera, territoryColour);
  const marks = faultMarks(trace);
  const strip = new FaultStrip(player, marks);
  const charts = [new SpaceTime(player, territoryColour, marks), new CountChart(player), strip];
  const readouts = new Readouts(player);
  const legend = legendEntries(trace, geometry);

  function requestFrame() {
    if (framePending) return;
    framePending = true;
    requestedAt = performance.now();
    requestAnimationFrame(drawFrame);
  }

  function drawFrame() {
    player.advance(Math.min(longestFrameSeconds, (performance.now() - requestedAt) / 1000));
    framePending = false;
    if (player.moving) requestFrame();
    readouts.update();
    const { pen, width, height } = blank(canvas);
    camera.resize(width, height);
    network.draw(pen);
    for (const chart of charts) chart.draw();
  }

  function followAddress() {
    const step = Number(new URLSearchParams(location.hash.slice(1)).get("step"));
    if (Number.isInteger(step)) player.seek(step);
  }

  const switchTheme = followTheme(() => {
    showLegend(legend);
    requestFrame();
  });
  bindControls(player, camera, { save: () => savePicture(network, legend), switchTheme, jumpToFault: (direction) => strip.jump(direction) });
  bindGestures(canvas, camera, (pixel) => {
    player.select(geometry.nodeAt(camera.toNetwork(pixel), (camera.nodeRadius + 10) / camera.scale));
  });
  addEventListener("resize", requestFrame);
  addEventListener("hashchange", followAddress);
  followAddress();
  showLegend(legend);
}

try {
  show(new Trace(await embeddedTrace()), embeddedLayout());
  byId("notice").hidden = true;
  byId("replay").hidden = false;
} catch (error) {
  byId("notice").textContent = `This replay cannot be shown: ${error instanceof Error ? error.message : error}.`;
}
