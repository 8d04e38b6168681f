import assert from "node:assert/strict";
import { test } from "node:test";
import { Declutter } from "../../src/map/declutter";
import { project, unproject } from "../../src/map/mercator";
import { Motion } from "../../src/map/motion";
import { Session } from "../../src/session";
import { Mirror } from "../../src/state/mirror";
import type { LatLon } from "../../src/stream/protocol";
import { advance, arrive, assertNear, HELLO, truck } from "./fixtures";

function glide(from: LatLon, to: LatLon) {
  const mirror = new Mirror();
  const clock = { now: 1000 };
  const motion = new Motion(mirror, () => clock.now);
  arrive(mirror, [truck(0)], from);
  clock.now = 1050;
  advance(mirror, [{ key: 0, at: to }]);
  const at = (now: number) => unproject(motion.locate(0, now, { x: 0, y: 0 }));
  return { mirror, clock, motion, at };
}

function startedSession(): Session {
  const session = new Session();
  session.map.view.resize(1000, 600);
  session.mirror.apply(HELLO);
  return session;
}

test("an object glides to its new place, and stops there to the centimetre", () => {
  const { motion, at } = glide([31, -40], [31.001, -40.001]);
  assertNear(at(1050)[0], 31, 1e-7);
  assertNear(at(1050 + (motion.restsAt - 1050) / 5)[0], 31.0002, 1e-6);
  assertNear(at(motion.restsAt + 5000)[0], 31.001, 1e-7);
  assertNear(at(motion.restsAt + 5000)[1], -40.001, 1e-7);
});

test("a frame in the middle of a glide causes no jump", () => {
  const { mirror, clock, at } = glide([0, 0], [0, 1]);
  clock.now = 1080;
  const [, before] = at(1080);
  advance(mirror, [{ key: 0, at: [0, 2] }]);
  assert.ok(before > 0.1 && before < 0.9);
  assertNear(at(1080)[1], before, 1e-7);
});

test("a glide over the date line takes the short way", () => {
  const { motion, at } = glide([0, 179.999], [0, -179.999]);
  for (let now = 1050; now <= motion.restsAt; now++) assert.ok(Math.abs(at(now)[1]) > 179.998);
});

test("a newcomer does not glide from where its slot's last owner was", () => {
  const { mirror, at } = glide([0, 0], [0, 1]);
  mirror.apply({ type: "removed", keys: [0] });
  arrive(mirror, [truck(1)], [50, 50]);
  assertNear(at(1050)[1], 50, 1e-7);
});

test("the first view fits the objects, and a reconnection leaves the view alone", () => {
  const { mirror, map } = startedSession();
  arrive(mirror, [truck(0)], [10, 20]);
  assertNear(unproject(map.view)[1], 20, 1e-6);
  map.view.moveTo(project([11, 21]));
  mirror.apply(HELLO);
  arrive(mirror, [truck(0)], [10, 20]);
  assertNear(unproject(map.view)[1], 21, 1e-6);
});

test("without objects, the first view fits the terrain", () => {
  const { mirror, map } = startedSession();
  advance(mirror, []);
  const bounds = map.view.bounds(0);
  assert.ok(bounds && bounds.south < 43.5 && bounds.north > 44 && bounds.north < 44.2);
});

test("a click finds symbols before lines, and nothing in open ground", () => {
  const { mirror, map } = startedSession();
  const road = truck(0, {
    name: "Road",
    kind: "route",
    points: [
      [0, -0.1],
      [0, 0.1],
    ],
  });
  arrive(mirror, [road, truck(1)]);
  const namesAt = (x: number, y: number) => map.objectsAt({ x, y }).map(({ name }) => name);
  assert.deepEqual(namesAt(505, 300), ["Truck 1", "Road"]);
  assert.deepEqual(namesAt(700, 304), ["Road"]);
  assert.deepEqual(namesAt(700, 330), []);
});

test("a marker takes a click only where there is no symbol", () => {
  const { mirror, map } = startedSession();
  arrive(mirror, [truck(0, { kind: "marker" }), truck(1)]);
  const kinds = () => map.objectsAt({ x: 500, y: 300 }).map(({ kind }) => kind);
  assert.deepEqual(kinds(), ["entity"]);
  mirror.apply({ type: "removed", keys: [1] });
  assert.deepEqual(kinds(), ["marker"]);
});

test("objects on both sides of the date line are in view together", () => {
  const { mirror, map } = startedSession();
  for (const [key, longitude] of [179.9, -179.9, 170, -170].entries())
    arrive(mirror, [truck(key)], [0, longitude]);
  for (const longitude of [179.95, -179.95]) {
    map.view.moveTo(project([0, longitude]), 256 * 2 ** 10);
    assert.deepEqual(
      map.inView(map.scene.symbols, 0, 9).map(({ slot }) => slot),
      [0, 1],
    );
  }
});

test("labels take the free sides of a spot, and then give way", () => {
  const space = new Declutter({ width: 400, height: 300 });
  const place = () => space.place({ x: 200, y: 150 }, { width: 60, height: 12 }, 20);
  space.block({ x: 250, y: 150 }, 10);
  assert.deepEqual(
    [place(), place(), place(), place()],
    [{ x: -80, y: -6 }, { x: -30, y: 20 }, { x: -30, y: -32 }, undefined],
  );
});
