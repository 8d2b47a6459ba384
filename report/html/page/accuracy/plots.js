import { seconds, signedPercent } from "../common/format.js";
import { addTips, drawAxis, drawAxisTitle, logTicks, plot } from "../common/plot.js";

/**
 * Times are in seconds. `low` and `high` bound the measurement's noise.
 * @typedef {object} Case
 * @property {string} name
 * @property {number} measured
 * @property {number} low
 * @property {number} high
 * @property {boolean} hasNoise it is known
 * @property {number} predicted
 * @property {number} error
 */

/**
 * Where the prediction lies.
 * @param {Case} item
 */
export function verdictOn({ hasNoise, low, high, predicted }) {
  if (!hasNoise) return "unknown";
  return predicted >= low && predicted <= high ? "within" : "beyond";
}

/**
 * Gives the marks tips, and lights up a case in both plots at once.
 * @param {any} marks
 */
function link(marks) {
  marks
    .attr("class", (/** @type {Case} */ c) => `case ${verdictOn(c)}`)
    .on("mouseenter", (/** @type {Case} */ item) =>
      d3.selectAll(".case").classed("lit", (/** @type {Case} */ other) => other === item),
    )
    .on("mouseleave", () => d3.selectAll(".case").classed("lit", false));
  addTips(marks, (/** @type {Case} */ item) => ({
    title: item.name,
    facts: [
      ["Measured", seconds(item.measured)],
      ["Noise", item.hasNoise ? `${seconds(item.low)} to ${seconds(item.high)}` : "not known"],
      ["Predicted", seconds(item.predicted)],
      ["Error", signedPercent(item.error)],
    ],
  }));
}

/**
 * Predicted against measured, on logarithmic axes.
 * @param {HTMLElement} parent
 * @param {Case[]} cases
 */
export function showScatter(parent, cases) {
  const times = cases.flatMap((c) => [c.low, c.high, c.measured, c.predicted]).filter((t) => t > 0);
  const domain = times.length > 0 ? [d3.min(times) / 1.5, d3.max(times) * 1.5] : [1e-9, 1e-6];
  plot(parent, "Predicted against measured time", (svg, width) => {
    const [left, top] = [68, 10];
    const side = Math.min(width - left - 16, 520);
    const x = d3.scaleLog(domain, [left, left + side]).clamp(true);
    const y = d3.scaleLog(domain, [top + side, top]).clamp(true);
    const ticks = logTicks(x);
    drawAxis(svg, d3.axisBottom(x).tickValues(ticks).tickFormat(seconds), [0, top + side], side);
    drawAxis(svg, d3.axisLeft(y).tickValues(ticks).tickFormat(seconds), [left, 0], side);
    drawAxisTitle(svg, "measured", left + side / 2, top + side + 40);
    drawAxisTitle(svg, "predicted", 12, top + side / 2, -90);

    const [least, most] = domain;
    const band = [
      [least, least],
      [least, 1.1 * least],
      [most / 1.1, most],
      [most, most],
      [most, 0.9 * most],
      [least / 0.9, least],
    ];
    svg
      .append("polygon")
      .attr("class", "band")
      .attr(
        "points",
        band.map(([a, b]) => [x(a), y(b)]),
      );
    svg
      .append("path")
      .attr("class", "exact")
      .attr("d", `M${left},${top + side}l${side},${-side}`);

    const marks = svg.append("g").selectAll("g").data(cases).join("g").call(link);
    /** @type {(scale: any, time: number) => number} */
    const at = (scale, time) => scale(Math.max(least, time));
    marks
      .append("path")
      .attr("class", "whisker")
      .attr(
        "d",
        (/** @type {Case} */ c) => `M${at(x, c.low)},${at(y, c.predicted)}H${at(x, c.high)}`,
      );
    marks
      .append("circle")
      .attr("r", 4)
      .attr("cx", (/** @type {Case} */ c) => at(x, c.measured))
      .attr("cy", (/** @type {Case} */ c) => at(y, c.predicted));
    return top + side + 50;
  });
}

