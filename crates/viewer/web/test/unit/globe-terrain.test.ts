import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as nextTurn } from "node:timers/promises";
import {
  add,
  cross,
  distance,
  dot,
  geodetic,
  subtract,
  unit,
  type Vec,
} from "../../src/globe/space";
import { faultInTemplate, Imagery } from "../../src/globe/terrain/imagery";
import { MOST_TILES } from "../../src/globe/terrain/terrain";
import { boundsOf, POSTS, type Tile } from "../../src/globe/terrain/tile";
import { meshOf, tileIndices } from "../../src/globe/terrain/tile-mesh";
import { assertNear, truck } from "./fixtures";
import { CENTRE, globe, hills, serveHills } from "./globe-fixtures";

const holds = ({ bounds }: Tile, [latitude = 0, longitude = 0]: readonly number[]) =>
  latitude >= bounds.south &&
  latitude < bounds.north &&
  longitude >= bounds.west &&
  longitude < bounds.east;

function vertices(tile: Tile): (index: number) => Vec {
  const { positions } = meshOf(tile);
  return (index) =>
    add(tile.centre, [...positions.slice(3 * index, 3 * index + 3)] as [number, number, number]);
}

test("tiles are fine near the eye and coarse far off, and cover the view once", async () => {
  const { director, view, settle } = globe({ fetchHeights: serveHills });
  Object.assign(director.camera, { pitch: -20, range: 600 });
  const { tiles } = await settle();
  assert.ok(tiles.length < 100, `${tiles.length} tiles`);
  assert.ok((tiles[0]?.level ?? 0) >= 14 && (tiles.at(-1)?.level ?? 99) <= 9);
  for (let y = 40; y < 300; y += 37) {
    for (let x = 0; x <= 400; x += 50) {
      const place = view.placeAt({ x, y });
      assert.ok(place);
      assert.equal(tiles.filter((tile) => holds(tile, place)).length, 1);
    }
  }
});

test("skirts hang below the edges of coarser and finer neighbours, so no crack shows", async () => {
  const { director, settle } = globe({ fetchHeights: serveHills });
  Object.assign(director.camera, { pitch: -20, range: 600 });
  const { tiles, terrain } = await settle();
  let steps = 0;
  for (const tile of tiles.slice(0, 16)) {
    const vertex = vertices(tile);
    for (let column = 2; column < POSTS - 2; column++) {
      const [latitude, longitude, hem] = geodetic(vertex(column));
      const beyond = terrain.heightAt(latitude + 1e-7, longitude);
      if (!tiles.some((other) => holds(other, [latitude + 1e-7, longitude]))) continue;
      if (Math.abs(beyond - geodetic(vertex(POSTS + column))[2]) > 0.1) steps++;
      assert.ok(hem < beyond);
    }
  }
  assert.ok(steps > 0, "no edge had a step to hide");
});

test("memory stays bounded however far the camera travels", async () => {
  let fetched = 0;
  const { director, settle } = globe({
    fetchHeights: (...tile) => {
      fetched++;
      return serveHills(...tile);
    },
  });
  const count = (tile?: Tile): number =>
    tile ? tile.children.reduce((sum, child) => sum + count(child), 1) : 0;
  for (let leg = 0; fetched < 1.5 * MOST_TILES; leg++) {
    director.camera.shiftTo([20 + leg * 3, leg * 17, 0]);
    await settle();
    assert.ok(director.terrain.roots.reduce((sum, root) => sum + count(root), 0) <= MOST_TILES);
  }
});

test("a vehicle sits on the drawn triangles at every level of detail", async () => {
  const { director, settle, add } = globe({ fetchHeights: serveHills }, { visual_radius: 1e7 });
  const at = [CENTRE[0] + 0.000123, CENTRE[1] + 0.000456] as const;
  add(truck(1, { clamped: true }), { at, altitude: hills(...at), heading: 40 });
  const indices = tileIndices(1);
  const heights = new Set<number>();
  for (const range of [60, 2000, 20_000, 80_000]) {
    Object.assign(director.camera, { pitch: -70, range });
    const picture = await settle();
    const [tile, body] = [picture.tiles.find((each) => holds(each, at)), picture.bodyOf("id-1")];
    assert.ok(tile && body);
    const vertex = vertices(tile);
    const { origin, z: up } = body.pose;
    const gaps = [];
    for (let first = 0; first < indices.length; first += 3) {
      const [a, b, c] = [...indices.slice(first, first + 3)].map(vertex) as [Vec, Vec, Vec];
      const normal = unit(cross(subtract(b, a), subtract(c, a)));
      const isInside = (from: Vec, to: Vec) =>
        dot(cross(subtract(to, from), subtract(origin, from)), normal) > 0;
      if (isInside(a, b) && isInside(b, c) && isInside(c, a) && dot(normal, up) > 0.99) {
        gaps.push(Math.abs(dot(subtract(origin, a), normal)));
      }
    }
    // A triangle is flat where the Earth is not, which leaves far less than a pixel.
    assertNear(Math.min(...gaps), 0, 0.01 + distance(origin, picture.view.eye) * 1e-5);
    heights.add(Math.round(body.place[2]));
  }
  assert.ok(heights.size > 1, "every level had the same ground");
});

test("broken heights give a warning, and are asked for again later", async () => {
  let isBroken = true;
  const { frame, settle, warnings, director } = globe({
    fetchHeights: async (...tile) => (isBroken ? new ArrayBuffer(7) : serveHills(...tile)),
  });
  assert.ok(frame().tiles.length > 0);
  await nextTurn();
  assert.match([...warnings].join(), /has 7 bytes/);
  isBroken = false;
  await settle();
  assertNear(director.terrain.heightAt(...CENTRE), hills(...CENTRE), 0.1);
});

test("imagery asks for the Mercator tiles over a tile, and makes do with coarser ones", async () => {
  const asked: string[] = [];
  const imagery = new Imagery("http://127.0.0.1/{z}/{x}/{y}.png", async (address) => {
    asked.push(new URL(address).pathname);
    if (!address.includes("/3/")) throw new Error("404");
    return address;
  });
  // From 0 to 22.5 degrees, both north and east.
  const over = () => imagery.over(boundsOf(3, 8, 3), 3).map(({ level, x, y }) => [level, x, y]);
  assert.deepEqual(over(), []);
  assert.deepEqual(
    asked,
    [13, 14, 15].flatMap((y) => [`/5/16/${y}.png`, `/5/17/${y}.png`]),
  );
  for (let round = 0; round < 3; round++) {
    await nextTurn();
    over();
  }
  assert.deepEqual(over(), [[3, 4, 3]]);
  assert.equal(new Set(asked).size, asked.length);
});

test("a faulty imagery address is explained", () => {
  assert.equal(faultInTemplate("https://tiles.example/{z}/{x}/{y}.png"), undefined);
  assert.match(faultInTemplate("https://tiles.example/{z}/{x}.png") ?? "", /lacks \{y\}/);
  assert.match(faultInTemplate("tiles/{z}/{x}/{y}") ?? "", /must begin with/);
});
