import { element } from "./dom.js";

/**
 * @typedef {object} Tip
 * @property {string} title
 * @property {[name: string, value: string][]} facts a value with no name is a remark
 */

/** @typedef {{ clientX: number, clientY: number }} Position in the window, as of a mouse */

const box = element("div", { class: "tooltip", role: "tooltip", hidden: "" });
const ring = element("div", { class: "ring", hidden: "" });
document.body.append(element("div", { "aria-live": "polite" }, box), ring);

export function hideTip() {
  box.hidden = ring.hidden = true;
}

addEventListener("wheel", hideTip, { passive: true });
addEventListener("resize", hideTip);
addEventListener("focusout", hideTip);
addEventListener("keydown", (event) => event.key === "Escape" && hideTip());

/**
 * @param {Position} position
 * @param {Tip | undefined} tip
 */
export function showTip({ clientX, clientY }, tip) {
  ring.hidden = true;
  box.hidden = !tip;
  if (!tip) return;
  const facts = tip.facts.flatMap(([name, value]) =>
    name
      ? [element("dt", {}, name), element("dd", {}, value)]
      : [element("dd", { class: "remark" }, value)],
  );
  box.replaceChildren(element("b", {}, tip.title), element("dl", {}, ...facts));

  const [gap, edge] = [14, 4];
  /** @type {(at: number, size: number, room: number) => number} */
  const beside = (at, size, room) =>
    at + gap + size + edge < room ? at + gap : Math.max(edge, at - gap - size);
  const { clientWidth, clientHeight } = document.documentElement;
  box.style.left = `${scrollX + beside(clientX, box.offsetWidth, clientWidth)}px`;
  box.style.top = `${scrollY + beside(clientY, box.offsetHeight, clientHeight)}px`;
}

/**
 * For the keyboard, which has no pointer: scrolls to the position, and marks it with a ring.
 * @param {Position} position
 * @param {Tip} tip
 */
export function pointAt({ clientX, clientY }, tip) {
  const [x, y] = [scrollX + clientX, scrollY + clientY];
  Object.assign(ring.style, { left: `${x}px`, top: `${y}px` });
  ring.hidden = false;
  ring.scrollIntoView({ block: "nearest" });
  showTip({ clientX: x - scrollX, clientY: y - scrollY }, tip);
  ring.hidden = false;
}
