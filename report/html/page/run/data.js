// A run as report/html/run_page.cpp writes it. Times are in picoseconds.

import { picosecondsPerSecond } from "../common/format.js";

/**
 * @typedef {{ name: string, label: string, colour: string, meaning: string,
 *             isWaiting: boolean }} Reason
 * @typedef {{ rank: number, name: string, isNic: boolean, isMain: boolean }} Actor
 * @typedef {{ actor: number, start: number, length: number, line: number, reason: number }} Span
 * @typedef {{ packet: string, protocol: string, isData: boolean, isWithinNode: boolean,
 *             isCollective: boolean }} PacketKind
 */

/**
 * An entry's time in a match queue. Its length is negative if it never left.
 * @typedef {{ rank: number, start: number, length: number, isUnexpected: number }} Stay
 */

/**
 * @typedef {object} Call
 * @property {number} actor
 * @property {number} start
 * @property {number} length
 * @property {number} line
 * @property {number} text
 * @property {number} isStuck
 */

/**
 * @typedef {object} Flight
 * @property {number} from
 * @property {number} to
 * @property {number} start
 * @property {number} length until it arrives
 * @property {number} unread
 * @property {number} unmatched after it was read; negative if it never met a receive
 * @property {number} contention
 * @property {number} kind
 * @property {number} carried
 * @property {number} tag
 * @property {number} line
 */

/**
 * @typedef {object} Timeline
 * @property {number[]} ranks
 * @property {string[]} hosts of those ranks
 * @property {number} from
 * @property {number} until
 * @property {string} extent empty if nothing is left out
 * @property {Actor[]} actors
 * @property {Span[]} spans
 * @property {Call[]} calls
 * @property {string[]} callTexts
 * @property {Flight[]} flights
 * @property {PacketKind[]} packetKinds
 * @property {Stay[]} stays
 * @property {{ rank: number, time: number }[]} deaths
 * @property {{ actor: number, time: number, line: number }[]} path
 * @property {number} pathStride
 */

/**
 * @typedef {object} Activity
 * @property {number} ranksPerRow
 * @property {number} columnWidth
 * @property {string[]} rows a letter for each column and reason; see `sharesAt`
 * @property {number[][]} means for each column, each reason's share over all ranks
 * @property {number[][]} depths for each column, the two queues' means over all ranks
 */

/**
 * @typedef {object} Matrix
 * @property {number} ranksPerCell
 * @property {{ row: number, column: number, bytes: number }[]} cells
 */

/**
 * A switch, or a node, which has the place of its switch as `at`.
 * @typedef {{ name: string, id: number, group: number, level: number, at: number }} Place
 * @typedef {{ from: number, to: number, kind: string, bytes: number, bandwidth: number }} Link
 * @typedef {{ source: number, destination: number, bytes: number, routes: number[][] }} Pair
 */

/**
 * @typedef {object} Fabric
 * @property {string} kind
 * @property {number[]} dims
 * @property {Place[]} places
 * @property {Link[]} links hottest first; a bandwidth of 0 is unlimited
 * @property {number} linksInUse
 * @property {boolean} isCounted the bytes are the network model's own, and no estimate
 * @property {Pair[]} pairs a route is its bytes and then its links
 * @property {string[]} notes
 */

/**
 * @typedef {object} Run
 * @property {string} label how it differs from the other run, if there is one
 * @property {string} file
 * @property {string[]?} siteLabels by line, if lines stand for call sites
 * @property {boolean} linesRepeat otherwise the report does not tell lines apart
 * @property {number} ranks
 * @property {number} end
 * @property {any} report the fields of `tryst run --json`, or null after a deadlock
 * @property {string} deadlock
 * @property {Reason[]} reasons
 * @property {{ name: string, inFull: string, meaning: string }[]} packetTerms
 * @property {Timeline} timeline
 * @property {Activity} activity
 * @property {Matrix} matrix
 * @property {Fabric} fabric
 */

/**
 * Long lists of objects come as a table, which names the fields once. This unpacks all of them.
 * @param {any} value
 * @returns {any}
 */
export function unpack(value) {
  if (value === null || typeof value !== "object" || Array.isArray(value)) return value;
  if (!value.fields) {
    return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, unpack(part)]));
  }
  return value.records.map((/** @type {any[]} */ record) => {
    /** @type {Record<string, any>} */
    const object = {};
    record.forEach((cell, i) => {
      object[value.fields[i]] = cell;
    });
    return object;
  });
}

/**
 * Each reason's share of a cell. It is stored in fiftieths, counted from "A".
 * @param {Run} run
 * @param {number} row
 * @param {number} column
 */
export function sharesAt({ activity, reasons }, row, column) {
  const letters = activity.rows[row];
  return reasons.map((_, i) => (letters.charCodeAt(column * reasons.length + i) - 65) / 50);
}

/**
 * @param {Run} run
 * @param {number} line
 */
export function sourceLine(run, line) {
  if (run.siteLabels) return run.siteLabels[line];
  return line > 0 ? `${run.file}:${line}` : run.file;
}

/**
 * Whether it lies in the time of the run's region, if that has one.
 * @param {Run} run
 * @param {{ start: number, length: number }} stretch
 */
export function isMeasured({ report }, { start, length }) {
  const middle = (start + length / 2) / picosecondsPerSecond;
  return !report?.region || (middle >= report.region.start_s && middle <= report.region.end_s);
}
