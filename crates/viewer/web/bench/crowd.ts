// Measures the page's main thread and the stream while the map shows a moving crowd.
// First with the engine's own stream, and then with the engine paused and its fullest frame played
// again and again, as fast as the server would ever send it: the worst case, on any engine.
// Usage: THEATRUM_BIN=path/to/theatrum npm run bench -- [entities] [seconds]

import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Page } from "playwright-core";
import { launchBrowser, simulationShown, startTheatrum } from "../test/browser/harness";

const [entities = 100_000, seconds = 20] = process.argv.slice(2).map(Number);
const SPACING_METRES = 100;
const LOADING_PATIENCE_MS = 600_000;
const STREAM_LIMIT_BYTES_A_SECOND = 4e6;
const WARM_UP_MS = 5000;

// Software WebGL takes seconds to draw the crowd, which would leave no frames to measure. So the
// instanced draw calls are dropped. They cost the main thread nothing, and all uploads still happen.
const PROBE = `
  WebGL2RenderingContext.prototype.drawElementsInstanced = () => {};
  globalThis.probe = { bytes: 0, records: 0, updates: 0, frames: [] };
  let busy = 0;
  let fullest = new ArrayBuffer(0);
  let deliver;
  globalThis.replay = () => {
    const [header, words] = [new DataView(fullest), new Int32Array(fullest)];
    setInterval(() => {
      header.setFloat64(8, header.getFloat64(8, true) + 1, true);
      // Every latitude, by 10 m.
      for (let word = 9; word < words.length; word += 8) words[word] += 900;
      deliver({ data: fullest.slice() });
    }, (1000 * fullest.byteLength) / ${STREAM_LIMIT_BYTES_A_SECOND});
  };
  const timed = (work) => (given) => {
    const start = performance.now();
    work(given);
    busy += performance.now() - start;
  };
  const nextFrame = requestAnimationFrame;
  globalThis.requestAnimationFrame = (draw) => nextFrame(timed(draw));
  const { set } = Object.getOwnPropertyDescriptor(WebSocket.prototype, "onmessage");
  Object.defineProperty(WebSocket.prototype, "onmessage", {
    set(receive) {
      const hear = timed((event) => {
        const { byteLength, length } = event.data;
        probe.bytes += byteLength ?? length;
        if (byteLength) probe.records += byteLength / 32 - 1;
        if (byteLength) probe.updates++;
        // Of the page's sockets, only the stream has binary messages.
        if (byteLength >= fullest.byteLength) [fullest, deliver] = [event.data, hear];
        receive(event);
      });
      set.call(this, hear);
    },
  });
  nextFrame(function count() {
    probe.frames.push(busy);
    busy = 0;
    nextFrame(count);
  });`;

interface Probe {
  bytes: number;
  records: number;
  updates: number;
  /** For each frame, the milliseconds spent on drawing and on messages. */
  frames: number[];
}

function scenario(): string {
  const side = Math.ceil(Math.sqrt(entities));
  const metres = (index: number) => (index - side / 2) * SPACING_METRES;
  const trucks = Array.from(
    { length: entities },
    (_, n) => `
[[entity]]
type = "sim:vehicles.ground.truck"
force = "friendly"
at = { east = ${metres(n % side)}, north = ${metres(Math.floor(n / side))} }
heading = ${(n * 37) % 360}
speed = 10`,
  );
  return `format = 1\nrate = 5\nterrain = { engine = "flat" }${trucks.join("")}`;
}

async function measure(page: Page, title: string): Promise<void> {
  await sleep(WARM_UP_MS);

  const devTools = await page.context().newCDPSession(page);
  await devTools.send("Performance.enable", { timeDomain: "threadTicks" });
  const metric = async (wanted: string) => {
    const { metrics } = await devTools.send("Performance.getMetrics");
    return metrics.find(({ name }) => name === wanted)?.value ?? Number.NaN;
  };
  const taskSecondsBefore = await metric("TaskDuration");
  await page.evaluate("probe = { bytes: 0, records: 0, updates: 0, frames: [] }");
  const start = performance.now();
  await sleep(seconds * 1000);
  const { bytes, records, updates, frames } = await page.evaluate<Probe>("probe");
  const elapsed = (performance.now() - start) / 1000;
  const taskSeconds = (await metric("TaskDuration")) - taskSecondsBefore;

  await devTools.send("HeapProfiler.collectGarbage");
  if (updates === 0 || frames.every((busy) => busy === 0))
    throw new Error(`${title}: the page took in nothing, so there is nothing to measure`);
  frames.sort((a, b) => a - b);
  const percentile = (share: number) =>
    frames[Math.floor(share * (frames.length - 1))] ?? Number.NaN;
  const figures = {
    "moving symbols": entities,
    "frames a second": frames.length / elapsed,
    "main thread's CPU time a frame, ms": (1000 * taskSeconds) / frames.length,
    "drawing and messages, median ms": percentile(0.5),
    "drawing and messages, 95th percentile ms": percentile(0.95),
    "drawing and messages, 99th percentile ms": percentile(0.99),
    "drawing and messages, longest ms": percentile(1),
    "stream, MB/s": bytes / elapsed / 1e6,
    "stream, frames a second": updates / elapsed,
    "stream, records a second": records / elapsed,
    "heap, MB": (await metric("JSHeapUsedSize")) / 1e6,
  };
  console.log(title);
  for (const [name, value] of Object.entries(figures))
    console.log(`  ${name}: ${Number(value.toFixed(2))}`);
}

const folder = await mkdtemp(join(tmpdir(), "theatrum-crowd-"));
await writeFile(join(folder, "crowd.toml"), scenario());
const engine = await startTheatrum(["run", "crowd.toml", "--threads", "1"], folder);
const browser = await launchBrowser();
try {
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  page.setDefaultTimeout(LOADING_PATIENCE_MS);
  await page.addInitScript(PROBE);
  await page.goto(engine.address);
  await simulationShown(page);
  await page.locator(".group", { hasText: entities.toLocaleString("en") }).waitFor();
  await page.keyboard.press("f");
  await measure(page, "The engine's stream");
  await page.getByRole("button", { name: "Pause" }).click();
  await page.getByTestId("run-state").getByText("paused").waitFor();
  await page.evaluate("replay()");
  await measure(page, "At the stream's limit");
} finally {
  await browser.close();
  await engine.stop();
  await rm(folder, { recursive: true });
}
