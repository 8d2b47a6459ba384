import { button, card, checkbox, element, note, swatch } from "../common/dom.js";
import { count, time } from "../common/format.js";
import { colour } from "../common/theme.js";
import { arrowAt, arrowsInView, describeFlight, drawArrows, mostArrows } from "./arrows.js";
import { sourceLine } from "./data.js";
import { drawCriticalPath, drawLane, drawLaneName } from "./lane_drawing.js";
import { Lanes } from "./lanes.js";
import { showNavigator } from "./overview.js";
import { drawTimeGrid, drawTimeLabels, gutter, timeSurface, withinPlot } from "./time_view.js";

/** @typedef {import("./data.js").Run} Run */
/** @typedef {import("./page.js").Scene} Scene */

const tallestFrame = 540;

/**
 * @param {Run} run
 * @param {import("./lanes.js").Lane} lane
 * @param {number} moment
 * @returns {import("../common/tooltip.js").Tip}
 */
function describeLane(run, lane, moment) {
  /** @type {(item: { start: number, length: number }) => boolean} */
  const isThen = ({ start, length }) => moment >= start && moment <= start + length;
  const { actor } = lane;
  const title = actor.isMain ? actor.name : `${actor.name} of rank ${actor.rank}`;
  /** @type {[string, string][]} */
  const facts = [["Node", lane.host]];
  if (moment >= lane.diesAt) return { title, facts: [...facts, ["Died at", time(lane.diesAt)]] };
  const call = lane.calls.find((each) => isThen(each) || (each.isStuck && moment >= each.start));
  if (call) {
    facts.push(
      [call.isStuck ? "Stuck in" : "Call", run.timeline.callTexts[call.text]],
      ["At", sourceLine(run, call.line)],
    );
    if (!call.isStuck) facts.push(["Takes", `${time(call.length)}, from ${time(call.start)}`]);
  }
  const span = lane.spans.find(isThen);
  if (span) {
    const { label, meaning } = run.reasons[span.reason];
    facts.push([label, `${time(span.length)}, from ${time(span.start)}`], ["", meaning]);
  }
  if (actor.isNic) {
    facts.push(
      ["Payloads going out", count(lane.outgoing.filter(isThen).length)],
      ["Coming in", count(lane.incoming.filter(isThen).length)],
    );
  }
  return { title, facts };
}

/** @param {Run} run */
function legendOf({ reasons, activity, timeline }) {
  const inLanes = new Set(timeline.spans.map((span) => span.reason));
  const used = reasons.filter((_, i) => inLanes.has(i) || activity.means.some((m) => m[i] > 0));
  const legend = element(
    "div",
    { class: "legend" },
    ...used.map((reason) => swatch(reason.colour, reason.label, reason.meaning)),
  );
  if (timeline.path.length > 0) {
    legend.append(element("span", { class: "swatch line" }, element("i"), "critical path"));
  }
  legend.append(element("span", { class: "swatch dots" }, element("i"), "unread or unmatched"));
  return legend;
}

/** The lanes of the ranks and their NICs, in a frame that scrolls. */
class LaneView {
  /**
   * @param {HTMLElement} parent
   * @param {Scene} scene
   */
  constructor(parent, scene) {
    this.scene = scene;
    this.lanes = new Lanes(scene.run.timeline);
    this.path = scene.run.timeline.path.map((p) => ({ ...p, y: this.lanes.middleOf(p.actor) }));
    this.shows = { arrows: true, path: true };
    /** @type {import("./arrows.js").Arrow[]} */
    this.arrows = [];

    const height = Math.min(tallestFrame, this.lanes.height);
    const frame = parent.appendChild(element("div", { class: "lanes" }));
    this.surface = timeSurface(frame, "Timeline of ranks and NICs", scene.view, height, (pen, x) =>
      this.draw(pen, x),
    );
    this.scroller = frame.appendChild(element("div", { class: "scroller" }, element("div")));
    /** @type {HTMLElement} */ (this.scroller.firstChild).style.height = `${this.lanes.height}px`;
    this.scroller.hidden = this.lanes.height <= height;
    this.status = element("span", { class: "status" });

    this.scroller.addEventListener("scroll", () => this.surface.redraw());
    // D3 keeps the mouse's events of a drag to itself.
    this.surface.canvas.addEventListener("pointermove", (event) => {
      if (event.buttons === 1) this.scroller.scrollTop -= event.movementY;
    });
    this.surface.onPointer(
      (x, y) => this.targetAt(x, y),
      () => scene.selection.set(),
    );
    scene.selection.onChange(() => this.surface.redraw());
  }

