import { breakable, card, element, markRow, note, swatch, table } from "../common/dom.js";
import { count, time } from "../common/format.js";
import { timeByReason } from "./calls.js";
import { isMeasured, sourceLine } from "./data.js";

const mostRows = 50;

/**
 * Each call that waits, longest wait first.
 * @param {import("./page.js").Scene} scene
 */
function waitsOf({ run, lanes }) {
  const { reasons } = run;
  return lanes.all
    .flatMap(({ actor, calls, spans }) =>
      calls.map((call) => {
        const parts = timeByReason(spans, call).filter(({ reason }) => reasons[reason].isWaiting);
        return { actor, call, parts, total: parts.reduce((sum, part) => sum + part.time, 0) };
      }),
    )
    .filter(({ call, total }) => total > 0 && !call.isStuck && isMeasured(run, call))
    .sort((a, b) => b.total - a.total);
}

/**
 * @param {HTMLElement} parent
 * @param {import("./page.js").Scene} scene
 */
export function showWaits(parent, scene) {
  const { run, spotlight } = scene;
  const waits = waitsOf(scene);
  const { extent } = run.timeline;
  if (waits.length === 0 && !run.report) return;
  const box = card(parent, "waits", "Longest waits");
  if (waits.length === 0) {
    box.append(note("No call in the timeline has to wait."));
    return;
  }
  const rows = waits.slice(0, mostRows).map(({ actor, call, parts, total }) => {
    const { colour, label, meaning } = run.reasons[parts[0].reason];
    const where = `rank ${actor.rank} at ${time(call.start)}, ${sourceLine(run, call.line)}`;
    return [
      element("div", {}, run.timeline.callTexts[call.text], element("small", {}, breakable(where))),
      time(total),
      swatch(colour, label, meaning),
    ];
  });
  const list = table(["Call", "Waits", "Mostly for"], rows, "lrl", (row) => {
    const { actor, start, length } = waits[row].call;
    spotlight.set([{ from: actor, to: actor, start, length }]);
    markRow(list, row);
  });
  spotlight.onChange(() => markRow(list, -1));
  box.append(
    list,
    note(
      "Single calls. Click one to see it in the timeline." +
        (waits.length > mostRows
          ? ` These are the longest ${mostRows} of ${count(waits.length)}.`
          : "") +
        (extent ? ` Only the timeline's calls count: ${extent}.` : ""),
    ),
  );
}
