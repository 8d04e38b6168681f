import assert from "node:assert/strict";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import type { Browser, Page } from "playwright-core";
import {
  CONFIG_HOME,
  type Demo,
  eventually,
  launchBrowser,
  PATIENCE_MS,
  simulationShown,
  startTheatrum,
} from "./harness";

const NAME = "<b>Raid</b>";
const RAID = `format = 1
name = "${NAME}"
terrain.engine = "flat"
[[entity]]
name = "Truck"
type = "sim:vehicles.ground.truck"
force = "friendly"
at = { east = 0, north = 0 }
`;
/** A standard pad, whose buttons the test holds through `pressed`. */
const PAD = `window.pressed = -1;
navigator.getGamepads = () => [{
  index: 0, id: "Pad", mapping: "standard", connected: true, axes: [0, 0, 0, 0],
  buttons: Array.from({ length: 17 }, (_, i) => ({ pressed: i === pressed, value: +(i === pressed) })),
}];`;
const [A, B, START, UP] = [0, 1, 9, 12];

describe("the screens", () => {
  const folder = mkdtempSync(join(tmpdir(), "theatrum-screens-"));
  const errors: Error[] = [];
  let browser: Browser;
  let engine: Demo;
  let page: Page;

  const open = async () => {
    const tab = await browser.newPage({ viewport: { width: 800, height: 520 } });
    tab.setDefaultTimeout(PATIENCE_MS);
    tab.on("pageerror", (error) => errors.push(error));
    await tab.addInitScript(PAD);
    await tab.goto(engine.address);
    return tab;
  };
  const button = (name: string, tab = page) =>
    tab.locator(".front").getByRole("button", { name, exact: true });
  const focused = (name: string) => button(name).and(page.locator(":focus")).waitFor();
  const clockIs = (state: string) => page.getByTestId("run-state").getByText(state).waitFor();
  const push = async (index: number) => {
    // The page polls more often than this, and its timers keep their order.
    for (const held of [index, -1])
      await page.evaluate(`pressed = ${held}; new Promise((done) => setTimeout(done, 60))`);
  };

  before(async () => {
    writeFileSync(join(folder, "a.toml"), RAID);
    writeFileSync(join(folder, "b.toml"), `${RAID}sped = 3\n`.replace(NAME, "Faulty"));
    [browser, engine] = await Promise.all([launchBrowser(), startTheatrum([], folder)]);
    page = await open();
  });

  after(async () => {
    await Promise.all([browser?.close(), engine?.stop()]);
    rmSync(folder, { recursive: true });
    assert.deepEqual(errors, []);
  });

  test("keys open a scenario, a pad pauses and leaves it, and a second tab follows", async () => {
    const other = await open();
    await button("Quit", other).waitFor();
    await focused("Instant action");
    await page.locator(".hints kbd").first().waitFor();
    for (const key of ["ArrowDown", "ArrowDown", "Enter"]) await page.keyboard.press(key);
    await focused(NAME);
    await page.keyboard.press("Enter");
    await Promise.all([simulationShown(page), simulationShown(other)]);
    await clockIs("running");
    await page.evaluate("window.ofThisRun = true");

    await page.keyboard.press("Escape");
    await Promise.all([focused("Resume"), clockIs("paused")]);
    await page.keyboard.press("2");
    await push(B);
    await clockIs("running");
    assert.equal(await page.locator(".globe").count(), 0);

    await push(START);
    await focused("Resume");
    for (const index of [UP, UP]) await push(index);
    await focused("Leave to the main menu");
    await page.evaluate(`pressed = ${A}`);
    await Promise.all([focused("Instant action"), button("Instant action", other).waitFor()]);
    assert.equal(await page.evaluate("window.ofThisRun"), undefined);
    assert.equal(await page.locator("canvas").count(), 0);
    await other.close();
  });

  test("faults in a scenario and in the menus are shown with their lines", async () => {
    await button("Scenarios").click();
    await button("Faulty").click();
    assert.match(await page.getByRole("alert").innerText(), /b\.toml, line 9.*sped = 3.*"speed"/s);
    await page.keyboard.press("Escape");
    await focused("Faulty");

    const menus = join(CONFIG_HOME, "theatrum/menus.toml");
    writeFileSync(menus, 'format = 1\nmain = { entry = [{ label = "A", page = "jion" }] }\n');
    await page.reload();
    await button("Back").click();
    await page.getByRole("alert").getByText("menus.toml, line 2").waitFor();
    rmSync(menus);
  });

  test("the form joins an exercise only when it is confirmed", async () => {
    await button("Join an exercise").click();
    await page.getByLabel("Listen on").fill("no where");
    await button("Join").click();
    await page.getByRole("alert").getByText("is no address").waitFor();
    await page.getByLabel("Listen on").fill("127.0.0.1:0");
    await page.getByRole("spinbutton").fill("7");
    assert.equal((await fetch(`${engine.address}api/v1/network`)).status, 409);
    await button("Join").click();
    await simulationShown(page);
    const [report] = await (await fetch(`${engine.address}api/v1/network`)).json();
    assert.deepEqual([report.exercise, report.send], [7, []]);

    await page.getByRole("button", { name: "Menu" }).click();
    await page.getByText("The exercise goes on").waitFor();
    await clockIs("running");
    assert.equal(await button("Restart").count(), 0);
    await button("Leave to the main menu").click();
  });

  test("quitting with unsaved edits asks, and saves them", async () => {
    await button("Scenarios").click();
    await button(`Edit: ${NAME}`).click();
    await simulationShown(page);
    await clockIs("paused");
    const body = JSON.stringify({ command: "rename", object: "Truck", name: "Lorry" });
    await fetch(`${engine.address}api/v1/commands`, { method: "POST", body });
    await page.getByRole("button", { name: "Menu" }).click();
    await button("Quit").click();
    await button("Save and go").click();
    await page.getByText("Theatrum has ended").waitFor();
    assert.match(readFileSync(join(folder, "a.toml"), "utf8"), /Lorry/);
    assert.ok(!existsSync(join(folder, "a.unsaved.toml")));
    await eventually("the server gone", () =>
      fetch(engine.address).then(
        () => false,
        () => true,
      ),
    );
  });
});
