// The page of `tryst calibrate` and `tryst validate`, as report/html/accuracy_page.cpp writes it.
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
import { isWithinNoise, showErrors, showScatter } from "./plots.js";

/**
 * @typedef {object} Section
 * @property {string} title
 * @property {string} remark
 * @property {number} medianError
 * @property {number} maxError
 * @property {import("./plots.js").Case[]} cases
 * @property {string[][]} values the keys that were fitted, if any
 */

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
  const hasNoise = cases.some((item) => item.high > item.low);
  if (hasNoise) figures.push([count(cases.filter(isWithinNoise).length), "within their noise"]);
  card(main, "summary", title).append(headlineFigures(figures), note(remark));

  const columns = main.appendChild(element("div", { class: "columns" }));
  const left = columns.appendChild(element("div", { class: "stack" }));
  const scatter = card(left, "scatter", "Predicted against measured");
  showScatter(scatter, cases);
  scatter.append(
    element(
      "div",
      { class: "legend" },
      swatch("var(--accent)", "within the noise"),
      swatch("var(--warm)", "beyond it"),
      swatch("var(--band)", "within 10%"),
    ),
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
      hasNoise
        ? "A bar is the measurement's noise, from its 10th to its 90th percentile."
        : "These measurements do not tell their noise.",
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
