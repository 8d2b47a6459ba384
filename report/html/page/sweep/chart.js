import { element, swatch } from "../common/dom.js";
import { count, seconds } from "../common/format.js";
import { addTips, drawAxis, drawAxisTitle, logTicks, plot } from "../common/plot.js";
import { describe, groupBy } from "./points.js";

/** @typedef {import("./points.js").Axis} Axis */
/** @typedef {import("./points.js").Point} Point */
/** @typedef {{ name: string, colour: string, points: Point[] }} Series */

/**
 * What the charts of a page have in common.
 * @typedef {object} Frame
 * @property {Axis} across
 * @property {Axis[]} axes all that a tip names
 * @property {[number, number]} times the least and the most
 * @property {boolean} isLogarithmic
 * @property {(point: Point) => boolean} isCurrent
 * @property {(point: Point) => void} choose
 */

const dotRadius = 4;
const dotRoom = 2 * dotRadius + 1;

/** @type {(point: Point) => boolean} */
const hasTime = (point) => point.time !== undefined;

/**
 * A series for each value of the axes. Every chart of a sweep has the same ones, in the same order.
 * @param {Point[]} points
 * @param {Axis[]} axes
 * @returns {Series[]}
 */
export function seriesOf(points, axes) {
  const groups = groupBy(points, axes);
  const colours =
    groups.length <= 10
      ? d3.schemeTableau10
      : d3.quantize(d3.interpolateTurbo, groups.length + 2).slice(1);
  return groups.map(([name, own], i) => ({ name, colour: colours[i], points: own }));
}

/** @param {Series[]} series */
export function legendOf(series) {
  const named = series.filter(({ name }) => name);
  return element("div", { class: "legend" }, ...named.map((s) => swatch(s.colour, s.name)));
}

/**
 * @param {Element} parent
 * @param {Frame["isCurrent"]} isCurrent
 */
export function markCurrent(parent, isCurrent) {
  d3.select(parent).selectAll(".point").classed("current", isCurrent);
}

/**
 * How far each mark must step aside, so that none hides another where curves meet.
 * @param {Point[]} points
 * @param {(point: Point) => number} x
 * @param {(point: Point) => number} y
 */
function sidesteps(points, x, y) {
  /** @type {Point[][]} */
  const crowds = [];
  [...points]
    .sort((a, b) => x(a) - x(b) || y(a) - y(b))
    .forEach((point, i, all) => {
      const isNear = i > 0 && x(point) === x(all[i - 1]) && y(point) - y(all[i - 1]) < dotRoom;
      if (isNear) crowds[crowds.length - 1].push(point);
      else crowds.push([point]);
    });
  /** @type {Map<Point, number>} */
  const steps = new Map();
  for (const crowd of crowds) {
    // A large crowd must not spread to where it would be read as another value.
    const step = Math.min(dotRoom, (5 * dotRoom) / crowd.length);
    crowd.forEach((point, i) => steps.set(point, step * (i - (crowd.length - 1) / 2)));
  }
  return steps;
}

/**
 * The scale of an axis's values, by their text, and its title. Numbers that grow by factors get a
 * logarithmic scale. If two would collide, as 4096 and 4097 do, all are spaced evenly.
 * @param {Axis} axis
 * @param {[number, number]} range
 * @returns {{ x: (value: string) => number, title: string }}
 */
function scaleAcross({ key, values, numbers }, [left, right]) {
  if (!numbers || numbers.length < 2) {
    return { x: d3.scalePoint(values, [left, right]).padding(0.5), title: key };
  }
  const range = [left + 16, right - 16];
  const inOrder = [...new Set(numbers)].sort(d3.ascending);
  const [least, most] = d3.extent(numbers);
  const growsByFactors = least > 0 && d3.median(numbers) < least + (most - least) * 0.4;
  const toScale = (growsByFactors ? d3.scaleLog : d3.scaleLinear)([least, most], range);
  const evenly = d3.scalePoint(inOrder, range);
  const leastGap = d3.min(inOrder.slice(1).map((next, i) => toScale(next) - toScale(inOrder[i])));
  // Where the values are merely many, even spacing would gain nothing.
  const collide = leastGap < Math.min(dotRoom, evenly.step() / 3);
  const scale = collide ? evenly : toScale;
  const positions = new Map(values.map((value, i) => [value, scale(numbers[i])]));
  return { x: (value) => positions.get(value), title: collide ? `${key} (not to scale)` : key };
}

/**
 * Labels as many values as have room, or slants them all if they are names.
 * @param {any} svg
 * @param {Axis} axis
 * @param {(value: string) => number} x
 * @param {number} y
 * @param {number} width
 */
function drawValues(svg, axis, x, y, width) {
  const room = 6.5 * d3.max(axis.values, (/** @type {string} */ value) => value.length) + 10;
  const isSlanted = !axis.numbers && room * axis.values.length > width;
  let free = -Infinity;
  const labelled = [...axis.values]
    .sort((a, b) => x(a) - x(b))
    .filter((value) => {
      if (x(value) < free) return false;
      free = x(value) + (isSlanted ? 14 : room);
      return true;
    });
  svg
    .append("g")
    .attr("class", "axis")
    .selectAll("text")
    .data(labelled)
    .join("text")
    .text(String)
    .attr("text-anchor", isSlanted ? "end" : "middle")
    .attr(
      "transform",
      (/** @type {string} */ value) =>
        `translate(${x(value)},${y + 17}) rotate(${isSlanted ? -30 : 0})`,
    );
  return isSlanted ? 24 + Math.min(110, room / 2) : 24;
}

