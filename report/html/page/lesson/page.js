import { button, element, note } from "../common/dom.js";
import { legendOf, markCurrent, seriesOf, showChart } from "../sweep/chart.js";
import { showOneRun } from "../sweep/one_run.js";
import { describe, plottedAxes, pointsOf, spreadOf } from "../sweep/points.js";
import { Sliders } from "../sweep/sliders.js";
import { Listings } from "./listings.js";

/** @typedef {import("../sweep/points.js").Sweep} Sweep */

/**
 * @param {string} text as in "size=4KiB late=0us"
 * @returns {import("../sweep/points.js").Settings}
 */
function settingsIn(text) {
  return Object.fromEntries([...text.matchAll(/([^\s=]+)=(\S*)/g)].map(([, k, v]) => [k, v]));
}

/**
 * Time against the first key, with a curve for each value of the second. The other keys are where
 * their sliders are.
 * @param {HTMLElement} parent
 * @param {Sweep} sweep
 * @param {Sliders} sliders
 */
function showCurves(parent, sweep, sliders) {
  const axes = plottedAxes(sweep);
  const [across, curves, others] = [axes[0], axes.slice(1, 2), axes.slice(2)];
  const points = pointsOf(sweep);
  const holder = parent.appendChild(element("div", { class: "curves" }));
  /** @type {(point: import("../sweep/points.js").Point) => boolean} */
  const isCurrent = (point) =>
    describe(axes, point.settings) === describe(axes, sliders.run.settings);
  /** @type {string | undefined} */
  let shown;
  sliders.follow(({ settings }) => {
    const fixed = describe(others, settings);
    if (fixed === shown) return markCurrent(holder, isCurrent);
    shown = fixed;
    const members = points.filter((point) => describe(others, point.settings) === fixed);
    const series = seriesOf(members, curves);
    const times = spreadOf(members);
    // The new plot is drawn a frame later, and the page must not jump meanwhile.
    holder.style.minHeight = `${holder.offsetHeight}px`;
    holder.replaceChildren(
      element("h3", {}, fixed ? `All runs with ${fixed}` : "All runs"),
      legendOf(series),
    );
    const isLogarithmic = times[1] > 30 * times[0];
    showChart(
      holder,
      { across, axes, times, isLogarithmic, isCurrent, choose: (p) => sliders.moveTo(p.settings) },
      series,
    );
    if (members.some(({ failures }) => failures.length > 0)) {
      holder.append(note("A cross marks a run that did not finish."));
    }
  });
}

/**
 * @param {HTMLElement} box
 * @param {{ sweep: Sweep, start: string }} block
 * @param {Listings} listings
 */
function showBlock(box, { sweep, start }, listings) {
  box.id = `sliders-${box.dataset.sliders}`;
  box.className = "card";
  const sliders = new Sliders(box, sweep);
  sliders.moveTo(settingsIn(start));
  const first = sliders.run.settings;

  /** @type {HTMLElement | undefined} */
  let origin;
  const back = button("Back to the text", () => {
    back.hidden = true;
    origin?.scrollIntoView({ block: "center" });
    origin?.focus({ preventScroll: true });
  });
  back.className = "back";
  back.hidden = true;
  box.append(back);

  const column = showOneRun(box, sweep, sliders);
  const stuck = element("div");
  box.querySelector(".one-point")?.before(stuck);
  sliders.follow((run) =>
    stuck.replaceChildren(...listings.markStuck(sweep.charts[run.chart ?? -1]?.stuck ?? [])),
  );
  showCurves(column, sweep, sliders);

  for (const link of document.querySelectorAll(`a[href="#${box.id}"]`)) {
    link.addEventListener("click", (event) => {
      event.preventDefault();
      origin = /** @type {HTMLElement} */ (link);
      // A link always leads to one run, wherever the reader has left the sliders.
      sliders.moveTo(first);
      sliders.moveTo(settingsIn(origin.title));
      back.hidden = false;
      box.scrollIntoView();
      sliders.focus();
    });
  }
}

/**
 * The text is in the page already, and has an empty element for each block of sliders.
 * @param {HTMLElement} main
 * @param {{ sweep: Sweep, start: string }[]} blocks
 */
export function showLesson(main, blocks) {
  const article = main.appendChild(/** @type {HTMLElement} */ (document.querySelector("article")));
  // The header has the title.
  article.querySelector("h1")?.remove();
  const listings = new Listings(article);
  article.querySelectorAll("div[data-sliders]").forEach((box, i) => {
    showBlock(/** @type {HTMLElement} */ (box), blocks[i], listings);
  });
}
