// The canvas, with lengths in metres and the widths of lines in pixels.
import { COLORS } from "./palette.js";

/** @import { Camera } from "./camera.js" */
/** @import { Outline, Place, Point } from "./recording.js" */

/**
 * The point that lies ahead of a place and to its left.
 * @param {Place} place
 * @param {number} ahead
 * @param {number} left
 * @returns {Point}
 */
export function beside({ x, y, angle }, ahead, left) {
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  return { x: x + ahead * cos - left * sin, y: y + ahead * sin + left * cos };
}

export class Pen {
  /** Scales the opacity of all that is drawn. */
  strength = 1;

  /** @param {Camera} camera */
  constructor(camera) {
    this.camera = camera;
    this.context = /** @type {CanvasRenderingContext2D} */ (camera.canvas.getContext("2d"));
  }

  clear() {
    const { context } = this;
    const { canvas, matrix } = this.camera;
    canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
    canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
    context.fillStyle = COLORS.ground;
    context.fillRect(0, 0, canvas.width, canvas.height);
    context.setTransform(new DOMMatrix().scale(devicePixelRatio).multiply(matrix));
    context.lineJoin = "round";
  }

  /**
   * Strokes the present path, and begins another.
   * @param {string} color
   * @param {number} pixels
   */
  stroke(color, pixels, opacity = 1) {
    const { context } = this;
    [context.strokeStyle, context.lineWidth, context.globalAlpha] = [
      color,
      pixels / this.camera.scale,
      opacity * this.strength,
    ];
    context.stroke();
    context.beginPath();
  }

  /**
   * Fills the present path, and keeps it.
   * @param {string} color
   */
  fill(color, opacity = 1) {
    [this.context.fillStyle, this.context.globalAlpha] = [color, opacity * this.strength];
    this.context.fill();
  }

  /** @param {Point[]} points */
  line(points) {
    points.forEach(({ x, y }, index) => (index ? this.context.lineTo(x, y) : this.context.moveTo(x, y)));
  }

  /**
   * @param {Point} center
   * @param {number} radius
   */
  circle({ x, y }, radius) {
    this.context.moveTo(x + radius, y);
    this.context.arc(x, y, radius, 0, 2 * Math.PI);
  }

  /** @param {Outline} outline */
  roundedBox({ x, y, angle, halfX, halfY, radius }) {
    const { context } = this;
    context.save();
    context.translate(x, y);
    context.rotate(angle);
    context.roundRect(-halfX - radius, -halfY - radius, 2 * (halfX + radius), 2 * (halfY + radius), radius);
    context.restore();
  }

  /**
   * Writes upright, whichever way the view is turned.
   * @param {string} text
   * @param {Point} center
   * @param {string} color
   */
  write(text, center, color, pixelsUp = 0) {
    const { context } = this;
    const { x, y } = this.camera.matrix.transformPoint({ x: center.x, y: center.y });
    context.save();
    context.setTransform(new DOMMatrix().scale(devicePixelRatio));
    [context.font, context.textAlign, context.textBaseline] = ["600 12px system-ui, sans-serif", "center", "middle"];
    [context.fillStyle, context.globalAlpha] = [color, this.strength];
    context.fillText(text, x, y - pixelsUp);
    context.restore();
  }
}
