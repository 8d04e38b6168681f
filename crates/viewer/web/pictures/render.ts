// Renders the logo screen's pictures from the scenes beside this file, and the cockpit for the docs.
// Names as arguments choose some of them.

import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import type { Browser, Page } from "playwright-core";
import { eventually, launchBrowser, openViewer, startTheatrum } from "../test/browser/harness";

interface Shot {
  scenario: string;
  file: string;
  frame: number;
  width: number;
  /** Otherwise only the scene is drawn, as the scenario's player sees it. */
  hasDisplay?: boolean;
}

const near = (path: string) => fileURLToPath(new URL(path, import.meta.url));
const scene = (name: string): Shot => ({
  scenario: near(`${name}.toml`),
  file: near(`../../../server/src/screens/pictures/${name}.jpg`),
  frame: 3,
  width: 1600,
});
const SHOTS: Record<string, Shot> = {
  ...Object.fromEntries(["jets", "valley", "port", "bay"].map((name) => [name, scene(name)])),
  cockpit: {
    scenario: near("cockpit.toml"),
    file: near("../../../../docs/images/cockpit.jpg"),
    frame: 30,
    width: 1280,
    hasDisplay: true,
  },
};
const SHAPE = 9 / 16;
/** Software WebGL does not smooth edges, so a scene is drawn larger and then shrunk. */
const OVERSIZE = 1.6;
const MOST_BYTES = 110_000;
const SCENE_ONLY =
  "body * { visibility: hidden } .globe canvas:first-child { visibility: visible }";

async function render(browser: Browser, shot: Shot): Promise<void> {
  const theatrum = await startTheatrum(["run", shot.scenario, "--speed", "0.001"]);
  const command = async (body: object) => {
    const options = { method: "POST", body: JSON.stringify(body) };
    return (await fetch(`${theatrum.address}api/v1/commands`, options)).json();
  };
  try {
    const { frame } = await command({ command: "pause" });
    await command({ command: "step", frames: shot.frame - frame });
    const page = await openViewer(browser, theatrum.address, []);
    await page.getByTestId("seat-state").waitFor({ state: "attached" });
    const width = shot.hasDisplay ? shot.width : shot.width * OVERSIZE;
    await page.setViewportSize({ width, height: width * SHAPE });
    await settled(page, width);
    const style = shot.hasDisplay ? ".seat-bar .warning { display: none }" : SCENE_ONLY;
    writeFileSync(shot.file, await shrink(page, await page.screenshot({ style }), shot.width));
    await page.close();
  } finally {
    await theatrum.stop();
  }
}

async function settled(page: Page, width: number): Promise<void> {
  const drawn = page.locator(`.globe[data-ready="true"] canvas[width="${width}"]`).first();
  // `data-ready` tells of the last finished frame, which may be of the size before.
  for (let looks = 0; looks < 3; looks++) {
    await page.waitForTimeout(2000);
    await eventually("the whole picture", () => drawn.isVisible());
  }
}

/** The best JPEG that is small enough. */
async function shrink(page: Page, png: Buffer, width: number): Promise<Buffer> {
  const bytes = await page.evaluate(
    async ({ base64, width, height, most }) => {
      const source = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
      const size = { resizeWidth: width, resizeHeight: height, resizeQuality: "high" } as const;
      const canvas = new OffscreenCanvas(width, height);
      canvas.getContext("2d")?.drawImage(await createImageBitmap(new Blob([source]), size), 0, 0);
      for (let quality = 0.92; ; quality -= 0.03) {
        const jpeg = await canvas.convertToBlob({ type: "image/jpeg", quality });
        if (jpeg.size <= most || quality < 0.4)
          return [...new Uint8Array(await jpeg.arrayBuffer())];
      }
    },
    { base64: png.toString("base64"), width, height: width * SHAPE, most: MOST_BYTES },
  );
  return Buffer.from(bytes);
}

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SHOTS);
const browser = await launchBrowser();
try {
  for (const name of names) {
    const shot = SHOTS[name];
    if (!shot) throw new Error(`There is no picture "${name}". Choose from ${Object.keys(SHOTS)}.`);
    await render(browser, shot);
    console.log(shot.file);
  }
} finally {
  await browser.close();
}
