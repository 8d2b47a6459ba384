import { breakable, card, element, note, showWarnings, table, trustLine } from "../common/dom.js";
import { percent, seconds } from "../common/format.js";
import { addTips, drawAxis, drawAxisTitle, logTicks, plot } from "../common/plot.js";
import { siteLabel } from "../common/sites.js";

/**
 * One way to make the network worse.
 * @typedef {object} Change
 * @property {string} name
 * @property {string} title
 * @property {string} field
 * @property {(value: number) => string} format
 */

/** @param {number} fraction */
function shortPercent(fraction) {
  return `${Number((100 * fraction).toPrecision(3))}%`;
}

/** @type {Change[]} */
const changes = [
  { name: "latency", title: "Added latency", field: "added_latency_s", format: seconds },
  { name: "bandwidth", title: "Bandwidth", field: "bandwidth_fraction", format: shortPercent },
];

/**
 * The slowdown along the curve, with a mark at each limit.
 * @param {HTMLElement} parent
 * @param {Change} change
 * @param {any[]} curve
 * @param {any[]} limits
 */
function drawCurve(parent, { name, title, field, format }, curve, limits) {
  const isFraction = name === "bandwidth";
  const direction = isFraction ? -1 : 1;
  const points = [...curve, ...limits].sort((a, b) => (a[field] - b[field]) * direction);
  const domain = [points[0][field], points[points.length - 1][field]];
  const slowdowns = d3.extent(points, (/** @type {any} */ point) => point.slowdown);
  plot(parent, `Slowdown against ${title.toLowerCase()}`, (svg, width) => {
    const [left, right, top, bottom] = [60, width - 28, 12, 280];
    const x = (isFraction ? d3.scaleLog : d3.scaleLinear)(domain, [left, right]);
    const y = d3.scaleLinear(slowdowns, [bottom, top]).nice();
    const ticks = isFraction ? logTicks(d3.scaleLog([domain[1], 1], [0, 1])) : x.ticks(width / 110);
    drawAxis(svg, d3.axisBottom(x).tickValues(ticks).tickFormat(format), [0, bottom], bottom - top);
    drawAxis(svg, d3.axisLeft(y).ticks(6).tickFormat(shortPercent), [left, 0], right - left);
    drawAxisTitle(svg, title.toLowerCase(), (left + right) / 2, bottom + 40);
    drawAxisTitle(svg, "slower by", 12, (top + bottom) / 2, -90);

    const across = (/** @type {any} */ point) => x(point[field]);
    const up = (/** @type {any} */ point) => y(point.slowdown);
    svg.style("color", "var(--accent)");
    svg.append("path").attr("class", "curve").attr("d", d3.line().x(across).y(up)(points));
    const marks = svg.append("g").selectAll("circle").data(points).join("circle");
    marks.attr("cx", across).attr("cy", up);
    marks.attr("r", (/** @type {any} */ point) => (limits.includes(point) ? 5 : 3));
    marks.attr("class", (/** @type {any} */ point) => (limits.includes(point) ? "limit" : "run"));
    addTips(marks, (/** @type {any} */ point) => ({
      title: `${title}: ${format(point[field])}`,
      facts: [["Slower by", percent(point.slowdown)]],
    }));
    // The curve rises to the right, so there is room above and left of it, or else on its right.
    const isLeft = Math.min(...limits.map(across)) > left + 110;
    let free = bottom - 6;
    for (const at of [...limits].sort((a, b) => a.slowdown - b.slowdown)) {
      const height = Math.min(free, up(at) + (isLeft ? -4 : 12));
      free = height - 15;
      svg
        .append("text")
        .attr("class", "halo")
        .attr("x", across(at) + (isLeft ? -10 : 10))
        .attr("y", height)
        .attr("text-anchor", isLeft || across(at) > right - 90 ? "end" : "start")
        .text(`${shortPercent(at.slowdown)} at ${format(at[field])}`);
    }
    return bottom + 50;
  });
}

/**
 * @param {HTMLElement} parent
 * @param {Change} change
 * @param {any} report
 */
function showChange(parent, change, report) {
  const { curve, sites } = report[change.name];
  const box = card(parent, change.name, change.title);
  if (curve.length < 2) {
    box.append(note("No such change slows the run by so much."));
    return;
  }
  const limits = report.limits.filter((/** @type {any} */ limit) => limit[change.field] !== null);
  drawCurve(box, change, curve, limits);
  if (sites.length === 0) return;
  const rows = sites.map((/** @type {any} */ site) => [
    breakable(siteLabel(site)),
    percent(site.share),
  ]);
  box.append(table(["Calls that slow down most", "Share of the added time"], rows, "lr"));
}

/**
 * @param {HTMLElement} main
 * @param {any} report the fields of `tryst tolerance --json`
 */
export function showTolerance(main, report) {
  const rows = report.limits.map((/** @type {any} */ limit) => [
    shortPercent(limit.slowdown),
    ...changes.map(({ field, format }) => (limit[field] === null ? "never" : format(limit[field]))),
  ]);
  const summary = card(main, "summary", "Limits");
  summary.append(
    table(["Slower by", "With added latency", "Or with bandwidth at"], rows, "lll"),
    note(
      "How much worse the network may get before the run slows by so much. Latency is the delay " +
        "of each packet, and bandwidth is how many bytes a link carries in a second.",
    ),
    trustLine(report.trust),
  );
  showWarnings(summary, report.warnings);
  const columns = main.appendChild(element("div", { class: "columns" }));
  for (const change of changes) showChange(columns, change, report);
}
