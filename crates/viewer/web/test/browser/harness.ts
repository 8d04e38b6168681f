import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve as resolvePath } from "node:path";
import { createInterface } from "node:readline";
import { type Browser, chromium, type Page } from "playwright-core";

const BROWSER_FLAGS = [
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--use-angle=swiftshader",
  "--enable-unsafe-swiftshader",
];

/** Generous, because software rendering on a busy machine is slow. No test measures time. */
export const PATIENCE_MS = 90_000;

/** Stands for the user's configuration folder, so that no test reads or writes the real one. */
export const CONFIG_HOME = mkdtempSync(join(tmpdir(), "theatrum-config-"));
process.env.XDG_CONFIG_HOME = CONFIG_HOME;
process.on("exit", () => rmSync(CONFIG_HOME, { recursive: true, force: true }));

export interface Demo {
  address: string;
  stop(signal?: NodeJS.Signals): Promise<void>;
}

export function startDemo(port = "0"): Promise<Demo> {
  return startTheatrum(["demo"], undefined, port);
}

/** Runs the executable with a viewer, and waits until it says where that is. */
export function startTheatrum(args: string[], cwd?: string, port = "0"): Promise<Demo> {
  const program = process.env.THEATRUM_BIN;
  if (!program) throw new Error("Set THEATRUM_BIN to the path of the theatrum executable.");
  const child = spawn(resolvePath(program), [...args, "--port", port, "--no-open"], {
    cwd,
    stdio: ["ignore", "ignore", "pipe"],
    timeout: 10 * PATIENCE_MS,
  });
  return new Promise((resolve, reject) => {
    const lines: string[] = [];
    createInterface({ input: child.stderr }).on("line", (line) => {
      lines.push(line);
      const address = /Viewer: (http:\/\/127\.0\.0\.1:\d+\/)/.exec(line)?.[1];
      if (address) resolve({ address, stop: (signal) => stop(child, signal) });
    });
    child.on("error", reject);
    child.on("close", () => reject(new Error(`Theatrum gave no address:\n${lines.join("\n")}`)));
  });
}

async function stop(child: ChildProcess, signal?: NodeJS.Signals): Promise<void> {
  if (child.exitCode !== null || child.signalCode !== null) return;
  child.kill(signal);
  await once(child, "exit");
}

export function launchBrowser(): Promise<Browser> {
  const folders = process.env.PATH?.split(delimiter) ?? [];
  const executablePath =
    process.env.CHROMIUM ||
    ["chromium", "chromium-browser", "google-chrome"]
      .flatMap((name) => folders.map((folder) => join(folder, name)))
      .find((path) => existsSync(path));
  if (!executablePath) throw new Error("Install Chromium, or set CHROMIUM to its path.");
  // The sandbox cannot run as root.
  const chromiumSandbox = process.getuid?.() !== 0;
  return chromium.launch({ executablePath, chromiumSandbox, args: BROWSER_FLAGS });
}

/** A page that collects its uncaught errors in `errors`, and has begun to show the run. */
export async function openViewer(
  browser: Browser,
  address: string,
  errors: Error[],
  initScript = "",
): Promise<Page> {
  const page = await browser.newPage({ viewport: { width: 960, height: 560 } });
  page.setDefaultTimeout(PATIENCE_MS);
  page.on("pageerror", (error) => errors.push(error));
  await page.addInitScript(initScript);
  await page.goto(address);
  await simulationShown(page);
  return page;
}

/** Waits until the logo screen has made way for a run. */
export async function simulationShown(page: Page): Promise<void> {
  await page.getByTestId("run-state").waitFor({ state: "attached" });
  await page.locator(".front").waitFor({ state: "detached" });
}

/** Looks again and again until `look` gives something. */
export async function eventually<T>(
  what: string,
  look: () => Promise<T | undefined | false>,
): Promise<T> {
  const deadline = Date.now() + PATIENCE_MS;
  while (Date.now() < deadline) {
    const found = await look();
    if (found !== undefined && found !== false) return found;
  }
  throw new Error(`Never saw ${what}.`);
}

/**
 * The pixels of the WebGL picture that have MIL-STD-2525's friendly fill, which nothing but a symbol
 * has. Each is `y * width + x` in the page.
 */
export async function friendlyPixels(page: Page): Promise<Set<number>> {
  const style = "body * { visibility: hidden } .map canvas:first-child { visibility: visible }";
  const picture = await page.screenshot({ style });
  const indices = await page.evaluate(async (base64) => {
    const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
    const image = await createImageBitmap(new Blob([bytes]));
    const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
    if (!context) throw new Error("no 2D canvas");
    context.drawImage(image, 0, 0);
    const pixels = new Uint32Array(
      context.getImageData(0, 0, image.width, image.height).data.buffer,
    );
    // rgb(128, 224, 255), opaque, read as one little-endian word.
    return [...pixels.keys()].filter((index) => pixels[index] === 0xffffe080);
  }, picture.toString("base64"));
  return new Set(indices);
}
