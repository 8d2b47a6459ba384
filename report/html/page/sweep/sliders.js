import { element } from "../common/dom.js";

/** @typedef {import("./points.js").Axis} Axis */
/** @typedef {import("./points.js").Settings} Settings */

/** The control of one key, and of those that move in step with it. */
class Slider {
  /**
   * @param {Axis} axis
   * @param {Axis[]} followers
   * @param {() => void} onMove
   */
  constructor(axis, followers, onMove) {
    const { key, values, numbers } = axis;
    this.axis = axis;
    this.followers = followers;
    this.isRange = Boolean(numbers) && values.length > 1;
    this.input = this.isRange
      ? element("input", { type: "range", min: "0", max: String(values.length - 1), value: "0" })
      : element("select", {}, ...values.map((v, i) => element("option", { value: `${i}` }, v)));
    this.input.name = key;
    this.input.setAttribute("aria-label", key);
    // Some browsers tell of a menu's new choice only by the second.
    for (const event of ["input", "change"]) this.input.addEventListener(event, onMove);
    this.shown = element("b");
    this.label = element(
      "label",
      { class: "slider" },
      element("span", {}, element("span", {}, key), this.shown),
      this.input,
    );
  }

  get position() {
    return Number(this.input.value);
  }

  /** @param {Settings} settings */
  moveTo(settings) {
    const named = [this.axis, ...this.followers].filter(({ key }) => key in settings);
    const position = this.axis.values.findIndex((_, i) =>
      named.every(({ key, values }) => values[i] === settings[key]),
    );
    if (named.length > 0 && position >= 0) this.input.value = String(position);
  }

  describe() {
    const parts = this.followers.map(({ key, values }) => `${key} = ${values[this.position]}`);
    if (this.isRange) parts.unshift(this.axis.values[this.position]);
    this.shown.textContent = parts.join(", ");
    if (this.isRange) this.input.setAttribute("aria-valuetext", parts.join(", "));
  }
}

/** A slider or a menu for each key of a sweep, which together choose one of its runs. */
export class Sliders {
  /**
   * @param {HTMLElement} parent
   * @param {import("./points.js").Sweep} sweep
   */
  constructor(parent, { axes, runs }) {
    this.runs = runs;
    /** @type {((run: import("./points.js").Run) => void)[]} */
    this.listeners = [];
    this.sliders = axes
      .filter((axis) => !axis.follows)
      .map((axis) => {
        const followers = axes.filter(({ follows }) => follows === axis.key);
        return new Slider(axis, followers, () => this.tell());
      });
    parent.append(element("div", { class: "sliders" }, ...this.sliders.map(({ label }) => label)));
    this.run = runs[0];
    for (const slider of this.sliders) slider.describe();
  }

  /** @param {(run: import("./points.js").Run) => void} listener is called at once, too */
  follow(listener) {
    this.listeners.push(listener);
    listener(this.run);
  }

  /** @param {Settings} settings the keys that it lacks stay where they are */
  moveTo(settings) {
    for (const slider of this.sliders) slider.moveTo(settings);
    this.tell();
  }

  focus() {
    this.sliders[0].input.focus({ preventScroll: true });
  }

  tell() {
    // Runs are numbered with the last key fastest.
    const place = this.sliders.reduce((n, s) => n * s.axis.values.length + s.position, 0);
    if (this.runs[place] === this.run) return;
    this.run = this.runs[place];
    for (const slider of this.sliders) slider.describe();
    for (const listener of this.listeners) listener(this.run);
  }
}
