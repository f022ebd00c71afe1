// The scene at any time, filled in between the frames of a recording.
import { ACTIVITIES, ARRIVED, IDLE } from "./palette.js";

/** @import { Outline, Place, Point, Pose, Recording } from "./recording.js" */

/**
 * @typedef {object} Moment
 * @property {number} time
 * @property {number} frame The last one at or before that time.
 * @property {Map<number, Pose>} poses By character.
 * @property {Map<number, Float64Array>} meshes Those that are as they were at the start.
 * @property {Outline[]} obstacles Other colliders that are.
 * @property {Outline[]} movingObstacles The rest.
 */

/**
 * @template {Place} Thing
 * @param {Thing} from
 * @param {Place | null | undefined} to
 * @param {number} share
 * @returns {Thing}
 */
function between(from, to, share) {
  if (!to) return { ...from };
  const turn = Math.atan2(Math.sin(to.angle - from.angle), Math.cos(to.angle - from.angle));
  const [x, y] = [from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share];
  return { ...from, x, y, angle: from.angle + turn * share };
}

/**
 * Contacts and arrivals happen between frames too.
 * @param {Recording} recording
 * @param {Moment} moment
 */
function addEvents({ poses: frames, contacts, characters, marksArrivals }, { time, frame, poses }) {
  for (const contact of contacts) {
    if (contact.time < frames.times[frame] || contact.time > time) continue;
    for (const pose of [poses.get(contact.character), poses.get(contact.other)]) {
      if (pose) pose.touches ||= contact.cause;
    }
  }
  if (!marksArrivals) return;
  for (const [number, pose] of poses) {
    if (characters[number].arrival <= time) pose.activity = ACTIVITIES.indexOf(ARRIVED);
    else if (ACTIVITIES[pose.activity] === ARRIVED) pose.activity = ACTIVITIES.indexOf(IDLE);
  }
}

/**
 * @param {Recording} recording
 * @param {number} time
 * @returns {Moment}
 */
export function momentAt(recording, time) {
  const { poses: frames, scenery, meshes } = recording;
  const frame = frames.indexAt(time);
  const next = Math.min(frame + 1, frames.times.length - 1);
  const share = (time - frames.times[frame]) / (frames.times[next] - frames.times[frame] || Infinity);
  const [before, after] = [frames.frame(frame), frames.frame(next)];

  /** @type {Moment} */
  const moment = { time, frame, poses: new Map(), meshes: new Map(), obstacles: [], movingObstacles: [] };
  for (const [number, pose] of before.poses) {
    const later = after.poses.get(number);
    const lift = pose.lift + ((later ?? pose).lift - pose.lift) * share;
    moment.poses.set(number, { ...between(pose, later, share), lift });
  }
  addEvents(recording, moment);

  const changed = new Set([...before.changes.keys(), ...after.changes.keys()]);
  for (const [index, outline] of scenery) {
    if (!outline || changed.has(index)) continue;
    const mesh = meshes.get(index);
    if (mesh) moment.meshes.set(index, mesh);
    else moment.obstacles.push(outline);
  }
  for (const index of changed) {
    const [from, to] = [before, after].map(({ changes }) => (changes.has(index) ? changes : scenery).get(index));
    if (from) moment.movingObstacles.push(between(from, to, share));
  }
  return moment;
}

/**
 * Where a character was when it arrived.
 * @param {Recording} recording
 * @param {number} number
 * @returns {Pose | undefined}
 */
export function arrivalPose({ poses: frames, characters }, number) {
  const { arrival } = characters[number];
  const frame = frames.indexAt(arrival);
  const pose = frames.frame(frame).poses.get(number);
  if (!pose) return undefined;
  const ahead = pose.speed * (arrival - frames.times[frame]);
  const [x, y] = [pose.x + ahead * Math.cos(pose.angle), pose.y + ahead * Math.sin(pose.angle)];
  return { ...pose, x, y, activity: ACTIVITIES.indexOf(ARRIVED), touches: 0 };
}

/**
 * Where a character is, or where it arrived if it has left the scene since.
 * @param {Recording} recording
 * @param {Moment} moment
 * @param {number | null} number
 */
export function lastPose(recording, { poses, time }, number) {
  if (number === null) return undefined;
  return (
    poses.get(number) ?? (recording.characters[number].arrival <= time ? arrivalPose(recording, number) : undefined)
  );
}

/**
 * At most `count` frames, evenly spread.
 * @param {Recording} recording
 * @param {number} count
 */
export function sampleFrames({ poses: frames }, count) {
  const stride = Math.ceil(frames.times.length / count);
  return frames.times.flatMap((_, index) => (index % stride ? [] : frames.frame(index)));
}

/** @param {Point[]} points */
export function boundsOf(points) {
  let [left, right, bottom, top] = [Infinity, -Infinity, Infinity, -Infinity];
  for (const { x, y } of points) {
    [left, right, bottom, top] = [Math.min(left, x), Math.max(right, x), Math.min(bottom, y), Math.max(top, y)];
  }
  return { left, right, bottom, top };
}

const FRAMES_FOR_EXTENT = 40;

/**
 * Points that a view of the whole run should hold. Moving obstacles are left out, since their paths can be endless.
 * @param {Recording} recording
 */
export function extentOf(recording) {
  const { scenery, characters, track } = recording;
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
  for (const { poses } of sampleFrames(recording, FRAMES_FOR_EXTENT)) {
    for (const [number, { x, y }] of poses) {
      const { radius } = characters[number];
      points.push({ x: x - radius, y: y - radius }, { x: x + radius, y: y + radius });
    }
  }
  return points;
}
