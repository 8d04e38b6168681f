import assert from "node:assert/strict";
import { createSocket } from "node:dgram";
import { after, afterEach, before, describe, test } from "node:test";
import type { Browser, Page } from "playwright-core";
import {
  type Demo,
  eventually,
  friendlyPixels,
  launchBrowser,
  openViewer,
  startTheatrum,
} from "./harness";
import { aggregateState, comment, emission, entityState } from "./pdus";

/** As much markup as an entity marking's 11 characters hold. */
const MARKING = "<img src=x>";
const MARKUP = "<img onerror=x>";
const HEARTBEAT_MS = 200;

describe("DIS traffic in a browser", () => {
  const socket = createSocket("udp4");
  const errors: Error[] = [];
  let browser: Browser;
  let viewer: Demo;
  let page: Page;
  let heartbeat: ReturnType<typeof setInterval>;
  /** Sent again and again, beside the entity's state. */
  let traffic: Buffer[] = [];

  before(async () => {
    viewer = await startTheatrum(["view", "--dis-listen", "127.0.0.1:0"]);
    const [{ listen }] = await (await fetch(`${viewer.address}api/v1/network`)).json();
    const port = Number(listen.split(":")[1]);
    heartbeat = setInterval(() => {
      for (const pdu of [entityState(MARKING), ...traffic]) socket.send(pdu, port, "127.0.0.1");
    }, HEARTBEAT_MS);
    browser = await launchBrowser();
    page = await openViewer(browser, viewer.address, errors);
    await page.getByRole("region", { name: "Objects" }).getByText(MARKING).waitFor();
  });

  afterEach(() => assert.deepEqual(errors, []));

  after(async () => {
    clearInterval(heartbeat);
    socket.close();
    await browser?.close();
    await viewer?.stop();
  });

  test("a beam appears, changes and ends", async () => {
    await page.keyboard.press("f");
    await page.keyboard.press("b");
    const map = await page.locator(".map").boundingBox();
    assert.ok(map);
    const patch = (right: number) =>
      page.screenshot({
        clip: { x: map.x + map.width / 2 + right, y: map.y + map.height / 2, width: 8, height: 8 },
      });
    await eventually("the tank", async () => (await friendlyPixels(page)).size > 0);
    await page.locator(".map[aria-busy=false]").waitFor();
    const [west, east] = [await patch(-220), await patch(220)];
    const expectTinted = (sides: string) =>
      eventually(`a tint to the ${sides || "neither"} side`, async () => {
        const tinted = [
          !west.equals(await patch(-220)) && "west",
          !east.equals(await patch(220)) && "east",
        ];
        return tinted.filter(Boolean).join() === sides;
      });

    traffic = [emission(90)];
    await expectTinted("east");
    traffic = [emission(-90)];
    await expectTinted("west");
    traffic = [emission(-90, false)];
    await expectTinted("");
  });

  test("the network panel shows the sender, another exercise and a rejection", async () => {
    traffic = [entityState("Other", 9), entityState("Cut").subarray(0, 100)];
    await page.getByRole("button", { name: /^Network: DIS/ }).click();
    await page.getByRole("table", { name: "Senders" }).getByText("7:42").waitFor();
    await page
      .getByRole("table", { name: "Other exercises" })
      .getByRole("cell", { name: "9", exact: true })
      .first()
      .waitFor();
    await page.getByText("truncated").first().waitFor();
  });

  test("rewinding says why it cannot be done", async () => {
    await page.keyboard.press("[");
    await page.getByRole("alert").getByText("A connection is open").waitFor();
    await page.getByRole("alert").getByRole("button", { name: "Close" }).click();
  });

  test("markup from the network stays text", async () => {
    traffic = [comment(MARKUP)];
    await page.getByRole("region", { name: "Objects" }).getByText(MARKING).click();
    assert.equal(
      await page
        .getByRole("complementary", { name: "Inspector" })
        .getByRole("heading")
        .first()
        .textContent(),
      MARKING,
    );
    await page.getByRole("region", { name: "Events" }).getByText(MARKUP).first().waitFor();
    traffic = [aggregateState(MARKUP)];
    await page.getByRole("region", { name: "Objects" }).getByText(MARKUP).waitFor();
    assert.equal(await page.locator("img[src=x], img[onerror]").count(), 0);
  });
});
