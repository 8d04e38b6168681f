import assert from "node:assert/strict";
import { test } from "node:test";
import { type ElementDefinition, findDefinition } from "../../src/elements/definitions";
import { Mode, Observer } from "../../src/elements/observers";
import { Session } from "../../src/session";
import { advance, arrive, assertNear, HELLO, truck } from "./fixtures";

const FIFTY = Array.from({ length: 50 }, (_, key) => truck(key));

function world() {
  const { mirror, observers, elements, activePane } = new Session();
  return { mirror, observers, elements, mode: activePane.mode, scene: activePane.scene };
}

test("an element can be found, with its visuals, by the time that it is announced", () => {
  const { mirror, elements, scene } = world();
  const seen: unknown[] = [];
  elements.created.listen(({ id }) =>
    seen.push(elements.get(id)?.object.name, scene.symbols.items.length),
  );
  arrive(mirror, [truck(7)]);
  assert.deepEqual(seen, ["Truck 7", 1]);
});

test("toggling track history with 50 entities gives 0, 50, 0", () => {
  const { mirror, mode, scene } = world();
  arrive(mirror, FIFTY);
  assert.equal(scene.trails.items.length, 0);
  mode.toggle("track-history");
  assert.equal(scene.trails.items.length, 50);
  mode.toggle("track-history");
  assert.equal(scene.trails.items.length, 0);
  assert.equal(scene.symbols.items.length, 50);
});

test("later arrivals and new connections start from the current settings", () => {
  const { mirror, mode, scene } = world();
  mode.toggle("track-history");
  mode.toggle("velocity-vector");
  arrive(mirror, FIFTY);
  assert.deepEqual([scene.trails.items.length, scene.leaders.items.length], [50, 0]);
  mirror.apply(HELLO);
  arrive(mirror, [truck(1)]);
  assert.deepEqual([scene.trails.items.length, scene.leaders.items.length], [1, 0]);
});

test("a create-always type stays built while nobody shows it", () => {
  const { mirror, mode, scene } = world();
  mode.toggle("label");
  arrive(mirror, FIFTY);
  assert.equal(scene.labels.items.length, 50);
  assert.equal(mode.shows(scene.labels.items[0]?.visualType), false);
});

test("a type is built while any observer of that model set shows it", () => {
  const { mirror, observers, mode, scene } = world();
  arrive(mirror, FIFTY);
  observers.add(new Observer(new Mode({ modelSet: "another", shown: ["track-history"] })));
  assert.equal(scene.trails.items.length, 0);
  observers.add(new Observer(new Mode({ modelSet: mode.modelSet, shown: ["track-history"] })));
  assert.deepEqual([scene.trails.items.length, scene.leaders.items.length], [50, 50]);
});

test("a removed object takes its own drawables with it, and no others", () => {
  const { mirror, mode, elements, scene } = world();
  mode.toggle("track-history");
  arrive(mirror, [truck(0), truck(1), truck(2), truck(3)]);
  mirror.apply({ type: "removed", keys: [0, 3] });
  assert.equal(elements.get("id-0"), undefined);
  for (const list of [scene.symbols, scene.leaders, scene.labels, scene.trails]) {
    assert.deepEqual(list.items.map(({ slot }) => slot).sort(), [1, 2]);
    assert.deepEqual(
      list.slots,
      list.items.map(({ slot }) => slot),
    );
  }
});

test("each kind of object gets its own visualizers", () => {
  const { mirror, scene } = world();
  const points: [number, number][] = [
    [0, 0],
    [1, 1],
    [0, 2],
  ];
  arrive(mirror, [
    truck(0, { kind: "waypoint" }),
    truck(1, { kind: "route", points }),
    truck(2, { kind: "area", points, holes: [points] }),
  ]);
  assert.deepEqual([scene.pins.items.length, scene.symbols.items.length], [1, 0]);
  assert.deepEqual(
    scene.shapes.items.map(({ closed, rings }) => [closed, rings.length]),
    [
      [false, 1],
      [true, 2],
    ],
  );
});

test("a unit is a named symbol, a marker is a dot, and an unknown kind is not drawn", () => {
  const { mirror, mode, elements, scene } = world();
  mode.toggle("track-history");
  arrive(
    mirror,
    ["unit", "marker", "cloud"].map((kind, key) => truck(key, { kind })),
  );
  const { symbols, labels, dots, captions, trails } = scene;
  assert.deepEqual(
    [symbols, labels, dots, captions, trails].map(({ slots }) => slots),
    [[0], [0], [1], [], []],
  );
  assert.equal(elements.count, 3);
});

