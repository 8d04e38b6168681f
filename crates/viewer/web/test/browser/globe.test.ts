import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import type { Browser, Page } from "playwright-core";
import { type Demo, launchBrowser, openViewer, startDemo } from "./harness";

const NO_WEBGL = `{
  const getContext = HTMLCanvasElement.prototype.getContext;
  HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
    return kind === "webgl2" ? null : getContext.call(this, kind, ...rest);
  };
}`;

/** The shares of the 3D picture that are green, as land is, and blue, as sea and sky are. */
async function colours(page: Page): Promise<{ green: number; blue: number }> {
  const style = "body * { visibility: hidden } .globe canvas:first-child { visibility: visible }";
  const picture = await page.locator(".globe canvas").first().screenshot({ style });
  return page.evaluate(async (base64) => {
    const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
    const image = await createImageBitmap(new Blob([bytes]));
    const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
    if (!context) throw new Error("no 2D canvas");
    context.drawImage(image, 0, 0);
    const { data } = context.getImageData(0, 0, image.width, image.height);
    const shares = { green: 0, blue: 0 };
    for (let at = 0; at < data.length; at += 4) {
      const [red = 0, green = 0, blue = 0] = data.subarray(at, at + 3);
      if (green > red && green > blue) shares.green += 4 / data.length;
      if (blue > red + 30) shares.blue += 4 / data.length;
    }
    return shares;
  }, picture.toString("base64"));
}

/** Presses the keys, with a frame drawn after each, and gives the count of GPU resources. */
function resourcesAfter(page: Page, keys: string[]): Promise<number> {
  return page.locator(".globe").evaluate(async (globe: HTMLElement, keys) => {
    for (const key of keys) {
      await new Promise((resolve) => {
        const watcher = new MutationObserver(() => resolve(watcher.disconnect()));
        watcher.observe(globe, { attributeFilter: ["data-resources"] });
        document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
      });
    }
    return Number(globe.dataset.resources);
  }, keys);
}

describe("the 3D view in a browser", () => {
  let browser: Browser;
  let demo: Demo;

  before(async () => {
    [browser, demo] = await Promise.all([launchBrowser(), startDemo()]);
    const headers = { "Content-Type": "application/json" };
    const body = JSON.stringify({ command: "step" });
    await fetch(`${demo.address}api/v1/commands`, { method: "POST", headers, body });
  });
  after(() => Promise.all([browser?.close(), demo?.stop()]));

  test("draws the demo, and toggling model sets and visual types leaks nothing", async () => {
    const errors: Error[] = [];
    const page = await openViewer(browser, demo.address, errors);
    // A shader that does not compile is only logged.
    page.on("console", (line) => line.type() === "error" && errors.push(new Error(line.text())));
    await page.setViewportSize({ width: 560, height: 240 });
    await page.keyboard.press("2");
    await page.locator(".globe[data-ready=true]").waitFor();
    const { green, blue } = await colours(page);
    assert.ok(green > 0.1 && blue > 0.1, `${green} is land, and ${blue} sea and sky`);

    // Software draws a hundred frames quickly only without the ground and the sky.
    await page.getByRole("button", { name: "Layers" }).dispatchEvent("click");
    for (const layer of ["Terrain", "Sky"]) await page.getByLabel(layer).dispatchEvent("click");
    await page.getByRole("button", { name: "Layers" }).dispatchEvent("click");
    const round = ["3", "b", "t", "2", "b", "t", "b", "r", "r", "b"];
    const warm = await resourcesAfter(page, round);
    assert.ok(warm > 0);
    assert.equal(await resourcesAfter(page, Array(10).fill(round).flat()), warm);
    assert.deepEqual(errors, []);
    await page.close();
  });

  test("says so when there is no WebGL", async () => {
    const errors: Error[] = [];
    const page = await openViewer(browser, demo.address, errors, NO_WEBGL);
    await page.keyboard.press("2");
    await page.getByText("The 3D view needs WebGL 2").waitFor();
    assert.deepEqual(errors, []);
  });
});
