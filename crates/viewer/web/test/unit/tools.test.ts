import assert from "node:assert/strict";
import { test } from "node:test";
import { measure, travel } from "../../src/map/geodesy";
import { landPolygons } from "../../src/map/land";
import { legsOf, MapTools } from "../../src/map/tools";
import type { LatLon } from "../../src/stream/protocol";
import type { Sight } from "../../src/stream/views";
import { formatDistance, formatMgrs } from "../../src/ui/format";
import { assertNear } from "./fixtures";

test("the ruler gives WGS 84's lengths, and adds up its legs", () => {
  const legs = legsOf([
    [0, 179.5],
    [0, -179.5],
    [90, -179.5],
  ]);
  // A degree of the equator, and a quarter of a meridian.
  assertNear(legs[0]?.metres, 111_319.49, 0.1);
  assertNear(legs[0]?.bearing, 90, 1e-9);
  assertNear(legs[1]?.total, 111_319.49 + 10_001_965.73, 15);
  assert.deepEqual(measure([5, 5], [5, 5]), { metres: 0, bearing: 0 });
});

test("travelling and measuring agree", () => {
  for (const bearing of [10, 45, 200, 300]) {
    const there = measure([-33, 151], travel([-33, 151], bearing, 20_000));
    assertNear(there.metres, 20_000, 1);
    assertNear(there.bearing, bearing, 0.01);
  }
});

test("the fan covers the stretches that are seen from the latest eye", async () => {
  const answers: ((sight: Sight) => void)[] = [];
  const tools = new MapTools(() => new Promise((resolve) => answers.push(resolve)));
  tools.toggle("sight");
  const clicks = [tools.click([1, 1]), tools.click([2, 2])];
  answers[1]?.({ bearings: 4, rays: [[], [0, 5000], [], []] });
  answers[0]?.({ bearings: 4, rays: [[], [], [], []] });
  await Promise.all(clicks);
  assert.equal(tools.fan?.share, 0.25);
  const corners = tools.fan.patches.flat().map((corner) => measure([2, 2], corner));
  assertNear(corners[1]?.bearing, 45, 0.01);
  assertNear(corners[2]?.bearing, 135, 0.01);
  assertNear(corners[2]?.metres, 5000, 1);
});

test("a refused line of sight gives its cause", async () => {
  const tools = new MapTools(() => Promise.reject(new Error("too far")));
  tools.toggle("sight");
  await tools.click([1, 1]);
  assert.deepEqual([tools.fan, tools.fault], [undefined, "too far"]);
});

test("the land outlines tell land from sea, at the date line and the pole too", () => {
  const holds = (rings: LatLon[][], y: number, x: number) =>
    rings.flatMap((ring) =>
      ring.filter(([y1, x1], index) => {
        const [y0, x0] = ring[index - 1] ?? [y1, x1];
        return y0 > y !== y1 > y && x < x0 + ((y - y0) / (y1 - y0)) * (x1 - x0);
      }),
    ).length %
      2 ===
    1;
  const isLand = ([lat, lon]: LatLon) =>
    landPolygons().some((rings) => [-360, 0, 360].some((turn) => holds(rings, lat, lon + turn)));
  const land: LatLon[] = [
    [48.9, 2.3],
    [67, -177],
    [67, 178],
    [-84, 10],
    [-25, 135],
  ];
  const sea: LatLon[] = [
    [31, -40],
    [42, 51],
    [67, 0],
    [-60, 10],
    [-16.5, 0],
  ];
  assert.deepEqual([land.filter((place) => !isLand(place)), sea.filter(isLand)], [[], []]);
});

test("distances and grid references are written for reading", () => {
  assert.deepEqual([3.21, 999.7, 12_345].map(formatDistance), ["3.2 m", "1.00 km", "12.3 km"]);
  assert.equal(formatMgrs("32TLP5487637205"), "32T LP 54876 37205");
});
