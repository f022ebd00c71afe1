// Draws a moment on the canvas.
import { drawArea, drawLink } from "./features.js";
import { drawTrack, drawZone } from "./lanes.js";
import { LevelPlan } from "./level.js";
import { arrivalPose, lastPose } from "./moment.js";
import { ACTIVITIES, COLORS, IDLE, JUMP, SLIDE, STROKES } from "./palette.js";
import { Pen, beside } from "./pen.js";

/** @import { Camera } from "./camera.js" */
/** @import { Moment } from "./moment.js" */
/** @import { Outline, Place, Pose, Recording, Spot, Stroke } from "./recording.js" */
/** @import { Storeys } from "./storeys.js" */

/** @typedef {{trails: boolean, debug: boolean, selected: number | null, storey: number}} Showing */

const LEAST_GRID_PIXELS = 50;
const LEAST_BODY_PIXELS = 2.5;
const TRAIL_SECONDS = 5;
const TRAIL_POINTS = 30000; // In all, so that a large crowd has shorter trails and still plays smoothly.
const CONTACT_SECONDS = 0.8; // How long a contact's ring spreads.
const OTHER_STOREY_STRENGTH = 0.2;
const BEAM_STRENGTH = 0.6; // Those who pass under one show through it.
const JUMP_GROWTH = 1; // In radii, for a jump of its own height: one who is nearer looks larger.
const SLIDE_STRETCH = 0.7; // In radii, each way.
const VEHICLE_CORNER = 0.4; // In radii.
const PARKING_SPACE = 3; // Radii, besides its length, for each of those who finish a race in one lane.
export const MAX_RESULTS = 10; // Places in a race that are shown in the picture.

/**
 * The round number of metres between grid lines.
 * @param {number} scale Pixels a metre.
 */
export function gridSpacing(scale) {
  const least = LEAST_GRID_PIXELS / scale;
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((multiple) => multiple * power >= least) ?? 10);
}

/**
 * The first runners to finish stand past the line, each ahead of those who cross it later at the same place.
 * @param {Recording} recording
 * @returns {[number: number, pose: Pose][]}
 */
function parkFinishers(recording) {
  const numbers = recording.track ? recording.finishers.slice(0, MAX_RESULTS) : [];
  const poses = numbers.map((number) => arrivalPose(recording, number));
  return poses.flatMap((pose, index) => {
    if (!pose) return [];
    const { radius, spine } = recording.characters[numbers[index]];
    const space = PARKING_SPACE * radius + 2 * spine;
    const behind = poses
      .slice(index + 1)
      .filter((later) => later && Math.hypot(later.x - pose.x, later.y - pose.y) < space);
    return [[numbers[index], { ...pose, ...beside(pose, space * (behind.length + 1), 0) }]];
  });
}

export class Picture {
  #storey = 0;

  /**
   * @param {Recording} recording
   * @param {Storeys} storeys
   * @param {Camera} camera
   */
  constructor(recording, storeys, camera) {
    this.recording = recording;
    this.storeys = storeys;
    this.camera = camera;
    this.pen = new Pen(camera);
    this.level = new LevelPlan(storeys, camera);
    this.parked = parkFinishers(recording);
  }

  /**
   * @param {Moment} moment
   * @param {Showing} showing
   */
  draw(moment, showing) {
    this.#storey = showing.storey;
    this.pen.clear();
    this.#drawGrid();
    if (moment.meshes.size > 0) this.level.draw(this.pen.context, moment.meshes, showing.storey);
    const { track, zones } = this.recording;
    if (track) {
      drawTrack(this.pen, track);
      for (const zone of zones) drawZone(this.pen, track, zone, moment.time);
    }
    for (const area of this.recording.areas) {
      if (this.storeys.meets(showing.storey, area.bottom, area.top)) drawArea(this.pen, area);
    }
    const passedBy = (/** @type {number} */ kind) => moment.obstacles.filter(({ move }) => move === kind);
    this.#drawOutlines(passedBy(0), COLORS.obstacle, COLORS.obstacleEdge);
    this.#drawOutlines(passedBy(JUMP), COLORS.hurdle, COLORS.hurdle);
    for (const link of this.recording.links) this.#drawAt([link.start, link.end], () => drawLink(this.pen, link));
    this.#drawGoals(moment, showing.selected);
    if (showing.trails) this.#drawTrails(moment, showing.selected);
    if (showing.debug) this.#drawOverlay(moment, showing.selected);
    this.#drawOutlines(moment.movingObstacles, COLORS.movingObstacle, COLORS.ground);
    this.#drawCharacters(moment, showing.selected);
    this.pen.strength = BEAM_STRENGTH;
    this.#drawOutlines(passedBy(SLIDE), COLORS.beam, COLORS.beam);
    this.pen.strength = 1;
    this.#drawContacts(moment.time);
  }

