import {
  card,
  element,
  headlineFigures,
  showWarnings,
  swatch,
  table,
  trustLine,
} from "../common/dom.js";
import { bytes, count, percent, picosecondsPerSecond, seconds } from "../common/format.js";
import { siteLabel } from "../common/sites.js";
import { sourceLine } from "./data.js";

/** @typedef {import("./data.js").Run} Run */

/**
 * @param {Run} run
 * @param {Run} first
 * @returns {[string, string][]}
 */
function figuresOf({ report }, first) {
  /** @type {[string, string][]} */
  const figures = [
    [seconds(report.time_s), report.region ? `in ${report.region.name}` : "to the last finish"],
  ];
  if (report.loop) {
    figures.push([seconds(report.loop.step_s), `for each of ${count(report.loop.steps)} steps`]);
  }
  if (first.report && first.report !== report && report.time_s > 0 && first.report.time_s > 0) {
    const ratio = report.time_s / first.report.time_s;
    figures.push([`${Math.max(ratio, 1 / ratio).toFixed(2)}×`, ratio < 1 ? "as fast" : "as long"]);
  }
  figures.push([
    count(report.messages),
    `${report.messages === 1 ? "message" : "messages"}, ${bytes(report.bytes)}`,
  ]);
  if (report.hop_bytes > 0) {
    figures.push([(report.hop_bytes / report.bytes).toFixed(2), "hops per byte"]);
  }
  if (report.overlap !== undefined && report.mean_rank.compute_s > 0) {
    figures.push([percent(report.overlap), "overlap"]);
  }
  if (report.unexpected_messages > 0)
    figures.push([count(report.unexpected_messages), "unexpected"]);
  if (report.interruptions?.removed_s > 0) {
    const { removed_s: removed, recorded_compute_s: recorded } = report.interruptions;
    figures.push([percent(removed / recorded), "of the recorded compute taken out"]);
  }
  return figures;
}

/**
 * The mean rank's time by reason, to the scale of the longer run.
 * @param {import("./page.js").Scene} scene
 */
function reasonBar({ run, first, view }) {
  const longest = run.report.region
    ? Math.max(run.report.time_s, first.report?.time_s ?? 0)
    : view.end / picosecondsPerSecond;
  const bar = element("div", { class: "bar" });
  const legend = element("div", { class: "legend" });
  for (const { name, label, colour, meaning } of run.reasons) {
    const time = run.report.reasons[`${name}_s`];
    if (!time) continue;
    const part = bar.appendChild(element("span", { title: `${label}: ${seconds(time)}` }));
    part.style.background = colour;
    part.style.width = percent(time / longest);
    legend.append(swatch(colour, `${label} ${seconds(time)}`, meaning));
  }
  return [element("h3", {}, "The mean rank's time"), bar, legend];
}

/**
 * @param {HTMLElement} parent
 * @param {import("./page.js").Scene} scene
 */
export function showSummary(parent, scene) {
  const { run, first } = scene;
  const box = card(parent, "summary", run.label);
  if (!run.report) {
    box.append(element("pre", { class: "deadlock" }, run.deadlock));
    return;
  }
  box.append(headlineFigures(figuresOf(run, first)), ...reasonBar(scene));
  box.append(trustLine(run.report.trust));
  showWarnings(box, run.report.warnings);
}

/**
 * @param {HTMLElement} parent
 * @param {import("./page.js").Scene} scene
 */
export function showPathParts(parent, { run }) {
  if (!run.report || !run.report.critical_path) return;
  const { parts } = run.report.critical_path;
  const length = d3.sum(parts, (/** @type {any} */ part) => part.time_s);
  const rows = parts.map((/** @type {any} */ part) => {
    const { colour, label, meaning } = run.reasons.filter(({ name }) => name === part.reason)[0];
    const before = part.reason === "compute" && part.call ? "before " : "";
    return [
      run.siteLabels ? before + siteLabel(part) : sourceLine(run, part.line),
      swatch(colour, label, meaning),
      seconds(part.time_s),
      percent(part.time_s / length),
    ];
  });
  card(parent, "path", "Critical path, by line").append(
    table(["Where", "Reason", "Time", "Share"], rows, "llrr"),
  );
}
