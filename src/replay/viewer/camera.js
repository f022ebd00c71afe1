// Which part of the scene the canvas shows. Screen positions are CSS pixels.
import { boundsOf } from "./moment.js";

/** @import { Point } from "./recording.js" */

const FIT_MARGIN = 60; // Pixels, which leaves room for the buttons and the legend.
const [LEAST_SCALE, MOST_SCALE] = [1e-5, 1e5];

export class Camera {
  /** @type {Point} The point of the scene in the middle of the canvas. */
  center = { x: 0, y: 0 };
  /** Pixels a metre. */
  scale = 20;
  /** The direction in the scene that points to the right. */
  angle = 0;
  /** Whether it has been panned or zoomed since it last fitted the scene. */
  moved = false;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.canvas = canvas;
  }

  /** From the scene to the screen. */
  get matrix() {
    return new DOMMatrix()
      .translate(this.canvas.clientWidth / 2, this.canvas.clientHeight / 2)
      .scale(this.scale, -this.scale)
      .rotate((-this.angle * 180) / Math.PI)
      .translate(-this.center.x, -this.center.y);
  }

  /**
   * @param {Point} pixel
   * @returns {Point}
   */
  toScene(pixel) {
    const { x, y } = this.matrix.inverse().transformPoint(pixel);
    return { x, y };
  }

  /** How far from the centre something can be and still show, in metres. */
  get reach() {
    return Math.hypot(this.canvas.clientWidth, this.canvas.clientHeight) / 2 / this.scale;
  }

  /**
   * Pans so that a point of the scene lies under a pixel.
   * @param {Point} point
   * @param {Point} pixel
   */
  pin(point, pixel) {
    this.moved = true;
    const under = this.toScene(pixel);
    this.center = { x: this.center.x + point.x - under.x, y: this.center.y + point.y - under.y };
  }

  /**
   * @param {number} factor
   * @param {Point} [pixel] What is under it stays there. Without it, the centre does.
   */
  zoom(factor, pixel) {
    this.moved = true;
    const point = pixel && this.toScene(pixel);
    this.scale = Math.min(Math.max(this.scale * factor, LEAST_SCALE), MOST_SCALE);
    if (pixel && point) this.pin(point, pixel);
  }

  /** @param {Point[]} points */
  fit(points) {
    if (points.length === 0) return;
    const [cos, sin] = [Math.cos(this.angle), Math.sin(this.angle)];
    const { left, right, bottom, top } = boundsOf(
      points.map(({ x, y }) => ({ x: x * cos + y * sin, y: y * cos - x * sin })),
    );
    const [across, up] = [(left + right) / 2, (bottom + top) / 2];
    this.center = { x: across * cos - up * sin, y: across * sin + up * cos };
    const room = (/** @type {number} */ pixels) => Math.max(pixels - 2 * FIT_MARGIN, pixels / 2);
    const scale = Math.min(
      room(this.canvas.clientWidth) / (right - left),
      room(this.canvas.clientHeight) / (top - bottom),
    );
    if (scale > 0) this.zoom(scale / this.scale);
    this.moved = false;
  }
}
