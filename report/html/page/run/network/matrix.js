import { card, note } from "../../common/dom.js";
import { bytes, count, rankGroup } from "../../common/format.js";
import { stepped } from "../../common/gestures.js";
import { Surface, drawHeatKey, write } from "../../common/surface.js";
import { colour, heat } from "../../common/theme.js";

const margin = { left: 54, top: 36, bottom: 30 };

/**
 * @param {import("../../common/surface.js").Pen} pen
 * @param {number} ranks
 * @param {number} side
 * @param {number} rankWidth
 */
function drawRankAxes(pen, ranks, side, rankWidth) {
  for (const rank of d3.ticks(0, ranks - 1, Math.min(6, ranks)).filter(Number.isInteger)) {
    const at = (rank + 0.5) * rankWidth;
    write(pen, String(rank), at, -9, "center");
    write(pen, String(rank), -6, at, "right");
  }
  write(pen, "to rank", side / 2, -27, "center");
  pen.save();
  pen.rotate(-Math.PI / 2);
  write(pen, "from rank", -side / 2, 8 - margin.left, "center");
  pen.restore();
}

/**
 * @param {HTMLElement} parent
 * @param {import("../page.js").Scene} scene
 */
export function showMatrix(parent, { run, selection, most }) {
  const { cells, ranksPerCell } = run.matrix;
  const size = Math.ceil(run.ranks / ranksPerCell);
  const box = card(parent, "matrix", "Traffic matrix");
  if (cells.length === 0) {
    box.append(note("No payload left its sender."));
    return;
  }
  /** @type {(rank: number) => number} */
  const groupOf = (rank) => Math.floor(rank / ranksPerCell);
  const byPosition = new Map(cells.map((cell) => [cell.row * size + cell.column, cell]));
  /** @type {(width: number) => number} */
  const sideFor = (width) => Math.min(width - margin.left - 12, 460, 50 * size);

  /** @type {Surface} */
  const surface = new Surface(
    box,
    "Bytes between ranks",
    (width) => sideFor(width) + margin.top + margin.bottom,
    (pen) => {
      const side = sideFor(surface.width);
      const pitch = side / size;
      const { choice } = selection;
      const chosen = new Set(
        (choice ? choice.pairs : []).map(
          (pair) => groupOf(pair.source) * size + groupOf(pair.destination),
        ),
      );
      pen.translate(margin.left, margin.top);
      pen.fillStyle = colour("well");
      pen.fillRect(0, 0, side, side);
      pen.strokeStyle = colour("accent");
      for (const [position, cell] of byPosition) {
        const isChosen =
          choice &&
          (chosen.has(position) ||
            choice.includes(cell.row * ranksPerCell, cell.column * ranksPerCell));
        const [x, y] = [cell.column * pitch, cell.row * pitch];
        const width = pitch > 8 ? pitch - 1 : pitch + 0.3;
        pen.globalAlpha = !choice || isChosen ? 1 : 0.18;
        pen.fillStyle = heat(cell.bytes / most.cellBytes);
        pen.fillRect(x, y, width, width);
        if (isChosen) pen.strokeRect(x - 1, y - 1, width + 2, width + 2);
      }
      pen.globalAlpha = 1;
      drawRankAxes(pen, run.ranks, side, pitch / ranksPerCell);
      drawHeatKey(pen, 0, side + 18, bytes(most.cellBytes));
    },
  );
  selection.onChange(() => surface.redraw());
  /** @type {(cell: (typeof cells)[0]) => import("../../common/surface.js").Target} */
  const targetOf = ({ row, column, bytes: sent }) => {
    const title = [row, column].map((i) => rankGroup(i, ranksPerCell, run.ranks)).join(" → ");
    const choose = () =>
      selection.choosePairs(title, (from, to) => groupOf(from) === row && groupOf(to) === column);
    return { title, facts: [["Payloads", bytes(sent)]], choose };
  };
  surface.onPointer(
    (x, y) => {
      const pitch = sideFor(surface.width) / size;
      const [column, row] = [x - margin.left, y - margin.top].map((at) => Math.floor(at / pitch));
      const cell = column >= 0 && column < size && byPosition.get(row * size + column);
      return cell ? targetOf(cell) : undefined;
    },
    () => selection.set(),
  );

  // The cells are in order of row and then column.
  let pointed = -1;
  /** @type {(position: number) => void} */
  const goTo = (position) => {
    const cell = cells[(pointed = stepped(position, 0, cells.length))];
    const [x, y] = [cell.column, cell.row].map((i) => ((i + 0.5) * sideFor(surface.width)) / size);
    surface.pointAt(margin.left + x, margin.top + y, targetOf(cell));
  };
  const rows = cells.map((cell) => cell.row);
  surface.onKeys("The arrow keys go from cell to cell · Enter choose", {
    ArrowRight: () => goTo(pointed + 1),
    n: () => goTo(pointed + 1),
    ArrowLeft: () => goTo(pointed - 1),
    p: () => goTo(pointed - 1),
    ArrowDown: () => goTo(d3.bisectRight(rows, rows[pointed] ?? -1)),
    ArrowUp: () => goTo(d3.bisectLeft(rows, rows[pointed] ?? -1) - 1),
  });
  box.append(
    note(
      "The bytes that each rank sent to each other." +
        (ranksPerCell > 1
          ? ` A cell sums ${count(ranksPerCell)} senders by as many receivers.`
          : ""),
    ),
  );
}
