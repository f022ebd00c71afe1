// Starts the viewer, and answers the mouse and the keys.
import { Camera } from "./camera.js";
import { extentOf, lastPose, momentAt } from "./moment.js";
import { Panel, element } from "./panel.js";
import { beside } from "./pen.js";
import { Picture } from "./picture.js";
import { CLICK_PIXELS, ZOOM_STEP, listenToPointer } from "./pointer.js";
import { Recording } from "./recording.js";
import { Storeys } from "./storeys.js";
import { Timeline } from "./timeline.js";

/** @import { Point } from "./recording.js" */

const LANES_IN_VIEW = 20; // How much of a track shows at first, in lane widths.
const LONGEST_TICK = 0.25; // Seconds. A tab that was hidden goes on from where it was.

class Player {
  trails = true;
  debug = false;
  follow = false;
  /** @type {number | null} */
  selected = null;
  storey = 0;
  #storeyOfSelected = -1;
  #fitsTrack = false;
  #drawRequested = false;
  #lastTick = 0;

  /** @param {Recording} recording */
  constructor(recording) {
    this.recording = recording;
    this.camera = new Camera(element("picture", HTMLCanvasElement));
    this.storeys = new Storeys(recording);
    this.picture = new Picture(recording, this.storeys, this.camera);
    this.panel = new Panel(recording, (number) => this.#select(number === this.selected ? null : number));
    this.timeline = new Timeline(recording, (contact) => {
      this.#select(contact.character);
      this.camera.center = { x: contact.x, y: contact.y };
      this.camera.moved = true;
    });
    this.#listStoreys();
    this.#chooseFirstView();
    this.#listenToControls();
    listenToPointer(
      this.camera,
      (point) => this.#select(this.#characterAt(point)),
      () => (this.follow = false),
    );
    addEventListener("resize", () => this.camera.moved || this.#refit());
    for (const type of ["click", "input", "keydown", "pointermove", "wheel", "resize"]) {
      addEventListener(type, () => this.#requestDraw());
    }
    this.#tick(performance.now());
  }

  /** A straight track is too long to see whole, so it is laid from left to right and the view goes with a runner. */
  #chooseFirstView() {
    const { track, characters } = this.recording;
    this.#fitsTrack = track?.line.length === 2 && characters.length > 0;
    if (track && this.#fitsTrack) {
      this.camera.angle = track.line[0].angle;
      this.#toggleFollow();
    }
    this.#refit();
  }

  #refit() {
    const { track } = this.recording;
    this.camera.fit(this.#fitsTrack ? [] : extentOf(this.recording));
    if (track && this.#fitsTrack)
      this.camera.scale = this.camera.canvas.clientWidth / (LANES_IN_VIEW * track.laneWidth);
  }

  /** The first to show is that of the first character. */
  #listStoreys() {
    const { floors } = this.storeys;
    const menu = element("storey", HTMLSelectElement);
    menu.hidden = floors.length < 2;
    floors.forEach((floor, storey) => {
      menu.add(new Option(`Storey ${storey + 1}: ${(floor - floors[0]).toFixed(1)} m`, String(storey)), 0);
    });
    menu.oninput = () => this.#showStorey(Number(menu.value));
    const [first] = this.recording.poses.frame(0).poses.values();
    this.#showStorey(first ? this.storeys.of(first) : 0);
  }

  /** @param {number} storey */
  #showStorey(storey) {
    this.storey = Math.min(Math.max(storey, 0), this.storeys.floors.length - 1);
    element("storey", HTMLSelectElement).value = String(this.storey);
  }

  /** @param {number | null} number */
  #select(number) {
    this.selected = number;
    this.#storeyOfSelected = -1;
    this.follow &&= number !== null;
  }

  #toggleFollow() {
    this.follow = !this.follow && this.recording.characters.length > 0;
    if (this.follow) this.#select(this.selected ?? 0);
  }

  #fit() {
    this.follow = this.#fitsTrack = false;
    this.#refit();
  }

  #listenToControls() {
    /** @type {{button?: string, keys: string[], act: () => unknown}[]} */
    const controls = [
      { button: "trails", keys: ["t"], act: () => (this.trails = !this.trails) },
      { button: "debug", keys: ["d"], act: () => (this.debug = !this.debug) },
      { button: "follow", keys: ["f"], act: () => this.#toggleFollow() },
      { button: "fit", keys: ["0"], act: () => this.#fit() },
      { button: "zoom-in", keys: ["+", "="], act: () => this.camera.zoom(ZOOM_STEP) },
      { button: "zoom-out", keys: ["-"], act: () => this.camera.zoom(1 / ZOOM_STEP) },
      { keys: [" "], act: () => this.timeline.toggle() },
      { keys: ["arrowleft"], act: () => this.timeline.stepBy(-1) },
      { keys: ["arrowright"], act: () => this.timeline.stepBy(1) },
      { keys: ["pageup"], act: () => this.#showStorey(this.storey + 1) },
      { keys: ["pagedown"], act: () => this.#showStorey(this.storey - 1) },
      { keys: ["c"], act: () => this.timeline.goToNextContact() },
      { keys: ["escape"], act: () => this.#select(null) },
    ];
    for (const { button, act } of controls) {
      if (button) element(button).addEventListener("click", act);
    }
    addEventListener("keydown", (event) => {
      const control = controls.find(({ keys }) => keys.includes(event.key.toLowerCase()));
      if (!control || event.ctrlKey || event.metaKey || event.altKey) return;
      if (event.key === " " && event.target instanceof Element && event.target.matches("button, select")) return;
      event.preventDefault();
      control.act();
    });
  }

  /** @param {Point} point */
  #characterAt(point) {
    let nearest = null;
    let least = CLICK_PIXELS / this.camera.scale;
    for (const [number, pose] of momentAt(this.recording, this.timeline.time).poses) {
      const { radius, spine } = this.recording.characters[number];
      const { x, y } = beside({ x: 0, y: 0, angle: -pose.angle }, point.x - pose.x, point.y - pose.y);
      const gap = Math.hypot(Math.max(Math.abs(x) - spine, 0), y) - radius;
      if (gap < least && this.storeys.of(pose) === this.storey) [nearest, least] = [number, gap];
    }
    return nearest;
  }

  /** A paused replay draws only when something has happened. */
  #requestDraw() {
    if (this.#drawRequested) return;
    this.#drawRequested = true;
    this.#lastTick = performance.now();
    requestAnimationFrame(() => this.#tick(performance.now()));
  }

  /** @param {number} now In milliseconds. */
  #tick(now) {
    const { timeline, camera } = this;
    timeline.advance(this.#drawRequested ? Math.min((now - this.#lastTick) / 1000, LONGEST_TICK) : 0);
    this.#drawRequested = false;
    if (timeline.playing) this.#requestDraw();

    const moment = momentAt(this.recording, timeline.time);
    const pose = lastPose(this.recording, moment, this.selected);
    if (pose && this.follow) camera.center = { x: pose.x, y: pose.y };
    if (pose && this.storeys.of(pose) !== this.#storeyOfSelected) {
      this.#storeyOfSelected = this.storeys.of(pose);
      this.#showStorey(this.#storeyOfSelected);
    }
    for (const id of /** @type {const} */ (["trails", "debug", "follow"])) element(id).ariaPressed = String(this[id]);
    this.picture.draw(moment, this);
    this.panel.show(moment, this, camera.scale);
  }
}

new Player(new Recording(JSON.parse(element("recording").textContent ?? "")));
