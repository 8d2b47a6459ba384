// Moving and zooming a picture by mouse, finger and key, without keeping the page from scrolling.

/** A press that strays less than this many pixels is a click. */
const slip = 5;

/** @typedef {{ x: number, y: number }} Spot in pixels, within the element */

/**
 * @typedef {object} Gestures
 * @property {(from: Spot, to: Spot, start: Spot) => void} drag
 * @property {(factor: number, at: Spot) => void} [zoom]
 */

/**
 * @param {Element} target
 * @param {MouseEvent} event
 * @returns {Spot}
 */
export function spotOf(target, { clientX, clientY }) {
  const { left, top } = target.getBoundingClientRect();
  return { x: clientX - left, y: clientY - top };
}

/** @type {(a: Spot, b: Spot) => number} */
const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

/**
 * The wheel zooms only with Ctrl or ⌘, which is also how browsers report a pinch on a touchpad.
 * @param {HTMLElement} target
 * @param {NonNullable<Gestures["zoom"]>} zoom
 */
function onWheelZoom(target, zoom) {
  target.addEventListener("wheel", (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 25);
    // A pinch comes in many small steps, and a wheel in a few large ones.
    zoom(2 ** (-Math.max(-50, Math.min(50, pixels)) / 100), spotOf(target, event));
  });
}

/**
 * A drag is not followed by a click.
 * @param {HTMLElement} target
 * @param {Gestures} gestures
 */
export function onGestures(target, { drag, zoom }) {
  /** @type {Map<number, { start: Spot, last: Spot }>} */
  const presses = new Map();
  let hasMoved = false;

  // A finger that moves up or down scrolls the page.
  target.style.touchAction = "pan-y";
  target.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    hasMoved = presses.size > 0;
    presses.set(event.pointerId, { start: spotOf(target, event), last: spotOf(target, event) });
    target.setPointerCapture(event.pointerId);
  });
  target.addEventListener("pointermove", (event) => {
    const press = presses.get(event.pointerId);
    const spot = spotOf(target, event);
    if (!press || (!hasMoved && distance(press.start, spot) < slip)) return;
    hasMoved = true;
    const other = [...presses.values()].find((each) => each !== press);
    if (!other) drag(press.last, spot, press.start);
    else zoom?.(distance(spot, other.last) / (distance(press.last, other.last) || 1), other.last);
    press.last = spot;
  });
  target.addEventListener("lostpointercapture", (event) => presses.delete(event.pointerId));
  target.addEventListener("click", (event) => hasMoved && event.stopImmediatePropagation(), true);
  if (zoom) onWheelZoom(target, zoom);
}

/**
 * Keys with Ctrl, Alt or ⌘ stay the browser's.
 * @param {HTMLElement | SVGElement} target
 * @param {Record<string, () => void>} actions by the name of the key; letters in lower case
 */
export function onKeys(target, actions) {
  /** @type {HTMLElement} */ (target).addEventListener("keydown", (event) => {
    const action = actions[event.key.length === 1 ? event.key.toLowerCase() : event.key];
    if (!action || event.ctrlKey || event.altKey || event.metaKey) return;
    event.preventDefault();
    action();
  });
}

/**
 * The position `by` places on in a list, which stops at its ends. From -1 it is the first.
 * @param {number} position
 * @param {number} by
 * @param {number} length
 */
export function stepped(position, by, length) {
  return Math.max(0, Math.min(length - 1, position + by));
}
