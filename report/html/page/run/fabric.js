import { button, card, checkbox, note } from "../common/dom.js";
import { bytes, percent, rate, time, picosecondsPerSecond } from "../common/format.js";
import { Surface, drawHeatKey, write } from "../common/surface.js";
import { colour, heat } from "../common/theme.js";
import { measuredTime } from "./data.js";
import { layOut } from "./layouts.js";
import { linkName } from "./selection.js";

/** @typedef {import("../common/surface.js").Pen} Pen */
/** @typedef {import("./data.js").Link} Link */
/** @typedef {import("./layouts.js").Point} Point */

/**
 * How long the link is busy, in picoseconds.
 * @param {Link} link
 */
export function busyTime(link) {
  return link.bandwidth > 0 ? (link.bytes / link.bandwidth) * picosecondsPerSecond : 0;
}

/** @param {Link} link */
export function joinsSwitches(link) {
  return link.kind === "local" || link.kind === "global";
}

/** The fabric, with each link in the colour of its load. */
class FabricView {
  /**
   * @param {HTMLElement} parent
   * @param {import("./page.js").Scene} scene
   */
  constructor(parent, scene) {
    this.scene = scene;
    this.fabric = scene.run.fabric;
    this.layout = layOut(this.fabric);
    this.showsNodes = true;
    this.transform = d3.zoomIdentity;
    const { points, bend, captions } = this.layout;
    /** Each link's start, control point and end. */
    this.curves = this.fabric.links.map(({ from, to, kind }) => [
      points[from],
      bend(points[from], points[to], kind),
      points[to],
    ]);
    const all = [...points, ...captions.map((caption) => caption.at)];
    /** @type {[number, number][]} */
    this.bounds = [0, 1].map((axis) => d3.extent(all, (/** @type {Point} */ p) => p[axis]));

    const [[left, right], [top, bottom]] = this.bounds;
    const tallest = Math.min(600, 160 + 20 * points.length);
    this.surface = new Surface(
      parent,
      "The fabric and its link loads",
      (width) => Math.min(tallest, 90 + (width * (bottom - top)) / (right - left || 1)),
      (pen) => this.draw(pen),
    );
    this.zoom = d3
      .zoom()
      .scaleExtent([1, 200])
      .on("zoom", () => {
        this.transform = d3.event.transform;
        this.surface.redraw();
      });
    d3.select(this.surface.canvas).call(this.zoom);
    this.surface.onPointer(
      (x, y) => this.targetAt(x, y),
      () => scene.selection.set(),
    );
    scene.selection.onChange(() => this.surface.redraw());
  }

  /** From the layout's units to pixels: times `k`, plus `x` and `y`. */
  projection() {
    const { width, height } = this.surface;
    const [[left, right], [top, bottom]] = this.bounds;
    const fit = Math.min((width - 50) / (right - left || 1), (height - 70) / (bottom - top || 1));
    const [x, y] = this.transform.apply([
      (width - fit * (left + right)) / 2,
      (height - 20 - fit * (top + bottom)) / 2,
    ]);
    return { x, y, k: fit * this.transform.k };
  }

  /** @param {Link} link */
  heatOf(link) {
    const { most } = this.scene;
    return most.busyTime > 0 ? busyTime(link) / most.busyTime : link.bytes / (most.linkBytes || 1);
  }

  /** The links to draw, coolest first. */
  shownLinks() {
    const { links } = this.fabric;
    return links
      .map((_, i) => i)
      .filter((i) => this.showsNodes || joinsSwitches(links[i]))
      .reverse();
  }

  /**
   * @param {Pen} pen
   * @param {number} link
   * @param {string} ink
   * @param {number} width
   */
  drawLink(pen, link, ink, width) {
    const [from, control, to] = this.curves[link];
    pen.beginPath();
    pen.moveTo(...from);
    pen.quadraticCurveTo(...control, ...to);
    pen.strokeStyle = ink;
    pen.lineWidth = width;
    pen.stroke();
  }

  /**
   * @param {Pen} pen
   * @param {number} pixel
   */
  drawLinks(pen, pixel) {
    const { links } = this.fabric;
    const { choice } = this.scene.selection;
    const weight =
      pixel * Math.max(0.3, Math.min(1, 22 * Math.sqrt(this.transform.k / links.length)));
    /** @type {(link: number, boost: number) => void} */
    const drawByHeat = (link, boost) => {
      const warmth = this.heatOf(links[link]);
      const ink = links[link].bytes > 0 ? heat(warmth) : colour("rule");
      this.drawLink(pen, link, ink, weight * (1 + 2 * warmth) + boost);
    };
    pen.lineCap = "round";
    pen.globalAlpha = choice ? 0.14 : 1;
    for (const link of this.shownLinks()) drawByHeat(link, 0);
    pen.globalAlpha = 1;
    if (!choice) return;

    const isTaken = (/** @type {number[]} */ route) =>
      choice.link === undefined || route.includes(choice.link, 1);
    const routes = choice.pairs.flatMap((pair) => pair.routes.filter(isTaken));
    for (const link of new Set(routes.flatMap((route) => route.slice(1)))) {
      this.drawLink(pen, link, colour("accent"), 1.8 * pixel);
    }
    if (choice.link === undefined) return;
    this.drawLink(pen, choice.link, colour("card"), 9 * pixel);
    drawByHeat(choice.link, 3 * pixel);
  }

