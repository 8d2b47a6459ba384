import { element, keyHint } from "./dom.js";
import { onKeys, stepped } from "./gestures.js";
import { hideTip, pointAt, showTip } from "./tooltip.js";

/** @type {WeakMap<Element, () => import("./tooltip.js").Tip>} */
const tips = new WeakMap();

/**
 * The arrow keys go from one mark with a tip to the next, as if the mouse did.
 * @param {SVGElement} svg
 */
function visitMarksByKey(svg) {
  /** @type {Element | undefined} */
  let current;
  const leave = () => current?.dispatchEvent(new Event("mouseleave"));
  /** @type {(by: number) => () => void} */
  const move = (by) => () => {
    const marks = [...svg.querySelectorAll("*")].filter((each) => tips.has(each));
    leave();
    current =
      marks[
        stepped(
          marks.findIndex((mark) => mark === current),
          by,
          marks.length,
        )
      ];
    const tipOf = tips.get(current);
    if (!tipOf) return;
    current.dispatchEvent(new Event("mouseenter"));
    const { x, y, width, height } = (
      current.querySelector("circle") ?? current
    ).getBoundingClientRect();
    pointAt({ clientX: x + width / 2, clientY: y + height / 2 }, tipOf());
  };
  svg.tabIndex = 0;
  svg.addEventListener("blur", leave);
  onKeys(svg, {
    ArrowRight: move(1),
    ArrowDown: move(1),
    n: move(1),
    ArrowLeft: move(-1),
    ArrowUp: move(-1),
    p: move(-1),
    Home: move(-Infinity),
    End: move(Infinity),
  });
}

/**
 * An SVG that is drawn anew whenever its width changes.
 * @param {HTMLElement} parent
 * @param {string} description
 * @param {(svg: any, width: number) => number} draw gets a D3 selection, and gives the height
 */
export function plot(parent, description, draw) {
  const holder = parent.appendChild(element("div", { class: "plot" }));
  const svg = d3.select(holder).append("svg").attr("role", "img").attr("aria-label", description);
  visitMarksByKey(svg.node());
  holder.append(keyHint("The arrow keys go from point to point"));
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
 * Removes each label that would touch the one before it.
 * @param {SVGElement[]} labels
 */
function thinOut(labels) {
  const gap = 6;
  const boxes = labels.map((label) => label.getBoundingClientRect());
  let last = boxes[0];
  boxes.slice(1).forEach((box, i) => {
    const isBeside = box.left > last.right + gap || box.right < last.left - gap;
    if (isBeside || box.top >= last.bottom || box.bottom <= last.top) last = box;
    else labels[i + 1].remove();
  });
}

/**
 * Draws an axis whose ticks cross the plot as a grid.
 * @param {any} svg
 * @param {any} axis
 * @param {[number, number]} origin
 * @param {number} gridLength
 */
export function drawAxis(svg, axis, origin, gridLength) {
  const group = svg
    .append("g")
    .attr("class", "axis")
    .attr("transform", `translate(${origin})`)
    .call(axis.tickSize(-gridLength).tickPadding(8));
  thinOut(group.selectAll("text").nodes());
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
  for (const mark of marks.nodes()) tips.set(mark, () => tipOf(d3.select(mark).datum()));
  marks
    .on("mousemove.tip", (/** @type {Datum} */ datum) => showTip(d3.event, tipOf(datum)))
    .on("mouseleave.tip", hideTip);
}