/**
 * @param {Frame} frame
 * @param {Point} point
 * @returns {import("../common/tooltip.js").Tip}
 */
function describePoint({ axes }, { settings, time, low, high, times, failures, notes }) {
  /** @type {[string, string][]} */
  const facts = [];
  if (time !== undefined) facts.push([times.length > 1 ? "Mean time" : "Time", seconds(time)]);
  if (low !== undefined) {
    facts.push(
      ["95% interval", `${seconds(low)} to ${seconds(Number(high))}`],
      ["Seeds", count(times.length)],
    );
  }
  if (failures.length > 0) facts.push([`${count(failures.length)} did not finish`, failures[0]]);
  for (const { text } of notes) facts.push(["Note", text]);
  return { title: describe(axes, settings), facts };
}

/**
 * @param {any} group
 * @param {Point[]} points
 * @param {(point: Point) => number} x
 * @param {(time: number | undefined) => number} y
 */
function drawCurve(group, points, x, y) {
  const inOrder = [...points].sort((a, b) => x(a) - x(b));
  group
    .append("path")
    .attr("class", "interval")
    .attr(
      "d",
      d3
        .area()
        .x(x)
        .y0((/** @type {Point} */ p) => y(p.low))
        .y1((/** @type {Point} */ p) => y(p.high))
        .defined((/** @type {Point} */ p) => p.low !== undefined)(inOrder),
    );
  group
    .append("path")
    .attr("class", "curve")
    .attr(
      "d",
      d3
        .line()
        .x(x)
        .y((/** @type {Point} */ p) => y(p.time))
        .defined(hasTime)(inOrder),
    );
}

/**
 * @param {any} group
 * @param {Frame} frame
 * @param {Point[]} points
 * @param {(point: Point) => number} x
 * @param {(time: number | undefined) => number} y
 */
function drawMarks(group, frame, points, x, y) {
  const marks = group
    .selectAll("g")
    .data(points)
    .join("g")
    .attr("class", "point")
    .classed("marked", (/** @type {Point} */ p) => p.notes.length > 0)
    .classed("current", frame.isCurrent)
    .on("click", frame.choose)
    .attr("transform", (/** @type {Point} */ p) => `translate(${x(p)},0)`);
  addTips(marks, (/** @type {Point} */ point) => describePoint(frame, point));
  marks
    .filter((/** @type {Point} */ p) => p.low !== undefined)
    .append("path")
    .attr("class", "error-bar")
    .attr("d", (/** @type {Point} */ p) => `M-4,${y(p.low)}h8m-4,0V${y(p.high)}m-4,0h8`);
  marks
    .filter(hasTime)
    .append("circle")
    .attr("r", dotRadius)
    .attr("cy", (/** @type {Point} */ p) => y(p.time));
  marks
    .filter((/** @type {Point} */ p) => p.failures.length > 0)
    .append("text")
    .attr("class", "failure")
    .attr("y", 10)
    .text("✕");
}

/**
 * @param {HTMLElement} parent
 * @param {Frame} frame
 * @param {Series[]} series
 */
export function showChart(parent, frame, series) {
  const {
    across,
    times: [least, most],
    isLogarithmic,
  } = frame;
  plot(parent, `Time against ${across.key}`, (svg, width) => {
    const [left, right, top] = [76, width - 12, 22];
    const bottom = top + Math.min(400, 0.55 * width);
    const y = (
      isLogarithmic
        ? d3.scaleLog([least / 1.2, most * 1.2], [bottom, top])
        : d3.scaleLinear([0, most || 1e-6], [bottom, top]).nice()
    ).clamp(true);
    drawAxis(
      svg,
      d3
        .axisLeft(y)
        .tickValues(isLogarithmic ? logTicks(y) : y.ticks(6))
        .tickFormat(seconds),
      [left, 0],
      right - left,
    );
    drawAxisTitle(svg, "time", 12, (top + bottom) / 2, -90);
    const { x, title } = scaleAcross(across, [left, right]);
    const height = bottom + drawValues(svg, across, x, bottom, right - left) + 24;
    drawAxisTitle(svg, title, (left + right) / 2, height - 8);

    /** @type {(point: Point) => number} */
    const xOf = (point) => x(point.settings[across.key]);
    /** @type {(time: number | undefined) => number} */
    const yOf = (time) => y(Math.max(y.domain()[0], Number(time)));
    /** @type {(colour: string) => any} */
    const layer = (colour) => svg.append("g").attr("class", "series").style("color", colour);
    // Names have no order to draw a line in.
    if (across.numbers) {
      for (const { colour, points } of series) drawCurve(layer(colour), points, xOf, yOf);
    }
    const steps = sidesteps(
      series.flatMap(({ points }) => points),
      xOf,
      (point) => (hasTime(point) ? yOf(point.time) : 0),
    );
    for (const { colour, points } of series) {
      drawMarks(layer(colour), frame, points, (p) => xOf(p) + Number(steps.get(p)), yOf);
    }
    return height;
  });
}
