import { element } from "../common/dom.js";
import { picosecondsPerSecond } from "../common/format.js";
import { unpack } from "./data.js";
import { busyTime, showFabric } from "./fabric.js";
import { showChosenPairs, showHotLinks } from "./link_lists.js";
import { showMatrix } from "./matrix.js";
import { showAllRanks } from "./overview.js";
import { showQueues } from "./queues.js";
import { Selection } from "./selection.js";
import { showSites } from "./sites.js";
import { showPathParts, showSummary } from "./summary.js";
import { TimeView } from "./time_view.js";
import { showTimeline } from "./timeline.js";

/** @typedef {import("./data.js").Run} Run */

/**
 * What the views of one run share. Two runs have one `view` and one `most`, so that lengths and
 * colours can be compared.
 * @typedef {object} Scene
 * @property {Run} run
 * @property {Run} first
 * @property {TimeView} view
 * @property {Selection} selection
 * @property {{ cellBytes: number, linkBytes: number, busyTime: number }} most
 */

const views = [
  showSummary,
  showSites,
  showAllRanks,
  showTimeline,
  showQueues,
  showFabric,
  showHotLinks,
  showChosenPairs,
  showMatrix,
  showPathParts,
];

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
    busyTime: largest(links, busyTime),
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

  main.classList.add(runs.length > 1 ? "two-runs" : "one-run");
  const scenes = runs.map((run) => ({
    run,
    first: runs[0],
    view,
    most,
    selection: new Selection(run.fabric),
  }));
  for (const show of views) {
    const cells = scenes.map((scene) => {
      const cell = main.appendChild(element("div", { class: "cell" }));
      show(cell, scene);
      return cell;
    });
    if (cells.every((cell) => !cell.firstChild)) cells.forEach((cell) => cell.remove());
  }
  addEventListener("keydown", (event) => {
    if (event.key === "Escape") scenes.forEach((scene) => scene.selection.set());
  });
}
