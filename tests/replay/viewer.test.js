// Opens replays from `cas run` in headless Chromium, and uses them as a person would. Run it through ./run.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** @import { Page } from "playwright-core" */

const [CRUISING, MOVING, OBSTACLE] = ["#4cc9f0", "#d9dee8", "#3d4a60"];

// One agent drives along x for 40 m, past a box, while a moving obstacle goes up the page.
const DRIVE = {
  vehicle: { radius: 1, max_speed: 4, max_accel: 100 },
  obstacles: [{ shape: "box", center: [20, 12], size: [8, 2], angle: 30 }],
  movers: [
    {
      radius: 1,
      path: [
        [0, 30, -14],
        [10, 30, -9],
      ],
    },
  ],
  agents: [{ position: [0, 0], route: [[40, 0]], name: "Driver" }],
};
const CRASH = { ...DRIVE, time_limit: 8, obstacles: [{ shape: "circle", center: [20, 0], radius: 3 }] };
const BLINDLY = ["--no-guard", "--no-brain", "--no-detour"];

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

/** @param {object} scene */
async function open(scene, options = /** @type {string[]} */ ([]), file = "scene.json") {
  writeFileSync(join(folder, file), JSON.stringify(scene));
  execFileSync(process.env.CAS ?? "cas", ["run", file, "--replay", "replay.html", ...options], { cwd: folder });
  const address = pathToFileURL(join(folder, "replay.html")).href;
  const page = await browser.newPage({ offline: true, viewport: { width: 1200, height: 700 } });
  page.on("pageerror", (error) => troubles.push(error.message));
  page.on("console", (message) => message.type() === "error" && troubles.push(message.text()));
  page.on("request", (request) => request.url() === address || troubles.push(request.url()));
  await page.goto(address);
  return page;
}

/** @param {Page} page */
const drawn = (page) =>
  page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));

/**
 * @param {Page} page
 * @param {string} id
 */
async function text(page, id) {
  await drawn(page);
  return page.innerText(`#${id}`);
}

/** @param {Page} page */
const clock = async (page) => parseFloat(await text(page, "clock"));

/**
 * @param {Page} page
 * @param {number} time
 */
const scrub = (page, time) => page.fill("#scrub", String(time));

/**
 * The middle and the number of the pixels that have a colour.
 * @param {Page} page
 * @param {string} color
 */
async function find(page, color) {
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
async function picture(page) {
  await drawn(page);
  return page.evaluate(() => document.querySelector("canvas")?.toDataURL());
}

/**
 * @param {number} value
 * @param {number} expected
 * @param {number} tolerance
 */
function assertNear(value, expected, tolerance) {
  assert.ok(Math.abs(value - expected) <= tolerance, `${value} is not within ${tolerance} of ${expected}`);
}

test("things are drawn where the scene puts them, at the scale that is shown", async () => {
  const page = await open(DRIVE);
  await scrub(page, 5);
  const scale = ((await page.locator("#scale").boundingBox())?.width ?? NaN) / parseFloat(await text(page, "scale"));
  const [box, moving, agent] = [await find(page, OBSTACLE), await find(page, MOVING), await find(page, CRUISING)];
  assertNear(box.count / scale ** 2, 8 * 2, 1);
  assertNear((moving.x - box.x) / scale, 30 - 20, 0.1);
  assertNear((box.y - moving.y) / scale, -11.5 - 12, 0.1);
  assertNear((agent.x - box.x) / scale, 4 * 5 - 20, 1);
  assertNear((box.y - agent.y) / scale, 0 - 12, 1);
});

test("it plays, pauses, steps and changes speed", async () => {
  const page = await open(DRIVE);
  await page.waitForFunction(() => parseFloat(document.getElementById("clock")?.innerText ?? "") > 0.1);
  await page.click("#play");
  assert.equal(await clock(page), await clock(page));
  await scrub(page, 3);
  await page.keyboard.press("ArrowRight");
  assert.equal(await clock(page), 3.06);

  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 60000);
  await page.selectOption("#speed", "4");
  await page.keyboard.press("Space");
  await page.clock.runFor(500);
  assertNear(parseFloat(await page.innerText("#clock")), 3.06 + 4 * 0.5, 0.2);
  await page.clock.runFor(2000);
  assert.deepEqual([await page.innerText("#play"), await page.innerText("#arrived")], ["Play", "1"]);
});

