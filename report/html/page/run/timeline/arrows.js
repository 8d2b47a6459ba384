import { bytes, time } from "../../common/format.js";
import { write } from "../../common/surface.js";
import { colour } from "../../common/theme.js";
import { sourceLine } from "../data.js";
import { gutter, rightMargin } from "./time_view.js";

/** @typedef {import("../../common/surface.js").Pen} Pen */
/** @typedef {import("../data.js").Run} Run */

/**
 * A flight, in pixels.
 * @typedef {object} Arrow
 * @property {import("../data.js").Flight} flight
 * @property {number} x1
 * @property {number} y1
 * @property {number} x2
 * @property {number} y2
 * @property {number} taken where it was read and matched
 * @property {{ x: number, y: number, half: number }} [label] its middle, and half its width
 */

/** More would hide the lanes. */
export const mostArrows = 600;
const mostLabels = 40;

/**
 * The flights in view. One to or from a rank that is not shown is a short stub.
 * @param {Run} run
 * @param {import("./lanes.js").Lanes} lanes
 * @param {import("./time_view.js").TimeScale} x
 * @param {{ width: number, top: number, bottom: number }} frame
 * @param {import("../selection.js").Choice} [choice]
 */
export function arrowsInView({ timeline }, lanes, x, frame, choice) {
  const stub = 10;
  const [first, last] = [x.invert(gutter), x.invert(frame.width)];
  /** @type {Arrow[]} */
  const arrows = [];
  for (const flight of timeline.flights) {
    if (flight.start > last) break;
    const arrival = flight.start + flight.length;
    const taken = flight.unmatched < 0 ? last : arrival + flight.unread + flight.unmatched;
    if (taken < first) continue;
    const [from, to] = [timeline.actors[flight.from].rank, timeline.actors[flight.to].rank];
    if (choice && !choice.includes(from, to)) continue;

    const [tail, head] = [lanes.middleOf(flight.from), lanes.middleOf(flight.to)];
    const slant = Math.sign(to - from) * stub;
    const y1 = tail === undefined ? Number(head) - slant : tail;
    const y2 = head === undefined ? y1 + slant : head;
    if ([y1, y2].every((y) => y < frame.top || y > frame.bottom)) continue;
    arrows.push({ flight, x1: x(flight.start), y1, x2: x(arrival), y2, taken: x(taken) });
  }
  return arrows;
}

/**
 * @param {Pen} pen
 * @param {Arrow} arrow
 */
function drawArrow(pen, { x1, y1, x2, y2, taken }) {
  const angle = Math.atan2(y2 - y1, x2 - x1);
  const size = 5 + 1.5 * pen.lineWidth;
  pen.beginPath();
  pen.moveTo(x1, y1);
  pen.lineTo(x2 - 4 * Math.cos(angle), y2 - 4 * Math.sin(angle));
  pen.stroke();
  pen.beginPath();
  pen.moveTo(x2, y2);
  for (const turn of [-0.4, 0.4]) {
    pen.lineTo(x2 - size * Math.cos(angle + turn), y2 - size * Math.sin(angle + turn));
  }
  pen.fill();
  const end = Math.min(taken, pen.canvas.clientWidth);
  for (let dot = Math.max(x2, gutter) + 3; dot < end; dot += 5) pen.fillRect(dot, y2 + 3, 2, 2);
}

/**
 * Labels each arrow at the first of a few places along it that is still free.
 * @param {Pen} pen
 * @param {Run} run
 * @param {Arrow[]} arrows
 */
function drawLabels(pen, { timeline }, arrows) {
  /** @type {{ x: number, y: number, half: number }[]} */
  const placed = [];
  const right = pen.canvas.clientWidth - rightMargin;
  for (const arrow of arrows) {
    const { flight, x1, y1, x2, y2 } = arrow;
    if (Math.abs(y2 - y1) < 20 || x2 < gutter) continue;
    const text = timeline.packetKinds[flight.kind].packet;
    const half = pen.measureText(text).width / 2 + 4;
    const spot = [0.5, 0.35, 0.65]
      .map((t) => ({
        x: Math.max(gutter + half, Math.min(right - half, x1 + t * (x2 - x1))),
        y: y1 + t * (y2 - y1),
        half,
      }))
      .find((a) =>
        placed.every((b) => Math.abs(a.x - b.x) > a.half + b.half || Math.abs(a.y - b.y) > 14),
      );
    if (!spot) continue;
    placed.push((arrow.label = spot));
    pen.fillStyle = `${colour("card")}e0`;
    pen.fillRect(spot.x - half, spot.y - 7, 2 * half, 14);
    write(pen, text, spot.x, spot.y + 0.5, "center", colour("ink"));
  }
}

