// Reads the recording that write.c puts into the page. From here on, units are metres, seconds and radians.

/**
 * @typedef {{x: number, y: number}} Point
 * @typedef {Point & {z: number}} Spot
 * @typedef {Point & {angle: number}} Place
 * @typedef {Place & {halfX: number, halfY: number, radius: number, move?: number}} Outline A box with rounded corners,
 *   and the move that takes a runner past it.
 * @typedef {Place & {z: number, speed: number, activity: number, cause: number, touches: number,
 *                    left: number, right: number, brake: number, move: number, lift: number}} Pose
 * @typedef {{poses: Map<number, Pose>, changes: Map<number, Outline | null>}} Frame
 * @typedef {{kind: number, start: Point, end: Point, radius: number}} Stroke Its ends are offsets from a character.
 * @typedef {Place & {strokes: Stroke[]}} Drawing
 * @typedef {{name: string, radius: number, height: number, spine: number, arrival: number, rank: number,
 *            goal: Spot | null}} Character
 * @typedef {Spot & {time: number, character: number, other: number, cause: number}} Contact
 * @typedef {{start: Spot, end: Spot, kind: number, oneWay: boolean}} Link
 * @typedef {Outline & {bottom: number, top: number, cost: number, speedScale: number}} Area
 * @typedef {{laneCount: number, laneWidth: number, finish: Place | null, line: Place[]}} Track
 * @typedef {{kind: number, value: number, lanes: number, line: Place[], switches: {time: number, state: number}[]}} Zone
 * @typedef {[milliseconds: number, tape: string][]} StoredFrames
 *
 * @typedef {object} Stored
 * @property {string} title
 * @property {string} description
 * @property {string} track
 * @property {string} scenery
 * @property {string} meshes
 * @property {string} links
 * @property {string} areas
 * @property {string} zones
 * @property {string} switches
 * @property {boolean} marksArrivals
 * @property {string} contacts
 * @property {[userData: string, radius: number, height: number, arrival: number, spine: number][]} characters
 * @property {[userData: string, name: string, goal?: [number, number, number]][]} labels
 * @property {StoredFrames} poses
 * @property {StoredFrames} drawings
 */

// The units of plan.c and recording.c.
const MILLI = 1000;
const ANGLE_UNITS = 1e4;
const HEADING_UNITS = 160;
const SPEED_UNITS = 100;
const STEERING_UNITS = 15;
const STROKE_UNITS = 16;
const [FROM_LAST_END, FROM_POINT, FROM_COUNT] = [1, 2, 3];

const ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const LETTER_VALUES = Uint8Array.from({ length: 128 }, (_, code) => ALPHABET.indexOf(String.fromCharCode(code)));
const MORE_FOLLOWS = 32;

/** A list of numbers, as frames.h describes it. */
class Tape {
  /** @param {string} letters */
  constructor(letters) {
    this.letters = letters;
    this.at = 0;
  }

  get ended() {
    return this.at >= this.letters.length;
  }

  /** @param {number} [units] How many of the stored units make one. */
  number(units = 1) {
    let bits = 0;
    for (let weight = 1, more = true; more; weight *= MORE_FOLLOWS) {
      const letter = LETTER_VALUES[this.letters.charCodeAt(this.at++)];
      bits += (letter % MORE_FOLLOWS) * weight;
      more = letter >= MORE_FOLLOWS;
    }
    return (bits % 2 ? (1 - bits) / 2 : bits / 2) / units;
  }

  /** @returns {Point} */
  point(units = MILLI) {
    return { x: this.number(units), y: this.number(units) };
  }

  /** @returns {Spot} */
  spot() {
    return { ...this.point(), z: this.number(MILLI) };
  }

  /** @returns {Outline} */
  outline() {
    const [center, half] = [this.point(), this.point()];
    return { ...center, halfX: half.x, halfY: half.y, angle: this.number(ANGLE_UNITS), radius: this.number(MILLI) };
  }