test("dragging pans, the wheel zooms about the pointer, and Fit undoes both", async () => {
  const page = await open(DRIVE);
  await scrub(page, 0);
  const before = await find(page, OBSTACLE);
  await page.mouse.move(400, 300);
  await page.mouse.down();
  await page.mouse.move(350, 380, { steps: 3 });
  await page.mouse.up();
  const panned = await find(page, OBSTACLE);
  assertNear(panned.x - before.x, -50, 1);
  assertNear(panned.y - before.y, 80, 1);
  await page.mouse.move(panned.x, panned.y);
  await page.mouse.wheel(0, -120);
  await drawn(page);
  const zoomed = await find(page, OBSTACLE);
  assertNear(zoomed.x, panned.x, 2);
  assertNear(zoomed.count / panned.count, 2, 0.2);
  await page.click("#fit");
  assert.deepEqual(await find(page, OBSTACLE), before);
});

test("a click selects an agent and shows its state, and Follow keeps it in the middle", async () => {
  const page = await open(DRIVE);
  await scrub(page, 2);
  const agent = await find(page, CRUISING);
  await page.mouse.click(agent.x, agent.y);
  assert.deepEqual([await text(page, "name"), await text(page, "state")], ["Driver", "cruising"]);
  assertNear(parseFloat(await text(page, "speed-now")), 4, 0.3);
  await page.keyboard.press("f");
  await scrub(page, 8);
  assertNear((await find(page, CRUISING)).x, ((await page.locator("canvas").boundingBox())?.width ?? NaN) / 2, 3);
});

test("trails and the debug overlay come and go", async () => {
  const page = await open(DRIVE);
  await scrub(page, 4);
  const usual = await picture(page);
  for (const button of ["#trails", "#debug"]) {
    await page.click(button);
    assert.notEqual(await picture(page), usual, button);
    await page.click(button);
    assert.equal(await picture(page), usual, button);
  }
});

test("a contact is marked on the timeline, and its mark leads to it", async () => {
  const page = await open(CRASH, BLINDLY);
  await scrub(page, 0);
  assert.equal(await text(page, "contacts"), "0");
  const mark = page.locator("#marks button").first();
  assert.match((await mark.getAttribute("title")) ?? "", /Driver touches an obstacle/);
  await mark.click();
  assertNear(await clock(page), (20 - 3 - 1) / 4, 0.1);
  assert.deepEqual([await text(page, "contacts"), await text(page, "name")], ["1", "Driver"]);
  assert.equal(await (await open(CRASH)).locator("#marks button").count(), 0);
});

test("a race runs from left to right, with lane 0 at the top", async () => {
  const obstacles = [{ shape: "circle", center: [-3, 15], radius: 1 }];
  const page = await open({ track: { lanes: 3, lane_width: 3, length: 80 }, obstacles, runners: [{ lane: 2 }] });
  await scrub(page, 0.3);
  const [post, runner] = [await find(page, OBSTACLE), await find(page, CRUISING)];
  assertNear((post.x - runner.x) / (runner.y - post.y), 14.7 / 6, 0.1);
  assert.ok(post.x > runner.x);
});

test("text from a scene or a file name stays text", async () => {
  const markup = `</script><!-- <b id="bold">"\\ &amp; @SCRIPT@ \u2028 été</b>`;
  const page = await open(
    { ...CRASH, name: markup, description: markup, agents: [{ ...DRIVE.agents[0], name: markup }] },
    BLINDLY,
  );
  await page.click("#marks button");
  await drawn(page);
  for (const place of ["#title", "#description", "#name", ".name"]) assert.equal(await page.textContent(place), markup);
  assert.equal(await page.locator("b").count(), 0);
  assert.equal(await text(await open(DRIVE, [], "<i>a & b.json"), "title"), "<i>a & b.json");
});

test("a run of no length still opens", async () => {
  const page = await open({ ...DRIVE, time_limit: 0 });
  await page.keyboard.press("ArrowRight");
  assert.deepEqual([await text(page, "clock"), await text(page, "under-way")], ["0.00 / 0.00 s", "1"]);
});
