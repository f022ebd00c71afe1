// Draws links and areas.
import { COLORS, LINKS } from "./palette.js";
import { beside } from "./pen.js";

/** @import { Pen } from "./pen.js" */
/** @import { Area, Link } from "./recording.js" */

const LINK_END_PIXELS = 4;
const LEAST_LABEL_SCALE = 8; // Pixels a metre. In a wider view, labels would cover each other.
const LEAST_LABELLED_PIXELS = 40; // The width of an area.

/**
 * @param {Pen} pen
 * @param {Link} link
 */
export function drawLink(pen, { start, end, kind, oneWay }) {
  const size = LINK_END_PIXELS / pen.camera.scale;
  pen.context.setLineDash([size, size]);
  pen.line([start, end]);
  pen.stroke(COLORS.link, 2);
  pen.context.setLineDash([]);
  pen.circle(start, size);
  const tip = { ...end, angle: Math.atan2(end.y - start.y, end.x - start.x) };
  if (oneWay) pen.line([beside(tip, size, 0), beside(tip, -2 * size, 1.5 * size), beside(tip, -2 * size, -1.5 * size)]);
  else pen.circle(end, size);
  pen.fill(COLORS.link);
  pen.context.beginPath();
  if (pen.camera.scale > LEAST_LABEL_SCALE)
    pen.write(LINKS[kind] ?? "link", end.y < start.y ? end : start, COLORS.link, -14);
}

/**
 * @param {Pen} pen
 * @param {Area} area
 */
export function drawArea(pen, area) {
  const color = area.cost < 1 ? COLORS.cheapArea : COLORS.dearArea;
  pen.roundedBox(area);
  pen.fill(color, 0.2);
  pen.stroke(color, 1);
  if (2 * (area.halfX + area.radius) * pen.camera.scale < LEAST_LABELLED_PIXELS) return;
  if (area.cost !== 1) pen.write(`cost \u00d7${area.cost}`, area, color, 8);
  if (area.speedScale !== 1) pen.write(`speed \u00d7${area.speedScale}`, area, color, -8);
}
