// Quantities, in the units of Tryst's text reports.

export const picosecondsPerSecond = 1e12;

/**
 * @param {number} value
 * @param {string[]} units
 * @param {number} step
 * @param {number} digits
 */
function inLargestUnit(value, units, step, digits) {
  let unit = 0;
  while (unit + 1 < units.length && Math.abs(value) >= step ** (unit + 1)) ++unit;
  return `${Number((value / step ** unit).toPrecision(digits))} ${units[unit]}`;
}

/**
 * @param {number} picoseconds
 * @param {number} digits
 */
export function time(picoseconds, digits = 4) {
  if (picoseconds === 0) return "0 s";
  return inLargestUnit(picoseconds, ["ps", "ns", "us", "ms", "s"], 1000, digits);
}

/** @param {number} value */
export function seconds(value) {
  return time(Math.round(value * picosecondsPerSecond));
}

/** @param {number} value */
export function bytes(value) {
  return inLargestUnit(value, ["B", "KiB", "MiB", "GiB", "TiB", "PiB"], 1024, 4);
}

/** @param {number} bytesPerSecond */
export function rate(bytesPerSecond) {
  return `${inLargestUnit(bytesPerSecond, ["B", "kB", "MB", "GB", "TB"], 1000, 4)}/s`;
}

/** @param {number} value */
export function count(value) {
  return value.toLocaleString("en-US");
}

/**
 * @param {number} value
 * @param {string} noun
 */
export function counted(value, noun) {
  return `${count(value)} ${noun}${value === 1 ? "" : "s"}`;
}

/** @param {number} fraction */
export function percent(fraction) {
  return `${(100 * fraction).toFixed(1)}%`;
}

/** @param {number} fraction */
export function signedPercent(fraction) {
  return (fraction < 0 ? "−" : "+") + percent(Math.abs(fraction));
}

/**
 * The ranks of a group of consecutive ones, as "rank 3" or "ranks 32–63".
 * @param {number} group
 * @param {number} groupSize
 * @param {number} ranks
 */
export function rankGroup(group, groupSize, ranks) {
  const first = group * groupSize;
  const last = Math.min(first + groupSize, ranks) - 1;
  return first === last ? `rank ${first}` : `ranks ${first}–${last}`;
}
