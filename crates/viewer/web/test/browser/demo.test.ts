import assert from "node:assert/strict";
import { after, afterEach, before, beforeEach, describe, test } from "node:test";
import type { Browser, Page } from "playwright-core";
import {
  type Demo,
  eventually,
  friendlyPixels,
  launchBrowser,
  PATIENCE_MS,
  simulationShown,
  startDemo,
} from "./harness";

const WINDOW = { width: 1280, height: 720 };
/** Fewer than one symbol has. */
const SOME_PIXELS = 100;

describe("the demo in a browser", () => {
  let browser: Browser;
  let demo: Demo;
  let page: Page;
  let pageErrors: Error[];

  const press = (name: string) => page.getByRole("button", { name, exact: true }).click();
  const frameShown = async () => Number(await page.getByTestId("frame").textContent());
  const runState = (state: string) => page.getByTestId("run-state").getByText(state).waitFor();
  const inspector = () => page.getByRole("complementary", { name: "Inspector" });

  async function api(route: string, body?: object) {
    const headers = { "Content-Type": "application/json" };
    const options = body && { method: "POST", headers, body: JSON.stringify(body) };
    const response = await fetch(`${demo.address}api/v1/${route}`, options);
    assert.ok(response.ok, `${route} answered ${response.status}`);
    return response.json();
  }

  /** Pauses, and waits until the map has nothing left to load or move. */
  async function pause(): Promise<void> {
    await press("Pause");
    await runState("paused");
    await page.locator(".map[aria-busy=false]").waitFor();
  }

  before(async () => {
    browser = await launchBrowser();
  });

  beforeEach(async () => {
    demo = await startDemo();
    page = await browser.newPage({ viewport: WINDOW });
    page.setDefaultTimeout(PATIENCE_MS);
    pageErrors = [];
    page.on("pageerror", (error) => pageErrors.push(error));
    await page.goto(demo.address);
    await simulationShown(page);
    await runState("running");
  });

  afterEach(async () => {
    await page?.close();
    await demo?.stop();
    assert.deepEqual(pageErrors, []);
  });

  after(() => browser?.close());

  test("symbols are drawn, and move", async () => {
    const first = await eventually("friendly symbols", async () => {
      const pixels = await friendlyPixels(page);
      return pixels.size > SOME_PIXELS && pixels;
    });
    await press("10×");
    await eventually("symbols leave their places for others", async () => {
      const now = await friendlyPixels(page);
      const gained = [...now].filter((pixel) => !first.has(pixel));
      const lost = [...first].filter((pixel) => !now.has(pixel));
      return gained.length > SOME_PIXELS && lost.length > SOME_PIXELS;
    });
  });

  test("a click on a symbol shows that object in the inspector", async () => {
    await pause();
    // The leftmost symbol is clear of the tools, which lie above the fitted view, and the inspector.
    const pixels = [...(await friendlyPixels(page))];
    const [leftmost] = pixels.sort((a, b) => (a % WINDOW.width) - (b % WINDOW.width));
    assert.ok(leftmost !== undefined, "no symbol is drawn");
    await page.mouse.click((leftmost % WINDOW.width) + 6, Math.floor(leftmost / WINDOW.width) + 3);

    const name = await inspector().getByRole("heading").textContent();
    const object = await api(`objects/${encodeURIComponent(name ?? "")}`);
    assert.equal(object.kind, "entity");
    const cursor = await page.getByTestId("cursor").textContent();
    const [, north, west] = /([\d.]+)°N ([\d.]+)°W/.exec(cursor ?? "") ?? [];
    assert.ok(
      Math.hypot(object.lat - Number(north), object.lon + Number(west)) < 0.04,
      `${name} is not at ${cursor}`,
    );
    await inspector()
      .getByText(object.components[0].name.replaceAll(/[-_]/g, " "))
      .first()
      .waitFor();

    await page.keyboard.press("Escape");
    await inspector().waitFor({ state: "detached" });
  });

  test("pausing stops the clock and the picture, and a step is one frame", async () => {
    await pause();
    const frame = await frameShown();
    const picture = await friendlyPixels(page);
    assert.ok(picture.size > SOME_PIXELS);
    // The new speed comes back in a frame of the stream, so the clock has had its chance to move.
    await press("100×");
    await page.getByRole("button", { name: "100×", pressed: true }).waitFor();
    assert.deepEqual(await friendlyPixels(page), picture);
    assert.equal(await frameShown(), frame);

    await press("Step one frame");
    await eventually("the step", async () => (await frameShown()) !== frame);
    assert.equal(await frameShown(), frame + 1);
    await runState("paused");

    await page.keyboard.press("Space");
    await runState("running");
  });

  test("a name that looks like HTML is shown as text", async () => {
    const name = "<img src=x onerror=document.title='run'>";
    const type = "sim:vehicles.ground.truck";
    await api("commands", {
      command: "create",
      name,
      type,
      force: "friendly",
      at: { east: 0, north: 0 },
    });
    await page.getByRole("searchbox").fill("onerror");
    await page.getByRole("region", { name: "Objects" }).getByText(name).click();
    assert.equal(await inspector().getByRole("heading").textContent(), name);
    assert.equal(await page.locator("img[src=x]").count(), 0);
  });

  test("a component added twice is two sections in the inspector", async () => {
    const [object, value] = ["Supply 1", { frequency: 121_500_000 }];
    await page.getByRole("searchbox").fill(object);
    await page.getByRole("region", { name: "Objects" }).getByText(object, { exact: true }).click();
    await inspector().getByText("kinematics").waitFor();
    const radios = inspector().locator("summary", { hasText: /^radio\b/ });
    const atFirst = await radios.count();

    const command = { command: "add-component", object, component: "radio", value };
    await api("commands", command);
    await api("commands", command);
    await radios.nth(atFirst + 1).waitFor();
    assert.equal(new Set(await radios.allTextContents()).size, atFirst + 2);
  });

  test("a lost connection shows a banner, and mends itself", async () => {
    const banner = page.getByRole("status").getByText("connection is lost");
    await demo.stop("SIGKILL");
    await banner.waitFor();
    demo = await startDemo(new URL(demo.address).port);
    await banner.waitFor({ state: "hidden" });
    await pause();
    assert.ok((await friendlyPixels(page)).size > SOME_PIXELS);
  });

  test("without WebGL there is a message, and the controls still work", async () => {
    await page.addInitScript("HTMLCanvasElement.prototype.getContext = () => null");
    await page.reload();
    await simulationShown(page);
    assert.match((await page.getByRole("alert").textContent()) ?? "", /needs WebGL 2/);
    await press("Pause");
    await runState("paused");
  });
});
