import assert from "node:assert/strict";
import { test } from "node:test";
import { Mirror } from "../../src/state/mirror";
import { advance, arrive, arriveWith, assertNear, HELLO, setTraits, truck } from "./fixtures";

test("a record's fields are read in their units, with their signs", () => {
  const mirror = new Mirror();
  mirror.apply({ type: "added", objects: [truck(4_000_000_000)] });
  const attitude = { heading: 344.2, pitch: -10, roll: 25 };
  const at = [-43.6731234, -179.9999999] as const;
  advance(mirror, [{ key: 4_000_000_000, at, altitude: -12.5, damage: 2, speed: 10, ...attitude }]);
  assertNear(mirror.latitude(0), at[0], 1e-9);
  assertNear(mirror.longitude(0), at[1], 1e-9);
  assertNear(mirror.heading(0), 344.2, 0.01);
  assertNear(mirror.pitch(0), -10, 0.01);
  assertNear(mirror.roll(0), 25, 0.01);
  assert.deepEqual(
    [mirror.altitude(0), mirror.speed(0), mirror.damage(0)],
    [-12.5, 10, "moderate"],
  );
});

test("an object is announced once, when it first has a position", () => {
  const mirror = new Mirror();
  const altitudes: number[] = [];
  mirror.placed.listen(({ slot }) => altitudes.push(mirror.altitude(slot)));
  mirror.apply({ type: "added", objects: [truck(1)] });
  assert.deepEqual(altitudes, []);
  advance(mirror, [{ key: 1, altitude: 5 }]);
  advance(mirror, [{ key: 1, altitude: 6 }]);
  assert.deepEqual(altitudes, [5]);
});

test("state carries forward, through frames that leave it out and as the table grows", () => {
  const mirror = new Mirror();
  arrive(mirror, [truck(0)], [10, 20]);
  arrive(
    mirror,
    Array.from({ length: 5000 }, (_, index) => truck(index + 1)),
    [30, 40],
  );
  assertNear(mirror.latitude(0), 10, 1e-9);
  assertNear(mirror.latitude(5000), 30, 1e-9);
});

test("a key that is used again stands for the new object alone", () => {
  const mirror = new Mirror();
  arrive(mirror, [truck(3)]);
  mirror.apply({ type: "removed", keys: [3, 3] });
  advance(mirror, [{ key: 3 }]);
  assert.equal(mirror.objectAt(0), undefined);
  arrive(mirror, [truck(3, { name: "New" }), truck(4)]);
  assert.deepEqual([mirror.objectAt(0)?.name, mirror.objectAt(1)?.name], ["New", "Truck 4"]);
});

test("a second hello drops all that was known", () => {
  const mirror = new Mirror();
  const removed: string[] = [];
  mirror.removed.listen(({ name }) => removed.push(name));
  arrive(mirror, [truck(1), truck(2)]);
  mirror.apply(HELLO);
  assert.deepEqual(removed, ["Truck 1", "Truck 2"]);
  assert.equal(mirror.clock, undefined);
});

test("traits are there when an object is placed, and later ones replace them whole", () => {
  const mirror = new Mirror();
  const seen: unknown[] = [];
  for (const signal of [mirror.placed, mirror.traitsChanged])
    signal.listen(({ traits }) => seen.push(traits));
  arriveWith(mirror, truck(1), { unit: "a" });
  setTraits(mirror, 1, { engaging: "b" });
  setTraits(mirror, 2, { engaging: "c" });
  assert.deepEqual(seen, [{ unit: "a" }, { engaging: "b" }]);
});
