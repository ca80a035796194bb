// Plays the page of `torlife run --html` in headless Chromium. It needs `cargo build` first.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const folder = mkdtempSync(join(tmpdir(), "torlife-"));
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium" });
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

const PHONE = { viewport: { width: 360, height: 640 }, deviceScaleFactor: 2, hasTouch: true, isMobile: true };

function torlife(words) {
  return execFileSync(resolve("target/debug/torlife"), words.split(" "), { cwd: folder, encoding: "utf8" });
}

/** Makes a page, and opens it paused. The test fails if the page has an error, or asks for any other file. */
async function open(context, run, options = {}) {
  torlife(`run ${run} --html page.html -q`);
  const page = await browser.newPage({ reducedMotion: "reduce", ...options });
  const [address, faults] = [pathToFileURL(join(folder, "page.html")).href, []];
  page.on("request", (request) => request.url() === address || faults.push(request.url()));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  context.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(address);
  await page.waitForFunction(() => document.getElementById("curve").width !== 300);
  return page;
}

const generation = async (page) => (await page.textContent("#generation")).replaceAll(",", "");
const drawing = (page, id = "cells") => page.evaluate((id) => document.getElementById(id).toDataURL(), id);

/** Counts the pixels of a PNG that differ from what the page shows there, and those that are not background. */
function compare(page, png) {
  return page.evaluate(async (bytes) => {
    const image = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
    const pen = new OffscreenCanvas(image.width, image.height).getContext("2d");
    pen.drawImage(image, 0, 0);
    const canvas = document.getElementById("cells");
    const pixelsOf = (pen, { width, height }) => new Uint32Array(pen.getImageData(0, 0, width, height).data.buffer);
    const [wanted, shown] = [pixelsOf(pen, image), pixelsOf(canvas.getContext("2d"), canvas)];
    const fitted = Math.min(canvas.width / image.width, canvas.height / image.height);
    const side = fitted >= 3 ? Math.floor(fitted) : fitted;
    const place = (at, own, whole) => Math.round((whole - own * side) / 2) + Math.floor((at + 0.5) * side);
    const differs = (pixel, at) => {
      const [x, y] = [place(at % image.width, image.width, canvas.width), place(Math.floor(at / image.width), image.height, canvas.height)];
      return pixel !== shown[y * canvas.width + x];
    };
    return [wanted.filter(differs).length, wanted.filter((pixel) => pixel !== wanted[0]).length];
  }, [...readFileSync(join(folder, png))]);
}

for (const run of [
  "gosper-gun --scale 1",
  "--soup 0.4 --seed 1 --torus 70x50 --rule 345/2/4 --scale 1",
  "wire-clock --scale 1",
  "r-pentomino --trail --scale 1",
  "glider --view follow --scale 1",
  "r-pentomino --view fit --pixels 90x60",
  "--soup 0.4 --seed 1 --size 900 --view -400,-400,800,800 --pixels 100",
]) {
  test(`each frame equals its PNG, in either direction: ${run}`, async (context) => {
    const page = await open(context, `${run} -g 50 --every 4 --frames frames --force`);
    for (const [frame, wanted] of [[13, 50], [12, 48], [3, 12], [7, 28], [0, 0]]) {
      await page.fill("#slider", String(frame));
      assert.equal(await generation(page), String(wanted));
      const [differing, live] = await compare(page, `frames/gen-${String(wanted).padStart(6, "0")}.png`);
      assert.ok(differing === 0 && live > 0, `${differing} pixels differ in generation ${wanted}`);
    }
  });
}

test("the dark page shows the dark theme's frames", async (context) => {
  torlife("run pulsar -g 3 --scale 1 --theme dark --frames dark -q");
  const page = await open(context, "pulsar -g 3 --scale 1", { colorScheme: "dark" });
  assert.equal((await compare(page, "dark/gen-000000.png"))[0], 0);
});

