import { element } from "./dom.js";

/**
 * @typedef {object} Tip
 * @property {string} title
 * @property {[name: string, value: string][]} facts
 */

const box = element("div", { class: "tooltip", role: "tooltip", hidden: "" });
document.body.append(box);

export function hideTip() {
  box.hidden = true;
}

/**
 * @param {MouseEvent} event
 * @param {Tip | undefined} tip
 */
export function showTip(event, tip) {
  box.hidden = !tip;
  if (!tip) return;
  const facts = tip.facts.flatMap(([name, value]) => [
    element("dt", {}, name),
    element("dd", {}, value),
  ]);
  box.replaceChildren(element("b", {}, tip.title), element("dl", {}, ...facts));

  const gap = 14;
  /** @type {(at: number, size: number, room: number) => string} */
  const beside = (at, size, room) =>
    `${at + size + 2 * gap < room ? at + gap : Math.max(0, at - gap - size)}px`;
  box.style.left = beside(event.clientX, box.offsetWidth, innerWidth);
  box.style.top = beside(event.clientY, box.offsetHeight, innerHeight);
}
