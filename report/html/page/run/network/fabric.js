import { button, card, checkbox, note } from "../../common/dom.js";
import { bytes, rate, time } from "../../common/format.js";
import { onGestures, stepped } from "../../common/gestures.js";
import { Surface, drawHeatKey, write } from "../../common/surface.js";
import { colour, heat } from "../../common/theme.js";
import { hideTip } from "../../common/tooltip.js";
import { layOut } from "./layouts.js";
import { busyShare, busyTime } from "./link_loads.js";
import { linkName } from "../selection.js";

/** @typedef {import("../../common/surface.js").Pen} Pen */
/** @typedef {import("../data.js").Link} Link */
/** @typedef {import("./layouts.js").Point} Point */

/** @type {Record<string, string>} */
const linkKinds = {
  injection: "injection: from a node into the network",
  ejection: "ejection: from the network to a node",
  local: "local: between switches",
  global: "global: between groups of switches",
};

/** @param {Link} link */
function joinsSwitches(link) {
  return link.kind === "local" || link.kind === "global";
}

/** The fabric, with each link in the colour of its load. */
class FabricView {
  /**
   * @param {HTMLElement} parent
   * @param {import("../page.js").Scene} scene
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
      "The network and its link loads",
      (width) => Math.min(tallest, 90 + (width * (bottom - top)) / (right - left || 1)),
      (pen) => this.draw(pen),
    );
    onGestures(this.surface.canvas, {
      drag: (from, to) => this.move(to.x - from.x, to.y - from.y),
      zoom: (factor, { x, y }) => this.zoom(factor, x, y),
    });
    this.listenToKeys();
    this.surface.onPointer(
      (x, y) => this.targetAt(x, y),
      () => scene.selection.set(),
    );
    scene.selection.onChange(() => this.surface.redraw());
  }

  /**
   * By so many pixels, but not beyond the picture's edge.
   * @param {number} right
   * @param {number} down
   */
  move(right, down) {
    const { x, y, k } = this.transform;
    /** @type {(at: number, size: number) => number} */
    const within = (at, size) => Math.max(size * (1 - k), Math.min(0, at));
    this.transform = d3.zoomIdentity
      .translate(within(x + right, this.surface.width), within(y + down, this.surface.height))
      .scale(k);
    hideTip();
    this.surface.redraw();
  }

  /**
   * @param {number} factor
   * @param {number} x the pixel that stays in its place
   * @param {number} y
   */
  zoom(factor, x = this.surface.width / 2, y = this.surface.height / 2) {
    const fixed = this.transform.invert([x, y]);
    const k = Math.max(1, Math.min(200, this.transform.k * factor));
    this.transform = d3.zoomIdentity.scale(k);
    this.move(x - k * fixed[0], y - k * fixed[1]);
  }

  listenToKeys() {
    const pixels = 60;
    let position = -1;
    /** @type {(by: number) => () => void} */
    const step = (by) => () => {
      const links = this.shownLinks().filter((link) => this.fabric.links[link].bytes > 0);
      position = stepped(position, by, links.length);
      const link = links.reverse()[position];
      if (link === undefined) return;
      const middle = () => {
        const { x, y, k } = this.projection();
        const [from, control, to] = this.curves[link];
        return [x, y].map((at, i) => at + (k * (from[i] + 2 * control[i] + to[i])) / 4);
      };
      this.move(this.surface.width / 2 - middle()[0], this.surface.height / 2 - middle()[1]);
      this.surface.pointAt(middle()[0], middle()[1], this.linkTarget(link));
    };
    this.surface.onKeys("Arrows move · + − zoom · 0 all · N P next, previous link · Enter choose", {
      ArrowLeft: () => this.move(pixels, 0),
      ArrowRight: () => this.move(-pixels, 0),
      ArrowUp: () => this.move(0, pixels),
      ArrowDown: () => this.move(0, -pixels),
      "+": () => this.zoom(2),
      "=": () => this.zoom(2),
      "-": () => this.zoom(0.5),
      0: () => this.zoom(0),
      n: step(1),
      p: step(-1),
    });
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
      most.busyTime > 0 ? `${time(most.busyTime)} of sending` : bytes(most.linkBytes),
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
   * @returns {import("../../common/surface.js").Target | undefined}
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
    return nearest < 0 ? undefined : this.linkTarget(nearest);
  }

  /**
   * @param {number} position
   * @returns {import("../../common/surface.js").Target}
   */
  linkTarget(position) {
    const link = this.fabric.links[position];
    const share = busyShare(this.scene.run);
    /** @type {[string, string][]} */
    const facts = [
      ["Kind", linkKinds[link.kind]],
      ["Carries", bytes(link.bytes)],
      ["Bandwidth", link.bandwidth > 0 ? rate(link.bandwidth) : "unlimited"],
    ];
    if (share && link.bandwidth > 0) facts.push([share.name, `${share.of(link)} of the run`]);
    const choose = () => this.scene.selection.chooseLink(position);
    return { title: linkName(this.fabric, position), facts, choose };
  }
}

/**
 * @param {HTMLElement} parent
 * @param {import("../page.js").Scene} scene
 */
export function showFabric(parent, scene) {
  if (scene.run.fabric.linksInUse === 0) return;
  const box = card(
    parent,
    "fabric",
    "Link loads",
    checkbox("Nodes", true, (isOn) => {
      view.showsNodes = isOn;
      view.surface.redraw();
    }),
    button("+", () => view.zoom(2), "Zoom in"),
    button("−", () => view.zoom(0.5), "Zoom out"),
    button("All", () => view.zoom(0), "Show the whole network"),
  );
  const view = new FabricView(box, scene);
  box.append(
    note(
      "Dots are switches and squares are nodes. A link bends to the right of its " +
        "direction. Pinch or Ctrl+scroll to zoom, and click a link to see who sends over it.",
    ),
    ...scene.run.fabric.notes.map(note),
  );
}
