import {
  card,
  checkbox,
  element,
  headlineFigures,
  menu,
  note,
  showWarnings,
  table,
  trustLine,
} from "../common/dom.js";
import { count, counted, seconds } from "../common/format.js";
import { legendOf, markCurrent, seriesOf, showChart } from "./chart.js";
import { showOneRun } from "./one_run.js";
import { describe, groupBy, plottedAxes, pointsOf, spreadOf } from "./points.js";
import { Sliders } from "./sliders.js";

/** @typedef {import("./points.js").Axis} Axis */
/** @typedef {import("./points.js").Point} Point */
/** @typedef {import("./points.js").Sweep} Sweep */

const chartsAtOnce = 12;
const mostTableRows = 2000;

/**
 * Its settings, and what ran if that is not what they name.
 * @param {Axis[]} axes
 * @param {Point} point
 */
function nameOf(axes, { settings, notes }) {
  const fallbacks = new Set(notes.map(({ fallback }) => fallback).filter(Boolean));
  const remark = fallbacks.size > 0 ? `fell back to ${[...fallbacks].join(", ")}` : "has a warning";
  return describe(axes, settings) + (notes.length > 0 ? ` (${remark})` : "");
}

/**
 * @param {HTMLElement} main
 * @param {Sweep} sweep
 * @param {Point[]} points
 * @param {Axis[]} axes
 */
function showSweepSummary(main, { runs, trust, notes }, points, axes) {
  const finished = points
    .filter((point) => point.time !== undefined)
    .sort((a, b) => a.notes.length - b.notes.length);
  /** @type {(order: number) => Point | undefined} Among equals, one with no note comes first. */
  const first = (order) =>
    [...finished].sort((a, b) => order * (Number(a.time) - Number(b.time)))[0];
  const failed = runs.filter((run) => run.status !== "done").length;
  /** @type {[string, string][]} */
  const figures = [
    [count(runs.length), failed > 0 ? `runs, of which ${count(failed)} did not finish` : "runs"],
  ];
  const [fastest, slowest] = [first(1), first(-1)];
  if (fastest && slowest) {
    figures.push(
      [seconds(Number(fastest.time)), `fastest: ${nameOf(axes, fastest)}`],
      [seconds(Number(slowest.time)), `slowest: ${nameOf(axes, slowest)}`],
    );
  }
  const box = card(main, "summary", "Summary");
  box.append(headlineFigures(figures), trustLine(trust));
  showWarnings(
    box,
    notes.filter(({ isGeneral }) => isGeneral).map(({ text }) => text),
  );
}

/**
 * One axis runs across, one tells the curves apart, and the others make a chart each.
 * @param {HTMLElement} box
 * @param {Axis[]} axes
 * @param {Point[]} points
 * @param {Omit<import("./chart.js").Frame, "across" | "times" | "isLogarithmic">} common
 */
