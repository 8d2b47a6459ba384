import { button, card, element, note, table } from "../common/dom.js";
import { bytes, count, counted, percent } from "../common/format.js";
import { measuredTime } from "./data.js";
import { busyTime } from "./fabric.js";
import { bytesOver, linkName } from "./selection.js";

/** @typedef {import("./page.js").Scene} Scene */

const mostRows = 100;

/**
 * @param {HTMLElement} parent
 * @param {Scene} scene
 */
export function showHotLinks(parent, { run, selection }) {
  const box = card(parent, "hot-links", "Hottest links");
  const links = run.fabric.links.slice(0, mostRows).filter((link) => link.bytes > 0);
  if (links.length === 0) {
    box.append(note("No payload crossed the network."));
    return;
  }
  const rows = links.map((link, i) => [
    linkName(run.fabric, i),
    bytes(link.bytes),
    percent(busyTime(link) / (measuredTime(run) || 1)),
  ]);
  box.append(table(["Link", "Carries", "Busy"], rows, "lrr", (row) => selection.chooseLink(row)));
  selection.onChange(() =>
    box.querySelectorAll("tbody tr").forEach((row, i) => {
      row.classList.toggle("chosen", !!selection.choice && selection.choice.link === i);
    }),
  );
}

/**
 * The switches of the route that carries most, among those over `link` if one is given.
 * @param {import("./data.js").Fabric} fabric
 * @param {import("./data.js").Pair} pair
 * @param {number} [link]
 */
function routeText({ links, places }, pair, link) {
  const routes = pair.routes.filter((route) => link === undefined || route.includes(link, 1));
  const stops = routes[0]
    .slice(1)
    .map((each) => places[links[each].to])
    .filter((place) => place.at < 0)
    .map((place) => place.name.replace(/^switch /, ""));
  return stops.join(" → ") + (routes.length > 1 ? `, and ${routes.length - 1} more` : "");
}

/**
 * @param {Scene} scene
 * @param {import("./selection.js").Choice} choice
 */
function pairsOf({ run: { fabric }, selection }, { label, link, pairs }) {
  const loads = pairs
    .map((pair) => ({ pair, load: link === undefined ? pair.bytes : bytesOver(pair, link) }))
    .sort((a, b) => b.load - a.load);
  const total = loads.reduce((sum, { load }) => sum + load, 0);
  const rows = loads
    .slice(0, mostRows)
    .map(({ pair, load }) => [
      `${pair.source} → ${pair.destination}`,
      bytes(load),
      routeText(fabric, pair, link),
    ]);
  const heading = element(
    "p",
    { class: "chosen-name" },
    element("b", {}, label),
    `: ${counted(pairs.length, "pair")}, ${bytes(total)}`,
  );
  if (rows.length === 0) return [heading, note("The page has no route between nodes for it.")];
  const list = table(["Ranks", "Bytes", "Route"], rows, "lrl", (row) =>
    selection.choosePair(loads[row].pair.source, loads[row].pair.destination),
  );
  return pairs.length > mostRows
    ? [heading, list, note(`The heaviest ${count(mostRows)} are listed.`)]
    : [heading, list];
}

/**
 * @param {HTMLElement} parent
 * @param {Scene} scene
 */
export function showChosenPairs(parent, scene) {
  const { selection } = scene;
  const box = card(
    parent,
    "pairs",
    "Pairs and routes",
    button("Clear", () => selection.set()),
  );
  const body = box.appendChild(element("div", { "aria-live": "polite" }));
  const update = () =>
    body.replaceChildren(
      ...(selection.choice
        ? pairsOf(scene, selection.choice)
        : [note("Choose a link, a cell of the matrix, a rank or a packet.")]),
    );
  selection.onChange(update);
  update();
}
