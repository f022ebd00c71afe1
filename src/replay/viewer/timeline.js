// The clock: playing, pausing, scrubbing, and the marks of the contacts.
import { CAUSES } from "./palette.js";
import { append, element, write } from "./panel.js";

/** @import { Contact, Recording } from "./recording.js" */

const MARK_PIXELS = 10; // From one mark to the next, at least. Contacts that are nearer together share one.

export class Timeline {
  playing = !matchMedia("(prefers-reduced-motion: reduce)").matches;

  /**
   * @param {Recording} recording
   * @param {(contact: Contact) => void} onContact Called on a jump to a contact.
   */
  constructor(recording, onContact) {
    this.recording = recording;
    this.onContact = onContact;
    this.time = recording.start;
    this.speed = element("speed", HTMLSelectElement);
    this.scrub = element("scrub", HTMLInputElement);
    [this.scrub.min, this.scrub.max] = [String(recording.start), String(recording.end)];
    this.scrub.oninput = () => this.pauseAt(this.scrub.valueAsNumber);
    element("play").onclick = () => this.toggle();
    this.#placeMarks();
    addEventListener("resize", () => this.#placeMarks());
  }

  /** @param {Contact} contact */
  #describe({ time, character, other, cause }) {
    const { characters } = this.recording;
    return `${time.toFixed(2)} s: ${characters[character].name} touches ${characters[other]?.name ?? CAUSES[cause]}`;
  }

  #placeMarks() {
    const { contacts, start, end } = this.recording;
    const marks = element("marks");
    /** @type {{left: number, group: Contact[]}[]} */
    const groups = [];
    for (const contact of contacts) {
      const left = (marks.clientWidth * (contact.time - start)) / (end - start || 1);
      const last = groups.at(-1);
      if (last && left - last.left < MARK_PIXELS) last.group.push(contact);
      else groups.push({ left, group: [contact] });
    }
    marks.replaceChildren();
    for (const { left, group } of groups) {
      const mark = append(marks, "button");
      mark.title = this.#describe(group[0]) + (group.length > 1 ? `. Click again for ${group.length - 1} more.` : "");
      mark.style.left = `${left}px`;
      mark.tabIndex = -1; // C goes through them.
      let clicks = 0;
      mark.onclick = () => this.#goTo(group[clicks++ % group.length]);
    }
  }

  /** @param {Contact} contact */
  #goTo(contact) {
    this.pauseAt(contact.time);
    this.onContact(contact);
  }

  goToNextContact() {
    const { contacts } = this.recording;
    const next = contacts.find(({ time }) => time > this.time) ?? contacts.at(0);
    if (next) this.#goTo(next);
  }

  /** @param {number} time */
  pauseAt(time) {
    this.playing = false;
    this.time = Math.min(Math.max(time, this.recording.start), this.recording.end);
  }

  /** @param {number} frames */
  stepBy(frames) {
    const { poses } = this.recording;
    this.pauseAt(poses.times[poses.indexAt(this.time) + frames] ?? frames * Infinity);
  }

  /** At the end, playing starts again. */
  toggle() {
    this.playing = !this.playing;
    if (this.playing && this.time >= this.recording.end) this.time = this.recording.start;
  }

  /** @param {number} seconds Of real time. */
  advance(seconds) {
    if (this.playing) this.time += seconds * Number(this.speed.value);
    if (this.time >= this.recording.end) this.pauseAt(this.time);
    this.scrub.value = String(this.time);
    write(element("clock"), `${this.time.toFixed(2)} / ${this.recording.end.toFixed(2)} s`);
    write(element("play"), this.playing ? "Pause" : "Play");
  }
}
