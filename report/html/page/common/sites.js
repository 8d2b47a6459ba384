/**
 * A call site as the reports' JSON has it.
 * @typedef {object} Site
 * @property {string?} call
 * @property {string?} function
 * @property {string?} file
 * @property {number?} line
 * @property {string?} wrapper
 */

/**
 * As the text reports have it: "exchange (halo.c:12)".
 * @param {Site} site
 */
export function sitePlace(site) {
  const file = String(site.file || "").replace(/.*\//, "");
  const source = site.line ? `${file}:${site.line}` : file;
  if (!site.function) return source;
  const place = source ? `${site.function} (${source})` : site.function;
  return site.wrapper ? `${place}, through ${site.wrapper}` : place;
}

/** @param {Site} site */
export function siteLabel(site) {
  return [site.call, sitePlace(site)].filter(Boolean).join(site.function ? " in " : " at ");
}
