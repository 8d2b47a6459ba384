import { element } from "../../common/dom.js";
import { count } from "../../common/format.js";
import { stepped } from "../../common/gestures.js";
import { colour } from "../../common/theme.js";
import { arrowAt, arrowsInView, describeFlight, drawArrows, mostArrows } from "./arrows.js";
import { drawCriticalPath, drawLane, drawLaneName } from "./lane_drawing.js";
import { describeLane } from "./lane_tips.js";
import { drawTimeGrid, gutter, timeKeysHint, timeSurface, withinPlot } from "./time_view.js";

/** @typedef {import("../data.js").Flight} Flight */
/** @typedef {import("./lanes.js").Lane} Lane */
/** @typedef {import("../page.js").Scene} Scene */
/** @typedef {import("../../common/surface.js").Target} Target */

/**
 * Where the keyboard stops on a lane: in a stretch of its time, or where a packet leaves.
 * @typedef {{ moment: number, flight?: Flight }} Stop
 */

const tallestFrame = 540;

/** The lanes of the ranks and their NICs, in a frame that scrolls. */
export class LaneView {
  /**
   * @param {HTMLElement} parent
   * @param {Scene} scene
   */
  constructor(parent, scene) {
    this.scene = scene;
    this.lanes = scene.lanes;
    this.path = scene.run.timeline.path.map((p) => ({ ...p, y: this.lanes.middleOf(p.actor) }));
    this.shows = { arrows: true, path: true };
    /** @type {import("./arrows.js").Arrow[]} */
    this.arrows = [];

    const height = Math.min(tallestFrame, this.lanes.height);
    const frame = parent.appendChild(element("div", { class: "lanes" }));
    this.surface = timeSurface(
      frame,
      "Timeline of ranks and NICs",
      scene.view,
      height,
      (pen, x) => this.draw(pen, x),
      (pixels) => this.scroller.scrollBy(0, pixels),
    );
    this.listenToKeys();
    /** @type {HTMLElement} */
    this.scroller = frame.appendChild(
      element("div", { class: "scroller", tabindex: "-1" }, element("div")),
    );
    /** @type {HTMLElement} */ (this.scroller.firstChild).style.height = `${this.lanes.height}px`;
    this.scroller.hidden = this.lanes.height <= height;
    this.status = element("span");

    this.scroller.addEventListener("scroll", () => this.surface.redraw());
    this.surface.onPointer(
      (x, y) => this.targetAt(x, y),
      () => scene.selection.set(),
    );
    scene.selection.onChange(() => this.surface.redraw());
    scene.spotlight.onChange((main) => {
      this.surface.redraw();
      if (!main || !this.lanes.has(main)) return;
      for (const actor of [main.from, main.to]) this.scrollTo(Number(this.lanes.middleOf(actor)));
      frame.scrollIntoView({ block: "nearest" });
    });
  }

  /** @param {number} y */
  scrollTo(y) {
    const margin = 20;
    const lowest = y + margin - this.surface.height;
    this.scroller.scrollTop = Math.max(lowest, Math.min(y - margin, this.scroller.scrollTop));
  }

  /**
   * In order of time.
   * @param {Lane} lane
   * @returns {Stop[]}
   */
  stopsOn(lane) {
    const { run, selection } = this.scene;
    const { actors, flights } = run.timeline;
    /** @type {(flight: Flight) => boolean} */
    const isShown = ({ from, to }) =>
      this.shows.arrows && (selection.choice?.includes(actors[from].rank, actors[to].rank) ?? true);
    const stuck = lane.calls.filter((call) => call.isStuck);
    return [
      ...lane.spans.map(({ start, length }) => ({ moment: start + length / 2 })),
      ...stuck.map(({ start, length }) => ({ moment: start + length })),
      ...flights
        .filter((flight) => flight.from === lane.index && isShown(flight))
        .map((flight) => ({ moment: flight.start, flight })),
    ].sort((a, b) => a.moment - b.moment);
  }

