// A depth buffer: the height of the surface that shows at each pixel, when a level is cut open and seen from above.

export class HeightMap {
  /**
   * @param {number} width
   * @param {number} height
   * @param {DOMMatrix} matrix From the scene to pixels.
   * @param {number} cut What is above this height shows only where nothing is below it, as a hill does.
   * @param {Iterable<Float64Array>} meshes Nine numbers a triangle.
   */
  constructor(width, height, { a, b, c, d, e, f }, cut, meshes) {
    this.width = width;
    this.height = height;
    this.cut = cut;
    /** Infinity where there is no surface. */
    this.heights = new Float32Array(width * height).fill(Infinity);
    const corners = new Float64Array(9);
    for (const mesh of meshes) {
      for (let first = 0; first < mesh.length; first += 9) {
        for (let i = 0; i < 9; i += 3) {
          corners[i] = a * mesh[first + i] + c * mesh[first + i + 1] + e;
          corners[i + 1] = b * mesh[first + i] + d * mesh[first + i + 1] + f;
          corners[i + 2] = mesh[first + i + 2];
        }
        this.#addTriangle(corners);
      }
    }
  }

  /** @param {Float64Array} p Three corners: a pixel's x and y, and a height. */
  #addTriangle(p) {
    const { heights, width, cut } = this;
    const top = Math.max(Math.ceil(Math.min(p[1], p[4], p[7])), 0);
    const bottom = Math.min(Math.max(p[1], p[4], p[7]), this.height);
    for (let y = top; y < bottom; y++) {
      let [left, right, leftZ, rightZ] = [Infinity, -Infinity, 0, 0];
      for (let from = 6, to = 0; to < 9; from = to, to += 3) {
        if (p[from + 1] <= y === p[to + 1] <= y) continue;
        const share = (y - p[from + 1]) / (p[to + 1] - p[from + 1]);
        const x = p[from] + share * (p[to] - p[from]);
        const z = p[from + 2] + share * (p[to + 2] - p[from + 2]);
        if (x < left) [left, leftZ] = [x, z];
        if (x > right) [right, rightZ] = [x, z];
      }
      const slope = (rightZ - leftZ) / (right - left);
      for (let x = Math.max(Math.ceil(left), 0), end = Math.min(right, width); x < end; x++) {
        const z = leftZ + slope * (x - left);
        const shown = heights[y * width + x];
        if (shown === Infinity || (shown > cut ? z < shown : z > shown && z <= cut)) heights[y * width + x] = z;
      }
    }
  }

  /**
   * NaN where there is no surface.
   * @param {number} x
   * @param {number} y
   */
  at(x, y) {
    const height = this.heights[Math.round(y) * this.width + Math.round(x)];
    return height === Infinity ? NaN : height;
  }
}
