// Divides a level into storeys, by the heights at which its characters were or wanted to be.
import { HeightMap } from "./height_map.js";
import { boundsOf, sampleFrames } from "./moment.js";

/** @import { Recording, Spot } from "./recording.js" */

const FRAMES_FOR_STOREYS = 400;
const HEIGHT_BINS = 10; // In a character's height.
const ROOF_MAP_PIXELS = 1024;

/**
 * @param {Recording} recording
 * @param {Spot[]} spots
 * @param {number} headroom
 */
function anyIsRoofed({ meshes }, spots, headroom) {
  const { left, right, bottom, top } = boundsOf(spots);
  const scale = ROOF_MAP_PIXELS / Math.max(right - left, top - bottom, headroom);
  const matrix = new DOMMatrix().scale(scale).translate(-left, -bottom);
  const map = new HeightMap(ROOF_MAP_PIXELS + 1, ROOF_MAP_PIXELS + 1, matrix, Infinity, meshes.values());
  return spots.some(({ x, y, z }) => map.at(scale * (x - left), scale * (y - bottom)) > z + headroom);
}

/**
 * The commonest height is a floor, and so on for the heights that are not within `headroom` of one yet.
 * @param {number[]} heights
 * @param {number} headroom
 */
function findFloors(heights, headroom) {
  /** @type {Map<number, {count: number, sum: number}>} */
  const bins = new Map();
  for (const height of heights) {
    const key = Math.round((HEIGHT_BINS * height) / headroom);
    const { count, sum } = bins.get(key) ?? { count: 0, sum: 0 };
    bins.set(key, { count: count + 1, sum: sum + height });
  }
  /** @type {number[]} */
  const floors = [];
  for (const { count, sum } of [...bins.values()].sort((a, b) => b.count - a.count)) {
    if (floors.every((floor) => Math.abs(floor - sum / count) > headroom)) floors.push(sum / count);
  }
  return floors.sort((a, b) => a - b);
}

/** A level under the open sky, or one with no mesh, has a single storey that hides nothing. */
export class Storeys {
  /** @param {Recording} recording */
  constructor(recording) {
    /** @type {Spot[]} */
    const spots = recording.characters.flatMap(({ goal }) => goal ?? []);
    for (const { start, end } of recording.meshes.size > 0 ? recording.links : []) spots.push(start, end);
    for (const { poses } of sampleFrames(recording, recording.meshes.size > 0 ? FRAMES_FOR_STOREYS : 1)) {
      for (const pose of poses.values()) spots.push(pose);
    }
    const headroom = recording.characters.reduce((most, { height }) => Math.max(most, height), 0) || 1;
    const heights = spots.map(({ z }) => z).sort((a, b) => a - b);
    const roofed = recording.meshes.size > 0 && spots.length > 0 && anyIsRoofed(recording, spots, headroom);
    /** Heights, from the lowest. */
    this.floors = roofed ? findFloors(heights, headroom) : [heights[heights.length >> 1] ?? 0];
    /** How far above its floor a storey is cut open. */
    this.cut = roofed ? headroom : Infinity;
    /** The difference in height that shading should make plain. */
    this.relief = roofed ? headroom : Math.max(headroom, ((heights.at(-1) ?? 0) - (heights[0] ?? 0)) / 2);
  }

  /**
   * Whether something between two heights shows on a storey.
   * @param {number} storey
   * @param {number} bottom
   * @param {number} top
   */
  meets(storey, bottom, top) {
    return this.floors.length === 1 || (bottom < this.floors[storey] + this.cut && this.of({ z: top }) >= storey);
  }

  /** @param {{z: number}} spot */
  of({ z }) {
    let storey = 0;
    while (z > (this.floors[storey] + this.floors[storey + 1]) / 2) storey++;
    return storey;
  }
}
