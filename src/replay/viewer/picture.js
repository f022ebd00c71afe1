// Draws a moment on the canvas.
import { ACTIVITIES, COLORS, IDLE, STROKES } from "./palette.js";

/** @import { Camera } from "./camera.js" */
/** @import { Moment } from "./moment.js" */
/** @import { Outline, Place, Point, Recording, Stroke, Track } from "./recording.js" */

/** @typedef {{trails: boolean, debug: boolean, selected: number | null}} Showing */

const LEAST_GRID_PIXELS = 50;
const LEAST_BODY_PIXELS = 2.5;
const TRAIL_SECONDS = 5;
const TRAIL_POINTS = 30000; // In all, so that a large crowd has shorter trails and still plays smoothly.
const CONTACT_SECONDS = 0.8; // How long a contact's ring spreads.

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
 * The point that lies ahead of a place and to its left.
 * @param {Place} place
 * @param {number} ahead
 * @param {number} left
 * @returns {Point}
 */
function beside({ x, y, angle }, ahead, left) {
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  return { x: x + ahead * cos - left * sin, y: y + ahead * sin + left * cos };
}

export class Picture {
  /**
   * @param {Recording} recording
   * @param {Camera} camera
   */
  constructor(recording, camera) {
    this.recording = recording;
    this.camera = camera;
    this.pen = /** @type {CanvasRenderingContext2D} */ (camera.canvas.getContext("2d"));
  }

  /**
   * @param {Moment} moment
   * @param {Showing} showing
   */
  draw(moment, showing) {
    this.#clear();
    this.#drawGrid();
    if (this.recording.track) this.#drawTrack(this.recording.track);
    this.#drawOutlines(moment.obstacles, COLORS.obstacle, COLORS.obstacleEdge);
    this.#drawGoals(moment, showing.selected);
    if (showing.trails) this.#drawTrails(moment, showing.selected);
    if (showing.debug) this.#drawOverlay(moment, showing.selected);
    this.#drawOutlines(moment.movingObstacles, COLORS.movingObstacle, COLORS.ground);
    this.#drawCharacters(moment, showing.selected);
    this.#drawContacts(moment.time);
  }

