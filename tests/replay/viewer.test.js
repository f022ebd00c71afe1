// Uses replays as a person would. Run it through ./run.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { ARRIVED, CRUISING, MOVING, OBSTACLE, SCENES } from "./browser.js";
import { assertNear, boxOf, clock, drawn, find, open, picture, report, scrub, scrubToEnd, text } from "./browser.js";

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
const CROWD = { time_limit: 1, agents: Array.from({ length: 100 }, (_, y) => ({ position: [0, y], route: [[9, y]] })) };
const [WALL, LINK, DEAR_AREA] = ["#a9b8d0", "#f2e3b3", "#d98e4a"];
const BLINDLY = ["--no-guard", "--no-brain", "--no-detour"];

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

test("a pickup shows until it is taken, a light turns green, and a jump and a long body show", async () => {
  const [hurdle, pickup, red, green] = ["#b5895a", "#f5c518", "#e8453c", "#3fbf6f"];
  const page = await open({
    track: { lanes: 2, lane_width: 3, length: 50 },
    obstacles: [{ shape: "box", center: [0, 30], size: [6, 0.5], top: 0.7 }],
    zones: [
      { kind: "pickup", start: 8, lanes: [0] },
      { kind: "stop_line", start: 45, on: [[0, 1]] },
    ],
    runners: [{ lane: 0, name: "Jumper", vehicle: { length: 2, jump: { reach: 2, duration: 1 } } }],
  });
  const shown = () => Promise.all([pickup, red, green].map(async (color) => (await find(page, color)).count > 0));
  await scrub(page, 0.3);
  await page.keyboard.press("0");
  assert.deepEqual(await shown(), [true, true, false]);
  const scale = (await boxOf(page, "#scale")).width / parseFloat(await text(page, "scale"));
  assertNear(((await find(page, hurdle)).x - (await find(page, pickup)).x) / scale, 30 - 8, 0.2);
  const running = await find(page, CRUISING);
  assertNear(running.count / scale ** 2, 2 * 1, 0.4);
  await scrub(page, 3.8);
  assert.deepEqual(await shown(), [false, false, true]);
  assert.ok((await find(page, CRUISING)).count > 2 * running.count);
  await drawn(page);
  assert.equal(await page.getByText("jumping").count(), 1);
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

test("the viewer ends on as many arrivals as the command reports, in every example scene", async () => {
  const runs = readdirSync(SCENES).flatMap((name) => (name.endsWith(".json") ? [[name]] : []));
  for (const [name, ...options] of [...runs, ["sack-race.json", "--classic"], ["dead-end.json", "--no-detour"]]) {
    const page = await open(name, options);
    const [arrived, all] = report.match(/\d+/g)?.map(Number) ?? [];
    await scrubToEnd(page);
    const shown = [await text(page, "arrived"), await page.innerText("#under-way")].map(Number);
    assert.deepEqual(shown, [arrived, all - arrived], `${name} ${options}`);
    await page.close();
  }
});

test("a window that shrinks to a phone's refits, keeps its legend, and can be scrubbed and pinched", async () => {
  const page = await open(DRIVE);
  await scrub(page, 1);
  await page.setViewportSize({ width: 360, height: 640 });
  const refitted = await find(page, OBSTACLE);
  assert.ok((await find(page, CRUISING)).count > 0);
  await page.click("#fit");
  assert.deepEqual(await find(page, OBSTACLE), refitted);
  const legend = await boxOf(page, "#legend");
  assert.ok(legend.x >= 0 && legend.x + legend.width <= 360);

  const touch = await page.context().newCDPSession(page);
  const swipe = async (/** @type {{x: number, y: number}[][]} */ ...stages) => {
    for (const [stage, touchPoints] of stages.entries()) {
      await touch.send("Input.dispatchTouchEvent", { type: stage ? "touchMove" : "touchStart", touchPoints });
    }
    await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  };
  await swipe(...[30, 45, 60].map((gap) => [-gap, gap].map((side) => ({ x: refitted.x + side, y: refitted.y }))));
  const pinched = await find(page, OBSTACLE);
  assertNear(Math.sqrt(pinched.count / refitted.count), 2, 0.2);
  assertNear(pinched.x, refitted.x, 2);

  const slider = await boxOf(page, "#scrub");
  assert.ok(slider.width > 300 && slider.y + slider.height <= 640);
  await swipe(...[8, 60, slider.width / 2].map((x) => [{ x: slider.x + x, y: slider.y + slider.height / 2 }]));
  assertNear(await clock(page), Number(await page.getAttribute("#scrub", "max")) / 2, 0.3);
});

test("no contact mark covers another, and each contact leads to a character that is shown touching", async () => {
  const page = await open("doorway.json", ["--no-guard"]);
  await page.keyboard.press("t");
  await page.setViewportSize({ width: 400, height: 400 });
  await scrubToEnd(page);
  const total = Number(await text(page, "contacts"));
  const seen = await page.evaluate(async () => {
    const marks = [...document.querySelectorAll("#marks button")].map((mark) => /** @type {HTMLElement} */ (mark));
    const states = [];
    for (const mark of marks) {
      for (let more = Number(mark.title.match(/(\d+) more/)?.[1] ?? 0); more >= 0; more--) {
        mark.click();
        await new Promise(requestAnimationFrame);
        states.push(document.getElementById("state")?.innerText ?? "");
      }
    }
    const boxes = marks.map((mark) => mark.getBoundingClientRect());
    return { states, covered: boxes.filter((box, index) => box.right > boxes[index + 1]?.left).length };
  });
  assert.ok(total >= 10);
  assert.deepEqual([seen.covered, seen.states.filter((state) => state.includes("touches")).length], [0, total]);
});

test("a bump between two agents counts once, and shows on both", async () => {
  const oncoming = { position: [40, 0], heading: 180, route: [[0, 0]], name: "Other" };
  const page = await open({ ...DRIVE, agents: [...DRIVE.agents, oncoming] }, BLINDLY);
  await scrubToEnd(page);
  assert.equal(await text(page, "contacts"), "1");
  assert.match((await page.getAttribute("#marks button", "title")) ?? "", /Other touches Driver/);
  await page.click("#marks button");
  await page.click("#characters button");
  assert.match(`${await text(page, "name")}: ${await text(page, "state")}`, /Driver: .*touches another character/);
});

test("a race ends with every finisher in view, and their places and times", async () => {
  const runners = [
    { lane: 0, name: "Slow", vehicle: { max_speed: 6 } },
    { lane: 2, name: "Fast" },
  ];
  const page = await open({ track: { lanes: 3, lane_width: 3, length: 150 }, runners });
  const [slow, fast] = [...report.matchAll(/after (\S+ s)/g)].map((match) => match[1]);
  await scrub(page, parseFloat(fast) + 1);
  assert.equal((await text(page, "results")).replace(/\s+/g, " "), `1st Fast ${fast}`);
  await scrubToEnd(page);
  assert.equal((await text(page, "results")).replace(/\s+/g, " "), `1st Fast ${fast} 2nd Slow ${slow}`);
  assert.match(await text(page, "characters"), new RegExp(`Slow\\s+2nd, ${slow}\\s+Fast\\s+1st, ${fast}`));
  const scale = (await boxOf(page, "#scale")).width / parseFloat(await text(page, "scale"));
  assertNear(((await find(page, ARRIVED)).y - (await boxOf(page, "canvas")).height / 2) / scale, 3, 0.3);
});

test("the list stays under the pointer when a row is clicked, and in view under a long description", async () => {
  const page = await open({ ...CROWD, name: "Long ".repeat(40), description: "Many words. ".repeat(160) });
  const before = [await boxOf(page, "#characters"), await boxOf(page, "#characters button")];
  await page.click("#characters button");
  assert.deepEqual([await boxOf(page, "#characters"), await boxOf(page, "#characters button")], before);
  const [details, footer] = [await boxOf(page, "#details"), await boxOf(page, "footer")];
  assert.ok(before[0].height > 150 && details.y + details.height <= footer.y);
});

test("Follow stays on an agent that has arrived", async () => {
  const page = await open({ ...DRIVE, agents: [...DRIVE.agents, { position: [0, 9], route: [[-90, 9]] }] });
  await scrub(page, 1);
  await page.keyboard.press("f");
  await scrub(page, 15);
  const [agent, canvas] = [await find(page, ARRIVED), await boxOf(page, "canvas")];
  assertNear(Math.hypot(agent.x - canvas.width / 2, agent.y - canvas.height / 2), 0, 3);
});

test("the slider is two Tab presses away, the list is one stop, and Space presses a button", async () => {
  const page = await open(CROWD);
  const press = async (/** @type {string[]} */ ...keys) => {
    for (const key of keys) await page.keyboard.press(key);
    return page.evaluate(() => document.activeElement?.id || document.activeElement?.textContent);
  };
  assert.equal(await press("Tab", "Tab"), "scrub");
  await scrub(page, 0);
  assert.equal(await press("Tab", "Tab", "Space"), "trails");
  assert.deepEqual([await text(page, "play"), await page.getAttribute("#trails", "aria-pressed")], ["Play", "false"]);
  await page.focus("#characters button");
  await press("ArrowDown", "ArrowDown", "Space");
  assert.equal(await text(page, "name"), "Agent 2");
  assert.equal(await press("Shift+Tab"), "zoom-in");
});

test("a level shows a storey at a time, and the view goes to that of the selected agent", async () => {
  const agents = [
    { position: [0, -3, 0], route: [[22, -3, 0]] },
    { position: [6, 5, 3], route: [[6, 5, 3]] },
  ];
  const page = await open({ version: 2, mesh: `${SCENES}/house.obj`, agents }, ["--no-detour"]);
  await scrub(page, 0.3);
  assert.deepEqual(await page.locator("#storey option").allInnerTexts(), ["Storey 2: 3.0 m", "Storey 1: 0.0 m"]);
  const lowerWalls = await find(page, WALL);
  assert.ok((await find(page, CRUISING)).count > 0);
  await page.selectOption("#storey", "1");
  assert.equal((await find(page, CRUISING)).count, 0);
  assert.ok((await find(page, WALL)).count < 0.9 * lowerWalls.count, "upstairs has no partition");
  await page.keyboard.press("PageDown");
  assert.deepEqual(await find(page, WALL), lowerWalls);
  await page.locator("#characters button").last().click();
  await scrubToEnd(page);
  assert.deepEqual([await text(page, "arrived"), await page.inputValue("#storey")], ["2", "1"]);
  assert.ok(await (await open(DRIVE)).isHidden("#storey"));
});

test("Follow goes upstairs with an agent, and links and areas show on their own storeys", async () => {
  const page = await open("house.json");
  await scrub(page, 0);
  const scale = (await boxOf(page, "#scale")).width / parseFloat(await text(page, "scale"));
  const [links, mud] = [await find(page, LINK), await find(page, DEAR_AREA)];
  assertNear((links.x - mud.x) / scale, (19 + 6.9) / 2 - 12, 3);
  await page.keyboard.press("PageUp");
  assert.deepEqual([(await find(page, LINK)).count > 0, (await find(page, DEAR_AREA)).count], [true, 0]);
  await page.getByText("Porter").click();
  await page.keyboard.press("f");
  await drawn(page);
  assert.equal(await page.inputValue("#storey"), "0");
  await scrubToEnd(page);
  assert.deepEqual([await text(page, "arrived"), await page.inputValue("#storey")], ["4", "1"]);
});
