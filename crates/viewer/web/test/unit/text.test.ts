import assert from "node:assert/strict";
import { test } from "node:test";
import { Session } from "../../src/session";
import {
  formatElapsed,
  formatFixed,
  formatPosition,
  scaleBar,
  scenarioTime,
} from "../../src/ui/format";
import { search } from "../../src/ui/search";
import { arrive, truck } from "./fixtures";

test("the clock runs over midnight, and elapsed time past a day", () => {
  assert.deepEqual(scenarioTime("2026-12-31T23:59:00Z", 61.5), {
    date: "2027-01-01",
    time: "00:00:01",
  });
  assert.equal(formatElapsed(90_061), "25:01:01");
  assert.equal(formatElapsed(2.9999999999), "00:00:03");
});

test("positions name their hemispheres, and zero has no sign", () => {
  assert.equal(formatPosition([-33.85678, 151.2153], 3), "33.857°S 151.215°E");
  assert.equal(formatFixed(-0.01, 1), "0.0");
});

test("the scale bar is the longest round distance that fits", () => {
  assert.deepEqual(scaleBar(50, 140), { text: "5 km", pixels: 100 });
  assert.deepEqual(scaleBar(0.01, 140), { text: "1 m", pixels: 100 });
});

test("a search needs every word, takes symbols literally, and sorts numbers as numbers", () => {
  const { mirror, elements } = new Session();
  arrive(mirror, [truck(10), truck(2), truck(3, { name: "Lead (A)", force: "opposing" })]);
  const names = (query: string) => search(elements.all(), query, 9).found.map(({ name }) => name);
  assert.deepEqual(names("FRIEND truck"), ["Truck 2", "Truck 10"]);
  assert.deepEqual(names("(a"), ["Lead (A)"]);
  assert.deepEqual(
    [search(elements.all(), "", 2).more, search(elements.all(), "", 3).more],
    [true, false],
  );
});
