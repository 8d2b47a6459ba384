import { element, keyHint } from "./dom.js";
import { onKeys, spotOf } from "./gestures.js";
import { colour, heat, onThemeChange } from "./theme.js";
import { hideTip, pointAt, showTip } from "./tooltip.js";

/** @typedef {CanvasRenderingContext2D} Pen */

/**
 * What lies under the pointer.
 * @typedef {import("./tooltip.js").Tip & { choose?: () => void }} Target
 */

/** A canvas that fills its parent's width, stays sharp, and redraws at most once a frame. */
export class Surface {
  /**
   * @param {HTMLElement} parent
   * @param {string} description
   * @param {(width: number) => number} heightFor
   * @param {(pen: Pen) => void} draw
   */
  constructor(parent, description, heightFor, draw) {
    this.canvas = parent.appendChild(element("canvas", { role: "img", "aria-label": description }));
    this.heightFor = heightFor;
    this.draw = draw;
    this.width = 0;
    this.height = 0;
    this.isDue = false;
    /** @type {Target | undefined} What the keyboard points at. */
    this.pointed = undefined;
    this.fit();
    new ResizeObserver(() => this.redraw()).observe(this.canvas);
    onThemeChange(() => this.redraw());
  }

  fit() {
    this.width = this.canvas.clientWidth;
    this.height = Math.round(this.heightFor(this.width));
    this.canvas.style.height = `${this.height}px`;
  }

  redraw() {
    if (this.isDue) return;
    this.isDue = true;
    requestAnimationFrame(() => {
      this.isDue = false;
      this.fit();
      this.canvas.width = this.width * devicePixelRatio;
      this.canvas.height = this.height * devicePixelRatio;
      const pen = /** @type {Pen} */ (this.canvas.getContext("2d"));
      pen.scale(devicePixelRatio, devicePixelRatio);
      pen.font = `11px ${getComputedStyle(this.canvas).fontFamily}`;
      pen.textBaseline = "middle";
      this.draw(pen);
    });
  }

  /**
   * @param {(x: number, y: number) => Target | undefined} targetAt
   * @param {() => void} chooseNothing
   */
  onPointer(targetAt, chooseNothing = () => {}) {
    /** @type {(event: MouseEvent) => Target | undefined} */
    const targetOf = (event) => {
      const { x, y } = spotOf(this.canvas, event);
      return targetAt(x, y);
    };
    this.canvas.addEventListener("mousemove", (event) => {
      const target = targetOf(event);
      this.canvas.style.cursor = target?.choose ? "pointer" : "";
      showTip(event, target);
    });
    this.canvas.addEventListener("click", (event) => {
      const target = targetOf(event);
      (target?.choose ?? chooseNothing)();
      // A finger does not hover.
      showTip(event, target);
    });
    this.canvas.addEventListener("mouseleave", hideTip);
  }

  /**
   * Makes it a stop of the Tab key. Enter chooses what an action has pointed at.
   * @param {string} hint
   * @param {Record<string, () => void>} actions
   */
  onKeys(hint, actions) {
    this.canvas.tabIndex = 0;
    this.canvas.setAttribute("aria-description", hint);
    this.canvas.after(keyHint(hint));
    onKeys(this.canvas, { ...actions, Enter: () => this.pointed?.choose?.() });
  }

  /**
   * @param {number} x
   * @param {number} y
   * @param {Target | undefined} target
   */
  pointAt(x, y, target) {
    const { left, top } = this.canvas.getBoundingClientRect();
    this.pointed = target;
    if (target) pointAt({ clientX: left + x, clientY: top + y }, target);
    else hideTip();
  }
}

/**
 * @param {Pen} pen
 * @param {string} text
 * @param {number} x
 * @param {number} y
 * @param {CanvasTextAlign} align
 * @param {string} ink
 */
export function write(pen, text, x, y, align = "left", ink = colour("faint")) {
  pen.fillStyle = ink;
  pen.textAlign = align;
  pen.fillText(text, x, y);
}

/**
 * The key to `heat`, from nothing to `most`.
 * @param {Pen} pen
 * @param {number} x
 * @param {number} y
 * @param {string} most
 */
export function drawHeatKey(pen, x, y, most) {
  const width = 110;
  write(pen, "0", x, y);
  for (let at = 0; at < width; ++at) {
    pen.fillStyle = heat(at / width);
    pen.fillRect(x + 12 + at, y - 4, 1.5, 8);
  }
  write(pen, most, x + width + 18, y);
}
