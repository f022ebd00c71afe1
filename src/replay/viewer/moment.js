// The scene at any time, filled in between the frames of a recording.

/** @import { Outline, Place, Point, Pose, Recording } from "./recording.js" */

/**
 * @typedef {object} Moment
 * @property {number} time
 * @property {number} frame The last one at or before that time.
 * @property {Map<number, Pose>} poses By character.
 * @property {Outline[]} obstacles Colliders that are as they were at the start.
 * @property {Outline[]} movingObstacles The other colliders.
 */

/**
 * @template {Place} Thing
 * @param {Thing} from
 * @param {Place | null | undefined} to
 * @param {number} share
 * @returns {Thing}
 */
function between(from, to, share) {
  if (!to) return from;
  const turn = Math.atan2(Math.sin(to.angle - from.angle), Math.cos(to.angle - from.angle));
  const [x, y] = [from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share];
  return { ...from, x, y, angle: from.angle + turn * share };
}

/**
 * @param {Recording} recording
 * @param {number} time
 * @returns {Moment}
 */
export function momentAt({ poses: frames, scenery }, time) {
  const frame = frames.indexAt(time);
  const next = Math.min(frame + 1, frames.times.length - 1);
  const share = (time - frames.times[frame]) / (frames.times[next] - frames.times[frame] || Infinity);
  const [before, after] = [frames.frame(frame), frames.frame(next)];

  /** @type {Moment} */
  const moment = { time, frame, poses: new Map(), obstacles: [], movingObstacles: [] };
  for (const [number, pose] of before.poses) moment.poses.set(number, between(pose, after.poses.get(number), share));

  const changed = new Set([...before.changes.keys(), ...after.changes.keys()]);
  for (const [index, outline] of scenery) {
    if (outline && !changed.has(index)) moment.obstacles.push(outline);
  }
  for (const index of changed) {
    const [from, to] = [before, after].map(({ changes }) => (changes.has(index) ? changes : scenery).get(index));
    if (from) moment.movingObstacles.push(between(from, to, share));
  }
  return moment;
}

const FRAMES_FOR_EXTENT = 40;

/**
 * Points that a view of the whole run should hold. Moving obstacles are left out, since their paths can be endless.
 * @param {Recording} recording
 */
export function extentOf({ poses: frames, scenery, characters, track }) {
  /** @type {Point[]} */
  const points = [...(track?.line ?? [])];
  for (const outline of scenery.values()) {
    if (!outline) continue;
    const [cos, sin] = [Math.abs(Math.cos(outline.angle)), Math.abs(Math.sin(outline.angle))];
    const x = cos * outline.halfX + sin * outline.halfY + outline.radius;
    const y = sin * outline.halfX + cos * outline.halfY + outline.radius;
    points.push({ x: outline.x - x, y: outline.y - y }, { x: outline.x + x, y: outline.y + y });
  }
  for (const { goal } of characters) {
    if (goal) points.push(goal);
  }
  for (let frame = 0; frame < frames.times.length; frame += Math.ceil(frames.times.length / FRAMES_FOR_EXTENT)) {
    for (const [number, { x, y }] of frames.frame(frame).poses) {
      const { radius } = characters[number];
      points.push({ x: x - radius, y: y - radius }, { x: x + radius, y: y + radius });
    }
  }
  return points;
}
