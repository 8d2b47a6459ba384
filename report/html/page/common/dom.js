// Elements are made here from nodes and text, never from markup, so a user's names stay text.
import { onKeys, stepped } from "./gestures.js";

/** @typedef {Node | string} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {Child[]} children
 */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/**
 * A titled box. Tests and links find it by `name`.
 * @param {HTMLElement} parent
 * @param {string} name
 * @param {string} title
 * @param {Child[]} controls
 */
export function card(parent, name, title, ...controls) {
  const head = element("div", { class: "card-head" }, element("h2", {}, title), ...controls);
  return parent.appendChild(element("section", { class: "card", "data-view": name }, head));
}

/**
 * A path or a function's name, which may be broken after a "/" or a "::".
 * @param {string} name
 */
export function breakable(name) {
  const parts = name.split(/(\/|::)/).flatMap((part, i) => (i % 2 ? [part, element("wbr")] : part));
  return element("span", {}, ...parts);
}

/** @param {string} text */
export function note(text) {
  return element("p", { class: "note" }, text);
}

/**
 * Tells the keys of a picture, while the keyboard is on it. It must follow the picture.
 * @param {string} text
 */
export function keyHint(text) {
  return element("p", { class: "keys" }, element("span", {}, text));
}

/**
 * @param {string} text
 * @param {() => void} onClick
 * @param {string} [name] in words, if the text is only a sign
 */
export function button(text, onClick, name) {
  const made = element("button", { type: "button" }, text);
  if (name) made.title = made.ariaLabel = name;
  made.addEventListener("click", onClick);
  return made;
}

/**
 * @param {string} text
 * @param {boolean} isOn
 * @param {(isOn: boolean) => void} onChange
 */
export function checkbox(text, isOn, onChange) {
  const box = element("input", { type: "checkbox" });
  box.checked = isOn;
  box.addEventListener("change", () => onChange(box.checked));
  return element("label", {}, box, text);
}

/**
 * @param {string} text
 * @param {string[]} choices
 * @param {number} chosen
 * @param {(chosen: number) => void} onChange
 */
export function menu(text, choices, chosen, onChange) {
  const select = element("select", {}, ...choices.map((choice) => element("option", {}, choice)));
  select.selectedIndex = chosen;
  select.addEventListener("change", () => onChange(select.selectedIndex));
  return element("label", {}, text, select);
}

/**
 * @param {string} colour
 * @param {string} text
 * @param {string} hint
 */
export function swatch(colour, text, hint = "") {
  const patch = element("i");
  patch.style.background = colour;
  return element("span", { class: "swatch", title: hint }, patch, text);
}

/** @param {[value: string, label: string][]} figures */
export function headlineFigures(figures) {
  return element(
    "div",
    { class: "figures" },
    ...figures.map(([value, label]) =>
      element("div", {}, element("b", {}, value), element("span", {}, label)),
    ),
  );
}

/**
 * The rows become buttons, which are one stop of the Tab key together: the arrows move among them.
 * @param {HTMLElement[]} lines
 * @param {(row: number, isByKey: boolean) => void} onChoose
 */
function makeChoosable(lines, onChoose) {
  lines.forEach((line, row) => {
    /** @type {(by: number) => () => void} */
    const move = (by) => () => lines[stepped(row, by, lines.length)].focus();
    line.tabIndex = row === 0 ? 0 : -1;
    line.addEventListener("focus", () => {
      for (const each of lines) each.tabIndex = each === line ? 0 : -1;
    });
    line.addEventListener("click", () => onChoose(row, false));
    onKeys(line, {
      Enter: () => onChoose(row, true),
      " ": () => onChoose(row, true),
      ArrowUp: move(-1),
      ArrowDown: move(1),
      PageUp: move(-8),
      PageDown: move(8),
      Home: move(-Infinity),
      End: move(Infinity),
    });
  });
}

/**
 * @param {string[]} headings
 * @param {Child[][]} rows
 * @param {string} alignment "l" or "r" for each column
 * @param {(row: number, isByKey: boolean) => void} [onChoose] makes the rows into buttons
 */
export function table(headings, rows, alignment, onChoose) {
  /** @type {(tag: "th" | "td", cells: Child[]) => HTMLElement} */
  const line = (tag, cells) =>
    element(
      "tr",
      {},
      ...cells.map((cell, column) =>
        element(tag, alignment[column] === "r" ? { class: "number" } : {}, cell),
      ),
    );
  const lines = rows.map((cells) => line("td", cells));
  if (onChoose) makeChoosable(lines, onChoose);
  return element(
    "div",
    { class: "table" },
    element(
      "table",
      {},
      element("thead", {}, line("th", headings)),
      element("tbody", {}, ...lines),
    ),
  );
}

/**
 * Shows one row of a table as the chosen one.
 * @param {HTMLElement} list
 * @param {number} row -1 for none
 */
export function markRow(list, row) {
  list.querySelectorAll("tbody tr").forEach((each, i) => {
    each.classList.toggle("chosen", i === row);
    each.setAttribute("aria-current", String(i === row));
  });
}

/** @param {{ checked: boolean, note: string }} trust */
export function trustLine({ checked, note: text }) {
  const label = element("b", {}, "Trust: ");
  return element("p", { class: checked ? "trust" : "trust unchecked" }, label, `${text}.`);
}

/**
 * @param {HTMLElement} parent
 * @param {string[]} warnings
 */
export function showWarnings(parent, warnings) {
  parent.append(...warnings.map((text) => element("p", { class: "warning" }, text)));
}
