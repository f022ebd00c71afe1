// Opens replays from `cas run` in headless Chromium, and reads what they show.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** @import { Page } from "playwright-core" */

export const [CRUISING, MOVING, OBSTACLE, ARRIVED] = ["#4cc9f0", "#d9dee8", "#3d4a60", "#5fd68b"];
export const SCENES = fileURLToPath(new URL("../../examples/scenes", import.meta.url));

const folder = mkdtempSync(join(tmpdir(), "cas-replay-"));
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });

/** @type {string[]} Errors in a page, and requests for anything but the page. */
const troubles = [];

afterEach(async () => {
  await Promise.all(browser.contexts().map((context) => context.close()));
  assert.deepEqual(troubles.splice(0), []);
});

after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** What `cas run` printed last. */
export let report = "";

/** @param {object | string} scene A scene, or the name of an example. */
export async function open(scene, options = /** @type {string[]} */ ([]), file = "scene.json") {
  if (typeof scene === "string") file = join(SCENES, scene);
  else writeFileSync(join(folder, file), JSON.stringify(scene));
  const words = ["run", file, "--replay", "replay.html", "--threads", "1", ...options];
  report = execFileSync(process.env.CAS ?? "cas", words, { cwd: folder, encoding: "utf8" });
  const address = pathToFileURL(join(folder, "replay.html")).href;
  const page = await browser.newPage({ offline: true, hasTouch: true, viewport: { width: 1200, height: 700 } });
  page.on("pageerror", (error) => troubles.push(error.message));
  page.on("console", (message) => message.type() === "error" && troubles.push(message.text()));
  page.on("request", (request) => request.url() === address || troubles.push(request.url()));
  await page.goto(address);
  return page;
}

/** @param {Page} page */
export const drawn = (page) =>
  page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));

/**
 * @param {Page} page
 * @param {string} id
 */
export async function text(page, id) {
  await drawn(page);
  return page.innerText(`#${id}`);
}

/** @param {Page} page */
export const clock = async (page) => parseFloat(await text(page, "clock"));

/**
 * @param {Page} page
 * @param {number} time
 */
export const scrub = (page, time) => page.fill("#scrub", String(time));

/**
 * The middle and the number of the pixels that have a colour.
 * @param {Page} page
 * @param {string} color
 */
export async function find(page, color) {
  await drawn(page);
  return page.evaluate(
    (rgb) => {
      const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
      const bytes = canvas.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height).data ?? [];
      let [x, y, count] = [0, 0, 0];
      for (let i = 0; i < bytes.length / 4; i++) {
        if (((bytes[4 * i] << 16) | (bytes[4 * i + 1] << 8) | bytes[4 * i + 2]) !== rgb) continue;
        [x, y, count] = [x + (i % canvas.width), y + Math.floor(i / canvas.width), count + 1];
      }
      return { x: x / count, y: y / count, count };
    },
    parseInt(color.slice(1), 16),
  );
}

/** @param {Page} page */
export const scrubToEnd = async (page) => scrub(page, Number(await page.getAttribute("#scrub", "max")));

/**
 * @param {Page} page
 * @param {string} selector
 */
export async function boxOf(page, selector) {
  await drawn(page);
  return (await page.locator(selector).first().boundingBox()) ?? assert.fail(`${selector} does not show`);
}

/** @param {Page} page */
export async function picture(page) {
  await drawn(page);
  return page.evaluate(() => document.querySelector("canvas")?.toDataURL());
}

/**
 * @param {number} value
 * @param {number} expected
 * @param {number} tolerance
 */
export function assertNear(value, expected, tolerance) {
  assert.ok(Math.abs(value - expected) <= tolerance, `${value} is not within ${tolerance} of ${expected}`);
}
