import { button } from "./dom.js";

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
const changes = new EventTarget();
/** @type {Map<string, string>} */
const colours = new Map();

/** @param {boolean} toDark */
function setTheme(toDark) {
  document.documentElement.dataset.theme = toDark ? "dark" : "light";
  colours.clear();
  changes.dispatchEvent(new Event("change"));
}

export function isDark() {
  return document.documentElement.dataset.theme === "dark";
}

/** The page follows the system's theme, and this button overrides it. */
export function themeButton() {
  setTheme(prefersDark.matches);
  prefersDark.addEventListener("change", () => setTheme(prefersDark.matches));
  return button("Light / dark", () => setTheme(!isDark()));
}

/** @param {() => void} listener */
export function onThemeChange(listener) {
  changes.addEventListener("change", listener);
}

/**
 * A colour of the style sheet, for a canvas.
 * @param {"ink" | "faint" | "rule" | "card" | "well" | "accent" | "alarm" | "path"} name
 */
export function colour(name) {
  if (!colours.has(name)) {
    colours.set(name, getComputedStyle(document.body).getPropertyValue(`--${name}`).trim());
  }
  return String(colours.get(name));
}

const lightHeat = d3.interpolateRgbBasis(["#cfe0ee", "#f3cf6b", "#ee7b35", "#c2223f", "#6d0f3c"]);
const darkHeat = d3.interpolateRgbBasis(["#263a55", "#6b3f94", "#d2466a", "#f79440", "#fdf0a6"]);

/**
 * The hotter, the further from the ground's colour.
 * @param {number} fraction
 * @returns {string}
 */
export function heat(fraction) {
  return (isDark() ? darkHeat : lightHeat)(fraction);
}