/**
 * @param {Pen} pen
 * @param {Run} run
 * @param {Arrow[]} arrows
 */
export function drawArrows(pen, run, arrows) {
  const isSparse = arrows.length <= mostLabels;
  pen.strokeStyle = pen.fillStyle = colour("ink");
  pen.globalAlpha = Math.max(0.3, Math.min(0.9, 7 / Math.sqrt(arrows.length)));
  for (const arrow of arrows) {
    const { isData } = run.timeline.packetKinds[arrow.flight.kind];
    pen.lineWidth = (isData ? 1.8 : 1) * (isSparse ? 1 : 0.6);
    drawArrow(pen, arrow);
  }
  pen.globalAlpha = 1;
  if (isSparse) drawLabels(pen, run, arrows);
}

/**
 * From the arrow, its label, or the dots that follow it.
 * @param {Arrow} arrow
 * @param {number} x
 * @param {number} y
 */
function distanceTo({ x1, y1, x2, y2, taken, label }, x, y) {
  if (label && Math.abs(x - label.x) <= label.half && Math.abs(y - label.y) <= 8) return -1;
  const along = ((x - x1) * (x2 - x1) + (y - y1) * (y2 - y1)) / ((x2 - x1) ** 2 + (y2 - y1) ** 2);
  const t = Math.max(0, Math.min(1, along || 0));
  const fromLine = Math.hypot(x1 + t * (x2 - x1) - x, y1 + t * (y2 - y1) - y);
  // The dots lie on a lane, which must also be within reach.
  const fromDots = x > x2 && x < taken ? Math.abs(y - (y2 + 4)) + 3 : Infinity;
  return Math.min(fromLine, fromDots);
}

/**
 * The nearest within reach, which is less in a crowd.
 * @param {Arrow[]} arrows
 * @param {number} x
 * @param {number} y
 * @returns {Arrow | undefined}
 */
export function arrowAt(arrows, x, y) {
  const reach = arrows.length <= mostLabels ? 8 : 4;
  const distances = arrows.map((arrow) => distanceTo(arrow, x, y));
  const nearest = d3.scan(distances);
  return distances[nearest] <= reach ? arrows[nearest] : undefined;
}

/**
 * @param {Run} run
 * @param {import("../data.js").Flight} flight
 * @returns {import("../../common/tooltip.js").Tip}
 */
export function describeFlight(run, flight) {
  const { actors, packetKinds } = run.timeline;
  const kind = packetKinds[flight.kind];
  const [from, to] = [actors[flight.from], actors[flight.to]];
  /** @type {(name: string, length: number) => [string, string][]} */
  const ifAny = (what, length) => (length > 0 ? [[what, time(length)]] : []);
  /** @type {[string, string][]} */
  const facts = [
    ["Protocol", kind.protocol],
    ["Carries", bytes(flight.carried)],
    ["Sent", `${time(flight.start)}, by ${from.name}`],
    ["Arrives", `${time(flight.start + flight.length)}, for ${to.name}`],
    ...ifAny("Lost to contention", flight.contention),
    ...ifAny("Unread for", flight.unread),
    ...ifAny("Unexpected for", flight.unmatched),
    ["Tag", kind.isCollective ? "a collective's" : String(flight.tag)],
    ["Send", sourceLine(run, flight.line)],
  ];
  if (flight.unmatched < 0) facts.push(["Receive", "none ever matched it"]);
  const term = run.packetTerms.find(({ name }) => name === kind.packet);
  if (term) facts.unshift(["", term.meaning]);
  const name = term ? `${term.name} (${term.inFull})` : kind.packet;
  return { title: `${name}: rank ${from.rank} → rank ${to.rank}`, facts };
}
