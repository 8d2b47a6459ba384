import { breakable, card, element, markRow, note, swatch, table } from "../common/dom.js";
import { count, percent, seconds, time } from "../common/format.js";
import { siteLabel } from "../common/sites.js";
import { spansWithin } from "./calls.js";
import { isMeasured, sourceLine } from "./data.js";

/** @typedef {import("./data.js").Run} Run */
/** @typedef {import("./page.js").Scene} Scene */
/** @typedef {import("./timeline/spotlight.js").Stretch} Stretch */

const mostRanksNamed = 16;

/**
 * The path from each corner to the next. `line` is that of the send, between two actors.
 * @param {Run} run
 * @returns {(Stretch & { line: number })[]}
 */
function stepsOf({ timeline: { path } }) {
  return path.slice(1).map(({ actor, time: end, line }, i) => {
    const { actor: from, time: start } = path[i];
    return { from, to: actor, start, length: end - start, line };
  });
}

/**
 * Says so if the timeline lacks some of the path, and how to see it. Otherwise it is empty.
 * @param {Scene} scene
 */
export function describeHiddenPath({ run, lanes }) {
  const { actors, path } = run.timeline;
  const steps = stepsOf(run);
  const hidden = steps.filter((step) => !lanes.has(step));
  if (hidden.length === 0) return "";
  /** @type {(some: Stretch[]) => number} */
  const lengthOf = (some) => some.reduce((sum, step) => sum + step.length, 0);
  const share = lengthOf(hidden) / (lengthOf(steps) || 1);
  const ranks = [...new Set(path.map(({ actor }) => actors[actor].rank).reverse())];
  const named = ranks.slice(0, mostRanksNamed).sort(d3.ascending);
  return (
    `${share < 1 ? `${percent(share)} of the` : "The"} critical path lies outside the ranks of ` +
    `this timeline. To see ${named.length < ranks.length ? "its end" : "it"} here, run again ` +
    `with --show-ranks ${named.join()}`
  );
}

/**
 * @param {Run} run
 * @param {any} part of the report's critical path
 */
function placeOf(run, part) {
  return run.siteLabels ? siteLabel(part) : sourceLine(run, part.line);
}

/**
 * Where a part of the path lies: first what the timeline can show, and then by length.
 * @param {Scene} scene
 * @param {any} part
 * @returns {Stretch[]}
 */
function stretchesOf({ run, lanes }, part) {
  const place = placeOf(run, part);
  /** @type {(line: number) => boolean} */
  const isThere = (line) => !run.linesRepeat || sourceLine(run, line) === place;
  const isOnNetwork = part.reason === "transfer" || part.reason === "contention";
  const stretches = stepsOf(run).flatMap((step) => {
    if (step.from !== step.to) return isOnNetwork && isThere(step.line) ? [step] : [];
    return spansWithin(lanes.byActor[step.from]?.spans ?? [], step)
      .filter((span) => run.reasons[span.reason].name === part.reason && isThere(span.line))
      .map(({ start, length }) => ({ ...step, start, length }));
  });
  return stretches
    .filter((stretch) => stretch.length > 0 && isMeasured(run, stretch))
    .sort((a, b) => Number(lanes.has(b)) - Number(lanes.has(a)) || b.length - a.length);
}

/**
 * @param {Scene} scene
 * @param {Stretch[]} stretches
 */
function describeMarks({ run }, stretches) {
  if (stretches.length === 0) {
    return "The page has no detail of that part: see the notes under the timeline.";
  }
  const [{ from, to, start, length }] = stretches;
  const [first, last] = [from, to].map((actor) => run.timeline.actors[actor].rank);
  const where = first === last ? `on rank ${first}` : `a packet from rank ${first} to rank ${last}`;
  const others = stretches.length > 1 ? `, and ${count(stretches.length - 1)} more` : "";
  return `Marked: ${time(length)} from ${time(start)}, ${where}${others}.`;
}

/**
 * @param {HTMLElement} parent
 * @param {Scene} scene
 */
export function showPathParts(parent, scene) {
  const { run, spotlight } = scene;
  /** @type {any[]} */
  const parts = run.report?.critical_path?.parts ?? [];
  if (parts.length === 0) return;
  const length = parts.reduce((sum, part) => sum + part.time_s, 0);
  const rows = parts.map((part) => {
    const { colour, label, meaning } = run.reasons.filter(({ name }) => name === part.reason)[0];
    const before = part.reason === "compute" && part.call ? "before " : "";
    return [
      breakable(before + placeOf(run, part)),
      swatch(colour, label, meaning),
      seconds(part.time_s),
      percent(part.time_s / length),
    ];
  });
  const status = element("p", { class: "note status", role: "status" });
  const list = table(["Where", "Reason", "Time", "Share"], rows, "llrr", (row) => {
    const stretches = stretchesOf(scene, parts[row]);
    spotlight.set(stretches);
    markRow(list, row);
    status.textContent = describeMarks(scene, stretches);
  });
  spotlight.onChange(() => {
    markRow(list, -1);
    status.textContent = "";
  });
  card(parent, "path", "Critical path").append(
    list,
    note(
      "The chain of work and packets that decides when the run ends: only a shorter chain makes " +
        "it faster. Click a row to see it in the timeline.",
    ),
    status,
  );
}
