// The names and colours of what libcas reports, in the order of its enums.

export const COLORS = {
  ground: "#0f141c",
  grid: "#19212e",
  track: "#202937",
  laneLine: "#55647c",
  obstacle: "#3d4a60",
  obstacleEdge: "#6b7c99",
  wall: "#a9b8d0",
  movingObstacle: "#d9dee8",
  goal: "#5fd68b",
  link: "#f2e3b3",
  dearArea: "#d98e4a",
  cheapArea: "#57c7b6",
  hurdle: "#b5895a",
  beam: "#8f7fe0",
  pickup: "#f5c518",
  badPickup: "#c2507a",
  speedLimit: "#7fa6e8",
  redLight: "#e8453c",
  greenLight: "#3fbf6f",
  contact: "#ff4d5e",
  selection: "#ffffff",
};

/** By cas_activity. */
export const ACTIVITIES = [
  { name: "idle", color: "#8794a8" },
  { name: "cruising", color: "#4cc9f0" },
  { name: "dodging", color: "#ffd166" },
  { name: "yielding", color: "#ff9a56" },
  { name: "on a detour", color: "#b79cff" },
  { name: "blocked", color: "#f772c4" },
  { name: "arrived", color: COLORS.goal },
  { name: "overlapping", color: COLORS.contact },
];
export const [IDLE, ARRIVED] = [ACTIVITIES[0], ACTIVITIES[6]];

/** By cas_cause. */
export const CAUSES = ["", "an obstacle", "a mover", "another character", "an order"];

/** By cas_move_kind. */
export const MOVES = ["", "jumping", "sliding"];
export const [JUMP, SLIDE] = [1, 2];

/** By cas_link_kind. */
export const LINKS = ["door", "jump", "drop", "ladder", "lift"];

/** By cas_stroke_kind. Those that are `attached` move with their character between frames. */
export const STROKES = [
  { name: "sensor", color: "#7f93b2", opacity: 0.3, attached: true },
  { name: "sensor hit", color: "#ff8a7a", opacity: 0.7, attached: true },
  { name: "stopping space", color: "#ffd166", opacity: 0.7, attached: true },
  { name: "claim", color: "#ff9a56", opacity: 0.7, attached: false },
  { name: "aim", color: "#5fd68b", opacity: 0.7, attached: false },
  { name: "path", color: "#b79cff", opacity: 0.9, attached: false },
];
