import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as settled } from "node:timers/promises";
import { boxOf } from "../../src/map/mercator";
import { type Tile, TileCache, tilesInView } from "../../src/map/tiles";
import { viewOf } from "./fixtures";

const name = ({ z, x, y }: Tile) => `${z}/${x}/${y}`;

function cacheOf(capacity: number, load = async (tile: Tile) => name(tile)) {
  const requested: string[] = [];
  const released: string[] = [];
  const source = {
    load(tile: Tile) {
      requested.push(name(tile));
      return load(tile);
    },
    release: (image: string) => released.push(image),
    changed() {},
  };
  const cache = new TileCache(source, capacity);
  const show = (...tiles: Tile[]) => cache.patches(tiles).map(({ image }) => image);
  return { cache, show, requested, released };
}

test("only tiles that touch the terrain are wanted", () => {
  const terrain = boxOf({ south: 1, west: 1, north: 2, east: 2 });
  assert.deepEqual(tilesInView(viewOf([0, 0], 5), terrain).map(name), ["5/16/15"]);
  assert.deepEqual(tilesInView(viewOf([0, 90], 5), terrain), []);
});

test("terrain across the date line is asked for by its usual tile numbers", () => {
  const terrain = boxOf({ south: 1, west: 179, north: 2, east: -179 });
  for (const longitude of [179.5, -179.5]) {
    const { show, requested } = cacheOf(10);
    show(...tilesInView(viewOf([0, longitude], 5), terrain));
    assert.deepEqual(requested.filter((tile) => tile.startsWith("5/")).sort(), [
      "5/0/15",
      "5/31/15",
    ]);
  }
});

test("no tile is deeper than the server's deepest", () => {
  const tiles = tilesInView(
    viewOf([1.5, 1.5], 23),
    boxOf({ south: 1, west: 1, north: 2, east: 2 }),
  );
  assert.deepEqual([...new Set(tiles.map(({ z }) => z))], [20]);
});

test("a parent stands in until its child arrives", async () => {
  const { show } = cacheOf(10);
  assert.deepEqual(show({ z: 5, x: 16, y: 15 }), []);
  await settled();
  assert.deepEqual(show({ z: 6, x: 33, y: 30 }), ["5/16/15"]);
  await settled();
  assert.deepEqual(show({ z: 6, x: 33, y: 30 }), ["6/33/30"]);
});

test("the cache is bounded, and keeps what is in use", async () => {
  const { show, requested, released } = cacheOf(8);
  const home = { z: 8, x: 0, y: 200 };
  for (let x = 0; x < 50; x++) {
    show(home, { z: 8, x, y: 0 });
    await settled();
  }
  assert.deepEqual(show(home), ["8/0/200"]);
  assert.equal(requested.length - released.length, 8);
  assert.ok(!released.includes("8/0/200"));
});

test("a tile that failed is asked for again, but not at once", async ({ mock }) => {
  mock.timers.enable({ apis: ["setTimeout"] });
  const { show, requested } = cacheOf(8, () => Promise.reject(new Error("no answer")));
  const world = { z: 0, x: 0, y: 0 };
  show(world);
  await settled();
  show(world);
  assert.equal(requested.length, 1);
  mock.timers.runAll();
  show(world);
  assert.equal(requested.length, 2);
});

test("a tile of the previous run is dropped when it arrives", async () => {
  const { cache, show, released } = cacheOf(8);
  show({ z: 0, x: 0, y: 0 });
  cache.clear();
  await settled();
  assert.deepEqual(released, ["0/0/0"]);
});
