// The page of `tryst calibrate` and `tryst validate`, as report/html/study_pages.cpp writes it.
import {
  card,
  element,
  headlineFigures,
  note,
  showWarnings,
  swatch,
  table,
} from "../common/dom.js";
import { count, percent } from "../common/format.js";
import { showErrors, showScatter, verdictOn } from "./plots.js";

/**
 * @typedef {object} Section
 * @property {string} title
 * @property {string} remark
 * @property {number} medianError
 * @property {number} maxError
 * @property {import("./plots.js").Case[]} cases
 * @property {string[][]} values the keys that were fitted, if any
 */

const legend = [
  ["within", "var(--accent)", "within the measurement's noise"],
  ["beyond", "var(--warm)", "beyond the measurement's noise"],
  ["unknown", "var(--faint)", "noise not known"],
];

/**
 * @param {HTMLElement} main
 * @param {Section} section
 */
function showSection(main, { title, remark, medianError, maxError, cases, values }) {
  /** @type {[string, string][]} */
  const figures = [
    [percent(medianError), "median error"],
    [percent(maxError), "worst error"],
    [count(cases.length), cases.length === 1 ? "case" : "cases"],
  ];
  const verdicts = cases.map(verdictOn);
  const known = cases.filter((item) => item.hasNoise).length;
  const within = verdicts.filter((verdict) => verdict === "within").length;
  if (known > 0) figures.push([`${count(within)} of ${count(known)}`, "within their noise"]);
  card(main, "summary", title).append(headlineFigures(figures), note(remark));

  const columns = main.appendChild(element("div", { class: "columns" }));
  const left = columns.appendChild(element("div", { class: "stack" }));
  const scatter = card(left, "scatter", "Predicted against measured");
  showScatter(scatter, cases);
  scatter.append(
    element(
      "div",
      { class: "legend" },
      ...legend
        .filter(([verdict]) => verdicts.some((each) => each === verdict))
        .map(([, colour, text]) => swatch(colour, text)),
      swatch("var(--band)", "within 10%"),
    ),
    note("Each dot is a case. On the diagonal, the prediction is exactly right."),
  );
  if (values.length > 0) {
    card(left, "values", "Fitted values").append(
      table(["Key", "Value", "95% interval"], values, "lrr"),
    );
  }

  const errors = card(columns, "errors", "Error of each case");
  showErrors(errors, cases);
  errors.append(
    note(
      known > 0
        ? "A grey bar is the noise: the range that holds the middle 80% of a case's measured times."
        : "Each case has only one time, so its noise is not known.",
    ),
  );
}

/**
 * @param {HTMLElement} main
 * @param {{ sections: Section[], warnings: string[] }} content
 */
export function showAccuracy(main, { sections, warnings }) {
  showWarnings(main, warnings);
  for (const section of sections) showSection(main, section);
}
