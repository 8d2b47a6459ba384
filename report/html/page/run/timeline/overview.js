// The views of all ranks over the whole run, from the grid of their activity.
import { card, note } from "../../common/dom.js";
import { counted, percent, rankGroup, time } from "../../common/format.js";
import { onGestures, stepped } from "../../common/gestures.js";
import { Surface, write } from "../../common/surface.js";
import { colour } from "../../common/theme.js";
import { sharesAt } from "../data.js";
import { drawCriticalPath } from "./lane_drawing.js";
import {
  TimeCursor,
  drawTimeLabels,
  gutter,
  rightMargin,
  timeKeysHint,
  timeSurface,
  withinPlot,
} from "./time_view.js";

/** @typedef {import("../data.js").Run} Run */
/** @typedef {import("../page.js").Scene} Scene */

/**
 * @param {Run} run
 * @param {string} who
 * @param {number} column
 * @param {number[]} shares
 * @returns {import("../../common/tooltip.js").Tip}
 */
function describeShares({ reasons, activity }, who, column, shares) {
  const width = activity.columnWidth;
  return {
    title: `${who}, ${time(column * width)} to ${time((column + 1) * width)}`,
    facts: reasons.flatMap(({ label }, i) => (shares[i] > 0 ? [[label, percent(shares[i])]] : [])),
  };
}

/**
 * The middle of each column.
 * @param {Run} run
 */
function columnMoments({ activity }) {
  return activity.means.map((_, column) => (column + 0.5) * activity.columnWidth);
}

/**
 * A strip with the mean rank's whole run. Dragging over it chooses the time in view.
 * @param {HTMLElement} parent
 * @param {Scene} scene
 */
export function showNavigator(parent, { run, view }) {
  const height = 36;
  const { means, columnWidth } = run.activity;
  const scale = () => d3.scaleLinear([0, view.end], [gutter, surface.width - rightMargin]);
  /** @type {Surface} */
  const surface = new Surface(
    parent,
    "The mean rank over the whole run",
    () => height,
    (pen) => {
      const x = scale();
      write(pen, "mean rank", gutter - 8, height / 2, "right");
      withinPlot(pen, () => {
        means.forEach((shares, column) => {
          const [left, right] = [column, column + 1].map((c) => Math.round(x(c * columnWidth)));
          let y = height;
          shares.forEach((share, i) => {
            pen.fillStyle = run.reasons[i].colour;
            pen.fillRect(left, (y -= share * height), right - left, share * height);
          });
        });
        if (view.until - view.from >= view.end) return;
        pen.fillStyle = `${colour("card")}b0`;
        pen.fillRect(0, 0, x(view.from), height);
        pen.fillRect(x(view.until), 0, surface.width, height);
        pen.strokeStyle = colour("ink");
        pen.strokeRect(x(view.from), 0.5, x(view.until) - x(view.from), height - 1);
      });
    },
  );
  view.onChange(() => surface.redraw());
  surface.canvas.classList.add("navigator");
  /** @type {(x: number) => number} */
  const momentAt = (x) => scale().clamp(true).invert(x);
  /** @type {(moment: number) => import("../../common/tooltip.js").Tip | undefined} */
  const tipAt = (moment) => {
    const column = Math.floor(moment / columnWidth);
    return means[column] && describeShares(run, "Mean rank", column, means[column]);
  };
  onGestures(surface.canvas, {
    drag(_, to, start) {
      const [from, until] = d3.extent([start.x, to.x], momentAt);
      // A drag that comes back to its start has chosen nothing.
      if (Math.abs(to.x - start.x) >= 3 && until > from) view.show(from, until);
    },
  });
  surface.canvas.addEventListener("click", (event) => view.centre(momentAt(event.offsetX)));
  surface.onPointer((x) => tipAt(scale().invert(x)));
  const cursor = new TimeCursor(view);
  /** @type {(direction: -1 | 1) => () => void} */
  const step = (direction) => () => {
    const moment = cursor.step(columnMoments(run), direction);
    surface.pointAt(scale()(moment), height / 2, tipAt(moment));
  };
  surface.onKeys(`${timeKeysHint} · N P next, previous`, {
    ...view.keys(),
    n: step(1),
    p: step(-1),
  });
}

/**
 * A pixel for each cell, in its reasons' colours mixed by their shares.
 * @param {Run} run
 */
