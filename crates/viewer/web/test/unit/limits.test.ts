import assert from "node:assert/strict";
import { test } from "node:test";
import { footprints } from "../../src/bodies/map";
import { travelled } from "../../src/globe/space";
import { FigureLayer } from "../../src/renderer/figure-layer";
import { Overlay } from "../../src/renderer/globe/overlay";
import { PaintLayer } from "../../src/renderer/globe/paint-layer";
import { LabelLayer } from "../../src/renderer/label-layer";
import { TrailLayer } from "../../src/renderer/trail-layer";
import { Session } from "../../src/session";
import { Journal } from "../../src/state/journal";
import type { Mirror } from "../../src/state/mirror";
import type { Traits } from "../../src/stream/traits";
import { orderOfBattle } from "../../src/ui/order-of-battle";
import { advance, HELLO, truck } from "./fixtures";
import { CENTRE, globe } from "./globe-fixtures";

const around = (limit: number, measure) => [limit - 1, limit, limit + 1].map(measure);

function assertCapped(limit: number, shown: (count: number) => number) {
  assert.deepEqual(around(limit, shown), [limit - 1, limit, limit]);
}

/** Trucks in a square round the centre, so many metres apart. */
function park(mirror: Mirror, count: number, apart: number, traits: Traits = {}) {
  const keys = [...Array(count).keys()];
  const side = Math.ceil(Math.sqrt(count));
  const place = (key: number) => {
    const [north, east] = [Math.floor(key / side), key % side].map((n) => (n - side / 2) * apart);
    return travelled(travelled([...CENTRE, 0], 0, north), 90, east);
  };
  mirror.apply({ type: "added", objects: keys.map((key) => truck(key)) });
  mirror.apply({ type: "traits", objects: keys.map((key) => ({ key, ...traits })) });
  advance(
    mirror,
    keys.map((key) => ({ key, at: place(key) })),
  );
}

/** A map so large that nothing is left out for want of room. */
function mapOf(count: number, traits: Traits = {}, types: string[] = []) {
  const { mirror, map } = new Session();
  map.view.resize(5000, 5000);
  for (const type of types) if (!map.mode.shows(type)) map.mode.toggle(type);
  park(mirror, count, 100, traits);
  map.lookAt({ place: CENTRE, metresAcross: 4000 });
  return map;
}

test("the map names 150 objects, and none in a crowd of over 600", (context) => {
  const pen = { measureText: () => ({ width: 40 }) };
  Object.assign(globalThis, { document: { createElement: () => ({ getContext: () => pen }) } });
  context.after(() => Reflect.deleteProperty(globalThis, "document"));
  const named = (count: number) => {
    const map = mapOf(count, {}, ["label"]);
    const layer = new LabelLayer(map, undefined);
    layer.survey(undefined, map.inView(map.scene.symbols, 0, Infinity), 1);
    return layer.placed.length;
  };
  assertCapped(150, named);
  assert.deepEqual(around(600, named), [150, 150, 0]);
});

test("the map draws 400 tracks and 500 rings", () => {
  assertCapped(400, (count) => {
    const layer = new TrailLayer(mapOf(count, {}, ["track-history"]), {});
    layer.survey(undefined);
    return layer.chosen.length;
  });
  assertCapped(500, (count) => {
    const rings = [{ label: "gun", radius: 40, colour: "#102030" }];
    const map = mapOf(count, { rings }, ["range-ring"]);
    const layer = new FigureLayer(map, {});
    layer.survey(undefined, map.motion.restsAt);
    layer.update(map.motion.restsAt);
    return layer.captions.length;
  });
});

test("the map draws 5,000 shapes of bodies", () => {
  const box = { shape: "box", half: [20, 20, 20], at: [0, 0, 0], turn: [0, 0, 0, 1] };
  assertCapped(5000, (count) => {
    const map = mapOf(1, { body: { reach: 35, shapes: Array(count).fill(box) } });
    return footprints(map, map.motion.restsAt).length;
  });
});

test("the log shows 100 events, and the tree sorts 2,000 objects", () => {
  assertCapped(100, (count) => {
    const { mirror, elements } = new Session();
    const journal = new Journal(mirror, elements);
    mirror.logged.emit(Array.from({ length: count }, (_, time) => ({ event: "signal", time })));
    advance(mirror, []);
    return journal.latest().length;
  });
  const firstListed = (count: number) => {
    const { mirror, elements } = new Session();
    mirror.apply(HELLO);
    const keys = [...Array(count).keys()];
    mirror.apply({
      type: "added",
      objects: keys.map((key) => truck(key, { name: key ? "A" : "Z" })),
    });
    advance(
      mirror,
      keys.map((key) => ({ key })),
    );
    return orderOfBattle(elements, new Set())[1].object.name;
  };
  assert.deepEqual(around(2000, firstListed), ["A", "A", "Z"]);
});

test("the 3D scene takes 2,500 objects, and marks no more than 2,000 beyond it", () => {
  const stageOf = (count: number, range: number) => {
    const { mirror, director } = globe({}, { visual_radius: 5000 });
    park(mirror, count, 10);
    director.camera.range = range;
    for (let round = 0; round < 16; round++) director.compose(400, 300);
    return director.stage;
  };
  assertCapped(2500, (count) => stageOf(count, 100).bodies.size);
  // Past the limit, every second one is marked.
  assert.deepEqual(
    around(2000, (count) => stageOf(count, 9000).distant.length),
    [1999, 2000, 1001],
  );
});

test("the 3D view draws 500 symbols, 36 labels and 20,000 triangles of paint", () => {
  const drawn = (count: number) => {
    const { mirror, director, frame, pane } = globe();
    pane.useMode("test", { modelSet: "symbols-3d", shown: ["label"] });
    park(mirror, count, 100);
    Object.assign(director.camera, { range: 5000, pitch: -89 });
    for (let round = 0; round < 4; round++) frame();
    const counts = { symbols: 0, labels: 0 };
    const pen = {
      setFaint() {},
      blip() {},
      badge: (_, pixel) => ++counts.symbols && { ...pixel, radius: 5 },
      label: () => ++counts.labels,
      ghosts: { draw() {} },
    };
    new Overlay(pen, director.compose(5000, 5000), director).draw();
    return counts;
  };
  assertCapped(500, (count) => drawn(count).symbols);
  assertCapped(36, (count) => drawn(count).labels);
  assertCapped(20_000, (count) => {
    const triangle = [0, 120, 240].map((bearing) => travelled([...CENTRE, 0], bearing, 1));
    const picture = globe().frame();
    picture.paints.push({ colour: 0, polygons: Array(count).fill([triangle]) });
    const layer = new PaintLayer({});
    layer.update(picture);
    return layer.instances.geometry.instanceCount;
  });
});