  /** @param {Pen} pen */
  draw(pen) {
    const { x, y, k } = this.projection();
    const { points, spacing, captions } = this.layout;
    const { width, height } = this.surface;
    this.zoom.translateExtent([
      [0, 0],
      [width, height],
    ]);
    pen.save();
    pen.transform(k, 0, 0, k, x, y);
    this.drawLinks(pen, 1 / k);
    const radius = Math.min(0.17 * spacing, 5 / k);
    this.fabric.places.forEach((place, i) => {
      if (place.at >= 0 && !this.showsNodes) return;
      const [px, py] = points[i];
      pen.fillStyle = colour(place.at < 0 ? "ink" : "faint");
      pen.beginPath();
      if (place.at < 0) pen.arc(px, py, radius, 0, 2 * Math.PI);
      else pen.rect(px - radius / 2, py - radius / 2, radius, radius);
      pen.fill();
    });
    pen.restore();

    for (const { text, at } of captions) write(pen, text, x + k * at[0], y + k * at[1], "center");
    const { most } = this.scene;
    pen.clearRect(0, height - 22, width, 22);
    drawHeatKey(
      pen,
      2,
      height - 10,
      most.busyTime > 0 ? `busy for ${time(most.busyTime)}` : bytes(most.linkBytes),
    );
  }

  /**
   * @param {number} link
   * @param {Point} point
   */
  distanceTo(link, [x, y]) {
    const [[x0, y0], [x1, y1], [x2, y2]] = this.curves[link];
    const along = ((x - x0) * (x2 - x0) + (y - y0) * (y2 - y0)) / ((x2 - x0) ** 2 + (y2 - y0) ** 2);
    const t = Math.max(0, Math.min(1, along));
    const [a, b, c] = [(1 - t) ** 2, 2 * t * (1 - t), t ** 2];
    return Math.hypot(a * x0 + b * x1 + c * x2 - x, a * y0 + b * y1 + c * y2 - y);
  }

  /**
   * @param {number} pixelX
   * @param {number} pixelY
   * @returns {import("../common/surface.js").Target | undefined}
   */
  targetAt(pixelX, pixelY) {
    const { x, y, k } = this.projection();
    /** @type {Point} */
    const point = [(pixelX - x) / k, (pixelY - y) / k];
    const reach = Math.min(0.17 * this.layout.spacing, 5 / k);
    const place = this.layout.points.findIndex(
      (p) => Math.hypot(p[0] - point[0], p[1] - point[1]) < reach,
    );
    if (place >= 0) return { title: this.fabric.places[place].name, facts: [] };

    let [nearest, least] = [-1, 7 / k];
    for (const link of this.shownLinks()) {
      const distance = this.distanceTo(link, point);
      if (distance <= least && this.fabric.links[link].bytes > 0)
        [nearest, least] = [link, distance];
    }
    if (nearest < 0) return undefined;
    const link = this.fabric.links[nearest];
    const share = percent(busyTime(link) / measuredTime(this.scene.run));
    const busy = `${share} of the run, at ${rate(link.bandwidth)}`;
    return {
      title: linkName(this.fabric, nearest),
      facts: [
        ["Class", link.kind],
        ["Carries", bytes(link.bytes)],
        ["Busy", link.bandwidth > 0 ? busy : "never: its rate is unlimited"],
      ],
      choose: () => this.scene.selection.chooseLink(nearest),
    };
  }
}

/**
 * @param {HTMLElement} parent
 * @param {import("./page.js").Scene} scene
 */
export function showFabric(parent, scene) {
  const box = card(
    parent,
    "fabric",
    "Link loads",
    checkbox("Nodes", true, (isOn) => {
      view.showsNodes = isOn;
      view.surface.redraw();
    }),
    button("Fit", () => d3.select(view.surface.canvas).call(view.zoom.transform, d3.zoomIdentity)),
  );
  const view = new FabricView(box, scene);
  box.append(
    note(
      "Dots are switches and squares are nodes. A link bends to the right of its " +
        "direction. Scroll to zoom, and click a link to see what loads it.",
    ),
    ...scene.run.fabric.notes.map(note),
  );
}
