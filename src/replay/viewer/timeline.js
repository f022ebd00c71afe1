// The clock: playing, pausing, scrubbing, and the marks of the contacts.
import { CAUSES } from "./palette.js";
import { append, element, write } from "./panel.js";

/** @import { Contact, Recording } from "./recording.js" */

const MAX_MARKS = 400; // Nearer together than this allows, marks would cover each other.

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

    let lastShare = -Infinity;
    for (const contact of recording.contacts) {
      const share = (contact.time - recording.start) / (recording.end - recording.start || 1);
      if (share - lastShare < 1 / MAX_MARKS) continue;
      lastShare = share;
      const mark = append(element("marks"), "button");
      const { name } = recording.characters[contact.character];
      mark.title = `${contact.time.toFixed(2)} s: ${name} touches ${CAUSES[contact.cause]}`;
      mark.style.left = `${100 * share}%`;
      mark.onclick = () => this.#goTo(contact);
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
