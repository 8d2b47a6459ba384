import { time } from "../../common/format.js";
import { onGestures } from "../../common/gestures.js";
import { Surface, write } from "../../common/surface.js";
import { colour } from "../../common/theme.js";
import { hideTip } from "../../common/tooltip.js";

/** @typedef {import("../../common/surface.js").Pen} Pen */
/** @typedef {((time: number) => number) & { invert: (x: number) => number }} TimeScale */

/** Room for the labels on the left of every view of time. */
export const gutter = 84;
export const rightMargin = 10;
const shortestView = 100;

/** The stretch of time that all views of all runs show. */
export class TimeView {
  /** @param {number} end */
  constructor(end) {
    this.end = Math.max(end, shortestView);
    this.from = 0;
    this.until = this.end;
    /** @type {(() => void)[]} */
    this.listeners = [];
  }

  /** @param {() => void} listener */
  onChange(listener) {
    this.listeners.push(listener);
  }

  /**
   * @param {number} from
   * @param {number} until
   */
  show(from, until) {
    const length = Math.min(this.end, Math.max(shortestView, until - from));
    this.from = Math.max(0, Math.min(from, this.end - length));
    this.until = this.from + length;
    hideTip();
    for (const listener of this.listeners) listener();
  }

  /**
   * @param {number} factor
   * @param {number} fixed the moment that stays in its place
   */
  zoom(factor, fixed = (this.from + this.until) / 2) {
    const by = Math.min(factor, (this.until - this.from) / shortestView);
    this.show(fixed - (fixed - this.from) / by, fixed + (this.until - fixed) / by);
  }

  /** @param {number} by */
  move(by) {
    this.show(this.from + by, this.until + by);
  }

  /** @param {number} moment */
  centre(moment) {
    this.move(moment - (this.from + this.until) / 2);
  }

  /** @param {number} moment */
  reveal(moment) {
    if (moment < this.from || moment > this.until) this.centre(moment);
  }

  /** The keys that move the view. */
  keys() {
    return {
      ArrowLeft: () => this.move((this.from - this.until) / 5),
      ArrowRight: () => this.move((this.until - this.from) / 5),
      Home: () => this.move(-this.end),
      End: () => this.move(this.end),
      "+": () => this.zoom(2),
      "=": () => this.zoom(2),
      "-": () => this.zoom(0.5),
      0: () => this.show(0, this.end),
    };
  }

  /**
   * @param {number} width
   * @returns {TimeScale}
   */
  scale(width) {
    return d3.scaleLinear([this.from, this.until], [gutter, width - rightMargin]);
  }
}

export const timeKeysHint = "← → move · + − zoom · 0 all";

/**
 * A surface that follows the view, and moves it by drag, pinch and Ctrl with the wheel.
 * @param {HTMLElement} parent
 * @param {string} description
 * @param {TimeView} view
 * @param {number} height
 * @param {(pen: Pen, x: TimeScale) => void} draw
 * @param {(pixels: number) => void} scrollDown for one that has more than it shows
 */
export function timeSurface(parent, description, view, height, draw, scrollDown = () => {}) {
  /** @type {Surface} */
  const surface = new Surface(
    parent,
    description,
    () => height,
    (pen) => draw(pen, view.scale(surface.width)),
  );
  /** @type {(spot: { x: number }) => number} */
  const momentAt = ({ x }) => view.scale(surface.width).invert(x);
  onGestures(surface.canvas, {
    drag(from, to) {
      view.move(momentAt(from) - momentAt(to));
      scrollDown(from.y - to.y);
    },
    zoom: (factor, at) => view.zoom(factor, momentAt(at)),
  });
  view.onChange(() => surface.redraw());
  return surface;
}

/** The keyboard's place in time. */
export class TimeCursor {
  /** @param {TimeView} view */
  constructor(view) {
    this.view = view;
    this.moment = -1;
  }

  /**
   * Goes to the next of the moments or to the one before, or else to the first in view.
   * @param {number[]} moments rising
   * @param {-1 | 0 | 1} direction
   */
  step(moments, direction) {
    const { from, until } = this.view;
    const { moment } = this;
    let next = d3.bisectLeft(moments, from);
    if (moment >= from && moment <= until) {
      next =
        direction > 0
          ? d3.bisectRight(moments, moment)
          : d3.bisectLeft(moments, moment) + direction;
    }
    this.moment = moments[Math.max(0, Math.min(moments.length - 1, next))] ?? from;
    this.view.reveal(this.moment);
    return this.moment;
  }
}

/**
 * @param {any} x a TimeScale
 * @returns {number[]}
 */
function ticksOf(x) {
  return x.ticks(Math.max(2, (x.range()[1] - gutter) / 110));
}

/**
 * @param {Pen} pen
 * @param {TimeScale} x
 * @param {number} height
 */
export function drawTimeGrid(pen, x, height) {
  pen.fillStyle = colour("rule");
  for (const tick of ticksOf(x)) pen.fillRect(Math.round(x(tick)), 0, 1, height);
}

/**
 * @param {Pen} pen
 * @param {TimeScale} x
 * @param {number} y
 */
export function drawTimeLabels(pen, x, y) {
  const ticks = ticksOf(x);
  const right = pen.canvas.clientWidth;
  let free = 0;
  for (const tick of ticks) {
    // Deep in a zoom, ticks differ only in their last digits.
    const text = time(tick, 13);
    const half = pen.measureText(text).width / 2;
    const middle = Math.min(x(tick), right - half);
    if (middle - half < free) continue;
    write(pen, text, middle, y, "center");
    free = middle + half + 8;
  }
}

/**
 * Keeps what `draw` does out of the margins.
 * @param {Pen} pen
 * @param {() => void} draw
 */
export function withinPlot(pen, draw) {
  pen.save();
  pen.beginPath();
  pen.rect(gutter, 0, pen.canvas.clientWidth - gutter - rightMargin, pen.canvas.clientHeight);
  pen.clip();
  draw();
  pen.restore();
}
