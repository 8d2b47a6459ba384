import { button, card, checkbox, element, note, swatch } from "../../common/dom.js";
import { count, time } from "../../common/format.js";
import { describeHiddenPath } from "../critical_path.js";
import { LaneView } from "./lane_view.js";
import { showNavigator } from "./overview.js";
import { reasonsIn, spellOutPackets } from "../terms.js";
import { drawTimeLabels, timeSurface } from "./time_view.js";

/** @typedef {import("../data.js").Run} Run */
/** @typedef {import("../page.js").Scene} Scene */

/** @param {Run} run */
function legendOf(run) {
  const legend = element(
    "div",
    { class: "legend" },
    ...reasonsIn(run).map((reason) => swatch(reason.colour, reason.label, reason.meaning)),
  );
  if (run.timeline.path.length > 0) {
    legend.append(element("span", { class: "swatch line" }, element("i"), "critical path"));
  }
  legend.append(
    element("span", { class: "swatch dots" }, element("i"), "arrived, but unread or unmatched"),
  );
  return legend;
}

/**
 * @param {HTMLElement} parent
 * @param {Scene} scene
 */
export function showTimeline(parent, scene) {
  const { run, view } = scene;
  /** @type {(text: string, part: "arrows" | "path") => HTMLElement} */
  const toggle = (text, part) =>
    checkbox(text, true, (isOn) => {
      lanes.shows[part] = isOn;
      lanes.surface.redraw();
    });
  const box = card(
    parent,
    "timeline",
    "Timeline",
    toggle("Packets", "arrows"),
    run.timeline.path.length > 0 ? toggle("Critical path", "path") : "",
    element(
      "div",
      { class: "controls" },
      button("+", () => view.zoom(2), "Zoom in"),
      button("−", () => view.zoom(0.5), "Zoom out"),
      button("All", () => view.show(0, view.end), "Show the whole run"),
    ),
  );

  showNavigator(box, scene);
  timeSurface(box, "Time axis", view, 22, (pen, x) => drawTimeLabels(pen, x, 13));
  const lanes = new LaneView(box, scene);

  const range = element("output");
  const showRange = () => {
    range.value = `${time(view.from, 6)} to ${time(view.until, 6)}`;
  };
  view.onChange(showRange);
  showRange();
  const { extent, pathStride } = run.timeline;
  const hiddenPath = describeHiddenPath(scene);
  box.append(
    legendOf(run),
    element("p", { class: "note status" }, range, ". ", lanes.status),
    hiddenPath ? element("p", { class: "warning" }, hiddenPath) : "",
    note(
      "Each rank has a row, and one for its network card (NIC). Arrows are packets. Drag to " +
        "move, pinch or Ctrl+scroll to zoom, and click a rank or a packet to choose it.",
    ),
    spellOutPackets(run),
  );
  if (extent) {
    box.append(note(`This timeline has ${extent}. For others, use --show-ranks and --window.`));
  }
  if (pathStride > 1) {
    box.append(note(`The critical path is simplified: one turn in ${count(pathStride)} is drawn.`));
  }
}
