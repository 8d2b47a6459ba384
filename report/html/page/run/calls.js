// What a call's time went on.

/** @typedef {import("./data.js").Span} Span */

/**
 * Those that start in that time.
 * @param {Span[]} spans in order of start
 * @param {{ start: number, length: number }} time
 */
export function spansWithin(spans, { start, length }) {
  const { left } = d3.bisector((/** @type {Span} */ span) => span.start);
  return spans.slice(left(spans, start), left(spans, start + length));
}

/**
 * The call's time by reason, longest first. A reason is its position among the run's.
 * @param {Span[]} spans of the call's actor, in order of start
 * @param {import("./data.js").Call} call
 */
export function timeByReason(spans, call) {
  /** @type {Map<number, number>} */
  const times = new Map();
  for (const { reason, length } of spansWithin(spans, call)) {
    times.set(reason, (times.get(reason) ?? 0) + length);
  }
  return [...times]
    .map(([reason, time]) => ({ reason, time }))
    .filter(({ time }) => time > 0)
    .sort((a, b) => b.time - a.time);
}
