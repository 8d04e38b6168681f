import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, afterEach, before, describe, test } from "node:test";
import type { Browser, Page } from "playwright-core";
import { type Demo, eventually, launchBrowser, openViewer, startTheatrum } from "./harness";

const AMBUSH = `format = 1
duration = "60 s"
rate = 10
start = 2026-03-20T12:00:00Z
terrain.engine = "flat"

[[waypoint]]
name = "Ford"
at = { east = 0, north = 300 }

[[entity]]
name = "Truck"
type = "sim:vehicles.ground.truck"
force = "friendly"
at = { east = 0, north = 0 }
plan = [{ do = "move-to", to = "Ford" }]

[[entity]]
name = "Tank"
type = "sim:vehicles.ground.tank"
force = "opposing"
at = { east = 300, north = 300 }
heading = 270
rules = "hold"
plan = [
  { do = "wait", until = { near = "Ford", who = "Truck" } },
  { do = "fire-at", target = "Truck" },
]
`;
/** Slow enough that the run has hardly begun when the page opens. */
const CRAWL = ["--speed", "0.001"];
const MARKUP = "<img src=x>";

describe("an ambush's past in a browser", () => {
  const folder = mkdtempSync(join(tmpdir(), "theatrum-"));
  const errors: Error[] = [];
  let browser: Browser;
  let engine: Demo | undefined;
  let page: Page;

  const open = async (args: string[]) => {
    engine = await startTheatrum([...args, ...CRAWL], folder);
    page = await openViewer(browser, engine.address, errors);
  };
  const press = (name: string) => page.getByRole("button", { name, exact: true }).click();
  const reads = (text: string | RegExp, id = "timeline-time") =>
    page.getByTestId(id).filter({ hasText: text }).waitFor();
  const sees = (text: string) => page.getByText(text).first().waitFor();
  const friendsAre = (text: string) =>
    page.locator(".forces li", { hasText: "Friendly" }).getByText(text).waitFor();
  const inspects = (damage: string) =>
    page.locator(`.inspector dt:text-is("damage") + dd:text-is("${damage}")`).waitFor();
  const pointAt = async (seconds: number, span: number) => {
    const rail = await page.getByRole("slider", { name: "Time" }).boundingBox();
    assert.ok(rail);
    await page.mouse.move(rail.x + (rail.width * seconds) / span, rail.y + 6);
  };
  /** Whether any pixel over the map is of the ghosts' lilac. */
  const hasGhosts = () =>
    page.locator("canvas.labels").evaluate((canvas: HTMLCanvasElement) => {
      const { data = [] } =
        canvas.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height) ?? {};
      for (let at = 0; at < data.length; at += 4)
        if (data[at] === 0xdd && data[at + 1] === 0xd0 && data[at + 2] === 0xff) return true;
      return false;
    });

  before(async () => {
    writeFileSync(join(folder, "ambush.toml"), AMBUSH);
    browser = await launchBrowser();
  });

  afterEach(async () => {
    await Promise.all([page?.close(), engine?.stop()]);
    assert.deepEqual(errors, []);
  });

  after(async () => {
    await browser?.close();
    rmSync(folder, { recursive: true });
  });

  test("a rewind and another order save the truck, whose ghost is lost", async () => {
    await open(["run", "ambush.toml"]);
    await page.getByRole("tabpanel").getByText("Truck", { exact: true }).click();
    await press("Max");
    await sees("The run has reached its end.");
    await inspects("destroyed");

    await reads("1:00");
    await pointAt(5.5, 90);
    await page.mouse.down();
    await page.mouse.up();
    await sees("Rewind to 0:05");
    await press("Rewind");
    await reads("0:05");
    await inspects("none");
    await reads("no difference yet", "ghost-key");
    assert.equal(await hasGhosts(), false);

    await page.mouse.click(330, 200, { button: "right" });
    await page.getByRole("menuitem", { name: "Hold" }).click();
    await press("Step one frame");
    await sees("on the operator's order");
    await press("Resume");
    await reads("1:00");
    await reads("1 differs", "ghost-key");
    await page.keyboard.press("f");
    await eventually("the ghost", hasGhosts);
    await press("Open the debrief");
    await sees("Nobody has fired.");

    await press("Branches");
    await press("Go back to the original");
    await press("Go there");
    await sees("Live · Original");
    await friendsAre("1 destroyed");
    await reads("Ghosts of branch 2", "ghost-key");
  });

  test("a recording that is cut off is sought, bookmarked and debriefed", async () => {
    const [program, file] = [resolve(process.env.THEATRUM_BIN ?? ""), join(folder, "run.mcap")];
    execFileSync(program, ["run", "ambush.toml", "--headless", "--record", file], { cwd: folder });
    truncateSync(file, statSync(file).size - 20);
    await open(["replay", file]);
    await sees("cut off");
    await page.getByRole("tabpanel").getByText("Truck", { exact: true }).click();
    assert.equal(await page.getByRole("tab", { name: "Edit" }).count(), 0);
    await page.mouse.click(330, 200, { button: "right" });
    assert.equal(await page.getByRole("menu").count(), 0);

    await pointAt(20, 60);
    await page.mouse.down();
    for (const seconds of [30, 40, 55.5]) await pointAt(seconds, 60);
    await page.mouse.up();
    await inspects("destroyed");
    await reads("0:55");
    await press("Bookmarks");
    await page.getByLabel("New bookmark's name").fill(MARKUP);
    await press("Add at 0:55");
    await page.getByLabel(`Rename ${MARKUP}`).waitFor();
    await press("Bookmarks");
    await page.keyboard.press("Home");
    await inspects("none");
    await press(`0:55 ${MARKUP}`);
    await inspects("destroyed");

    await press("Debrief");
    await sees("the whole recording");
    await friendsAre("1 destroyed");
    const fight = page.getByRole("row").filter({ hasText: /Tank.*Truck.*destroyed/ });
    await fight.getByRole("button", { name: "Truck" }).click();
    const fate = page.getByRole("listitem").filter({ hasText: /Destroyed by.*Tank/ });
    await fate.getByTitle("Go to just before this").click();
    await friendsAre("1 of 1");
    await page.getByRole("tab", { name: "Detections" }).click();
    await page
      .getByRole("row")
      .filter({ hasText: /Tank.*Truck/ })
      .waitFor();
  });
});