for (const [name, options, press] of [["a mouse", {}, "click"], ["a phone", PHONE, "tap"]]) {
  test(`every control works with ${name}`, async (context) => {
    const page = await open(context, "r-pentomino -g 1103", options);
    for (const control of await page.locator("button, select, input, canvas, a").all()) {
      const [box, { width, height }] = [await control.boundingBox(), page.viewportSize()];
      assert.ok(box.x >= 0 && box.x + box.width <= width && box.y + box.height <= height);
    }
    for (const [id, wanted] of [["back", "0"], ["forward", "1"], ["forward", "2"], ["back", "1"]]) {
      await page[press](`#${id}`);
      assert.equal(await generation(page), wanted);
    }
    // LifeWiki gives the R-pentomino's final population.
    const cursor = await drawing(page, "curve");
    await page.fill("#slider", "1103");
    assert.equal(await page.textContent("#population"), "116");
    assert.notEqual(await drawing(page, "curve"), cursor);
    await page[press]("#curve");
    assert.ok(Math.abs((await generation(page)) - 552) < 5);

    const whole = await drawing(page);
    await page[press]("#in");
    const closer = await drawing(page);
    await page[press]("#out");
    assert.ok(closer !== whole && (await drawing(page)) === whole);
    await page.mouse.move(150, 200);
    await page.mouse.down();
    await page.mouse.move(190, 230);
    await page.mouse.up();
    assert.notEqual(await drawing(page), whole);
    await page[press]("#fit");
    assert.equal(await drawing(page), whole);

    await page.fill("#slider", "0");
    await page.selectOption("#speed", "1000");
    await page[press]("#play");
    await page.waitForFunction(() => document.getElementById("slider").value > 400, null, { timeout: 20_000 });
    await page[press]("#play");
    const paused = await generation(page);
    await page.waitForTimeout(100);
    assert.equal(await generation(page), paused);

    const [download] = await Promise.all([page.waitForEvent("download"), page[press]("#rle")]);
    assert.equal(readFileSync(await download.path(), "utf8"), torlife("convert r-pentomino"));
  });
}

test("the wheel and a pinch zoom", async (context) => {
  const page = await open(context, "pulsar", PHONE);
  const [whole, session] = [await drawing(page), await page.context().newCDPSession(page)];
  for (const [type, gap] of [["touchStart", 20], ["touchMove", 60]]) {
    await session.send("Input.dispatchTouchEvent", { type, touchPoints: [{ x: 180 - gap, y: 200 }, { x: 180 + gap, y: 200 }] });
  }
  await page.waitForFunction((before) => document.getElementById("cells").toDataURL() !== before, whole);
  await page.dispatchEvent("#cells", "wheel", { deltaY: 5000 });
  const zoomedOut = await drawing(page);
  await page.dispatchEvent("#cells", "wheel", { deltaY: -300 });
  assert.notEqual(await drawing(page), zoomedOut);
});

test("every control has a key", async (context) => {
  const page = await open(context, "glider -g 1e18 --every 1e17 --view follow");
  const press = async (key) => {
    await page.keyboard.press(key);
    return [await generation(page), await page.inputValue("#speed"), await drawing(page)];
  };
  assert.equal((await press("End"))[0], "1000000000000000000");
  assert.equal((await press("ArrowLeft"))[0], "900000000000000000");
  const [, , whole] = await press("Home");
  assert.deepEqual([(await press("ArrowUp"))[1], (await press("ArrowDown"))[1]], ["30", "10"]);
  for (const [key, undo] of [["+", "-"], ["Shift+ArrowLeft", "Shift+ArrowRight"], ["Shift+ArrowUp", "0"]]) {
    assert.notEqual((await press(key))[2], whole);
    assert.equal((await press(undo))[2], whole);
  }
  assert.equal((await press("ArrowRight"))[0], "100000000000000000");
  await press("Space");
  assert.equal(await page.getAttribute("#play", "aria-label"), "Pause");
});

test("a name and an author stay text, and the page plays by itself", async (context) => {
  const text = `</title></script><img src=x onerror="alert(1)">&amp;`;
  writeFileSync(join(folder, "named.rle"), `#N ${text}\n#O ${text}\nx = 3, y = 1, rule = B36/S23\n3o!`);
  const page = await open(context, "named.rle", { reducedMotion: "no-preference" });
  const shown = [await page.title(), await page.textContent("h1"), await page.textContent("#author"), await page.textContent("#rule")];
  assert.deepEqual(shown, [text, text, text, "B36/S23"]);
  await page.waitForFunction(() => document.getElementById("slider").value > 0);
});