  listenToKeys() {
    const { view } = this.scene;
    // Between two stops, the position ends in a half.
    let [row, position, moment] = [0, 0, -1];
    /** @type {(along: number, down: number) => () => void} */
    const step = (along, down) => () => {
      row = stepped(row, moment < 0 ? 0 : down, this.lanes.all.length);
      const lane = this.lanes.all[row];
      const stops = this.stopsOn(lane);
      const isInView = moment >= view.from && moment <= view.until;
      if (!isInView) moment = along > 0 ? view.from : (view.from + view.until) / 2;
      if (!isInView || down !== 0) position = stops.filter((s) => s.moment < moment).length - 0.5;
      if (along !== 0) {
        position = stepped(
          along > 0 ? Math.floor(position) : Math.ceil(position),
          along,
          stops.length,
        );
      }
      const stop = stops[position] ?? { moment };
      view.reveal((moment = stop.moment));
      const y = lane.top + lane.height / 2;
      this.scrollTo(y);
      this.surface.pointAt(
        view.scale(this.surface.width)(moment),
        y - this.scroller.scrollTop,
        stop.flight ? this.flightTarget(stop.flight) : this.laneTarget(lane, moment),
      );
    };
    this.surface.onKeys(`${timeKeysHint} · ↑ ↓ rows · N P next, previous · Enter choose`, {
      ...view.keys(),
      n: step(1, 0),
      p: step(-1, 0),
      ArrowDown: step(0, 1),
      ArrowUp: step(0, -1),
    });
  }

  /**
   * What the picture leaves out just now.
   * @param {Lane[]} inView
   * @param {number} packets
   */
  describeView(inView, packets) {
    const { choice } = this.scene.selection;
    const sentences = [];
    if (!this.scroller.hidden) {
      const [first, last] = [inView[0], inView[inView.length - 1]].map((lane) => lane.actor.rank);
      sentences.push(`Ranks ${first} to ${last}; the bar on the right scrolls to the others.`);
    }
    if (packets > mostArrows) {
      sentences.push(
        `${count(packets)} packets are in view: zoom in or choose a rank to see them.`,
      );
    } else if (choice) {
      const whose = choice.link === undefined ? "" : "the pairs that send over ";
      sentences.push(`Packets of ${whose}${choice.label} only.`);
    }
    return sentences.join(" ");
  }

  /**
   * @param {import("../../common/surface.js").Pen} pen
   * @param {import("./time_view.js").TimeScale} x
   */
  draw(pen, x) {
    const {
      run,
      spotlight,
      selection: { choice },
    } = this.scene;
    const { width, height } = this.surface;
    const top = this.scroller.scrollTop;
    const inView = this.lanes.all.filter((l) => l.top + l.height > top && l.top < top + height);
    const arrows = this.shows.arrows
      ? arrowsInView(run, this.lanes, x, { width, top, bottom: top + height }, choice)
      : [];
    this.arrows = arrows.length <= mostArrows ? arrows : [];
    this.status.textContent = this.describeView(inView, arrows.length);

    drawTimeGrid(pen, x, height);
    withinPlot(pen, () => {
      pen.translate(0, -top);
      for (const lane of inView) drawLane(pen, run, lane, x);
      if (this.shows.path) drawCriticalPath(pen, this.path, x);
      spotlight.draw(pen, x, (actor) => this.lanes.byActor[actor]);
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
   * @param {Flight} flight
   * @returns {Target}
   */
  flightTarget(flight) {
    const { run, selection } = this.scene;
    const [from, to] = [flight.from, flight.to].map((actor) => run.timeline.actors[actor].rank);
    const choose = () =>
      selection.choosePairs(
        `rank ${from} ↔ rank ${to}`,
        (a, b) => (a === from && b === to) || (a === to && b === from),
      );
    return { ...describeFlight(run, flight), choose };
  }

  /**
   * @param {Lane} lane
   * @param {number} moment
   * @returns {Target}
   */
  laneTarget(lane, moment) {
    const { run, selection } = this.scene;
    return {
      ...describeLane(run, lane, moment),
      choose: () => selection.chooseRank(lane.actor.rank),
    };
  }

  /**
   * @param {number} x
   * @param {number} yInFrame
   */
  targetAt(x, yInFrame) {
    const y = yInFrame + this.scroller.scrollTop;
    const arrow = x >= gutter && arrowAt(this.arrows, x, y);
    if (arrow) return this.flightTarget(arrow.flight);
    const lane = this.lanes.at(y);
    const moment = x < gutter ? -1 : this.scene.view.scale(this.surface.width).invert(x);
    return lane && this.laneTarget(lane, moment);
  }
}
