// A sweep's data, and the points of its plots. The names are those of `tryst sweep --json`.

/**
 * @typedef {object} Axis
 * @property {string} key
 * @property {string[]} values
 * @property {number[]} [numbers]
 * @property {string} [follows] the key that it moves in step with
 */

/** @typedef {Record<string, string>} Settings */

/**
 * @typedef {object} Run
 * @property {Settings} settings
 * @property {string} status
 * @property {number} [time_s]
 * @property {string} [error]
 * @property {number[]} [notes] positions among the sweep's
 * @property {number} [chart] likewise
 */

/** @typedef {{ label: string, seconds: number[] }} Bar the time of each of the sweep's reasons */

/**
 * @typedef {object} Chart
 * @property {string} [svg]
 * @property {string} [omission] why there is no svg
 * @property {Bar[]} [bars]
 * @property {string} [report] as `tryst run` prints it
 * @property {{ rank: number, file: string, line: number }[]} stuck
 */

/**
 * @typedef {object} Note
 * @property {string} text
 * @property {string} fallback the algorithm that ran in another's place, or ""
 * @property {boolean} isGeneral every finished run has it
 */

/**
 * @typedef {object} Sweep
 * @property {Axis[]} axes
 * @property {{ checked: boolean, note: string }} trust
 * @property {Run[]} runs
 * @property {Chart[]} charts
 * @property {string} whyChartsLack
 * @property {Note[]} notes
 * @property {{ label: string, colour: string, meaning: string }[]} reasons
 * @property {{ settings: Settings, mean_s?: number, low_s?: number, high_s?: number }[]}
 *   [over_seeds]
 */

/**
 * One choice of settings, over all its seeds. Times are in seconds.
 * @typedef {object} Point
 * @property {Settings} settings
 * @property {number} [time] absent if no run finished
 * @property {number} [low]
 * @property {number} [high]
 * @property {number[]} times of each run that finished
 * @property {string[]} failures
 * @property {Note[]} notes those that not all runs have
 */

/**
 * The axes that can tell points apart. Seeds are one only if nothing else varies.
 * @param {Sweep} sweep
 */
export function plottedAxes({ axes }) {
  const leading = axes.filter((axis) => !axis.follows && axis.key !== "seed");
  return leading.length > 0 ? leading : axes.slice(0, 1);
}

/**
 * @param {Axis[]} axes
 * @param {Settings} settings
 */
export function describe(axes, settings) {
  return axes.map(({ key }) => `${key} = ${settings[key]}`).join(", ");
}

/**
 * @param {Sweep} sweep
 * @returns {Point[]}
 */
export function pointsOf(sweep) {
  const isBySeed = plottedAxes(sweep)[0].key === "seed";
  const axes = sweep.axes.filter((axis) => isBySeed || axis.key !== "seed");
  /** @type {(settings: Settings) => string} */
  const keyOf = (settings) => JSON.stringify(axes.map(({ key }) => settings[key]));
  /** @type {Map<string, Point>} */
  const points = new Map();
  for (const { settings, time_s: time, error, notes = [] } of sweep.runs) {
    const point = points.get(keyOf(settings)) || { settings, times: [], failures: [], notes: [] };
    points.set(keyOf(settings), point);
    for (const note of notes.map((place) => sweep.notes[place])) {
      if (!note.isGeneral && !point.notes.includes(note)) point.notes.push(note);
    }
    if (time === undefined) point.failures.push(String(error).split("\n")[0]);
    else point.times.push((point.time = time));
  }
  for (const summary of (!isBySeed && sweep.over_seeds) || []) {
    Object.assign(points.get(keyOf(summary.settings)) || {}, {
      time: summary.mean_s,
      low: summary.low_s,
      high: summary.high_s,
    });
  }
  return [...points.values()];
}

/**
 * The least and the most time that a plot must have room for.
 * @param {Point[]} points
 * @returns {[number, number]}
 */
export function spreadOf(points) {
  const times = points.flatMap((p) => [...p.times, p.high || 0]).filter((time) => time > 0);
  return times.length > 0 ? d3.extent(times) : [1e-9, 1e-6];
}

/**
 * @param {Point[]} points
 * @param {Axis[]} axes
 * @returns {[name: string, points: Point[]][]}
 */
export function groupBy(points, axes) {
  /** @type {Map<string, Point[]>} */
  const groups = new Map();
  for (const point of points) {
    const name = describe(axes, point.settings);
    const group = groups.get(name) || [];
    groups.set(name, group);
    group.push(point);
  }
  return [...groups];
}