/**
 * Breaks a text into lines of at most `letters`, between words where it can.
 * @param {string} text
 * @param {number} letters
 */
function wrapped(text, letters) {
  return [...text.matchAll(new RegExp(`\\S.{0,${letters - 1}}(?=\\s|$)|\\S{${letters}}`, "g"))].map(
    String,
  );
}

/**
 * A row for each case: its error as a dot, over a bar for the noise of its measurement.
 * @param {HTMLElement} parent
 * @param {Case[]} cases
 */
export function showErrors(parent, cases) {
  /** @type {(item: Case, time: number) => number} */
  const relative = ({ measured }, time) => (measured > 0 ? time / measured - 1 : 0);
  const reach =
    1.1 *
    Math.max(
      0.12,
      d3.max(cases, (/** @type {Case} */ c) => Math.abs(c.error)),
    );
  /** @type {(error: number) => string} */
  const asPercent = (error) => (error === 0 ? "0%" : signedPercent(error).replace(".0%", "%"));
  plot(parent, "The error of each case, and its noise", (svg, width) => {
    const [letterWidth, pitch, top, right] = [7, 20, 26, width - 62];
    // Names differ at their ends, so they are never cut: with no room beside, they go above.
    const nameWidth = 16 + letterWidth * Math.max(...cases.map(({ name }) => name.length));
    const isBeside = nameWidth <= 0.55 * width;
    const left = isBeside ? nameWidth : 22;
    const names = cases.map(({ name }) => wrapped(name, Math.floor(width / letterWidth) - 1));
    const heights = names.map((lines) => pitch * (isBeside ? 1 : lines.length + 1));
    const tops = heights.map((_, i) => top + d3.sum(heights.slice(0, i)));
    const height = d3.sum(heights);
    const x = d3.scaleLinear([-Math.min(1, reach), reach], [left, right]).clamp(true);
    drawAxis(
      svg,
      d3
        .axisTop(x)
        .ticks((right - left) / 60)
        .tickFormat(asPercent),
      [0, top],
      height,
    );
    svg
      .append("path")
      .attr("class", "exact")
      .attr("d", `M${x(0)},${top}v${height}`);

    const rows = svg
      .append("g")
      .selectAll("g")
      .data(cases)
      .join("g")
      .call(link)
      .attr(
        "transform",
        (/** @type {Case} */ _, /** @type {number} */ i) =>
          `translate(0,${tops[i] + heights[i] - pitch / 2})`,
      );
    rows
      .append("rect")
      .attr("class", "row")
      .attr("y", (/** @type {Case} */ _, /** @type {number} */ i) => pitch / 2 - heights[i])
      .attr("width", width)
      .attr("height", (/** @type {Case} */ _, /** @type {number} */ i) => heights[i]);
    rows
      .selectAll("text")
      .data((/** @type {Case} */ _, /** @type {number} */ i) =>
        names[i].map((text, line) => ({ text, y: (line + 1) * pitch - heights[i] })),
      )
      .join("text")
      .attr("class", "name halo")
      .attr("x", 4)
      .attr("y", (/** @type {{ y: number }} */ line) => line.y + (isBeside ? 0 : 4))
      .text((/** @type {{ text: string }} */ line) => line.text);
    rows
      .append("path")
      .attr("class", "noise")
      .attr(
        "d",
        (/** @type {Case} */ c) => `M${x(relative(c, c.low))},0H${x(relative(c, c.high))}`,
      );
    rows
      .append("circle")
      .attr("r", 4)
      .attr("cx", (/** @type {Case} */ c) => x(c.error));
    rows
      .append("text")
      .attr("x", width - 4)
      .attr("text-anchor", "end")
      .text((/** @type {Case} */ c) => signedPercent(c.error));
    return top + height + 4;
  });
}
