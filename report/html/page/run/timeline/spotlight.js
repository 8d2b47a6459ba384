import { colour } from "../../common/theme.js";

/**
 * A stretch of one actor's time, or a packet's way from one actor to another.
 * @typedef {{ from: number, to: number, start: number, length: number }} Stretch
 */

/** The stretches that a row of a table stands for, which the views of time then mark. */
export class Spotlight {
  /** @param {import("./time_view.js").TimeView} view */
  constructor(view) {
    this.view = view;
    /** @type {Stretch[]} */
    this.stretches = [];
    /** @type {((main: Stretch | undefined) => void)[]} */
    this.listeners = [];
  }

  /** @param {(main: Stretch | undefined) => void} listener */
  onChange(listener) {
    this.listeners.push(listener);
  }

  /**
   * Marks the stretches, and brings the first into view.
   * @param {Stretch[]} stretches
   */
  set(stretches) {
    this.stretches = stretches;
    const [main] = stretches;
    if (main) this.view.show(main.start - main.length / 2, main.start + 1.5 * main.length);
    for (const listener of this.listeners) listener(main);
  }

  /**
   * @param {import("../../common/surface.js").Pen} pen
   * @param {import("./time_view.js").TimeScale} x
   * @param {(actor: number) => { top: number, height: number } | undefined} rowOf
   */
  draw(pen, x, rowOf) {
    pen.beginPath();
    for (const { from, to, start, length } of this.stretches) {
      const [first, last] = [rowOf(from), rowOf(to)];
      if (!first || !last) continue;
      const [left, right] = [x(start), x(start + length)];
      if (from === to) {
        pen.rect(left, first.top - 1, right - left, first.height + 2);
      } else {
        pen.moveTo(left, first.top + first.height / 2);
        pen.lineTo(right, last.top + last.height / 2);
      }
    }
    pen.lineJoin = pen.lineCap = "round";
    pen.strokeStyle = colour("card");
    pen.lineWidth = 6;
    pen.stroke();
    pen.strokeStyle = colour("accent");
    pen.lineWidth = 3;
    pen.stroke();
  }
}
