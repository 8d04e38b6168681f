import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import type { WebSocketRoute } from "playwright-core";
import type { Progress, ScreenState } from "../../src/screens/api";
import { CONFIG_HOME, launchBrowser, PATIENCE_MS, startTheatrum } from "./harness";

const PIXEL = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==",
  "base64",
);

function loading(progress: Omit<Progress, "stages">): string {
  const state: ScreenState = {
    screen: "loading",
    session: 0,
    title: "Raid",
    progress: { stages: ["terrain", "statics"], ...progress },
    is_cancelled: false,
    faults: [],
    notes: [],
    is_last: false,
  };
  return JSON.stringify(state);
}

test("the logo screen shows progress, over the folder's pictures in turn", async (context) => {
  const folder = join(CONFIG_HOME, "theatrum", "pictures");
  mkdirSync(folder, { recursive: true });
  for (const [name, bytes] of Object.entries({ a: PIXEL, b: "broken", c: PIXEL }))
    writeFileSync(join(folder, `${name}.png`), bytes);
  const engine = await startTheatrum([], CONFIG_HOME);
  context.after(() => engine.stop());
  const browser = await launchBrowser();
  context.after(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 640, height: 400 } });
  page.setDefaultTimeout(PATIENCE_MS);

  // A real load is over too soon to be watched.
  let connect: (socket: WebSocketRoute) => void = () => {};
  const connected = new Promise<WebSocketRoute>((resolve) => {
    connect = resolve;
  });
  await page.routeWebSocket(/screen\/stream/, (socket) => connect(socket));
  await page.goto(engine.address);
  const socket = await connected;
  for (const [progress, text, value] of [
    [{ stage: "terrain", done: 0, total: 0 }, "Loading terrain…", "0"],
    [{ stage: "statics", done: 1, total: 4 }, "Loading statics: 1 of 4", "1.25"],
  ] as const) {
    socket.send(loading(progress));
    await page.getByText(text).waitFor();
    assert.equal(await page.getByRole("progressbar").getAttribute("aria-valuenow"), value);
  }
  assert.equal(await page.locator(".logo-screen h2").textContent(), "Raid");

  // The broken one is passed over, and the first comes again after the last.
  for (const [under, over] of [
    [0, 2],
    [2, 0],
  ]) {
    const pair = `.backdrop img[src$="/${under}"] + img[src$="/${over}"]`;
    await page.locator(pair).waitFor({ state: "attached" });
  }
});
