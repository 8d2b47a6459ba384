/** @typedef {import("./data.js").Pair} Pair */

/**
 * @typedef {object} Choice
 * @property {string} label
 * @property {(source: number, destination: number) => boolean} includes
 * @property {Pair[]} pairs those that it includes, of the pairs whose routes the page has
 * @property {number} [link]
 * @property {number} [rank]
 * @property {Choice} [within] the choice from whose list this pair was picked
 */

/** What the user has chosen in one run. Whatever it is, it stands for a set of pairs of ranks. */
export class Selection {
  /** @param {import("./data.js").Fabric} fabric */
  constructor(fabric) {
    this.fabric = fabric;
    /** @type {Choice | undefined} */
    this.choice = undefined;
    /** @type {(() => void)[]} */
    this.listeners = [];
  }

  /** @param {() => void} listener */
  onChange(listener) {
    this.listeners.push(listener);
  }

  /** @param {Choice} [choice] */
  set(choice) {
    this.choice = choice;
    for (const listener of this.listeners) listener();
  }

  /**
   * @param {string} label
   * @param {Choice["includes"]} includes
   * @param {number} [rank]
   */
  choosePairs(label, includes, rank) {
    const pairs = this.fabric.pairs.filter((pair) => includes(pair.source, pair.destination));
    this.set({ label, includes, pairs, rank });
  }

  /**
   * Narrows the choice to one of its pairs.
   * @param {Pair} pair
   */
  choosePair(pair) {
    this.set({
      label: `rank ${pair.source} → rank ${pair.destination}`,
      includes: (from, to) => from === pair.source && to === pair.destination,
      pairs: [pair],
      within: this.listed(),
    });
  }

  /** The choice whose pairs are listed. */
  listed() {
    return this.choice?.within ?? this.choice;
  }

  /** From a pair to the choice that it was picked from, and from that to none. */
  back() {
    this.set(this.choice?.within);
  }

  /** @param {number} rank */
  chooseRank(rank) {
    this.choosePairs(`rank ${rank}`, (from, to) => from === rank || to === rank, rank);
  }

  /** @param {number} link */
  chooseLink(link) {
    const pairs = this.fabric.pairs.filter((pair) => bytesOver(pair, link) > 0);
    const keys = new Set(pairs.map((pair) => `${pair.source} ${pair.destination}`));
    const label = linkName(this.fabric, link);
    this.set({ label, includes: (from, to) => keys.has(`${from} ${to}`), pairs, link });
  }
}

/**
 * @param {Pair} pair
 * @param {number} link
 */
export function bytesOver(pair, link) {
  return pair.routes.reduce((sum, route) => sum + (route.includes(link, 1) ? route[0] : 0), 0);
}

/**
 * @param {import("./data.js").Fabric} fabric
 * @param {number} link
 */
export function linkName({ links, places }, link) {
  return `${places[links[link].from].name} → ${places[links[link].to].name}`;
}
