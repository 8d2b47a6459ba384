import { card, element, note, swatch } from "../../common/dom.js";
import { count, time } from "../../common/format.js";
import { write } from "../../common/surface.js";
import { colour } from "../../common/theme.js";
import {
  TimeCursor,
  drawTimeGrid,
  drawTimeLabels,
  gutter,
  timeKeysHint,
  timeSurface,
  withinPlot,
} from "./time_view.js";

/** @typedef {{ time: number, depth: number }} Step */

const endOfTime = 2 ** 63;

const queues = [
  { name: "posted receives", colour: "#3d8bdc" },
  { name: "unexpected messages", colour: "#e5684f" },
];

/**
 * The depth of the deepest rank's queue, each time that it changes.
 * @param {import("../data.js").Stay[]} stays
 */
function deepest(stays) {
  const changes = stays
    .flatMap(({ rank, start, length }) => [
      { rank, time: start, by: 1 },
      ...(length < 0 ? [] : [{ rank, time: start + length, by: -1 }]),
    ])
    .sort((a, b) => a.time - b.time || a.by - b.by);
  /** @type {Map<number, number>} */
  const depths = new Map();
  /** @type {number[]} How many ranks have at least each depth, from 1. */
  const reaching = [];
  /** @type {Step[]} */
  const steps = [{ time: 0, depth: 0 }];
  for (const change of changes) {
    const before = depths.get(change.rank) || 0;
    depths.set(change.rank, before + change.by);
    const level = change.by > 0 ? before : before - 1;
    reaching[level] = (reaching[level] || 0) + change.by;
    if (reaching[level] === 0) reaching.pop();
    if (steps[steps.length - 1].time === change.time) steps.pop();
    steps.push({ time: change.time, depth: reaching.length });
  }
  return [...steps, { time: endOfTime, depth: reaching.length }];
}

/**
 * @param {Step[]} steps
 * @param {number} moment
 */
function depthAt(steps, moment) {
  const after = d3.bisector((/** @type {Step} */ step) => step.time).right(steps, moment);
  return after > 0 ? steps[after - 1].depth : 0;
}

/**
 * @param {import("../../common/surface.js").Pen} pen
 * @param {Step[]} steps
 * @param {(time: number) => number} x
 * @param {(depth: number) => number} y
 */
function traceSteps(pen, steps, x, y) {
  pen.beginPath();
  d3
    .line()
    .context(pen)
    .curve(d3.curveStepAfter)
    .x((/** @type {Step} */ step) => Math.max(0, Math.min(pen.canvas.clientWidth, x(step.time))))
    .y((/** @type {Step} */ step) => y(step.depth))(steps);
}

/**
 * @param {HTMLElement} parent
 * @param {import("../page.js").Scene} scene
 */
export function showQueues(parent, { run, view, selection }) {
  const height = 110;
  const { timeline, activity } = run;
  const box = card(parent, "queues", "Match queues");
  const caption = note("");
  const knownUntil = timeline.until < run.end ? timeline.until : view.end;
  const means = queues.map((_, queue) =>
    (timeline.extent ? activity.depths : []).map((depths, column) => ({
      time: column * activity.columnWidth,
      depth: depths[queue],
    })),
  );
  /** @type {Step[][]} */
  let exact = [];
  const isKnown = (/** @type {number} */ moment) => moment >= timeline.from && moment <= knownUntil;

  const surface = timeSurface(box, "Depths of the match queues", view, height + 22, (pen, x) => {
    const most = d3.max([...exact, ...means].flat(), (/** @type {Step} */ step) => step.depth);
    const y = d3.scaleLinear([0, Math.max(1, most)], [height, 8]).nice(3);
    drawTimeGrid(pen, x, height);
    drawTimeLabels(pen, x, height + 13);
    for (const tick of y.ticks(3).filter(Number.isInteger)) {
      write(pen, count(tick), gutter - 8, y(tick), "right");
      pen.fillStyle = colour("rule");
      withinPlot(pen, () => pen.fillRect(0, Math.round(y(tick)), surface.width, 1));
    }
    withinPlot(pen, () =>
      queues.forEach((queue, i) => {
        pen.strokeStyle = queue.colour;
        pen.fillStyle = `${queue.colour}30`;
        pen.lineWidth = 1.5;
        pen.save();
        pen.beginPath();
        pen.rect(x(timeline.from), 0, x(knownUntil) - x(timeline.from), height + 1);
        pen.clip();
        traceSteps(pen, exact[i], x, y);
        pen.stroke();
        pen.lineTo(surface.width, height);
        pen.lineTo(0, height);
        pen.fill();
        pen.restore();
        pen.setLineDash([3, 3]);
        traceSteps(pen, means[i], x, y);
        pen.stroke();
        pen.setLineDash([]);
      }),
    );
  });
  /** @type {(moment: number) => import("../../common/tooltip.js").Tip} */
  const tipAt = (moment) => ({
    title: `At ${time(Math.round(moment))}`,
    facts: isKnown(moment)
      ? queues.map(({ name }, i) => [name, count(depthAt(exact[i], moment))])
      : [["", "The timeline does not cover this moment"]],
  });
  surface.onPointer((x) => (x < gutter ? undefined : tipAt(view.scale(surface.width).invert(x))));
  const cursor = new TimeCursor(view);
  /** @type {(direction: -1 | 1) => () => void} */
  const step = (direction) => () => {
    const changes = exact.flat().map((change) => change.time);
    const moment = cursor.step(changes.filter(isKnown).sort(d3.ascending), direction);
    surface.pointAt(view.scale(surface.width)(moment), height / 2, tipAt(moment));
  };
  surface.onKeys(`${timeKeysHint} · N P next, previous change`, {
    ...view.keys(),
    n: step(1),
    p: step(-1),
  });

  const update = () => {
    const rank = selection.choice && selection.choice.rank;
    const stays = timeline.stays.filter((stay) => rank === undefined || stay.rank === rank);
    exact = queues.map((_, i) => deepest(stays.filter((stay) => stay.isUnexpected === i)));
    const whose =
      rank === undefined
        ? "The lines show the longest queue among the timeline's ranks."
        : `Rank ${rank}.`;
    caption.textContent = whose + (timeline.extent ? " Dashed: the mean of all ranks." : "");
    surface.redraw();
  };
  selection.onChange(update);
  update();
  box.append(
    element("div", { class: "legend" }, ...queues.map((q) => swatch(q.colour, q.name))),
    note(
      "A posted receive has been called and waits for its message. An unexpected message has " +
        "arrived and waits for its receive.",
    ),
    caption,
  );
}
