/**
 * A row of the timeline: a thread of a rank, or its NIC.
 * @typedef {object} Lane
 * @property {number} index of its actor
 * @property {import("../data.js").Actor} actor
 * @property {string} host
 * @property {number} diesAt infinite if its rank survives
 * @property {number} top
 * @property {number} height
 * @property {import("../data.js").Span[]} spans
 * @property {import("../data.js").Call[]} calls
 * @property {import("../data.js").Flight[]} outgoing a NIC's data
 * @property {import("../data.js").Flight[]} incoming
 */

/** The rows of the timeline, from the top. */
export class Lanes {
  /** @param {import("../data.js").Timeline} timeline */
  constructor(timeline) {
    this.timeline = timeline;
    /** @type {Lane[]} */
    this.all = [];
    /** @type {(Lane | undefined)[]} For the actors of the ranks that are shown. */
    this.byActor = [];
    this.height = 0;
    this.stack();
    this.fill();
  }

  stack() {
    const { actors, ranks, hosts, deaths } = this.timeline;
    const size = Math.round(Math.max(9, Math.min(30, 290 / ranks.length)));
    const hostOf = new Map(ranks.map((rank, i) => [rank, hosts[i]]));
    const deathOf = new Map(deaths.map(({ rank, time }) => [rank, time]));
    const gap = ranks.length <= 4 ? 1.2 * size : 0.4 * size;
    const order = actors
      .map((_, i) => i)
      .filter((i) => hostOf.has(actors[i].rank))
      .sort(
        (a, b) =>
          actors[a].rank - actors[b].rank ||
          Number(actors[a].isNic) - Number(actors[b].isNic) ||
          a - b,
      );
    for (const i of order) {
      const actor = actors[i];
      const top = Math.round(this.height + (!actor.isMain ? 1 : this.all.length > 0 ? gap : 4));
      const height = actor.isMain ? size : Math.round(0.45 * size);
      const host = String(hostOf.get(actor.rank));
      const diesAt = deathOf.get(actor.rank) ?? Infinity;
      const contents = { spans: [], calls: [], outgoing: [], incoming: [] };
      const lane = { index: i, actor, host, diesAt, top, height, ...contents };
      this.all.push((this.byActor[i] = lane));
      this.height = top + height;
    }
    this.height += 6;
  }

  fill() {
    const { actors, spans, calls, flights, packetKinds } = this.timeline;
    /** @type {(actor: number) => Lane} */
    const laneOf = (actor) => /** @type {Lane} */ (this.byActor[actor]);
    for (const span of spans) laneOf(span.actor).spans.push(span);
    for (const call of calls) laneOf(call.actor).calls.push(call);

    const nics = new Map(this.all.filter((l) => l.actor.isNic).map((l) => [l.actor.rank, l]));
    for (const flight of flights) {
      const { isData, isWithinNode } = packetKinds[flight.kind];
      if (!isData || isWithinNode) continue;
      const from = nics.get(actors[flight.from].rank);
      const to = nics.get(actors[flight.to].rank);
      if (from) from.outgoing.push(flight);
      if (to) to.incoming.push(flight);
    }
  }

  /**
   * Undefined for an actor that is not shown.
   * @param {number} actor
   */
  middleOf(actor) {
    const lane = this.byActor[actor];
    return lane && lane.top + lane.height / 2;
  }

  /** @param {import("./spotlight.js").Stretch} stretch */
  has({ from, to }) {
    return Boolean(this.byActor[from] && this.byActor[to]);
  }

  /** @param {number} y */
  at(y) {
    return this.all.find((lane) => y >= lane.top && y <= lane.top + lane.height);
  }
}
