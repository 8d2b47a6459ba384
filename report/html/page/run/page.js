import { element } from "../common/dom.js";
import { picosecondsPerSecond } from "../common/format.js";
import { showPathParts } from "./critical_path.js";
import { unpack } from "./data.js";
import { showFabric } from "./network/fabric.js";
import { Lanes } from "./timeline/lanes.js";
import { showLinkLists } from "./network/link_lists.js";
import { busyTime } from "./network/link_loads.js";
import { showMatrix } from "./network/matrix.js";
import { showAllRanks } from "./timeline/overview.js";
import { showQueues } from "./timeline/queues.js";
import { Selection } from "./selection.js";
import { showSites } from "./sites.js";
import { Spotlight } from "./timeline/spotlight.js";
import { showSummary } from "./summary.js";
import { showTerms } from "./terms.js";
import { TimeView } from "./timeline/time_view.js";
import { showTimeline } from "./timeline/timeline.js";
import { showWaits } from "./waits.js";

/** @typedef {import("./data.js").Run} Run */

/**
 * What the views of one run share. Two runs have one `view` and one `most`, so that lengths and
 * colours can be compared.
 * @typedef {object} Scene
 * @property {Run} run
 * @property {Run} first
 * @property {TimeView} view
 * @property {Lanes} lanes
 * @property {Selection} selection
 * @property {Spotlight} spotlight
 * @property {{ cellBytes: number, linkBytes: number, busyTime: number }} most
 */

/** @typedef {(parent: HTMLElement, scene: Scene) => void} View */

/** @type {View[][]} Those of one row stand side by side, unless two runs do. */
const rows = [
  [showSummary],
  [showSites],
  [showAllRanks],
  [showTimeline],
  [showQueues],
  [showWaits, showPathParts],
  [showFabric, showLinkLists],
  [showMatrix],
];

/**
 * Writes on each card which of two runs it shows.
 * @param {HTMLElement} cell
 * @param {Scene} scene
 */
function nameRun(cell, { run, first }) {
  const letter = run === first ? "A" : "B";
  for (const head of cell.querySelectorAll(".card-head")) {
    head.before(
      element(
        "p",
        { class: "run-name" },
        element("b", { "data-run": letter }, letter),
        " ",
        run.label,
      ),
    );
  }
}

/**
 * @param {HTMLElement} main
 * @param {View[]} views
 * @param {Scene[]} scenes
 */
function showRow(main, views, scenes) {
  const row = main.appendChild(element("div", { class: "row" }));
  for (const show of views) {
    for (const scene of scenes) {
      const cell = row.appendChild(element("div", { class: "cell" }));
      show(cell, scene);
      if (scenes.length > 1) nameRun(cell, scene);
      else if (!cell.firstChild) cell.remove();
    }
  }
  if (!row.querySelector(".card")) row.remove();
}

/**
 * @param {HTMLElement} main
 * @param {{ runs: any[] }} content
 */
export function showRuns(main, content) {
  /** @type {Run[]} */
  const runs = content.runs.map(unpack);
  /** @type {<Item>(items: Item[], valueOf: (item: Item) => number) => number} */
  const largest = (items, valueOf) => d3.max(items, valueOf) || 0;
  const links = runs.flatMap((run) => run.fabric.links);
  const most = {
    cellBytes: largest(
      runs.flatMap((run) => run.matrix.cells),
      (cell) => cell.bytes,
    ),
    linkBytes: largest(links, (link) => link.bytes),
    busyTime: runs.every((run) => run.report) ? largest(links, busyTime) : 0,
  };
  // A deadlock needs room on the right to show what is stuck.
  const view = new TimeView(largest(runs, (run) => run.end * (run.report ? 1 : 1.4)));
  const { from, until } = runs[0].timeline;
  const region = runs[0].report?.region;
  if (from > 0 || until < runs[0].end) {
    view.show(from, until);
  } else if (region) {
    view.show(region.start_s * picosecondsPerSecond, region.end_s * picosecondsPerSecond);
  }

  const scenes = runs.map((run) => ({
    run,
    first: runs[0],
    view,
    most,
    lanes: new Lanes(run.timeline),
    spotlight: new Spotlight(view),
    selection: new Selection(run.fabric),
  }));
  const arranged = runs.length > 1 ? rows.flat().map((show) => [show]) : rows;
  for (const views of arranged) showRow(main, views, scenes);
  showTerms(runs.length > 1 ? main : /** @type {HTMLElement} */ (main.lastElementChild), runs);
  addEventListener("keydown", (event) => {
    if (event.key !== "Escape") return;
    for (const { selection, spotlight } of scenes) {
      selection.back();
      spotlight.set([]);
    }
  });
}
