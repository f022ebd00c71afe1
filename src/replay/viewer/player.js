// Starts the viewer, and answers the mouse and the keys.
import { Camera } from "./camera.js";
import { extentOf, momentAt } from "./moment.js";
import { Panel, element } from "./panel.js";
import { Picture } from "./picture.js";
import { Recording } from "./recording.js";
import { Timeline } from "./timeline.js";

/** @import { Point } from "./recording.js" */

const ZOOM_STEP = 1.4;
const WHEEL_PER_STEP = 120; // What one notch of most mouse wheels reports.
const CLICK_PIXELS = 6; // A press that moves less is a click, and a click this near to a character selects it.
const LANES_IN_VIEW = 20; // How much of a track shows at first, in lane widths.
const LONGEST_TICK = 0.25; // Seconds. A tab that was hidden goes on from where it was.

class Player {
  trails = true;
  debug = false;
  follow = false;
  /** @type {number | null} */
  selected = null;
  #drawRequested = false;
  #lastTick = 0;

  /** @param {Recording} recording */
  constructor(recording) {
    this.recording = recording;
    this.camera = new Camera(element("picture", HTMLCanvasElement));
    this.picture = new Picture(recording, this.camera);
    this.panel = new Panel(recording, (number) => this.#select(number === this.selected ? null : number));
    this.timeline = new Timeline(recording, (contact) => {
      this.#select(contact.character);
      this.camera.center = { x: contact.x, y: contact.y };
    });
    this.#chooseFirstView();
    this.#listenToControls();
    this.#listenToPointer(this.camera.canvas);
    for (const type of ["click", "input", "keydown", "pointermove", "wheel", "resize"]) {
      addEventListener(type, () => this.#requestDraw());
    }
    this.#tick(performance.now());
  }

  /** A straight track is too long to see whole, so it is laid from left to right and the view goes with a runner. */
  #chooseFirstView() {
    const { track, characters } = this.recording;
    this.camera.fit(extentOf(this.recording));
    if (track?.line.length === 2 && characters.length > 0) {
      this.camera.angle = track.line[0].angle;
      this.camera.scale = this.camera.canvas.clientWidth / (LANES_IN_VIEW * track.laneWidth);
      this.#toggleFollow();
    }
  }

  /** @param {number | null} number */
  #select(number) {
    this.selected = number;
    this.follow &&= number !== null;
  }

  #toggleFollow() {
    this.follow = !this.follow && this.recording.characters.length > 0;
    if (this.follow) this.selected ??= 0;
  }

  #fit() {
    this.follow = false;
    this.camera.fit(extentOf(this.recording));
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
      { keys: ["c"], act: () => this.timeline.goToNextContact() },
      { keys: ["escape"], act: () => this.#select(null) },
    ];
    for (const { button, act } of controls) {
      if (button) element(button).addEventListener("click", act);
    }
    addEventListener("keydown", (event) => {
      const control = controls.find(({ keys }) => keys.includes(event.key.toLowerCase()));
      if (!control || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      control.act();
    });
  }

  /** @param {HTMLCanvasElement} canvas */
  #listenToPointer(canvas) {
    const pixelOf = (/** @type {MouseEvent} */ event) => ({ x: event.offsetX, y: event.offsetY });
    /** @type {{pixel: Point, grabbed: Point | null} | null} */
    let press = null;
    canvas.onpointerdown = (event) => {
      press = { pixel: pixelOf(event), grabbed: null };
      canvas.setPointerCapture(event.pointerId);
    };
    canvas.onpointermove = (event) => {
      const pixel = pixelOf(event);
      if (!press || (!press.grabbed && Math.hypot(pixel.x - press.pixel.x, pixel.y - press.pixel.y) < CLICK_PIXELS))
        return;
      this.follow = false;
      press.grabbed ??= this.camera.toScene(press.pixel);
      this.camera.pin(press.grabbed, pixel);
    };
    canvas.onpointerup = () => {
      if (press && !press.grabbed) this.#select(this.#characterAt(this.camera.toScene(press.pixel)));
      press = null;
    };
    canvas.onpointercancel = () => (press = null);
    canvas.onwheel = (event) => {
      event.preventDefault();
      this.camera.zoom(ZOOM_STEP ** (-event.deltaY / WHEEL_PER_STEP), pixelOf(event));
    };
  }

  /** @param {Point} point */
  #characterAt(point) {
    let nearest = null;
    let least = CLICK_PIXELS / this.camera.scale;
    for (const [number, { x, y }] of momentAt(this.recording, this.timeline.time).poses) {
      const gap = Math.hypot(x - point.x, y - point.y) - this.recording.characters[number].radius;
      if (gap < least) [nearest, least] = [number, gap];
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
    const followed = this.follow && this.selected !== null && moment.poses.get(this.selected);
    if (followed) camera.center = followed;
    for (const id of /** @type {const} */ (["trails", "debug", "follow"])) element(id).ariaPressed = String(this[id]);
    this.picture.draw(moment, this);
    this.panel.show(moment, this, camera.scale);
  }
}

new Player(new Recording(JSON.parse(element("recording").textContent ?? "")));
