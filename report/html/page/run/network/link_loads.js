import { percent, picosecondsPerSecond } from "../../common/format.js";

/** @typedef {import("../data.js").Link} Link */
/** @typedef {import("../data.js").Run} Run */

/**
 * How long the link is busy, in picoseconds.
 * @param {Link} link
 */
export function busyTime(link) {
  return link.bandwidth > 0 ? (link.bytes / link.bandwidth) * picosecondsPerSecond : 0;
}

/**
 * What to call a link's share of the run, and how to write it. A deadlock has no length, and so no
 * shares. The latency model lets a link carry any amount at once, so its links are never busy.
 * @param {Run} run
 */
export function busyShare({ report, fabric }) {
  if (!report || report.time_s === 0) return undefined;
  return {
    name: fabric.isCounted ? "Busy" : "Would need",
    of: (/** @type {Link} */ link) =>
      percent(busyTime(link) / picosecondsPerSecond / report.time_s),
  };
}
