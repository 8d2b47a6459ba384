import { breakable, card, element, note, swatch, table } from "../common/dom.js";
import { bytes, count, percent, seconds } from "../common/format.js";
import { siteLabel, sitePlace } from "../common/sites.js";

/**
 * A site's time by reason, to the scale of the longest site.
 * @param {import("./data.js").Run} run
 * @param {any} site
 * @param {number} longest
 */
function reasonBar(run, site, longest) {
  const bar = element("div", { class: "bar" });
  for (const { name, label, colour } of run.reasons) {
    const time = site.reasons[`${name}_s`];
    if (!time) continue;
    const part = bar.appendChild(element("span", { title: `${label}: ${seconds(time)}` }));
    part.style.background = colour;
    part.style.width = percent(time / longest);
  }
  return bar;
}

/** @param {any} site */
function awaitedSites(site) {
  const main = site.waits_for.filter(
    (/** @type {any} */ peer) => peer.waiting_s >= site.waiting_s / 4,
  );
  return main
    .map(siteLabel)
    .map((/** @type {string} */ label) =>
      label === siteLabel(site) ? "the same call on another rank" : label,
    )
    .join("; ");
}

/** @param {any} site */
function describeSite(site) {
  const awaited = awaitedSites(site);
  return element(
    "div",
    {},
    `${site.call} `,
    element("span", { class: "place", title: site.file ?? "" }, breakable(sitePlace(site))),
    awaited ? element("small", {}, breakable(`waits for ${awaited}`)) : "",
  );
}

/**
 * @param {HTMLElement} parent
 * @param {import("./page.js").Scene} scene
 */
export function showSites(parent, { run }) {
  /** @type {any[]} */
  const sites = run.report?.sites ?? [];
  if (sites.length === 0) return;
  const longest = d3.max(sites, (/** @type {any} */ site) => site.time_s);
  const hasPath = sites.some((site) => site.critical_path_share !== null);
  const rows = sites.map((site) => [
    describeSite(site),
    seconds(site.waiting_s),
    seconds(site.time_s),
    reasonBar(run, site, longest),
    count(site.calls),
    bytes(site.bytes),
    ...(hasPath ? [percent(site.critical_path_share)] : []),
  ]);
  const headings = ["Call", "Waiting", "Time", "By reason", "Calls", "Bytes"];
  const legend = run.reasons
    .filter(({ name }) => sites.some((site) => site.reasons[`${name}_s`] > 0))
    .map(({ colour, label, meaning }) => swatch(colour, label, meaning));
  card(parent, "sites", "Call sites").append(
    table([...headings, ...(hasPath ? ["Path"] : [])], rows, "lrrlrrr"),
    element("div", { class: "legend" }, ...legend),
    note(
      "Each place in the program that calls MPI, summed over all ranks, most waiting first." +
        (hasPath
          ? " Path is its share of the critical path, the chain that decides the time."
          : ""),
    ),
  );
}
