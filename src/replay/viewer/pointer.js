// Mouse and touch on the picture: a click selects, a drag pans, and the wheel or two fingers zoom.

/** @import { Camera } from "./camera.js" */
/** @import { Point } from "./recording.js" */

export const ZOOM_STEP = 1.4;
export const CLICK_PIXELS = 6; // A press that moves less is a click, and a click this near to a character selects it.
const WHEEL_PER_STEP = 120; // What one notch of most mouse wheels reports.

/** @param {Map<number, Point>} presses */
function gripOf(presses) {
  const [first, second = first] = presses.values();
  const middle = { x: (first.x + second.x) / 2, y: (first.y + second.y) / 2 };
  return { middle, span: Math.max(Math.hypot(first.x - second.x, first.y - second.y), 1) };
}

/**
 * @param {Camera} camera
 * @param {(point: Point) => void} onClick
 * @param {() => void} onPan
 */
export function listenToPointer(camera, onClick, onPan) {
  const { canvas } = camera;
  const pixelOf = (/** @type {MouseEvent} */ event) => ({ x: event.offsetX, y: event.offsetY });
  /** @type {Map<number, Point>} */
  const presses = new Map();
  let isClick = false;
  canvas.onpointerdown = (event) => {
    isClick = presses.set(event.pointerId, pixelOf(event)).size === 1;
    canvas.setPointerCapture(event.pointerId);
  };
  canvas.onpointermove = (event) => {
    const [from, to] = [presses.get(event.pointerId), pixelOf(event)];
    if (!from || (isClick && Math.hypot(to.x - from.x, to.y - from.y) < CLICK_PIXELS)) return;
    isClick = false;
    const [before, after] = [gripOf(presses), gripOf(presses.set(event.pointerId, to))];
    const grabbed = camera.toScene(before.middle);
    camera.zoom(after.span / before.span);
    camera.pin(grabbed, after.middle);
    if (presses.size === 1) onPan();
  };
  canvas.onpointerup = (event) => {
    if (presses.delete(event.pointerId) && isClick) onClick(camera.toScene(pixelOf(event)));
  };
  canvas.onpointercancel = (event) => presses.delete(event.pointerId);
  canvas.onwheel = (event) => {
    event.preventDefault();
    camera.zoom(ZOOM_STEP ** (-event.deltaY / WHEEL_PER_STEP), pixelOf(event));
  };
}