  /** @param {Spot} spot */
  #isOnStorey(spot) {
    return this.storeys.of(spot) === this.#storey;
  }

  /**
   * Draws something, faintly unless one of its spots is on the storey.
   * @param {Spot[]} spots
   * @param {() => void} draw
   */
  #drawAt(spots, draw) {
    this.pen.strength = spots.some((spot) => this.#isOnStorey(spot)) ? 1 : OTHER_STOREY_STRENGTH;
    draw();
    this.pen.strength = 1;
  }

  #drawGrid() {
    const { center, reach, scale } = this.camera;
    const spacing = gridSpacing(scale);
    const middle = { x: Math.round(center.x / spacing) * spacing, y: Math.round(center.y / spacing) * spacing };
    const count = Math.ceil(reach / spacing) + 1;
    for (let line = -count; line <= count; line++) {
      for (const angle of [0, Math.PI / 2]) {
        this.pen.line([-count, count].map((end) => beside({ ...middle, angle }, end * spacing, line * spacing)));
      }
    }
    this.pen.stroke(COLORS.grid, 1);
  }

  /**
   * @param {Outline[]} outlines
   * @param {string} color
   * @param {string} edgeColor
   */
  #drawOutlines(outlines, color, edgeColor) {
    const { center, reach } = this.camera;
    const visible = outlines.filter(
      ({ x, y, halfX, halfY, radius }) => Math.hypot(x - center.x, y - center.y) < reach + halfX + halfY + radius,
    );
    // All the edges come first, so that colliders that touch look like one.
    for (const outline of visible) {
      this.pen.roundedBox(outline);
      this.pen.stroke(edgeColor, 2);
    }
    for (const outline of visible) {
      this.pen.roundedBox(outline);
      this.pen.fill(color);
      this.pen.context.beginPath();
    }
  }

  /**
   * @param {Moment} moment
   * @param {number | null} selected
   */
  #drawGoals({ poses }, selected) {
    this.recording.characters.forEach(({ goal, radius }, number) => {
      if (!goal || !this.#isOnStorey(goal)) return;
      const size = Math.max(0.6 * radius, LEAST_BODY_PIXELS / this.camera.scale);
      this.pen.circle(goal, size);
      if (!poses.has(number)) this.pen.fill(COLORS.goal, 0.5);
      this.pen.stroke(COLORS.goal, number === selected ? 3 : 1, number === selected ? 1 : 0.5);
    });
  }

  /**
   * @param {number} number A character.
   * @param {Moment} moment
   * @param {number} frames How far to go back.
   */
  #trail(number, { poses, frame }, frames) {
    const points = [poses.get(number)];
    for (let at = frame; at >= 0 && at > frame - frames; at--)
      points.push(this.recording.poses.frame(at).poses.get(number));
    return points.filter((point) => point !== undefined);
  }

  /**
   * Adds to the path those parts of a trail that are on the storey.
   * @param {Pose[]} trail
   */
  #traceTrail(trail) {
    trail.forEach((pose, index) =>
      this.pen.context[index && this.#isOnStorey(pose) ? "lineTo" : "moveTo"](pose.x, pose.y),
    );
  }

  /**
   * The selected character shows its whole way, and the rest their last few seconds, which fade.
   * @param {Moment} moment
   * @param {number | null} selected
   */
  #drawTrails(moment, selected) {
    const recent = moment.frame - this.recording.poses.indexAt(moment.time - TRAIL_SECONDS) + 1;
    const frames = Math.min(recent, TRAIL_POINTS / moment.poses.size);
    const trails = [...moment.poses.keys()].map((number) => this.#trail(number, moment, frames));
    for (const share of [1, 0.66, 0.33]) {
      for (const trail of trails) this.#traceTrail(trail.slice(0, Math.ceil(share * frames) + 1));
      this.pen.stroke(ACTIVITIES[1].color, 1.5, 0.17);
    }
    if (selected === null) return;
    this.#traceTrail(this.#trail(selected, moment, TRAIL_POINTS));
    this.pen.stroke(COLORS.selection, 1.5, 0.55);
  }

  /**
   * @param {Stroke} stroke
   * @param {Place} anchor Where its offsets start, and how far they are turned.
   */
  #drawStroke({ kind, start, end, radius }, anchor) {
    const { color, opacity } = STROKES[kind];
    const [from, to] = [beside(anchor, start.x, start.y), beside(anchor, end.x, end.y)];
    if (radius > 0) {
      const [x, y] = [(to.x - from.x) / 2, (to.y - from.y) / 2];
      this.pen.roundedBox({
        x: from.x + x,
        y: from.y + y,
        angle: Math.atan2(y, x),
        halfX: Math.hypot(x, y),
        halfY: 0,
        radius,
      });
      this.pen.fill(color, opacity / 5);
    } else {
      this.pen.line([from, to]);
    }
    this.pen.stroke(color, 1, opacity);
  }

  /**
   * The selected character's debug drawing, or everyone's if none is selected.
   * @param {Moment} moment
   * @param {number | null} selected
   */
  #drawOverlay({ time, poses }, selected) {
    const { drawings } = this.recording;
    for (const [number, drawing] of drawings.frame(drawings.indexAt(time))) {
      const pose = poses.get(number);
      if (!pose || !this.#isOnStorey(pose) || (selected !== null && number !== selected)) continue;
      for (const stroke of drawing.strokes.filter(({ kind }) => kind < STROKES.length)) {
        const { attached } = STROKES[stroke.kind];
        this.#drawStroke(stroke, attached ? { ...pose, angle: pose.angle - drawing.angle } : { ...drawing, angle: 0 });
      }
    }
  }

  /**
   * @param {Moment} moment
   * @param {number | null} selected
   */
  #drawCharacters(moment, selected) {
    const { characters } = this.recording;
    const parked = this.parked.filter(([number]) => characters[number].arrival <= moment.time);
    const poses = new Map([...parked, ...moment.poses]);
    const chosen = lastPose(this.recording, moment, selected);
    if (selected !== null && chosen && !poses.has(selected)) poses.set(selected, chosen);
    for (const [number, pose] of poses) this.#drawAt([pose], () => this.#drawBody(number, pose, number === selected));
    for (const [number, pose] of parked) {
      const { rank, radius } = characters[number];
      this.pen.write(String(rank), poses.get(number) ?? pose, COLORS.selection, radius * this.camera.scale + 13);
    }
  }

  /**
   * @param {number} number
   * @param {Pose} pose
   * @param {boolean} isSelected
   */
  #drawBody(number, pose, isSelected) {
    const pixel = 1 / this.camera.scale;
    const character = this.recording.characters[number];
    const standing = Math.max(character.radius, LEAST_BODY_PIXELS * pixel);
    const stretch = pose.move === SLIDE ? SLIDE_STRETCH * standing : 0;
    const radius = standing * (1 + (JUMP_GROWTH * pose.lift) / character.height) - stretch / 2;
    const corner = character.spine > 0 ? VEHICLE_CORNER * radius : radius;
    const shape = {
      ...pose,
      halfX: character.spine + stretch + radius - corner,
      halfY: radius - corner,
      radius: corner,
    };
    if (pose.lift > 0) {
      this.pen.roundedBox({ ...shape, ...beside(pose, -pose.lift / 2, -pose.lift / 2) });
      this.pen.fill("black", 0.4);
      this.pen.context.beginPath();
    }
    this.pen.roundedBox(shape);
    this.pen.fill(pose.touches ? COLORS.contact : (ACTIVITIES[pose.activity] ?? IDLE).color);
    this.pen.context.beginPath();
    if (radius > 2 * LEAST_BODY_PIXELS * pixel) {
      const arrow = [
        [0.75, 0],
        [-0.45, 0.5],
        [-0.15, 0],
        [-0.45, -0.5],
      ];
      this.pen.line(arrow.map(([ahead, left]) => beside(pose, character.spine + ahead * radius, left * radius)));
      this.pen.fill(COLORS.ground, 0.8);
      this.pen.context.beginPath();
    }
    if (isSelected) {
      this.pen.roundedBox({ ...shape, radius: corner + 4 * pixel });
      this.pen.stroke(COLORS.selection, 2);
    }
  }

  /**
   * A cross for each contact so far, and a spreading ring round a new one.
   * @param {number} now
   */
  #drawContacts(now) {
    const pixel = 1 / this.camera.scale;
    for (const contact of this.recording.contacts.filter((each) => each.time <= now && this.#isOnStorey(each))) {
      for (const angle of [Math.PI / 4, -Math.PI / 4]) {
        this.pen.line([-5, 5].map((end) => beside({ ...contact, angle }, end * pixel, 0)));
      }
      this.pen.stroke(COLORS.contact, 2);
      const age = (now - contact.time) / CONTACT_SECONDS;
      if (age < 1) {
        this.pen.circle(contact, this.recording.characters[contact.character].radius + (6 + 24 * age) * pixel);
        this.pen.stroke(COLORS.contact, 2, 1 - age);
      }
    }
  }
}