  /**
   * @param {import("../common/surface.js").Pen} pen
   * @param {import("./time_view.js").TimeScale} x
   */
  draw(pen, x) {
    const {
      run,
      selection: { choice },
    } = this.scene;
    const { width, height } = this.surface;
    const top = this.scroller.scrollTop;
    const inView = this.lanes.all.filter((l) => l.top + l.height > top && l.top < top + height);
    const arrows = this.shows.arrows
      ? arrowsInView(run, this.lanes, x, { width, top, bottom: top + height }, choice)
      : [];
    this.arrows = arrows.length <= mostArrows ? arrows : [];
    this.status.textContent =
      arrows.length > mostArrows
        ? `${count(arrows.length)} packets are in view: zoom in or choose a rank to see them.`
        : choice
          ? `Packets of ${choice.label} only.`
          : "";

    drawTimeGrid(pen, x, height);
    withinPlot(pen, () => {
      pen.translate(0, -top);
      for (const lane of inView) drawLane(pen, run, lane, x);
      if (this.shows.path) drawCriticalPath(pen, this.path, x);
      drawArrows(pen, run, this.arrows);
      pen.fillStyle = `${colour("card")}c0`;
      const { from, until } = run.timeline;
      pen.fillRect(0, top, Math.max(0, x(from)), height);
      if (until < run.end) pen.fillRect(Math.max(0, x(until)), top, width, height);
    });
    pen.translate(0, -top);
    for (const lane of inView) drawLaneName(pen, lane, !!choice && choice.rank === lane.actor.rank);
  }

  /**
   * @param {number} x
   * @param {number} yInFrame
   * @returns {import("../common/surface.js").Target | undefined}
   */
  targetAt(x, yInFrame) {
    const { run, view, selection } = this.scene;
    const y = yInFrame + this.scroller.scrollTop;
    const arrow = x >= gutter && arrowAt(this.arrows, x, y);
    if (arrow) {
      const [from, to] = [arrow.flight.from, arrow.flight.to].map(
        (a) => run.timeline.actors[a].rank,
      );
      const choose = () =>
        selection.choosePairs(
          `ranks ${from} and ${to}`,
          (a, b) => (a === from && b === to) || (a === to && b === from),
        );
      return { ...describeFlight(run, arrow.flight), choose };
    }
    const lane = this.lanes.at(y);
    const moment = x < gutter ? -1 : view.scale(this.surface.width).invert(x);
    return (
      lane && {
        ...describeLane(run, lane, moment),
        choose: () => selection.chooseRank(lane.actor.rank),
      }
    );
  }
}

/**
 * @param {HTMLElement} parent
 * @param {Scene} scene
 */
export function showTimeline(parent, scene) {
  const { run, view } = scene;
  /** @type {(text: string, part: "arrows" | "path") => HTMLElement} */
  const toggle = (text, part) =>
    checkbox(text, true, (isOn) => {
      lanes.shows[part] = isOn;
      lanes.surface.redraw();
    });
  const box = card(
    parent,
    "timeline",
    "Timeline",
    toggle("Packets", "arrows"),
    toggle("Critical path", "path"),
    button("+", () => view.zoom(2)),
    button("−", () => view.zoom(0.5)),
    button("All", () => view.show(0, view.end)),
  );

  showNavigator(box, scene);
  timeSurface(box, "Time axis", view, 22, (pen, x) => drawTimeLabels(pen, x, 13));
  const lanes = new LaneView(box, scene);

  const range = element("output");
  const showRange = () => {
    range.value = `${time(view.from, 6)} to ${time(view.until, 6)}`;
  };
  view.onChange(showRange);
  showRange();
  box.append(
    legendOf(run),
    element(
      "p",
      { class: "note" },
      range,
      ". Scroll to zoom, drag to move, click a rank or a packet to choose it. ",
      lanes.status,
    ),
  );
  const { extent, pathStride } = run.timeline;
  if (extent) box.append(note(`In detail: ${extent}. Choose with --show-ranks and --window.`));
  if (pathStride > 1) box.append(note(`The critical path has one corner in ${count(pathStride)}.`));
}