function showCharts(box, axes, points, common) {
  const times = spreadOf(points);
  /** @type {(axis: Axis) => number} */
  const fitnessAcross = (axis) => axis.values.length + (axis.numbers ? 1000 : 0);
  let [across, curves] = [...axes].sort((a, b) => fitnessAcross(b) - fitnessAcross(a));
  let first = 0;
  let isLogarithmic = times[1] > 30 * times[0];
  const charts = () =>
    groupBy(
      points,
      axes.filter((axis) => axis !== across && axis !== curves),
    );

  const body = box.appendChild(element("div"));
  const draw = () => {
    const curveAxes = curves ? [curves] : [];
    const grid = element("div", { class: "charts" });
    body.replaceChildren(legendOf(seriesOf(points, curveAxes)), grid);
    for (const [title, members] of charts().slice(first, first + chartsAtOnce)) {
      showChart(
        grid.appendChild(element("div", {}, element("h3", {}, title))),
        { ...common, across, times, isLogarithmic },
        seriesOf(members, curveAxes),
      );
    }
  };

  // A menu replaces only those after it, so the one in use keeps the focus.
  const [curvesMenu, chartsMenu] = [element("span"), element("span")];
  const offerCharts = () => {
    const total = charts().length;
    /** @type {(i: number) => string} */
    const pageFrom = (i) => `${i + 1}–${Math.min(total, i + chartsAtOnce)} of ${total}`;
    const pages = d3.range(0, total, chartsAtOnce).map(pageFrom);
    first = 0;
    chartsMenu.hidden = pages.length < 2;
    chartsMenu.replaceChildren(
      menu("Charts", pages, 0, (i) => {
        first = i * chartsAtOnce;
        draw();
      }),
    );
    draw();
  };
  const keys = (/** @type {Axis[]} */ list) => list.map((axis) => axis.key);
  const offerCurves = () => {
    const others = axes.filter((axis) => axis !== across);
    if (!others.includes(curves)) curves = others[0];
    curvesMenu.hidden = others.length < 2;
    curvesMenu.replaceChildren(
      menu("Curves", keys(others), others.indexOf(curves), (i) => {
        curves = others[i];
        offerCharts();
      }),
    );
    offerCharts();
  };
  const acrossMenu = menu("Across", keys(axes), axes.indexOf(across), (i) => {
    across = axes[i];
    offerCurves();
  });
  const scale = checkbox("Logarithmic", isLogarithmic, (isOn) => {
    isLogarithmic = isOn;
    draw();
  });
  box
    .querySelector(".card-head")
    ?.append(element("div", { class: "controls" }, acrossMenu, curvesMenu, chartsMenu, scale));
  offerCurves();

  if (points.some((point) => point.low !== undefined)) {
    box.append(note("A point is the mean over seeds, with Student's 95% interval of that mean."));
  }
  if (points.some((point) => point.failures.length > 0)) {
    box.append(note("A cross marks settings at which a run deadlocked or failed."));
  }
  if (points.some((point) => point.notes.length > 0)) {
    box.append(note("A hollow dot has a note: a warning, or another algorithm ran."));
  }
}

/**
 * @param {HTMLElement} main
 * @param {Axis[]} axes
 * @param {Point[]} points
 */
function showPointTable(main, axes, points) {
  const rows = points
    .slice(0, mostTableRows)
    .map(({ settings, time, low, high, failures, notes }) => [
      ...axes.map(({ key }) => settings[key]),
      time === undefined ? "" : seconds(time),
      low === undefined ? "" : `${seconds(low)} to ${seconds(Number(high))}`,
      failures.length > 1 ? `${counted(failures.length, "run")}: ${failures[0]}` : failures.join(),
      notes.map(({ text }) => text).join(" "),
    ]);
  const names = [...axes.map(({ key }) => key), "Time", "95% interval", "Did not finish", "Note"];
  const used = names.map((_, column) => column).filter((column) => rows.some((row) => row[column]));
  const isProse = (/** @type {number} */ column) => column >= axes.length + 2;
  const box = card(main, "points", "Points");
  box.append(
    table(
      used.map((column) => names[column]),
      rows.map((row) => used.map((i) => (isProse(i) ? element("span", {}, row[i]) : row[i]))),
      used.map((column) => (column < axes.length || isProse(column) ? "l" : "r")).join(""),
    ),
  );
  if (points.length > rows.length) {
    box.append(note(`The first ${count(rows.length)} of ${count(points.length)}; --csv has all.`));
  }
}

/**
 * @param {HTMLElement} main
 * @param {Sweep} sweep
 */
export function showSweep(main, sweep) {
  const axes = plottedAxes(sweep);
  const named = sweep.axes.filter((axis) => axis.key !== "seed" || axes.includes(axis));
  const points = pointsOf(sweep);
  showSweepSummary(main, sweep, points, named);
  const plots = card(main, "charts", "Time");
  const oneRun = card(main, "run", "One run");
  const sliders = new Sliders(oneRun, sweep);
  showOneRun(oneRun, sweep, sliders);

  /** @type {(point: Point) => boolean} */
  const isCurrent = (point) =>
    named.every(({ key }) => point.settings[key] === sliders.run.settings[key]);
  /** @type {(point: Point) => void} */
  const choose = (point) => {
    sliders.moveTo(point.settings);
    oneRun.scrollIntoView();
    sliders.focus();
  };
  sliders.follow(() => markCurrent(plots, isCurrent));
  showCharts(plots, axes, points, { axes: named, isCurrent, choose });
  showPointTable(main, named, points);
}
