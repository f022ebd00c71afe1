// Draws one storey of a level's meshes as a floor plan: ground shaded by height, and walls where they are cut.
import { HeightMap } from "./height_map.js";
import { COLORS } from "./palette.js";

/** @import { Camera } from "./camera.js" */
/** @import { Storeys } from "./storeys.js" */

const SPARE_PIXELS = 150; // On each side of the view, so that panning and following seldom draw the level again.
const FLOOR_RGB = [46, 58, 78];
const [ABOVE_CUT_OPACITY, FAR_BELOW_OPACITY] = [0.35, 0.45];
const LEDGE = 0.04; // Of the relief: a larger step between two pixels is drawn as an edge.
const WALL_GRADE = 2; // Steeper triangles are walls.
const RAIL_HEIGHT = 0.4; // Of the way up to the cut: where to look for railings, which have no top to show.

/**
 * @param {HeightMap} map
 * @param {number} floor
 * @param {number} relief
 * @param {number} scale Pixels a metre.
 */
function shade({ heights, width, height, cut }, floor, relief, scale) {
  const image = new ImageData(width, height);
  const ledge = Math.max(LEDGE * relief, WALL_GRADE / scale);
  for (let i = width; i < heights.length; i++) {
    const z = heights[i];
    if (z === Infinity) continue;
    const [across, down] = [z - heights[i - 1], z - heights[i - width]];
    const rise = (z - floor) / (relief + Math.abs(z - floor));
    const isEdge = Math.abs(across) > ledge || Math.abs(down) > ledge;
    const light = isEdge ? 1.8 : 1 + 0.7 * rise + 0.25 * scale * (across + down);
    for (let part = 0; part < 3; part++) image.data[4 * i + part] = light * FLOOR_RGB[part];
    image.data[4 * i + 3] = 255 * (z > cut ? ABOVE_CUT_OPACITY : z < 2 * floor - cut ? FAR_BELOW_OPACITY : 1);
  }
  return image;
}

/**
 * Adds to the path the lines in which walls pass a height.
 * @param {CanvasRenderingContext2D} pen
 * @param {Float64Array} p Nine numbers a triangle.
 * @param {number} height
 */
function traceWalls(pen, p, height) {
  for (let first = 0; first < p.length; first += 9) {
    const below = +(p[first + 2] < height) + +(p[first + 5] < height) + +(p[first + 8] < height);
    if (below % 3 === 0) continue;
    const [u, v] = [3, 6].map((corner) => [0, 1, 2].map((axis) => p[first + corner + axis] - p[first + axis]));
    const aside = Math.hypot(u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2]);
    if (aside < WALL_GRADE * Math.abs(u[0] * v[1] - u[1] * v[0])) continue;
    for (let from = first + 6, to = first, ends = 0; to < first + 9; from = to, to += 3) {
      if (p[from + 2] < height === p[to + 2] < height) continue;
      const share = (height - p[from + 2]) / (p[to + 2] - p[from + 2]);
      const [x, y] = [0, 1].map((axis) => p[from + axis] + share * (p[to + axis] - p[from + axis]));
      pen[ends++ ? "lineTo" : "moveTo"](x, y);
    }
  }
}

export class LevelPlan {
  #canvas = document.createElement("canvas");
  #matrix = new DOMMatrix(); // From the scene to that canvas.
  #contents = "";

  /**
   * @param {Storeys} storeys
   * @param {Camera} camera
   */
  constructor(storeys, camera) {
    this.storeys = storeys;
    this.camera = camera;
  }

  /**
   * @param {Float64Array[]} meshes
   * @param {number} floor
   */
  #render(meshes, floor) {
    const { camera, storeys } = this;
    const width = (this.#canvas.width = camera.canvas.clientWidth + 2 * SPARE_PIXELS);
    const height = (this.#canvas.height = camera.canvas.clientHeight + 2 * SPARE_PIXELS);
    this.#matrix = new DOMMatrix().translate(SPARE_PIXELS, SPARE_PIXELS).multiply(camera.matrix);
    const pen = /** @type {CanvasRenderingContext2D} */ (this.#canvas.getContext("2d"));
    const map = new HeightMap(width, height, this.#matrix, floor + storeys.cut, meshes);
    pen.putImageData(shade(map, floor, storeys.relief, camera.scale), 0, 0);
    pen.setTransform(this.#matrix);
    const cut = Math.min(storeys.cut, storeys.relief);
    for (const { share, pixels, color } of [
      { share: RAIL_HEIGHT, pixels: 1, color: COLORS.obstacleEdge },
      { share: 1, pixels: 2, color: COLORS.wall },
    ]) {
      pen.beginPath();
      for (const mesh of meshes) traceWalls(pen, mesh, floor + share * cut);
      [pen.strokeStyle, pen.lineWidth, pen.lineCap] = [color, pixels / camera.scale, "round"];
      pen.stroke();
    }
  }

  /**
   * @param {CanvasRenderingContext2D} pen Which draws in metres.
   * @param {Map<number, Float64Array>} meshes
   * @param {number} storey
   */
  draw(pen, meshes, storey) {
    const { canvas, center, scale } = this.camera;
    const contents = [storey, scale, canvas.clientWidth, canvas.clientHeight, ...meshes.keys()].join();
    const middle = this.#matrix.transformPoint({ x: center.x, y: center.y });
    const drift = Math.hypot(middle.x - this.#canvas.width / 2, middle.y - this.#canvas.height / 2);
    if (contents !== this.#contents || drift >= SPARE_PIXELS - 1) {
      this.#render([...meshes.values()], this.storeys.floors[storey]);
      this.#contents = contents;
    }
    pen.save();
    pen.setTransform(pen.getTransform().multiply(this.#matrix.inverse()));
    pen.globalAlpha = 1;
    pen.drawImage(this.#canvas, 0, 0);
    pen.restore();
  }
}
