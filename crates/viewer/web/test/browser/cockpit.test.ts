import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { test } from "node:test";
import type { Page } from "playwright-core";
import type { SeatState } from "../../src/cockpit/protocol";
import {
  CONFIG_HOME,
  eventually,
  launchBrowser,
  PATIENCE_MS,
  simulationShown,
  startTheatrum,
} from "./harness";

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

const YARD = `format = 1
terrain.engine = "flat"
[[entity]]
name = "Truck"
type = "sim:vehicles.ground.truck"
player = true
at = { east = 0, north = 0 }
[[trigger]]
when = { time = 0 }
steps = [{ do = "prompt", text = "Drive." }]
[[trigger]]
when = { signal = "done" }
steps = [{ do = "end", reason = "it is done" }]
`;

/** The page's content security policy forbids `waitForFunction` to evaluate a text. */
const comesTrue = (page: Page, expression: string) =>
  eventually(expression, async () => {
    await page.waitForTimeout(10);
    return Boolean(await page.evaluate(expression));
  });

function until(
  page: Page,
  what: string,
  holds: (dashboard: Flying) => boolean,
  pass = () => page.waitForTimeout(20),
): Promise<Flying> {
  return eventually(what, async () => {
    await pass();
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
    const button = (name: string) =>
      page.locator(".front").getByRole("button", { name, exact: true });
    const ask = async (route: string, body?: object) => {
      const options = body && { method: "POST", body: JSON.stringify(body) };
      const response = await fetch(`${theatrum.address}api/v1/${route}`, options);
      assert.ok(response.ok, route);
      return response.json();
    };
    /** Steps the clock, so that a page on a busy machine cannot be left behind by its aircraft. */
    const fly = (what: string, frames: number, holds: (dashboard: Flying) => boolean) =>
      until(page, what, holds, async () => {
        const { frame } = await ask("commands", { command: "step", frames });
        await comesTrue(page, `seatState.frame >= ${frame + frames}`);
      });
    const roll = async () => {
      await fly("full throttle", 1, ({ controls }) => controls.throttle === 1);
      await fly("150 knots", 60, ({ speed }) => speed > 150 * KNOTS);
    };
    const seated = async () => {
      await comesTrue(page, "window.seatState?.is_held && seatState.speed > 0");
      assert.ok((await until(page, "the seat", (it) => it.is_controlled)).flight?.on_ground);
    };
    return { theatrum, page, button, ask, fly, roll, seated };
  };

  await t.test("keys go from the menu into the air, and the recording verifies", async () => {
    const { theatrum, page, button, ask, fly, roll, seated } = await open(
      "--record",
      "flight.mcap",
    );
    const { keyboard } = page;
    await button("Instant action").waitFor();
    await keyboard.press("Enter");
    await seated();
    assert.deepEqual(await page.getByRole("note").locator("kbd").allTextContents(), ["W", "↓"]);
    assert.deepEqual(await page.locator(".globe").boundingBox(), { x: 0, y: 0, ...SMALL });
    await keyboard.down("w");
    await roll();
    await keyboard.up("w");
    await keyboard.down("ArrowDown");
    await fly("the stick back", 1, ({ controls }) => controls.pitch > 0.7);
    await fly("the lift-off", 30, ({ height }) => height > 5);
    await keyboard.up("ArrowDown");
    await keyboard.press("g");
    await fly("the climb", 30, ({ height, controls }) => height > 30 && !controls.gear);

    await page.close();
    await ask("commands", { command: "resume" });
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
    const { theatrum, page, button, fly, roll, seated } = await open();
    await button("Instant action").waitFor();
    const hold = (index: number, value: number) =>
      page.evaluate(`pads[0].buttons[${index}].value = ${value}`);
    const [A, RT] = [0, 7];
    await page.evaluate(PLUG_IN);
    await eventually("the choice", async () => {
      await page.evaluate(`pads[0].buttons[${A}].value ^= 1`);
      await page.waitForTimeout(100);
      return !(await button("Instant action").isVisible());
    });
    await hold(A, 0);
    await seated();
    const named = await page.getByRole("note").locator("kbd").allTextContents();
    assert.deepEqual(named, ["RT", "left stick back"]);
    await hold(RT, 1);
    await roll();
    await page.evaluate("pads[0].axes[1] = 0.7");
    await fly("the climb", 30, ({ height }) => height > 30);
    await page.evaluate("pads[0] = null");
    await fly("the autopilot", 1, (it) => !it.is_controlled);
    await page.getByTestId("seat-state").getByText("Autopilot").waitFor();
    await page.close();
    await theatrum.stop();
  });

  await t.test(
    "the pause menu hands back and takes over, and the run's end opens a menu",
    async () => {
      writeFileSync(join(CONFIG_HOME, "yard.toml"), YARD);
      const { theatrum, page, button, ask } = await open("run", "yard.toml");
      const isControlled = (wanted: boolean) =>
        until(page, `is_controlled ${wanted}`, (it) => it.is_controlled === wanted);
      await simulationShown(page);
      await isControlled(true);
      await page
        .getByRole("region", { name: "Seat" })
        .getByRole("button", { name: "Menu" })
        .click();
      await button("Resume").waitFor();
      assert.equal(await button("Take the controls").count(), 0);
      await button("Hand back the controls").click();
      await isControlled(false);
      await page.keyboard.press("Escape");
      await button("Take the controls").click();
      await isControlled(true);

      await ask("commands", { command: "signal", name: "done" });
      await page.getByRole("heading", { name: "The run has ended" }).waitFor();
      await button("Start again").click();
      await comesTrue(page, "seatState.speed > 0 && seatState.dashboard?.is_controlled");
      await ask("commands", { command: "signal", name: "done" });
      await button("Debrief").click();
      await page.getByText("Nobody has fired.").waitFor();
      const views = await page.getByRole("main").boundingBox();
      const prompt = await page.getByRole("note", { name: "Prompt" }).boundingBox();
      assert.ok(views && prompt && prompt.y >= views.y + views.height, "The prompt hides the map.");
      await page.close();
      await theatrum.stop();
    },
  );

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
