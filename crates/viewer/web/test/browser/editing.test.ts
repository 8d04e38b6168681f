import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { test } from "node:test";
import { eventually, launchBrowser, openViewer, startTheatrum } from "./harness";

const MEETING =
  '{"type":"Feature","properties":{"name":"<b>Meeting</b>"},"geometry":{"type":"Point","coordinates":[-40,31]}}';

test("a scenario is built by clicking, and its file runs headless to the same hash", async (context) => {
  const folder = mkdtempSync(join(tmpdir(), "theatrum-"));
  const engine = await startTheatrum(["edit", "--summary", "seen.json"], folder);
  const browser = await launchBrowser();
  context.after(async () => {
    await Promise.all([browser.close(), engine.stop()]);
    rmSync(folder, { recursive: true });
  });
  const errors: Error[] = [];
  const page = await openViewer(browser, engine.address, errors);
  const { mouse, keyboard } = page;
  const press = (name: string) => page.getByRole("button", { name, exact: true }).click();
  const selects = (name: string) => page.getByRole("heading", { name, exact: true }).waitFor();
  const type = async (label: string, words: string) => {
    await page.getByLabel(label, { exact: true }).fill(words);
    await keyboard.press("Enter");
  };
  const script = async () => (await fetch(`${engine.address}api/v1/scenario/text`)).text();
  const comesToSay = (pattern: RegExp) =>
    eventually(`${pattern} in the text`, async () => pattern.test(await script()));
  const handle = async (kind: string) => {
    const box = await page.locator(`.edit-overlay circle.${kind}`).first().boundingBox();
    assert.ok(box);
    return [box.x + box.width / 2, box.y + box.height / 2] as const;
  };
  const drag = async ([x, y]: readonly [number, number], right: number, down: number) => {
    await mouse.move(x, y);
    await mouse.down();
    await mouse.move(x + right, y + down, { steps: 2 });
    await mouse.up();
  };

  await press("route");
  // Another stylesheet's rule of the same name would lift the hint out of its place.
  const hint = page.getByText("Click each point of the route");
  assert.equal(await hint.evaluate((text) => getComputedStyle(text).position), "static");
  await mouse.click(520, 260);
  await mouse.dblclick(600, 220);
  await selects("Route 1");
  await drag(await handle("new-point"), 0, -30);
  await comesToSay(/points = \[\n(.*lat.*\n){3}\]/);

  await press("Helicopter");
  await mouse.click(500, 340);
  await selects("Helicopter 1");
  await drag(await handle("turn"), 48, 48);
  await comesToSay(/heading = (89|90|91)\n/);
  await page.getByLabel("Add a step").selectOption("follow-route");
  await page.getByText("Click the route or area.").waitFor();
  await mouse.click(520, 260);
  await comesToSay(/plan = \[\{ do = "follow-route", route = "Route 1" \}\]/);

  await mouse.click(600, 220);
  await selects("Route 1");
  await type("Name", "Approach");
  await comesToSay(/route = "Approach"/);

  await press("opposing");
  await press("Tank platoon");
  await mouse.click(570, 320);
  await selects("Tank platoon 1");
  const placed = await script();
  await drag(await handle("move"), 20, -10);
  await eventually("the unit move", async () => (await script()) !== placed);
  await keyboard.press("Control+z");
  await eventually("the move undone", async () => (await script()) === placed);

  const files = await page.evaluateHandle((text: string) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "meeting.geojson"));
    return transfer;
  }, MEETING);
  await page.locator(".surface").dispatchEvent("drop", { dataTransfer: files });
  await selects("<b>Meeting</b>");
  await page.getByText("Scenario and files").click();
  await type("Duration", "20 s");
  await comesToSay(/duration = "20 s"/);

  await press("Save");
  await type("File name", "raid");
  await page.getByRole("button", { name: "Saved" }).waitFor();
  const saved = readFileSync(join(folder, "raid.toml"), "utf8");

  // An order changes this run alone, so the restart must undo it.
  await page.getByRole("tab", { name: "Objects" }).click();
  await page.getByRole("tabpanel").getByText("Helicopter 1").click();
  await mouse.click(330, 200, { button: "right" });
  await page.getByRole("menuitem", { name: "Orbit here" }).click();
  await press("Step one frame");
  await page.getByText("on the operator's order").first().waitFor();
  await press("Restart");
  await page.getByText("Waiting for the run to start").first().waitFor();
  await press("Max");
  await press("Resume");
  await page.getByText("The run has reached its end.").waitFor();
  assert.equal(await script(), saved);

  const program = resolve(process.env.THEATRUM_BIN ?? "");
  execFileSync(program, ["run", "raid.toml", "--headless", "--summary", "headless.json"], {
    cwd: folder,
  });
  const [seen, headless] = ["seen.json", "headless.json"].map((file) =>
    JSON.parse(readFileSync(join(folder, file), "utf8")),
  );
  assert.equal(seen.frames, 600);
  assert.equal(seen.state_hash, headless.state_hash);
  assert.deepEqual(errors, []);
});
