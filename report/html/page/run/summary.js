import { card, element, headlineFigures, showWarnings, swatch, trustLine } from "../common/dom.js";
import { bytes, count, percent, picosecondsPerSecond, seconds } from "../common/format.js";
import { spellOutPackets } from "./terms.js";

/** @typedef {import("./data.js").Run} Run */

/**
 * @param {Run} run
 * @param {Run} first
 * @returns {[string, string][]}
 */
function figuresOf({ report }, first) {
  /** @type {[string, string][]} */
  const figures = [
    [
      seconds(report.time_s),
      report.region ? `in ${report.region.name}` : "until the last rank finishes",
    ],
  ];
  if (report.loop) {
    figures.push([seconds(report.loop.step_s), `for each of ${count(report.loop.steps)} steps`]);
  }
  if (first.report && first.report !== report && report.time_s > 0 && first.report.time_s > 0) {
    const ratio = report.time_s / first.report.time_s;
    figures.push([
      `${Math.max(ratio, 1 / ratio).toFixed(2)}×`,
      ratio < 1 ? "as fast as A" : "as long as A",
    ]);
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
    figures.push([count(report.unexpected_messages), "came before their receive"]);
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
  return [
    element("h3", {}, "The mean rank: where the time goes, averaged over all ranks"),
    bar,
    legend,
  ];
}

/**
 * A line that is too long goes on under its own start.
 * @param {Run} run
 */
function deadlockReport({ deadlock }) {
  const lines = deadlock.split("\n").map((text) => {
    const line = element("div", {}, text.trimStart());
    line.style.marginLeft = `${text.length - text.trimStart().length}ch`;
    return line;
  });
  return element("pre", { class: "deadlock" }, ...lines);
}

/**
 * @param {HTMLElement} parent
 * @param {import("./page.js").Scene} scene
 */
export function showSummary(parent, scene) {
  const { run, first } = scene;
  const box = card(
    parent,
    "summary",
    run.report ? "Summary" : "Deadlock",
    element("a", { href: "#terms" }, "Words on this page"),
  );
  if (!run.report) {
    box.append(deadlockReport(run), spellOutPackets(run));
    return;
  }
  box.append(headlineFigures(figuresOf(run, first)), ...reasonBar(scene));
  box.append(trustLine(run.report.trust));
  showWarnings(box, run.report.warnings);
}
