// The words that a newcomer to MPI may not know.
import { card, element, note, swatch } from "../common/dom.js";

/** @typedef {import("./data.js").Run} Run */

const generalTerms = [
  ["rank", "One process of the MPI program"],
  ["node", "One computer, on which one or more ranks run"],
  ["NIC", "A node's network card (network interface controller)"],
  ["payload", "The program's own data in a message"],
  ["eager", "A way to send a short message: its payload leaves at once"],
  ["rendezvous", "A way to send a long message: its payload waits until the receiver is ready"],
  ["match", "To pair a message with the receive that takes it"],
  ["unread", "A packet has arrived, but its rank is outside MPI and has not seen it"],
  ["hop", "One link between two switches of the network"],
  ["mapping", "Which rank runs on which node"],
  ["seed", "The number from which the run's random choices follow"],
  ["overlap", "How much of the time with payloads on the network their ranks spend computing"],
];

/**
 * The terms for packets that the run's arrows or its deadlock report use.
 * @param {Run} run
 */
function packetTermsOf({ packetTerms, timeline, deadlock }) {
  const words = [...timeline.packetKinds.map((kind) => kind.packet), ...deadlock.split(/\W+/)];
  return packetTerms.filter(({ name }) => words.includes(name));
}

/**
 * A note that spells those out, if there are any.
 * @param {Run} run
 */
export function spellOutPackets(run) {
  const terms = packetTermsOf(run).map(({ name, inFull }) => `${name}: ${inFull}`);
  return terms.length > 0 ? note(terms.join(" · ")) : "";
}

/**
 * The reasons on which any time was spent.
 * @param {Run} run
 */
export function reasonsIn({ reasons, activity, timeline }) {
  const inLanes = new Set(timeline.spans.map((span) => span.reason));
  return reasons.filter((_, i) => inLanes.has(i) || activity.means.some((m) => m[i] > 0));
}

/** @param {Run} run */
function reasonsOnPath({ reasons, report }) {
  /** @type {any[]} */
  const parts = report?.critical_path?.parts ?? [];
  return reasons.filter(({ name }) => parts.some((part) => part.reason === name));
}

/**
 * @param {HTMLElement} parent
 * @param {Run[]} runs
 */
export function showTerms(parent, runs) {
  /** @type {<Term extends { name: string }>(terms: Term[]) => Term[]} */
  const distinct = (terms) => [...new Map(terms.map((term) => [term.name, term])).values()];
  const entries = [
    ...generalTerms,
    ...distinct(runs.flatMap(packetTermsOf)).map((t) => [`${t.name} (${t.inFull})`, t.meaning]),
    ...distinct([...runs.flatMap(reasonsIn), ...runs.flatMap(reasonsOnPath)]).map((r) => [
      swatch(r.colour, r.label),
      r.meaning,
    ]),
  ].map(([term, text]) => element("div", {}, element("dt", {}, term), element("dd", {}, text)));
  const box = card(parent, "terms", "Words on this page");
  box.id = "terms";
  box.append(element("dl", { class: "terms" }, ...entries));
}
