import { button, card, element, markRow, note, table } from "../../common/dom.js";
import { bytes, count, counted } from "../../common/format.js";
import { busyShare } from "./link_loads.js";
import { bytesOver, linkName } from "../selection.js";

/** @typedef {import("../page.js").Scene} Scene */

const mostRows = 100;

/**
 * @param {HTMLElement} parent
 * @param {Scene} scene
 * @param {() => void} goToPairs
 */
function showHotLinks(parent, { run, selection }, goToPairs) {
  const { fabric } = run;
  const box = card(parent, "hot-links", "Busiest links");
  const links = fabric.links.slice(0, mostRows).filter((link) => link.bytes > 0);
  if (links.length === 0) {
    box.append(note("No payload crossed the network."));
    return;
  }
  const share = busyShare(run);
  const rows = links.map((link, i) => [
    linkName(fabric, i),
    bytes(link.bytes),
    ...(share ? [share.of(link)] : []),
  ]);
  const list = table(
    ["Link", "Carries", ...(share ? [share.name] : [])],
    rows,
    "lrr",
    (row, isByKey) => {
      selection.chooseLink(row);
      if (isByKey) goToPairs();
    },
  );
  selection.onChange(() => markRow(list, selection.listed()?.link ?? -1));
  box.append(list);
  if (fabric.linksInUse > links.length) {
    box.append(note(`The busiest ${links.length} of ${count(fabric.linksInUse)} links in use.`));
  }
  if (!run.report) {
    box.append(
      note(
        "Only what left before the deadlock. Some networks send a long message's first bytes " +
          "along with the request to send.",
      ),
    );
  }
  if (share && !fabric.isCounted) {
    box.append(
      note(
        "The latency model lets a link carry any amount at once. A real link would need this " +
          "share of the run's time; above 100%, the run is too optimistic.",
      ),
    );
  }
}

/**
 * The switches of the route that carries most, among those over `link` if one is given.
 * @param {import("../data.js").Fabric} fabric
 * @param {import("../data.js").Pair} pair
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
 * @param {import("../selection.js").Choice} choice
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
  if (rows.length === 0)
    return [heading, note("The page has no payload between nodes for this choice.")];
  const list = table(["Ranks", "Bytes", "Route"], rows, "lrl", (row) => {
    selection.choosePair(loads[row].pair);
    markRow(list, row);
  });
  return pairs.length > mostRows
    ? [heading, list, note(`The ${mostRows} pairs that send most are listed.`)]
    : [heading, list];
}

/**
 * The links, and under them the pairs of ranks that the choice stands for.
 * @param {HTMLElement} parent
 * @param {Scene} scene
 */
export function showLinkLists(parent, scene) {
  const { selection } = scene;
  const body = element("div");
  /** @type {(part: Element | null) => void} */
  const focusRowIn = (part) =>
    /** @type {HTMLElement | null | undefined} */ (
      part?.querySelector("tr[tabindex='0']")
    )?.focus();
  showHotLinks(parent, scene, () => focusRowIn(body));
  const back = button("Back", () => selection.back());
  const box = card(parent, "pairs", "Pairs and routes", back);
  box.append(body);

  /** @type {import("../selection.js").Choice | undefined | null} */
  let shown = null;
  const update = () => {
    const listed = selection.listed();
    if (!listed && box.contains(document.activeElement)) focusRowIn(box.previousElementSibling);
    back.hidden = !listed;
    markRow(body, -1);
    if (listed === shown) return;
    shown = listed;
    body.replaceChildren(
      ...(listed
        ? pairsOf(scene, listed)
        : [
            note(
              "Click a link, a cell of the matrix, a rank or a packet to see who sends to whom.",
            ),
          ]),
    );
  };
  selection.onChange(update);
  update();
}
