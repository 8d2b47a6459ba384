import { count, time } from "../../common/format.js";
import { timeByReason } from "../calls.js";
import { sourceLine } from "../data.js";

/** @typedef {import("../data.js").Run} Run */
/** @typedef {import("./lanes.js").Lane} Lane */
/** @typedef {[string, string][]} Facts */

/**
 * @param {Run} run
 * @param {Lane} lane
 * @param {import("../data.js").Call} call
 * @returns {Facts}
 */
function callFacts(run, lane, call) {
  const [text, place] = [run.timeline.callTexts[call.text], sourceLine(run, call.line)];
  if (call.isStuck) {
    return [
      ["Stuck in", text],
      ["At", place],
      ["Since", time(call.start)],
    ];
  }
  const parts = timeByReason(lane.spans, call);
  const totals = parts.map((part) => `${run.reasons[part.reason].label} ${time(part.time)}`);
  const rest = parts.reduce((left, part) => left - part.time, call.length);
  if (rest > 0 && run.timeline.extent) totals.push(`${time(rest)} outside the timeline`);
  return [
    ["Call", text],
    ["At", place],
    ["Takes", `${time(call.length)}, from ${time(call.start)}`],
    ["Of which", totals.join(", ")],
  ];
}

/**
 * @param {Run} run
 * @param {Lane} lane
 * @param {number} moment
 * @returns {import("../../common/tooltip.js").Tip}
 */
export function describeLane(run, lane, moment) {
  /** @type {(item: { start: number, length: number }) => boolean} */
  const isThen = ({ start, length }) => moment >= start && moment <= start + length;
  const { actor } = lane;
  const name = actor.isNic ? "NIC (network card)" : actor.name;
  const title = actor.isMain ? name : `${name} of rank ${actor.rank}`;
  /** @type {Facts} */
  const facts = [["Node", lane.host]];
  if (moment >= lane.diesAt) return { title, facts: [...facts, ["Died at", time(lane.diesAt)]] };
  const call = lane.calls.find((each) => isThen(each) || (each.isStuck && moment >= each.start));
  if (call) facts.push(...callFacts(run, lane, call));
  const span = lane.spans.find(isThen);
  if (span) {
    const { label, meaning } = run.reasons[span.reason];
    facts.push(["Here", `${label} ${time(span.length)}, from ${time(span.start)}`], ["", meaning]);
  }
  if (actor.isNic) {
    facts.push(
      ["Payloads going out", count(lane.outgoing.filter(isThen).length)],
      ["Coming in", count(lane.incoming.filter(isThen).length)],
    );
  }
  return { title, facts };
}
