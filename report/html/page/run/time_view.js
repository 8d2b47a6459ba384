import { time } from "../common/format.js";
import { Surface, write } from "../common/surface.js";
import { colour } from "../common/theme.js";

/** @typedef {import("../common/surface.js").Pen} Pen */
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
    for (const listener of this.listeners) listener();
  }

  /** @param {number} factor */
  zoom(factor) {
    const middle = (this.from + this.until) / 2;
    const half = (this.until - this.from) / 2 / factor;
    this.show(middle - half, middle + half);
  }

  /**
   * @param {number} width
   * @returns {TimeScale}
   */
  scale(width) {
    return d3.scaleLinear([this.from, this.until], [gutter, width - rightMargin]);
  }
}

/**
 * A surface that follows the view, and moves it by wheel, drag and pinch.
 * @param {HTMLElement} parent
 * @param {string} description
 * @param {TimeView} view
 * @param {number} height
 * @param {(pen: Pen, x: TimeScale) => void} draw
 */
export function timeSurface(parent, description, view, height, draw) {
  const zoom = d3.zoom().scaleExtent([1, view.end / shortestView]);
  const surface = new Surface(
    parent,
    description,
    () => height,
    (pen) => {
      // D3 keeps a transform on each canvas, which must follow what other views have done.
      const extent = [
        [gutter, 0],
        [surface.width - rightMargin, height],
      ];
      const k = view.end / (view.until - view.from);
      const transform = d3.zoomIdentity.translate(gutter - k * whole()(view.from), 0).scale(k);
      zoom.extent(extent).translateExtent([
        [gutter, -Infinity],
        [extent[1][0], Infinity],
      ]);
      d3.select(surface.canvas).property("__zoom", transform);
      draw(pen, view.scale(surface.width));
    },
  );
  /** @type {() => TimeScale} */
  const whole = () => d3.scaleLinear([0, view.end], [gutter, surface.width - rightMargin]);
  d3.select(surface.canvas).call(
    zoom.on("zoom", () => {
      const [from, until] = d3.event.transform.rescaleX(whole()).domain();
      view.show(from, until);
    }),
  );
  view.onChange(() => surface.redraw());
  return surface;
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
  for (const tick of ticks) {
    // Deep in a zoom, ticks differ only in their last digits.
    const text = time(tick, 13);
    write(pen, text, Math.min(x(tick), right - pen.measureText(text).width / 2), y, "center");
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
