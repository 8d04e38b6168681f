import assert from "node:assert/strict";
import { cp, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach, before, describe, test } from "node:test";
import type { Browser, Page } from "playwright-core";
import {
  type Demo,
  eventually,
  friendlyPixels,
  launchBrowser,
  openViewer,
  startTheatrum,
} from "./harness";

/** Keeps the number of WebGL objects that exist in `liveObjects`. */
const COUNT_GPU_OBJECTS = `
  globalThis.liveObjects = 0;
  const { prototype } = WebGL2RenderingContext;
  for (const sort of ["Buffer", "Texture", "Program", "VertexArray"]) {
    for (const [verb, step] of [["create", 1], ["delete", -1]]) {
      const original = prototype[verb + sort];
      prototype[verb + sort] = function (...given) {
        liveObjects += step;
        return original.apply(this, given);
      };
    }
  }`;
/** One kind of visualizer that was never freed would hold several times this. */
const HEAP_SLACK_BYTES = 400_000;

const platoon = (name: string, force: string, east: number, north: number) => `
[[unit]]
name = "${name}"
type = "sim:units.tank-platoon"
force = "${force}"
at = { east = ${east}, north = ${north} }
rules = "hold"
formation = "line"
spacing = 150`;
const SCENARIO = [
  'format = 1\nrate = 5\nterrain = { engine = "flat" }',
  platoon("Alpha", "friendly", 0, 0),
  ...Array.from({ length: 24 }, (_, n) =>
    platoon(`Red ${n}`, "opposing", (n % 3) * 700 - 700, 400 + n * 40),
  ),
].join("\n");

describe("the panels in a browser", () => {
  const errors: Error[] = [];
  let browser: Browser;
  let demo: Demo;
  let page: Page;
  let folder: string;

  const press = (name: string) => page.getByRole("button", { name, exact: true }).click();
  const rest = () => page.locator(".map[aria-busy=false]").waitFor();
  const tree = () => page.getByRole("region", { name: "Objects" });

  before(async () => {
    folder = await mkdtemp(join(tmpdir(), "theatrum-visuals-"));
    await cp(new URL("../../examples", import.meta.url), folder, { recursive: true });
    await writeFile(
      join(folder, "visuals", "broken.js"),
      "export default () => { throw new Error('on purpose') }",
    );
    await writeFile(join(folder, "scenario.toml"), SCENARIO);
    demo = await startTheatrum(["run", "scenario.toml"], folder);
    browser = await launchBrowser();
    page = await openViewer(browser, demo.address, errors, COUNT_GPU_OBJECTS);
    await press("Pause");
    await page.getByTestId("run-state").getByText("paused").waitFor();
  });

  afterEach(() => assert.deepEqual(errors, []));

  after(async () => {
    await browser?.close();
    await demo?.stop();
    await rm(folder, { recursive: true, force: true });
  });

  test("a script that throws gives a warning, and the scenario's other visuals still load", async () => {
    await page.locator(".show-menu", { hasText: "Reach" }).waitFor();
    const warnings = await page
      .getByRole("region", { name: "Warnings" })
      .getByRole("listitem")
      .allTextContents();
    assert.equal(warnings.length, 1);
    assert.match(warnings[0] ?? "", /broken.js failed: on purpose/);
    await press("Dismiss the warnings");
  });

  test("a collapsed unit is one symbol and one row, and an expanded one is its members", async () => {
    const widthDrawn = async () => {
      await rest();
      const columns = [...(await friendlyPixels(page))].map(
        (pixel) => pixel % (page.viewportSize()?.width ?? 1),
      );
      return Math.max(...columns) - Math.min(...columns);
    };
    const member = tree().getByText("Alpha-4");
    await member.waitFor();
    const expanded = await widthDrawn();
    await press("Collapse Alpha");
    await member.waitFor({ state: "detached" });
    const collapsed = await widthDrawn();
    assert.ok(
      collapsed > 0 && collapsed < expanded / 2,
      `${collapsed} pixels wide, from ${expanded}`,
    );
    await press("Expand Alpha");
    await member.waitFor();
    assert.equal(await widthDrawn(), expanded);
  });

  test("a force's picture leaves another force's units out of the tree", async () => {
    await page.getByRole("searchbox").fill("Red 17");
    await tree().getByText("Red 17", { exact: true }).waitFor();
    await page.getByLabel("Picture").selectOption("friendly");
    await tree().getByText("Red 17", { exact: true }).waitFor({ state: "detached" });
    await page.getByLabel("Picture").selectOption("");
    await tree().getByText("Red 17", { exact: true }).waitFor();
    await page.getByRole("searchbox").press("Escape");
  });

  test("toggling visual types 100 times leaks nothing", async () => {
    const devTools = await page.context().newCDPSession(page);
    const censusAfter = async (toggles: number) => {
      for (const share of [toggles / 2 - 1, 1, toggles / 2]) {
        await page.$$eval(
          ".show-menu [type=checkbox]",
          async (boxes, count) => {
            for (let round = 0; round < count; round++)
              for (const box of boxes) (box as HTMLElement).click();
            await new Promise(requestAnimationFrame);
          },
          share,
        );
        await rest();
      }
      await devTools.send("HeapProfiler.collectGarbage");
      const { usedSize } = await devTools.send("Runtime.getHeapUsage");
      const { jsEventListeners } = await devTools.send("Memory.getDOMCounters");
      return { usedSize, counts: [jsEventListeners, await page.evaluate("liveObjects")] };
    };
    const warm = await censusAfter(20);
    const later = await censusAfter(100);
    assert.deepEqual(later.counts, warm.counts);
    assert.ok(
      later.usedSize - warm.usedSize < HEAP_SLACK_BYTES,
      `the heap grew by ${later.usedSize - warm.usedSize} bytes`,
    );
  });

  test("the editor's change shows at once, and is saved as data", async () => {
    await rest();
    assert.ok((await friendlyPixels(page)).size > 0);
    await page.getByRole("tab", { name: "Visuals" }).click();
    await press("Remove symbol");
    await eventually("the symbols go", async () => (await friendlyPixels(page)).size === 0);
    await press("Save visuals");
    await page.getByRole("button", { name: "Save visuals", disabled: true }).waitFor();
    const { elements } = JSON.parse(await readFile(join(folder, "visuals.json"), "utf8"));
    assert.deepEqual(
      elements.map(({ type }: { type?: string }) => type),
      ["1:2:-1:-1:-1:-1:-1", undefined],
    );
    assert.equal(elements[1].modelSets["symbols-2d"][0].kind, "label");
  });
});
