import { element } from "./dom.js";
import { hideTip, showTip } from "./tooltip.js";

/**
 * An SVG that is drawn anew whenever its width changes.
 * @param {HTMLElement} parent
 * @param {string} description
 * @param {(svg: any, width: number) => number} draw gets a D3 selection, and gives the height
 */
export function plot(parent, description, draw) {
  const holder = parent.appendChild(element("div", { class: "plot" }));
  const svg = d3.select(holder).append("svg").attr("role", "img").attr("aria-label", description);
  let width = 0;
  const fit = () => {
    if (holder.clientWidth === width || holder.clientWidth === 0) return;
    width = holder.clientWidth;
    svg.selectAll("*").remove();
    svg.attr("height", draw(svg, width));
  };
  new ResizeObserver(() => requestAnimationFrame(fit)).observe(holder);
}

/**
 * Round values of a logarithmic scale that are far enough apart to be labelled.
 * @param {any} scale
 * @returns {number[]}
 */
export function logTicks(scale) {
  const [low, high] = scale.domain();
  if (high / low < 4) return d3.ticks(low, high, 5);
  const leads = high / low < 300 ? "125" : "1";
  return scale.ticks(100).filter((/** @type {number} */ v) => leads.includes(v.toExponential()[0]));
}

/**
 * Draws an axis whose ticks cross the plot as a grid.
 * @param {any} svg
 * @param {any} axis
 * @param {[number, number]} origin
 * @param {number} gridLength
 */
export function drawAxis(svg, axis, origin, gridLength) {
  svg
    .append("g")
    .attr("class", "axis")
    .attr("transform", `translate(${origin})`)
    .call(axis.tickSize(-gridLength).tickPadding(8));
}

/**
 * @param {any} svg
 * @param {string} text
 * @param {number} x
 * @param {number} y
 * @param {number} degrees
 */
export function drawAxisTitle(svg, text, x, y, degrees = 0) {
  svg
    .append("text")
    .attr("class", "axis-title")
    .text(text)
    .attr("transform", `translate(${x},${y}) rotate(${degrees})`);
}

/**
 * @template Datum
 * @param {any} marks a D3 selection
 * @param {(datum: Datum) => import("./tooltip.js").Tip} tipOf
 */
export function addTips(marks, tipOf) {
  marks
    .on("mousemove.tip", (/** @type {Datum} */ datum) => showTip(d3.event, tipOf(datum)))
    .on("mouseleave.tip", hideTip);
}