function pictureOf(run) {
  const { rows, means } = run.activity;
  const colours = run.reasons.map((reason) => d3.rgb(reason.colour));
  const image = new ImageData(means.length, rows.length);
  rows.forEach((_, row) =>
    means.forEach((__, column) => {
      const pixel = [0, 0, 0];
      let total = 0;
      sharesAt(run, row, column).forEach((share, i) => {
        pixel[0] += share * colours[i].r;
        pixel[1] += share * colours[i].g;
        pixel[2] += share * colours[i].b;
        total += share;
      });
      image.data.set(
        [...pixel.map((sum) => sum / total), 255 * total],
        4 * (row * means.length + column),
      );
    }),
  );
  const canvas = Object.assign(document.createElement("canvas"), {
    width: image.width,
    height: image.height,
  });
  /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d")).putImageData(image, 0, 0);
  return canvas;
}

/**
 * For a run whose timeline cannot show everything.
 * @param {HTMLElement} parent
 * @param {Scene} scene
 */
export function showAllRanks(parent, { run, view, selection, spotlight, lanes }) {
  const { rows, means, ranksPerRow, columnWidth } = run.activity;
  if (!run.timeline.extent || means.length === 0) return;
  const box = card(parent, "all-ranks", "All ranks");
  const picture = pictureOf(run);
  const rowHeight = Math.min(16, Math.floor(256 / rows.length));
  const height = rowHeight * rows.length;
  /** @type {(rank: number) => number} */
  const yOf = (rank) => ((rank + 0.5) / ranksPerRow) * rowHeight;
  const path = run.timeline.path.map((p) => ({ ...p, y: yOf(run.timeline.actors[p.actor].rank) }));

  const surface = timeSurface(box, "What all ranks do over time", view, height + 22, (pen, x) => {
    withinPlot(pen, () => {
      pen.imageSmoothingEnabled = false;
      const first = Math.floor(view.from / columnWidth);
      const columns = Math.ceil(view.until / columnWidth) - first;
      const left = x(first * columnWidth);
      pen.drawImage(
        picture,
        first,
        0,
        columns,
        rows.length,
        left,
        0,
        x((first + columns) * columnWidth) - left,
        height,
      );
      drawCriticalPath(pen, path, x);
      spotlight.draw(pen, x, (actor) => ({ top: yOf(run.timeline.actors[actor].rank), height: 0 }));
    });
    for (const rank of d3.ticks(0, run.ranks - 1, height / 45).filter(Number.isInteger)) {
      write(pen, `rank ${rank}`, gutter - 8, Math.max(6, yOf(rank)), "right");
    }
    drawTimeLabels(pen, x, height + 13);
  });
  /** @type {(x: number, y: number) => import("../../common/surface.js").Target | undefined} */
  const targetAt = (x, y) => {
    const row = Math.floor(y / rowHeight);
    const column = Math.floor(view.scale(surface.width).invert(x) / columnWidth);
    if (x < gutter || !rows[row] || !means[column]) return undefined;
    const who = rankGroup(row, ranksPerRow, run.ranks);
    const choose = () =>
      selection.choosePairs(`${who} → any`, (from) => Math.floor(from / ranksPerRow) === row);
    return { ...describeShares(run, who, column, sharesAt(run, row, column)), choose };
  };
  surface.onPointer(targetAt, () => selection.set());

  const cursor = new TimeCursor(view);
  let pointedRow = 0;
  /** @type {(direction: -1 | 0 | 1, down: number) => () => void} */
  const step = (direction, down) => () => {
    pointedRow = stepped(pointedRow, down, rows.length);
    const moment = cursor.step(columnMoments(run), direction);
    const [x, y] = [view.scale(surface.width)(moment), (pointedRow + 0.5) * rowHeight];
    surface.pointAt(x, y, targetAt(x, y));
  };
  surface.onKeys(`${timeKeysHint} · ↑ ↓ ranks · N P next, previous · Enter choose`, {
    ...view.keys(),
    n: step(1, 0),
    p: step(-1, 0),
    ArrowDown: step(0, 1),
    ArrowUp: step(0, -1),
  });
  spotlight.onChange((main) => {
    surface.redraw();
    if (main && !lanes.has(main)) box.scrollIntoView({ block: "nearest" });
  });
  box.append(
    note(
      `Each cell is the mean of ${counted(ranksPerRow, "rank")} over ${time(columnWidth)}, and ` +
        "mixes the colours of what they do then." +
        (path.length > 0 ? " The heavy line is the critical path." : ""),
    ),
  );
}
