// The words round the picture. Text from a recording goes in through textContent only, so it stays text.
import { trackKeys } from "./lanes.js";
import { ACTIVITIES, ARRIVED, CAUSES, COLORS, IDLE, MOVES, STROKES } from "./palette.js";
import { MAX_RESULTS, gridSpacing } from "./picture.js";

/** @import { Moment } from "./moment.js" */
/** @import { Showing } from "./picture.js" */
/** @import { Recording } from "./recording.js" */

const MAX_ROWS = 200; // In the list of characters. The others can still be selected in the picture.

/**
 * @template {HTMLElement} [Kind=HTMLElement]
 * @param {string} id
 * @param {new () => Kind} [kind]
 */
export function element(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof (kind ?? HTMLElement))) throw new Error(`The page has no element "${id}"`);
  return /** @type {Kind} */ (found);
}

/**
 * @param {HTMLElement} parent
 * @param {string} tag
 */
export function append(parent, tag, className = "", textContent = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { className, textContent }));
}

/**
 * Leaves text alone that is right already, since replacing it would spoil a click in progress.
 * @param {HTMLElement} target
 * @param {string | number} text
 */
export function write(target, text) {
  if (target.textContent !== String(text)) target.textContent = String(text);
}

/** @param {number} rank */
function ordinal(rank) {
  const endings = { one: "st", two: "nd", few: "rd" };
  const kind = new Intl.PluralRules("en", { type: "ordinal" }).select(rank);
  return `${rank}${endings[/** @type {keyof typeof endings} */ (kind)] ?? "th"}`;
}

/**
 * Makes a list of buttons a single stop for Tab, in which the up and down arrows move.
 * @param {HTMLElement[]} buttons
 */
function shareTabStop(buttons) {
  buttons.forEach((button, index) => {
    button.tabIndex = index === 0 ? 0 : -1;
    button.onfocus = () => buttons.forEach((each) => (each.tabIndex = each === button ? 0 : -1));
    button.onkeydown = (event) => {
      const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
      if (!step) return;
      event.preventDefault();
      buttons[index + step]?.focus();
    };
  });
}

export class Panel {
  /**
   * @param {Recording} recording
   * @param {(number: number) => void} onChoose Called when a character's row is clicked.
   */
  constructor(recording, onChoose) {
    this.recording = recording;
    document.title = `${recording.title} - libcas replay`;
    write(element("title"), recording.title);
    write(element("description"), recording.description);
    for (const id of ["left", "right"]) element(id).parentElement?.toggleAttribute("hidden", recording.track !== null);

    const list = element("characters");
    this.rows = recording.characters.slice(0, MAX_ROWS).map(({ name }, number) => {
      const button = append(append(list, "li"), "button");
      button.onclick = () => onChoose(number);
      const dot = append(button, "span", "dot");
      append(button, "span", "name", name);
      return { button, dot, state: append(button, "span", "state") };
    });
    shareTabStop(this.rows.map(({ button }) => button));
    this.results = (recording.track ? recording.finishers.slice(0, MAX_RESULTS) : []).map((number) => {
      const { name, rank, arrival } = recording.characters[number];
      const item = append(element("results"), "li");
      append(item, "b", "", ordinal(rank));
      append(item, "span", "name", name);
      append(item, "span", "", `${arrival.toFixed(2)} s`);
      return { item, arrival };
    });
    if (recording.characters.length > MAX_ROWS)
      append(list, "li", "", `and ${recording.characters.length - MAX_ROWS} more`);

    const keys = [...ACTIVITIES, { name: "mover", color: COLORS.movingObstacle }, ...trackKeys(recording), ...STROKES];
    const items = keys.map(({ name, color }) => {
      const item = append(element("legend"), "li");
      append(item, "span", "dot").style.background = color;
      item.append(name);
      return item;
    });
    this.strokeKeys = items.slice(-STROKES.length);
    for (const item of this.strokeKeys) item.querySelector("span")?.classList.add("dash");
  }

  /**
   * @param {Moment} moment
   * @param {number} number A character.
   */
  #activity({ poses, time }, number) {
    const pose = poses.get(number);
    if (pose) return ACTIVITIES[pose.activity] ?? IDLE;
    return this.recording.characters[number].arrival <= time ? ARRIVED : { ...IDLE, name: "not on the scene" };
  }

  /**
   * @param {Moment} moment
   * @param {number} number
   */
  #showDetails(moment, number) {
    const { name, arrival } = this.recording.characters[number];
    const pose = moment.poses.get(number);
    const activity = this.#activity(moment, number);
    let state = activity === ARRIVED ? `arrived at ${arrival.toFixed(2)} s` : activity.name;
    if (pose?.cause) state += `, because of ${CAUSES[pose.cause]}`;
    if (pose?.move) state += `; ${MOVES[pose.move]}`;
    if (pose?.touches) state += `; touches ${CAUSES[pose.touches]}`;
    write(element("name"), name);
    write(element("state"), state);
    element("state").style.color = activity.color;
    write(element("speed-now"), `${(pose?.speed ?? 0).toFixed(2)} m/s`);
    for (const id of /** @type {const} */ (["left", "right", "brake"])) {
      element(id, HTMLProgressElement).value = pose?.[id] ?? 0;
    }
  }

  /**
   * @param {Moment} moment
   * @param {Showing} showing
   * @param {number} scale Pixels a metre.
   */
  show(moment, { selected, debug }, scale) {
    const { characters, contacts } = this.recording;
    const hasArrived = (/** @type {number} */ number) => characters[number].arrival <= moment.time;
    const contactCount = contacts.filter(({ time }) => time <= moment.time).length;
    write(element("under-way"), [...moment.poses.keys()].filter((number) => !hasArrived(number)).length);
    write(element("arrived"), [...characters.keys()].filter(hasArrived).length);
    write(element("contacts"), contactCount);
    element("contacts").classList.toggle("some", contactCount > 0);

    this.rows.forEach(({ button, dot, state }, number) => {
      const { name, color } = this.#activity(moment, number);
      button.ariaPressed = String(number === selected);
      dot.style.background = color;
      const { rank, arrival } = characters[number];
      const hasFinished = this.recording.track && hasArrived(number);
      write(state, hasFinished ? `${ordinal(rank)}, ${arrival.toFixed(2)} s` : name);
    });
    for (const { item, arrival } of this.results) item.hidden = arrival > moment.time;
    element("details").classList.toggle("unseen", selected === null);
    element("keys").classList.toggle("unseen", selected !== null);
    if (selected !== null) this.#showDetails(moment, selected);

    for (const item of this.strokeKeys) item.hidden = !debug;
    const spacing = gridSpacing(scale);
    write(element("scale"), `${Number(spacing.toPrecision(1))} m`);
    element("scale").style.width = `${spacing * scale}px`;
  }
}