test("an element is found by its name until it is removed", () => {
  const { mirror, elements } = world();
  arrive(mirror, [truck(0)]);
  assert.equal(elements.named("Truck 0")?.id, "id-0");
  mirror.apply({ type: "removed", keys: [0] });
  assert.equal(elements.named("Truck 0"), undefined);
});

test("the most specific matching pattern chooses the definition", () => {
  const patterns = [undefined, "1:2:-1:1:-1:-1:-1", "1:2:-1:-1:-1:-1:-1"];
  const definitions = patterns.map((type) => ({ kind: "entity", type, modelSets: { map: [] } }));
  const find = (kind: string, type: string) => findDefinition(definitions, { kind, type }, "map");
  assert.equal(find("entity", "1:1:0:1:0:0:0"), definitions[0]);
  assert.equal(find("entity", "1:2:225:1:0:0:0"), definitions[1]);
  assert.equal(find("entity", "1:2:225:20:0:0:0"), definitions[2]);
  assert.equal(find("route", "1:2:225:1:0:0:0"), undefined);
});

test("a definition's path outranks any type, and each model set is chosen by itself", () => {
  const definitions = [
    { kind: "entity", definition: "sim:vehicles.ground.truck", modelSets: { map: [] } },
    { kind: "entity", definition: "sim:vehicles.*", modelSets: { map: [] } },
    { kind: "entity", type: "1:1:0:7:0:0:0", modelSets: { map: [], globe: [] } },
  ];
  const find = (definition: string | null, modelSet: string) =>
    findDefinition(definitions as ElementDefinition[], truck(0, { definition }), modelSet);
  assert.equal(find("sim:vehicles.ground.truck", "map"), definitions[0]);
  assert.equal(find("sim:vehicles.ground.tank", "map"), definitions[1]);
  assert.equal(find(null, "map"), definitions[2]);
  assert.equal(find("sim:vehicles.ground.truck", "globe"), definitions[2]);
});

test("an element is placed by hand with no connection, and outlasts a new one", () => {
  const { mirror, elements, scene } = world();
  const object = mirror.placeByHand(truck(9), [43.5, -7.25, 120], 90);
  mirror.apply(HELLO);
  arrive(mirror, [truck(0), truck(9, { id: "streamed" })]);
  assert.equal(elements.get("id-9")?.object, object);
  assert.ok(scene.symbols.of(object.slot));
  assertNear(mirror.longitude(object.slot), -7.25, 1e-7);
  assert.deepEqual([mirror.altitude(object.slot), mirror.heading(object.slot)], [120, 90]);
  mirror.removeByHand(object);
  mirror.removeByHand(object);
  assert.deepEqual([elements.count, scene.symbols.items.length], [2, 2]);
});

test("a passenger is not drawn until it disembarks", () => {
  const { mirror, scene } = world();
  arrive(mirror, [truck(0)]);
  advance(mirror, [{ key: 0, aboard: 1 }]);
  assert.deepEqual([scene.symbols.items.length, scene.labels.items.length], [0, 0]);
  advance(mirror, [{ key: 0, aboard: 0 }]);
  assert.deepEqual([scene.symbols.items.length, scene.labels.items.length], [1, 1]);
});

test("a symbol shows damage", () => {
  const { mirror, scene } = world();
  const glyphs = () => scene.symbols.items.map(({ glyph }) => glyph);
  arrive(mirror, [truck(0)]);
  advance(mirror, [{ key: 0, damage: 1 }]);
  assert.deepEqual(glyphs(), [{ symbol: "SFGDEVU--------" }]);
  advance(mirror, [{ key: 0, damage: 3 }]);
  assert.deepEqual(glyphs(), [{ symbol: "SFGXEVU--------" }]);
});

test("a track keeps its latest samples, and never runs ahead of its symbol", () => {
  const { mirror, mode, scene } = world();
  mode.toggle("track-history");
  arrive(mirror, [truck(0)]);
  for (let time = 1; time <= 800; time++) advance(mirror, [{ key: 0, at: [time / 100, 0] }], time);
  const history = scene.trails.items[0]?.history;
  assert.equal(history?.length, 60);
  assertNear(history.latitude(59), 7.99, 1e-7);
  assertNear(history.latitude(0), 7.99 - 59 * 0.08, 1e-7);
});
