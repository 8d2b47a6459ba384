// Where a fabric's switches and nodes are drawn, in units that the view scales to fit.

/** @typedef {import("../data.js").Fabric} Fabric */
/** @typedef {import("../data.js").Place} Place */
/** @typedef {[number, number]} Point */

/**
 * @typedef {object} Layout
 * @property {(place: Place) => Point} ofSwitch
 * @property {(at: Point, position: number) => Point} ofNode from its switch's point, and its
 *     position among that switch's nodes, between -0.5 and 0.5
 * @property {(from: Point, to: Point, kind: string) => Point} bend a link's control point
 * @property {number} spacing between neighbouring switches
 * @property {{ text: string, at: Point }[]} captions
 */

/**
 * To the right of the way, so that a cable's two directions do not cover each other.
 * @param {Point} from
 * @param {Point} to
 * @param {number} most
 * @param {number} pull 1 starts from the midpoint, and 0 from the origin
 * @returns {Point}
 */
function aside([x1, y1], [x2, y2], most, pull = 1) {
  const share = Math.min(0.12, most / (Math.hypot(x2 - x1, y2 - y1) || 1));
  return [(pull * (x1 + x2)) / 2 - share * (y2 - y1), (pull * (y1 + y2)) / 2 + share * (x2 - x1)];
}

/** @type {(radius: number, angle: number) => Point} */
const polar = (radius, angle) => [radius * Math.sin(angle), -radius * Math.cos(angle)];

/**
 * @param {Place[]} places
 * @param {(place: Place) => number | string} keyOf
 */
function positionsWithin(places, keyOf) {
  /** @type {Map<number | string, Place[]>} */
  const groups = new Map();
  for (const place of places) {
    const members = groups.get(keyOf(place));
    if (members) members.push(place);
    else groups.set(keyOf(place), [place]);
  }
  /** @type {Map<Place, number>} */
  const positions = new Map();
  for (const members of groups.values()) {
    members.forEach((place, i) => positions.set(place, (i + 0.5) / members.length - 0.5));
  }
  const largest = d3.max([...groups.values()], (/** @type {Place[]} */ members) => members.length);
  return { of: (/** @type {Place} */ place) => Number(positions.get(place)), largest };
}

/** @type {(values: number[]) => number[]} */
const distinct = (values) => [...new Set(values)].sort((a, b) => a - b);

/**
 * The two longest dimensions make a grid, the third recedes, and any others tile the picture.
 * @param {Place[]} switches
 * @param {number[]} dims
 * @returns {Layout}
 */
function torus(switches, dims) {
  const axes = dims
    .map((extent, axis) => {
      const stride = dims.slice(axis + 1).reduce((a, b) => a * b, 1);
      /** @type {(place: Place) => number} */
      const coordinate = (place) => Math.floor(place.id / stride) % extent;
      const used = distinct(switches.map(coordinate));
      return { size: used.length, of: (/** @type {Place} */ p) => used.indexOf(coordinate(p)) };
    })
    .sort((a, b) => b.size - a.size);
  while (axes.length < 3) axes.push({ size: 1, of: () => 0 });
  if (axes[1].size === 1) return ring(switches);

  const [across, down, deep, ...tiles] = axes;
  return {
    ofSwitch(place) {
      const depth = deep.of(place) / deep.size;
      /** @type {Point} */
      const point = [across.of(place) + 0.72 * depth, down.of(place) - 0.56 * depth];
      const pitch = [across.size + 0.8, down.size + 0.8];
      tiles.forEach((axis, i) => {
        point[i % 2] += axis.of(place) * pitch[i % 2];
        pitch[i % 2] *= axis.size + 0.1;
      });
      return point;
    },
    ofNode: ([x, y], position) => {
      const [dx, dy] = polar(0.26 / Math.sqrt(deep.size), 2.36 + 1.4 * position);
      return [x + dx, y + dy];
    },
    bend: (from, to) =>
      aside(
        from,
        to,
        Math.hypot(to[0] - from[0], to[1] - from[1]) > 1.2
          ? 0.4 / Math.sqrt(deep.size)
          : 0.07 / Math.sqrt(deep.size),
      ),
    spacing: 0.8 / deep.size,
    captions: [],
  };
}

/**
 * Groups side by side on a circle, with nodes outside it, and spines and long links inside.
 * @param {Place[]} switches
 * @returns {Layout}
 */
function ring(switches) {
  const groups = distinct(switches.map((place) => place.group));
  const within = positionsWithin(switches, (place) => `${place.group} ${place.level}`);
  const sector = (2 * Math.PI) / groups.length;
  const spacing = (0.84 * sector) / within.largest;
  const isCaptioned = within.largest > 1 && groups.length <= 40;
  return {
    ofSwitch: (place) =>
      polar(
        place.level > 0 ? 0.8 : 1,
        sector * (groups.indexOf(place.group) + 0.84 * within.of(place)),
      ),
    ofNode: ([x, y], position) =>
      polar(1.13, Math.atan2(x, -y) + position * Math.min(0.4, spacing)),
    bend(from, to, kind) {
      if (kind === "global") return aside(from, to, 0.04, 0.3);
      const length = Math.hypot(to[0] - from[0], to[1] - from[1]);
      return aside(from, to, 0.02, kind === "local" ? Math.max(0.3, 1 - 0.55 * length) : 1);
    },
    spacing: Math.min(0.3, spacing),
    captions: isCaptioned
      ? groups.map((g, i) => ({ text: `g${g}`, at: polar(1.24, sector * i) }))
      : [],
  };
}

/**
 * Nodes at the bottom, and each switch as high as it is far from them.
 * @param {Place[]} switches
 * @returns {Layout}
 */
function layers(switches) {
  const within = positionsWithin(switches, (place) => place.level);
  const rise =
    0.8 /
    Math.max(
      1,
      d3.max(switches, (/** @type {Place} */ place) => place.level),
    );
  const spacing = 1.6 / within.largest;
  return {
    ofSwitch: (place) => [1.6 * within.of(place), -rise * place.level],
    ofNode: ([x, y], position) => [x + 0.9 * spacing * position, y + 0.2],
    bend: (from, to) => aside(from, to, from[1] === to[1] ? 0.3 : 0.012),
    spacing: Math.min(0.2, spacing),
    captions: [],
  };
}

/** @type {Layout} */
const star = {
  ofSwitch: () => [0, 0],
  ofNode: (_, position) => polar(1, 2 * Math.PI * position),
  bend: (from, to) => aside(from, to, 0.05),
  spacing: 0.3,
  captions: [],
};

/** @param {Fabric} fabric */
export function layOut({ kind, dims, places }) {
  const switches = places.filter((place) => place.at < 0);
  let layout = star;
  if (switches.length > 1) {
    const isFlat = switches.every((place) => place.level === 0);
    if (kind === "torus") layout = torus(switches, dims);
    else layout = kind === "dragonfly" || isFlat ? ring(switches) : layers(switches);
  }
  const siblings = positionsWithin(places, (place) => place.at);
  const points = places.map((place) =>
    place.at < 0
      ? layout.ofSwitch(place)
      : layout.ofNode(layout.ofSwitch(places[place.at]), siblings.of(place)),
  );
  return { ...layout, points };
}