  /** @returns {Place} */
  place(angleUnits = ANGLE_UNITS) {
    return { x: this.number(MILLI), y: this.number(MILLI), angle: this.number(angleUnits) };
  }

  /** A part of a track's centre line. */
  stretch() {
    return Array.from({ length: this.number() }, () => this.place());
  }

  /**
   * @template Item
   * @param {() => Item} read
   */
  rest(read) {
    const items = [];
    while (!this.ended) items.push(read());
    return items;
  }
}

/**
 * @param {Tape} tape
 * @returns {Map<number, Outline | null>}
 */
function readOutlines(tape) {
  const read = (/** @type {number} */ code) => (code > 0 ? { ...tape.outline(), move: code - 1 } : null);
  return new Map(tape.rest(() => [tape.number(), read(tape.number())]));
}

/**
 * @param {Tape} shapes
 * @param {Tape} switches
 */
function readZones(shapes, switches) {
  /** @type {Zone[]} */
  const zones = shapes.rest(() => ({
    kind: shapes.number(),
    value: shapes.number(MILLI),
    lanes: shapes.number(),
    line: shapes.stretch(),
    switches: [],
  }));
  while (!switches.ended) {
    const time = switches.number(MILLI);
    zones[switches.number()].switches.push({ time, state: switches.number() });
  }
  return zones;
}

/**
 * @param {Tape} tape
 * @returns {Map<number, Float64Array>} By collider, nine numbers a triangle.
 */
function readMeshes(tape) {
  const readCorners = () => {
    const corners = new Float64Array(9 * tape.number());
    for (let i = 0; i < corners.length; i++) corners[i] = (i < 3 ? 0 : corners[i - 3]) + tape.number();
    return corners.map((length) => length / MILLI);
  };
  return new Map(tape.rest(() => [tape.number(), readCorners()]));
}

/**
 * @param {Tape} tape
 * @returns {Link[]}
 */
function readLinks(tape) {
  return tape.rest(() => ({ start: tape.spot(), end: tape.spot(), kind: tape.number(), oneWay: tape.number() > 0 }));
}

/**
 * @param {Tape} tape
 * @returns {Area[]}
 */
function readAreas(tape) {
  const next = () => tape.number(MILLI);
  return tape.rest(() => ({ ...tape.outline(), bottom: next(), top: next(), cost: next(), speedScale: next() }));
}

/**
 * @param {Tape} tape
 * @param {boolean} hasMoves
 * @returns {Frame}
 */
function readFrame(tape, hasMoves) {
  /** @type {Map<number, Pose>} */
  const poses = new Map();
  for (let count = tape.number(); count > 0; count--) {
    poses.set(tape.number(), {
      x: tape.number(MILLI),
      y: tape.number(MILLI),
      angle: tape.number(HEADING_UNITS),
      z: tape.number(MILLI),
      speed: tape.number(SPEED_UNITS),
      activity: tape.number(),
      cause: tape.number(),
      touches: tape.number(),
      left: tape.number(STEERING_UNITS),
      right: tape.number(STEERING_UNITS),
      brake: tape.number(STEERING_UNITS),
      move: hasMoves ? tape.number() : 0,
      lift: hasMoves ? tape.number(MILLI) : 0,
    });
  }
  return { poses, changes: readOutlines(tape) };
}

/**
 * @param {Tape} tape
 * @param {number} radius The character's.
 * @returns {Drawing}
 */
function readDrawing(tape, radius) {
  const place = tape.place(HEADING_UNITS);
  const units = STROKE_UNITS / radius;
  let end = { x: 0, y: 0 };
  const strokes = Array.from({ length: tape.number() }, () => {
    const code = tape.number();
    const from = (Math.abs(code) - 1) % FROM_COUNT;
    const start = from === FROM_POINT ? tape.point(units) : from === FROM_LAST_END ? end : { x: 0, y: 0 };
    end = tape.point(units);
    return {
      kind: Math.floor((Math.abs(code) - 1) / FROM_COUNT),
      start,
      end,
      radius: code < 0 ? tape.number(units) : 0,
    };
  });
  return { ...place, strokes };
}

