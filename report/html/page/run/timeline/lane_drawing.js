import { write } from "../../common/surface.js";
import { colour } from "../../common/theme.js";
import { gutter } from "./time_view.js";

/** @typedef {import("../../common/surface.js").Pen} Pen */
/** @typedef {import("./lanes.js").Lane} Lane */
/** @typedef {import("./time_view.js").TimeScale} TimeScale */

/**
 * Calls `draw` with the visible part of each item, in pixels.
 * @template {{ start: number, length: number }} Item
 * @param {Pen} pen
 * @param {Item[]} items in order of start
 * @param {TimeScale} x
 * @param {(item: Item, left: number, width: number) => void} draw
 */
function eachVisible(pen, items, x, draw) {
  const right = pen.canvas.clientWidth;
  const [from, until] = [x.invert(gutter), x.invert(right)];
  for (const item of items) {
    if (item.start > until) break;
    if (item.start + item.length < from) continue;
    const left = Math.max(gutter - 1, x(item.start));
    draw(item, left, Math.min(right, x(item.start + item.length)) - left);
  }
}

/**
 * Data on its way out fills the upper half, and data on its way in the lower.
 * @param {Pen} pen
 * @param {Lane} lane
 * @param {TimeScale} x
 */
function drawTraffic(pen, lane, x) {
  pen.fillStyle = colour("faint");
  pen.globalAlpha = 0.35;
  const half = lane.height / 2;
  [lane.outgoing, lane.incoming].forEach((flights, side) => {
    eachVisible(pen, flights, x, (_, left, width) => {
      pen.fillRect(left, lane.top + side * half, width, half - 0.5);
    });
  });
  pen.globalAlpha = 1;
}

/**
 * @param {Pen} pen
 * @param {import("../data.js").Run} run
 * @param {Lane} lane
 * @param {TimeScale} x
 */
function drawCalls(pen, { timeline }, lane, x) {
  const middle = lane.top + lane.height / 2;
  eachVisible(pen, lane.calls, x, (call, left, length) => {
    const width = call.isStuck ? pen.canvas.clientWidth - left : length;
    if (width < 12) return;
    if (call.isStuck) {
      pen.fillStyle = `${colour("alarm")}33`;
      pen.fillRect(left, lane.top, width, lane.height);
    }
    pen.fillStyle = colour("card");
    pen.fillRect(left - 0.5, lane.top, 1, lane.height);
    const text = (call.isStuck ? "stuck in " : "") + timeline.callTexts[call.text];
    const fitting = [text, text.split("(")[0]].find((t) => pen.measureText(t).width + 12 < width);
    if (!fitting || lane.height < 13) return;
    // Above the middle, where the critical path runs.
    const y = lane.height >= 26 ? lane.top + 8 : middle;
    pen.fillStyle = `${colour("card")}b8`;
    pen.fillRect(left + 3, y - 6.5, pen.measureText(fitting).width + 6, 13);
    write(pen, fitting, left + 6, y, "left", colour("ink"));
  });
}

/**
 * @param {Pen} pen
 * @param {Lane} lane
 * @param {TimeScale} x
 */
function drawDeath(pen, { actor, diesAt, top, height }, x) {
  const left = Math.max(gutter, x(diesAt));
  pen.fillStyle = colour("well");
  pen.fillRect(left, top, pen.canvas.clientWidth, height);
  pen.fillStyle = `${colour("alarm")}33`;
  pen.fillRect(left, top, pen.canvas.clientWidth, height);
  if (actor.isMain && height >= 13) {
    write(pen, "dead", left + 6, top + height / 2, "left", colour("ink"));
  }
}

/**
 * @param {Pen} pen
 * @param {import("../data.js").Run} run
 * @param {Lane} lane
 * @param {TimeScale} x
 */
export function drawLane(pen, run, lane, x) {
  pen.fillStyle = colour("well");
  pen.fillRect(gutter, lane.top, pen.canvas.clientWidth, lane.height);
  if (lane.actor.isNic) drawTraffic(pen, lane, x);
  eachVisible(pen, lane.spans, x, (span, left, width) => {
    pen.fillStyle = run.reasons[span.reason].colour;
    // The next span covers the excess, and no ground shows between the two.
    pen.fillRect(left, lane.top, width + 0.7, lane.height);
  });
  drawCalls(pen, run, lane, x);
  if (lane.diesAt < Infinity) drawDeath(pen, lane, x);
}

/**
 * @param {Pen} pen
 * @param {Lane} lane
 * @param {boolean} isChosen
 */
export function drawLaneName(pen, { actor, top, height }, isChosen) {
  if (!actor.isMain && height < 9) return;
  const ink = colour(isChosen ? "accent" : actor.isMain ? "ink" : "faint");
  write(
    pen,
    actor.name.replace("progress thread", "progress"),
    gutter - 8,
    top + height / 2,
    "right",
    ink,
  );
}

/**
 * The path breaks off where it visits a rank that is not shown. It is faint where it turns so
 * often that it would hide what is under it.
 * @param {Pen} pen
 * @param {{ time: number, y: number | undefined }[]} points
 * @param {TimeScale} x
 */
export function drawCriticalPath(pen, points, x) {
  pen.beginPath();
  d3
    .line()
    .context(pen)
    .defined((/** @type {any} */ point) => point.y !== undefined)
    .x((/** @type {any} */ point) => x(point.time))
    .y((/** @type {any} */ point) => point.y)(points);
  pen.lineJoin = pen.lineCap = "round";
  const width = pen.canvas.clientWidth;
  const [from, until] = [x.invert(gutter), x.invert(width)];
  const isCrowded = points.filter(({ time }) => time >= from && time <= until).length > width / 4;
  if (!isCrowded) {
    pen.strokeStyle = `${colour("card")}b0`;
    pen.lineWidth = 5;
    pen.stroke();
  }
  pen.strokeStyle = colour("path") + (isCrowded ? "60" : "");
  pen.lineWidth = isCrowded ? 1 : 2.5;
  pen.stroke();
}
