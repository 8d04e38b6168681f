import assert from "node:assert/strict";
import { test } from "node:test";
import type { Page } from "playwright-core";
import { eventually, launchBrowser, openViewer, startTheatrum } from "./harness";

/** Where the map's bodies have this colour, in the page. */
function pixelsOf(page: Page, [red, green, blue]: number[]): Promise<[x: number, y: number][]> {
  return page.locator("canvas.labels").evaluate(
    (canvas: HTMLCanvasElement, wanted) => {
      const { width, height } = canvas;
      const { left, top } = canvas.getBoundingClientRect();
      const data = canvas.getContext("2d")?.getImageData(0, 0, width, height).data ?? [];
      const found: [number, number][] = [];
      for (let at = 0; at < width * height; at++) {
        if (wanted.every((level, channel) => Math.abs((data[4 * at + channel] ?? 0) - level) < 3))
          found.push([left + (at % width), top + Math.floor(at / width)]);
      }
      return found;
    },
    [red ?? 0, green ?? 0, blue ?? 0],
  );
}

test("an arm fills the first view, a click on its part selects it, and its rays can be shown", async (context) => {
  const engine = await startTheatrum(["edit", "sim:scenarios.arm"]);
  const browser = await launchBrowser();
  context.after(() => Promise.all([browser.close(), engine.stop()]));
  const errors: Error[] = [];
  const page = await openViewer(browser, engine.address, errors);
  await page.locator(".scale-bar", { hasText: " cm" }).waitFor();
  await page.keyboard.press(".");

  // The northernmost orange is the upper arm, which is a part.
  const orange = await eventually("the arm", async () => {
    const pixels = await pixelsOf(page, [0xf2, 0x8c, 0x28]);
    return pixels.length > 1000 && pixels;
  });
  await page.mouse.click(...(orange[100] as [number, number]));
  await page.getByRole("heading", { name: "Arm", exact: true }).waitFor();
  await page.getByText("161 values").waitFor();
  await page.locator("dt[title=hinge]", { hasText: "elbow" }).waitFor();

  const rays = async () => (await pixelsOf(page, [0x7f, 0xd4, 0xff])).length;
  assert.equal(await rays(), 0);
  await page.getByText("Show", { exact: true }).click();
  await page.getByLabel("Sensor rays").check();
  await eventually("the rays", async () => (await rays()) > 1000);
  assert.deepEqual(errors, []);
});
