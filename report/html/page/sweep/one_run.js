// The run that the sliders have chosen: its sequence chart, and the reasons for its time.

import { checkbox, element, note, showWarnings, swatch } from "../common/dom.js";
import { percent, seconds } from "../common/format.js";
import { isDark, onThemeChange } from "../common/theme.js";

/** @typedef {import("./points.js").Chart} Chart */
/** @typedef {import("./points.js").Run} Run */
/** @typedef {import("./points.js").Sweep} Sweep */

/** A chart is shown whole until the reader asks for its full size, at which it scrolls. */
const mostScale = 1.3;
/** A wider chart leaves no room for the reasons beside it. */
const mostWidthBeside = 1000;

/** Shows an SVG as `tryst run --svg` writes it. A shadow root keeps its style from the page. */
class SequenceView {
  /** @param {HTMLElement} parent */
  constructor(parent) {
    this.host = element("div", { class: "sequence", "aria-label": "Sequence chart" });
    this.host.tabIndex = 0;
    this.root = this.host.attachShadow({ mode: "open" });
    this.isEnlarged = false;
    this.enlarge = checkbox("Full size", false, (isOn) => {
      this.isEnlarged = isOn;
      this.fit();
    });
    parent.append(this.host, this.enlarge);
    onThemeChange(() => this.followTheme());
    new ResizeObserver(() => requestAnimationFrame(() => this.fit())).observe(parent);
  }

  /** @param {string | undefined} text */
  show(text) {
    this.host.hidden = !text;
    this.root.replaceChildren(
      text ? new DOMParser().parseFromString(text, "image/svg+xml").documentElement : "",
    );
    this.followTheme();
    this.fit();
  }

  fit() {
    const svg = this.root.querySelector("svg");
    const width = svg ? svg.width.baseVal.value : 0;
    const room = this.host.clientWidth;
    this.enlarge.hidden = width * 0.9 <= room;
    if (!svg) return;
    const scale = Math.min(mostScale, Math.max(this.isEnlarged ? 1 : 0, room / width));
    svg.style.cssText = `display: block; width: ${Math.floor(scale * width)}px; height: auto`;
  }

  /** The picture follows the system's theme, which the page's button may have overridden. */
  followTheme() {
    for (const rule of this.root.querySelector("style")?.sheet?.cssRules ?? []) {
      if (rule instanceof CSSMediaRule) rule.media.mediaText = isDark() ? "all" : "not all";
    }
  }
}

/**
 * Neighbours that spent their time alike share a bar.
 * @param {import("./points.js").Bar[]} bars
 */
function merged(bars) {
  /** @type {typeof bars} */
  const kept = [];
  for (const { label, seconds: times } of bars) {
    const last = kept[kept.length - 1];
    if (last?.label.startsWith("rank") && String(last.seconds) === String(times)) {
      last.label = `${last.label.replace("rank ", "ranks ")}, ${label.replace("rank ", "")}`;
    } else {
      kept.push({ label, seconds: times });
    }
  }
  return kept;
}

/**
 * @param {Sweep["reasons"]} reasons
 * @param {import("./points.js").Bar[]} bars
 */
function reasonBars(reasons, bars) {
  const longest = d3.max(bars, (/** @type {any} */ bar) => d3.sum(bar.seconds));
  const rows = merged(bars).map(({ label, seconds: times }) => {
    const bar = element("div", { class: "bar" });
    const legend = element("div", { class: "legend" });
    reasons.forEach(({ label: name, colour, meaning }, i) => {
      if (times[i] === 0) return;
      const part = bar.appendChild(element("span"));
      part.style.background = colour;
      part.style.width = percent(times[i] / longest);
      legend.append(swatch(colour, `${name} ${seconds(times[i])}`, meaning));
    });
    const heading = element("h3", {}, `${label}: ${seconds(d3.sum(times))}`);
    return element("div", { class: "rank-time" }, heading, bar, legend);
  });
  const meanings = reasons
    .filter((_, i) => bars.some((bar) => bar.seconds[i] > 0))
    .flatMap(({ label, meaning }) => [element("dt", {}, label), element("dd", {}, meaning)]);
  return [...rows, element("dl", { class: "meanings" }, ...meanings)];
}

/**
 * A line of a report that keeps its indent when it wraps.
 * @param {string} text
 */
function indented(text) {
  const line = element("p", {}, text.trim());
  line.style.marginLeft = `${text.search(/\S|$/)}ch`;
  return line;
}

/** @param {Run} run */
function verdictOn({ status, time_s: time }) {
  if (time !== undefined) return [seconds(time), "for the whole run"];
  return status === "deadlock" ? ["Deadlock", "the run never ends"] : ["Failed", "it has no time"];
}

/**
 * @param {HTMLElement} parent
 * @param {Sweep} sweep
 * @param {import("./sliders.js").Sliders} sliders
 * @returns {HTMLElement} the column of the reasons, to which more may be added
 */
export function showOneRun(parent, sweep, sliders) {
  const verdict = element("div", { class: "verdict", role: "status" });
  const picture = element("div", { class: "picture" });
  const view = new SequenceView(picture);
  const omission = picture.appendChild(note(""));
  const failure = picture.appendChild(element("div", { class: "deadlock" }));
  const reasons = element("div");
  const reportText = element("pre");
  const report = element("details", {}, element("summary", {}, "The full report"), reportText);
  const column = element("div", { class: "reasons" }, element("div", {}, reasons, report));
  const both = element("div", { class: "one-point" }, picture, column);
  parent.append(verdict, both);
  // The same for all runs, so that nothing changes places while a slider moves.
  const widths = sweep.charts.map(({ svg }) => Number(svg?.match(/ width="(\d+)"/)?.[1] ?? 0));
  both.classList.toggle("beside", widths.length > 0 && d3.max(widths) <= mostWidthBeside);

  sliders.follow((run) => {
    /** @type {Partial<Chart>} */
    const chart = sweep.charts[run.chart ?? -1] ?? {};
    const [figure, meaning] = verdictOn(run);
    verdict.replaceChildren(element("b", {}, figure), " ", element("span", {}, meaning));
    verdict.dataset.status = run.status;
    view.show(chart.svg);
    const lacksChart = run.chart === undefined && run.status !== "failed";
    omission.textContent = lacksChart ? sweep.whyChartsLack : chart.omission ?? "";

    failure.hidden = !run.error;
    failure.replaceChildren(...(run.error ?? "").split("\n").map(indented));

    reasons.replaceChildren();
    showWarnings(
      reasons,
      (run.notes ?? []).map((place) => sweep.notes[place].text),
    );
    if (chart.bars) reasons.append(...reasonBars(sweep.reasons, chart.bars));
    report.hidden = !chart.report;
    reportText.textContent = chart.report ?? "";
  });
  return column;
}