/**
 * @param {Tape} tape
 * @returns {Track | null}
 */
function readTrack(tape) {
  if (tape.ended) return null;
  return {
    laneCount: tape.number(),
    laneWidth: tape.number(MILLI),
    finish: tape.number() ? tape.place() : null,
    line: tape.stretch(),
  };
}

/**
 * Frames in order of time, each read when it is first needed.
 * @template Item
 */
class Frames {
  /**
   * @param {StoredFrames} stored
   * @param {(tape: Tape) => Item} read
   */
  constructor(stored, read) {
    this.times = stored.map(([time]) => time / MILLI);
    /** @type {Item[]} */
    const items = [];
    this.frame = (/** @type {number} */ index) => (items[index] ??= read(new Tape(stored[index]?.[1] ?? "")));
  }

  /**
   * The last frame at or before a time, or else the first.
   * @param {number} time
   */
  indexAt(time) {
    let low = 0;
    for (let high = this.times.length; high - low > 1;) {
      const middle = (low + high) >> 1;
      if (this.times[middle] <= time) low = middle;
      else high = middle;
    }
    return low;
  }
}

export class Recording {
  /** @param {Stored} stored */
  constructor(stored) {
    this.title = stored.title || "Replay";
    this.description = stored.description;
    this.track = readTrack(new Tape(stored.track));
    this.scenery = readOutlines(new Tape(stored.scenery));
    this.meshes = readMeshes(new Tape(stored.meshes));
    this.links = readLinks(new Tape(stored.links));
    this.areas = readAreas(new Tape(stored.areas));
    this.zones = readZones(new Tape(stored.zones), new Tape(stored.switches));
    this.marksArrivals = stored.marksArrivals;

    const labels = new Map(stored.labels.map(([userData, name, goal]) => [userData, { name, goal }]));
    /** @type {Character[]} */
    this.characters = stored.characters.map(([userData, radius, height, arrival, spine], number) => {
      const label = labels.get(userData);
      return {
        name: label?.name || `${this.track ? "Runner" : "Agent"} ${number}`,
        radius: radius / MILLI,
        height: height / MILLI,
        spine: spine / MILLI,
        rank: 0,
        arrival: arrival < 0 ? Infinity : arrival / MILLI,
        goal: label?.goal ? { x: label.goal[0] / MILLI, y: label.goal[1] / MILLI, z: label.goal[2] / MILLI } : null,
      };
    });

    /** The numbers of those who arrived, in order. Those who tie have the same rank. */
    this.finishers = [...this.characters.keys()]
      .filter((number) => this.characters[number].arrival < Infinity)
      .sort((a, b) => this.characters[a].arrival - this.characters[b].arrival);
    this.finishers.forEach((number, index) => {
      const [character, before] = [this.characters[number], this.characters[this.finishers[index - 1]]];
      character.rank = before?.arrival === character.arrival ? before.rank : index + 1;
    });

    const marks = new Tape(stored.contacts);
    /** @type {Contact[]} */
    this.contacts = marks.rest(() => ({
      time: marks.number(MILLI),
      character: marks.number(),
      other: marks.number(),
      cause: marks.number(),
      ...marks.spot(),
    }));

    this.poses = new Frames(stored.poses, (tape) => readFrame(tape, this.track !== null));
    this.drawings = new Frames(stored.drawings, (tape) => {
      /** @type {Map<number, Drawing>} */
      const drawings = new Map();
      while (!tape.ended) {
        const number = tape.number();
        drawings.set(number, readDrawing(tape, this.characters[number].radius));
      }
      return drawings;
    });
    this.start = this.poses.times[0];
    this.end = this.poses.times[this.poses.times.length - 1];
  }
}
