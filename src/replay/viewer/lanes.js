// Draws a track and its zones.
import { COLORS } from "./palette.js";
import { beside } from "./pen.js";

/** @import { Pen } from "./pen.js" */
/** @import { Recording, Track, Zone } from "./recording.js" */

const [PICKUP, SPEED_SCALE, STOP_LINE] = [0, 1, 3]; // As in cas_zone_kind.
const [GONE, ON] = [0, 2]; // As in track_zones.c.
const PICKUP_WIDTH = 0.24; // In lanes.
const STOP_LINE_PIXELS = 4;
const LEAST_LANE_PIXELS = 10; // In a wider view, zones have no labels.

/**
 * @param {Pen} pen
 * @param {Track} track
 */
export function drawTrack(pen, { laneCount, laneWidth, finish, line }) {
  const edge = (/** @type {number} */ lane) => line.map((at) => beside(at, 0, (laneCount / 2 - lane) * laneWidth));
  pen.line([...edge(0), ...edge(laneCount).reverse()]);
  pen.fill(COLORS.track);
  pen.context.beginPath();
  for (let lane = 0; lane <= laneCount; lane++) {
    const isInner = lane > 0 && lane < laneCount;
    pen.context.setLineDash(isInner ? [laneWidth / 2, laneWidth / 2] : []);
    pen.line(edge(lane));
    pen.stroke(COLORS.laneLine, isInner ? 1 : 2);
  }
  if (!finish) return;
  const squaresInLane = 4;
  const half = laneWidth / squaresInLane / 2;
  for (let square = 0; square < laneCount * squaresInLane; square++) {
    const center = beside(finish, square % 2 ? half : 3 * half, (2 * square + 1) * half - (laneCount * laneWidth) / 2);
    pen.roundedBox({ ...center, angle: finish.angle, halfX: half, halfY: half, radius: 0 });
  }
  pen.fill(COLORS.movingObstacle);
  pen.context.beginPath();
}

/**
 * A zone's name in the legend, and its colour while it is on.
 * @param {Zone} zone
 */
function lookOf({ kind, value }) {
  if (kind === STOP_LINE) return { name: "stop line", color: COLORS.redLight };
  if (kind === PICKUP)
    return value < 0 ? { name: "bad pickup", color: COLORS.badPickup } : { name: "pickup", color: COLORS.pickup };
  if (kind !== SPEED_SCALE) return { name: "speed limit", color: COLORS.speedLimit };
  return value < 1 ? { name: "slow stretch", color: COLORS.dearArea } : { name: "boost", color: COLORS.cheapArea };
}

/**
 * What the legend adds for the things that a recording has on its track.
 * @param {Recording} recording
 */
export function trackKeys({ zones, scenery }) {
  const moves = new Set([...scenery.values()].map((outline) => outline?.move));
  return [
    ...[
      { name: "hurdle", color: COLORS.hurdle },
      { name: "beam", color: COLORS.beam },
    ].filter((_, index) => moves.has(index + 1)),
    ...new Map(zones.map(lookOf).map((look) => [look.name, look])).values(),
  ];
}

/**
 * Draws the part of a zone that is in one lane.
 * @param {Pen} pen
 * @param {Zone} zone
 * @param {number} left How far the lane's middle is to the left of the centre line.
 * @param {number} width
 * @param {string} color
 */
function drawInLane(pen, { kind, line }, left, width, color) {
  const along = (/** @type {number} */ lanes) => line.map((at) => beside(at, 0, left + lanes * width));
  if (kind === STOP_LINE) {
    pen.line([along(-0.5)[0], along(0.5)[0]]);
    pen.stroke(color, STOP_LINE_PIXELS);
  } else if (kind === PICKUP) {
    const pixels = Math.max(PICKUP_WIDTH * width * pen.camera.scale, 3);
    pen.circle(along(0)[0], pixels / 2 / pen.camera.scale);
    pen.fill(color);
    pen.context.beginPath();
    pen.line(along(0));
    pen.stroke(color, pixels);
  } else {
    pen.line([...along(-0.5), ...along(0.5).reverse()]);
    pen.fill(color, 0.25);
    pen.context.beginPath();
  }
}

/**
 * A zone that is off does not show, but for a stop line, which is green.
 * @param {Pen} pen
 * @param {Track} track
 * @param {Zone} zone
 * @param {number} time
 */
export function drawZone(pen, { laneCount, laneWidth }, zone, time) {
  const state = zone.switches.reduce((last, each) => (each.time <= time ? each.state : last), GONE);
  if (state === GONE || (state !== ON && zone.kind !== STOP_LINE)) return;
  const color = state === ON ? lookOf(zone).color : COLORS.greenLight;
  const lefts = Array.from({ length: laneCount }, (_, lane) => ((laneCount - 1) / 2 - lane) * laneWidth).filter(
    (_, lane) => (zone.lanes >> lane) & 1,
  );
  for (const left of lefts) drawInLane(pen, zone, left, laneWidth, color);
  if (
    zone.kind === PICKUP ||
    zone.kind === STOP_LINE ||
    lefts.length === 0 ||
    laneWidth * pen.camera.scale < LEAST_LANE_PIXELS
  )
    return;
  const label = zone.kind === SPEED_SCALE ? `\u00d7${zone.value}` : `${zone.value} m/s`;
  pen.write(label, beside(zone.line[0], 24 / pen.camera.scale, lefts[lefts.length >> 1]), color);
}