  #clear() {
    const { pen } = this;
    const { canvas, matrix } = this.camera;
    canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
    canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
    pen.fillStyle = COLORS.ground;
    pen.fillRect(0, 0, canvas.width, canvas.height);
    pen.setTransform(new DOMMatrix().scale(devicePixelRatio).multiply(matrix));
    pen.lineJoin = "round";
  }

  /**
   * Strokes the present path, and begins another.
   * @param {string} color
   * @param {number} pixels
   */
  #stroke(color, pixels, opacity = 1) {
    const { pen } = this;
    [pen.strokeStyle, pen.lineWidth, pen.globalAlpha] = [color, pixels / this.camera.scale, opacity];
    pen.stroke();
    pen.beginPath();
  }

  /**
   * Fills the present path, and keeps it.
   * @param {string} color
   */
  #fill(color, opacity = 1) {
    [this.pen.fillStyle, this.pen.globalAlpha] = [color, opacity];
    this.pen.fill();
  }

  /** @param {Point[]} points */
  #line(points) {
    points.forEach(({ x, y }, index) => (index ? this.pen.lineTo(x, y) : this.pen.moveTo(x, y)));
  }

  /**
   * @param {Point} center
   * @param {number} radius
   */
  #circle({ x, y }, radius) {
    this.pen.moveTo(x + radius, y);
    this.pen.arc(x, y, radius, 0, 2 * Math.PI);
  }

  /** @param {Outline} outline */
  #roundedBox({ x, y, angle, halfX, halfY, radius }) {
    const { pen } = this;
    pen.save();
    pen.translate(x, y);
    pen.rotate(angle);
    pen.roundRect(-halfX - radius, -halfY - radius, 2 * (halfX + radius), 2 * (halfY + radius), radius);
    pen.restore();
  }

  #drawGrid() {
    const { center, reach, scale } = this.camera;
    const spacing = gridSpacing(scale);
    const middle = { x: Math.round(center.x / spacing) * spacing, y: Math.round(center.y / spacing) * spacing };
    const count = Math.ceil(reach / spacing) + 1;
    for (let line = -count; line <= count; line++) {
      for (const angle of [0, Math.PI / 2]) {
        this.#line([-count, count].map((end) => beside({ ...middle, angle }, end * spacing, line * spacing)));
      }
    }
    this.#stroke(COLORS.grid, 1);
  }

  /** @param {Track} track */
  #drawTrack({ laneCount, laneWidth, finish, line }) {
    const edge = (/** @type {number} */ lane) => line.map((at) => beside(at, 0, (laneCount / 2 - lane) * laneWidth));
    this.#line([...edge(0), ...edge(laneCount).reverse()]);
    this.#fill(COLORS.track);
    this.pen.beginPath();
    for (let lane = 0; lane <= laneCount; lane++) {
      const isInner = lane > 0 && lane < laneCount;
      this.pen.setLineDash(isInner ? [laneWidth / 2, laneWidth / 2] : []);
      this.#line(edge(lane));
      this.#stroke(COLORS.laneLine, isInner ? 1 : 2);
    }
    if (!finish) return;
    const squaresInLane = 4;
    const half = laneWidth / squaresInLane / 2;
    for (let square = 0; square < laneCount * squaresInLane; square++) {
      const center = beside(
        finish,
        square % 2 ? half : 3 * half,
        (2 * square + 1) * half - (laneCount * laneWidth) / 2,
      );
      this.#roundedBox({ ...center, angle: finish.angle, halfX: half, halfY: half, radius: 0 });
    }
    this.#fill(COLORS.movingObstacle);
    this.pen.beginPath();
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
      this.#roundedBox(outline);
      this.#stroke(edgeColor, 2);
    }
    for (const outline of visible) {
      this.#roundedBox(outline);
      this.#fill(color);
      this.pen.beginPath();
    }
  }

  /**
   * @param {Moment} moment
   * @param {number | null} selected
   */
  #drawGoals({ poses }, selected) {
    this.recording.characters.forEach(({ goal, radius }, number) => {
      if (!goal) return;
      const size = Math.max(0.6 * radius, LEAST_BODY_PIXELS / this.camera.scale);
      this.#circle(goal, size);
      if (!poses.has(number)) this.#fill(COLORS.goal, 0.5);
      this.#stroke(COLORS.goal, number === selected ? 3 : 1, number === selected ? 1 : 0.5);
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
   * The selected character shows its whole way, and the rest their last few seconds, which fade.
   * @param {Moment} moment
   * @param {number | null} selected
   */
  #drawTrails(moment, selected) {
    const recent = moment.frame - this.recording.poses.indexAt(moment.time - TRAIL_SECONDS) + 1;
    const frames = Math.min(recent, TRAIL_POINTS / moment.poses.size);
    const trails = [...moment.poses.keys()].map((number) => this.#trail(number, moment, frames));
    for (const share of [1, 0.66, 0.33]) {
      for (const trail of trails) this.#line(trail.slice(0, Math.ceil(share * frames) + 1));
      this.#stroke(ACTIVITIES[1].color, 1.5, 0.17);
    }
    if (selected === null) return;
    this.#line(this.#trail(selected, moment, TRAIL_POINTS));
    this.#stroke(COLORS.selection, 1.5, 0.55);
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
      this.#roundedBox({
        x: from.x + x,
        y: from.y + y,
        angle: Math.atan2(y, x),
        halfX: Math.hypot(x, y),
        halfY: 0,
        radius,
      });
      this.#fill(color, opacity / 5);
    } else {
      this.#line([from, to]);
    }
    this.#stroke(color, 1, opacity);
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
      if (!pose || (selected !== null && number !== selected)) continue;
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
  #drawCharacters({ poses }, selected) {
    const pixel = 1 / this.camera.scale;
    for (const [number, pose] of poses) {
      const radius = Math.max(this.recording.characters[number].radius, LEAST_BODY_PIXELS * pixel);
      this.#circle(pose, radius);
      this.#fill(pose.touches ? COLORS.contact : (ACTIVITIES[pose.activity] ?? IDLE).color);
      this.pen.beginPath();
      if (radius > 2 * LEAST_BODY_PIXELS * pixel) {
        const arrow = [
          [0.75, 0],
          [-0.45, 0.5],
          [-0.15, 0],
          [-0.45, -0.5],
        ];
        this.#line(arrow.map(([ahead, left]) => beside(pose, ahead * radius, left * radius)));
        this.#fill(COLORS.ground, 0.8);
        this.pen.beginPath();
      }
      if (number === selected) {
        this.#circle(pose, radius + 4 * pixel);
        this.#stroke(COLORS.selection, 2);
      }
    }
  }

  /**
   * A cross for each contact so far, and a spreading ring round a new one.
   * @param {number} now
   */
  #drawContacts(now) {
    const pixel = 1 / this.camera.scale;
    for (const contact of this.recording.contacts.filter(({ time }) => time <= now)) {
      for (const angle of [Math.PI / 4, -Math.PI / 4]) {
        this.#line([-5, 5].map((end) => beside({ ...contact, angle }, end * pixel, 0)));
      }
      this.#stroke(COLORS.contact, 2);
      const age = (now - contact.time) / CONTACT_SECONDS;
      if (age < 1) {
        this.#circle(contact, this.recording.characters[contact.character].radius + (6 + 24 * age) * pixel);
        this.#stroke(COLORS.contact, 2, 1 - age);
      }
    }
  }
}
