import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { test } from "node:test";
import type { Page } from "playwright-core";
import type { SeatState } from "../../src/cockpit/protocol";
import { CONFIG_HOME, eventually, launchBrowser, PATIENCE_MS, startTheatrum } from "./harness";

const KNOTS = 1852 / 3600;
/** Software WebGL would take both cores for a picture that these tests hardly look at. */
const SMALL = { width: 480, height: 320 };

/** Keeps the seat's last state in `seatState`, and offers `pads` as the connected gamepads. */
const INSTRUMENTS = `
  window.pads = [];
  navigator.getGamepads = () => pads;
  window.WebSocket = class extends WebSocket {
    constructor(address) {
      super(address);
      if (!/seat$/.test(address)) return;
      this.addEventListener("message", ({ data }) => {
        const message = JSON.parse(data);
        if (message.type === "state") window.seatState = message;
      });
    }
  };`;
const PLUG_IN = `pads[0] = {
  id: "Test pad", index: 0, mapping: "standard", axes: [0, 0, 0, 0],
  buttons: Array.from({ length: 17 }, () => ({ value: 0, pressed: false })),
}`;

type Flying = NonNullable<SeatState["dashboard"]>;

function until(page: Page, what: string, holds: (dashboard: Flying) => boolean): Promise<Flying> {
  return eventually(what, async () => {
    await page.waitForTimeout(20);
    const dashboard = await page.evaluate<Flying | undefined>("window.seatState?.dashboard");
    assert.ok(!dashboard?.warnings.includes("destroyed"), `It crashed before ${what}.`);
    return dashboard && holds(dashboard) && dashboard;
  });
}

test("flying in a browser", { timeout: 5 * PATIENCE_MS }, async (t) => {
  const browser = await launchBrowser();
  t.after(() => browser.close());
  const errors: Error[] = [];
  const open = async (...args: string[]) => {
    const theatrum = await startTheatrum(args, CONFIG_HOME);
    t.after(() => theatrum.stop());
    const page = await browser.newPage({ viewport: SMALL });
    page.setDefaultTimeout(PATIENCE_MS);
    page.on("pageerror", (error) => errors.push(error));
    await page.addInitScript(INSTRUMENTS);
    await page.goto(theatrum.address);
    await page.getByRole("button", { name: "Instant action" }).waitFor();
    const ask = async (route: string, body?: object) => {
      const options = body && { method: "POST", body: JSON.stringify(body) };
      const response = await fetch(`${theatrum.address}api/v1/${route}`, options);
      assert.ok(response.ok, route);
      return response.json();
    };
    /** The take-off run is long, and nothing happens in it. */
    const roll = async () => {
      await ask("commands", { command: "speed", factor: 5 });
      await until(page, "100 knots", ({ speed }) => speed > 100 * KNOTS);
      await ask("commands", { command: "speed", factor: 1 });
      await until(page, "150 knots", ({ speed }) => speed > 150 * KNOTS);
    };
    const seated = async () => {
      await page.waitForFunction("window.seatState?.is_held && seatState.speed > 0");
      assert.ok((await until(page, "the seat", (it) => it.is_controlled)).flight?.on_ground);
    };
    return { theatrum, page, ask, roll, seated };
  };

  await t.test("keys go from the menu into the air, and the recording verifies", async () => {
    const { theatrum, page, ask, roll, seated } = await open("--record", "flight.mcap");
    const { keyboard } = page;
    await keyboard.press("Enter");
    await seated();
    assert.deepEqual(await page.getByRole("note").locator("kbd").allTextContents(), ["W", "↓"]);
    assert.deepEqual(await page.locator(".globe").boundingBox(), { x: 0, y: 0, ...SMALL });
    await keyboard.down("w");
    await until(page, "full throttle", ({ controls }) => controls.throttle === 1);
    await keyboard.up("w");
    await roll();
    await keyboard.down("ArrowDown");
    await until(page, "the lift-off", ({ flight }) => flight?.on_ground === false);
    await keyboard.up("ArrowDown");
    await keyboard.press("g");
    await until(page, "the climb", ({ height, controls }) => height > 30 && !controls.gear);

    await page.close();
    await eventually("the autopilot take over", async () => {
      const { components } = await ask("objects/Lead");
      return components.every(({ name }: { name: string }) => name !== "controls");
    });
    await theatrum.stop("SIGINT");
    const verify = ["replay", "flight.mcap", "--verify"];
    execFileSync(resolve(process.env.THEATRUM_BIN ?? ""), verify, {
      cwd: CONFIG_HOME,
      stdio: "pipe",
    });
  });

  await t.test("so does a gamepad, and unplugging it hands over to the autopilot", async () => {
    const { theatrum, page, roll, seated } = await open();
    const hold = (button: number, value: number) =>
      page.evaluate(`pads[0].buttons[${button}].value = ${value}`);
    const [A, RT] = [0, 7];
    await page.evaluate(PLUG_IN);
    await eventually("the choice", async () => {
      await page.evaluate(`pads[0].buttons[${A}].value ^= 1`);
      await page.waitForTimeout(100);
      return !(await page.getByRole("button", { name: "Instant action" }).isVisible());
    });
    await hold(A, 0);
    await seated();
    const named = await page.getByRole("note").locator("kbd").allTextContents();
    assert.deepEqual(named, ["RT", "left stick back"]);
    await hold(RT, 1);
    await until(page, "full throttle", ({ controls }) => controls.throttle === 1);
    await roll();
    await page.evaluate("pads[0].axes[1] = 0.7");
    await until(page, "the climb", ({ height }) => height > 30);
    await page.evaluate("pads[0] = null");
    await until(page, "the autopilot", (it) => !it.is_controlled);
    await page.getByTestId("seat-state").getByText("Autopilot").waitFor();
    await page.close();
    await theatrum.stop();
  });

  await t.test("a key is rebound, and a faulty map is named and left alone", async () => {
    const { page } = await open();
    const file = join(CONFIG_HOME, "theatrum/input/aircraft.toml");
    await page.getByRole("button", { name: "Settings" }).click();
    const gear = page.getByRole("group", { name: "Gear up or down" });
    await gear.getByRole("button", { name: "Add" }).click();
    await gear.getByText("Press a key").waitFor();
    await eventually("the conflict", async () => {
      if (await gear.getByText("Press a key").isVisible()) await page.keyboard.press("b");
      return gear.getByText("Also: Brake").isVisible();
    });
    assert.match(readFileSync(file, "utf8"), /^# The controls.*\ngear = \["G", "B"\]\n/s);

    const faulty = "format = 1\n[keyboard]\ngeer = 'K'\n";
    writeFileSync(file, faulty);
    await page.evaluate("dispatchEvent(new Event('focus'))");
    await page.getByRole("alert").getByText("aircraft.toml:3").waitFor();
    assert.ok(await gear.getByRole("button", { name: "Add" }).isDisabled());
    assert.equal(readFileSync(file, "utf8"), faulty);
  });

  assert.deepEqual(errors, []);
});
