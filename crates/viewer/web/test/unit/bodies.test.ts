import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { footprints } from "../../src/bodies/map";
import { paintOf, undermostFirst } from "../../src/bodies/paint";
import { Poses } from "../../src/bodies/poses";
import { seenFrom } from "../../src/bodies/turns";
import { linesOf } from "../../src/bodies/workings";
import { givesWay } from "../../src/elements/scene";
import { distance, geocentric, length, levelPose, travelled } from "../../src/globe/space";
import { Session } from "../../src/session";
import type { MirroredObject } from "../../src/state/mirror";
import type { Piece, Traits } from "../../src/stream/traits";
import { scaleBar } from "../../src/ui/format";
import { orderOfBattle } from "../../src/ui/order-of-battle";
import { advance, arriveWith, assertNear, HELLO, setTraits, truck } from "./fixtures";
import { CENTRE, globe } from "./globe-fixtures";

const shaped = (shape: Piece["shape"], half: Piece["half"]): Traits => ({
  body: { reach: length(half), shapes: [{ shape, half, at: [0, 0, 0], turn: [0, 0, 0, 1] }] },
});
const CHASSIS = shaped("box", [0.05, 0.03, 0.01]);
const WHEEL = { ...shaped("cylinder", [0.024, 0.004, 0.024]), owner: "id-1" };
const PART = truck(2, { kind: "body", name: "Wheel", type: "20:0:0:1:0:0:0" });
const towards = (bearing: number, metres: number) => travelled([...CENTRE, 0], bearing, metres);

/** A robot that faces north, with a wheel 4 cm to its right. */
function arena() {
  const session = new Session();
  const { mirror, map } = session;
  map.view.resize(1000, 600);
  mirror.apply({ ...HELLO, bounds: null });
  arriveWith(mirror, truck(1), CHASSIS, { at: CENTRE });
  arriveWith(mirror, PART, WHEEL, { at: towards(90, 0.04) });
  const object = (id: string) => session.elements.get(id)?.object as MirroredObject;
  return { session, mirror, map, robot: object("id-1"), wheel: object("id-2") };
}

test("a part stays on its robot between frames, and a wheel keeps its axle as it goes over the top", () => {
  const { mirror, robot, wheel } = arena();
  const poses = new Poses(mirror);
  mirror.advanced.listen((slots) => poses.advance(slots, 0, 100));
  advance(mirror, [{ key: 2, at: towards(90, 0.04), pitch: 70 }]);
  poses.at(wheel, 0);
  // The robot turns to the east. The wheel's pitch of 110 is told as 70, turned about and upside down.
  advance(mirror, [
    { key: 1, at: CENTRE, heading: 90 },
    { key: 2, at: towards(180, 0.04), heading: 270, pitch: 70, roll: -180 },
  ]);
  const seen = seenFrom(poses.at(robot, 50), poses.at(wheel, 50));
  assertNear(distance(seen.origin, [0, -0.04, 0]), 0, 3e-4);
  assertNear(distance(seen.y, [0, 1, 0]), 0, 1e-3);
  assertNear(distance(seen.x, [0, 0, 1]), 0, 1e-3);
});

test("the map fits a table-top robot at true scale, and its symbol gives way until it is too small", () => {
  const { session, map, robot } = arena();
  map.fitAll();
  const { metresPerPixel } = map.view;
  assert.equal(scaleBar(metresPerPixel, 110).text, "5 cm");
  const chassis = footprints(map, 0).find(({ object }) => object === robot);
  const xs = chassis?.outline.map(({ x }) => x) ?? [];
  assert.equal(xs.length, 4);
  assertNear((Math.max(...xs) - Math.min(...xs)) * metresPerPixel, 0.06, 1e-4);
  assert.deepEqual(session.activePane.objectsAt(map.pixelOf(towards(90, 0.041))), [robot]);
  assert.deepEqual(session.activePane.objectsAt(map.pixelOf(towards(0, 0.045))), [robot]);
  assert.deepEqual(session.activePane.objectsAt(map.pixelOf(towards(270, 0.041))), []);

  const [symbol, ...others] = map.scene.symbols.items;
  assert.ok(symbol && others.length === 0);
  assert.deepEqual(
    [metresPerPixel, 0.1].map((scale) => givesWay(symbol, scale)),
    [true, false],
  );
});

test("parts have no row, and are concealed with their robot", () => {
  const { session, wheel } = arena();
  const rows = orderOfBattle(session.elements, new Set());
  assert.deepEqual(
    rows.map((row) => ("title" in row ? row.title : row.id)),
    ["Friendly", "id-1"],
  );
  session.knowledge.force = "opposing";
  assert.equal(session.knowledge.disclosureOf(wheel), "none");
});

test("in 3D a body is its shapes and can be picked, until it loses its component", () => {
  const { add, frame, director, view, mirror } = globe();
  add(truck(1), { altitude: 0.01 }, CHASSIS);
  view.fitAll();
  assert.ok(director.camera.range < 1);
  const near = frame();
  assert.deepEqual([near.moving.solids.length, near.badges.length], [1, 0]);
  assertNear(length(near.moving.solids[0]?.pose.x ?? [0, 0, 0]), 0.05, 1e-9);
  assert.deepEqual(
    [200, 20].map((x) => view.objectsAt({ x, y: 150 }).length),
    [1, 0],
  );
  director.camera.range = 30;
  assert.equal(frame().badges.length, 1);
  setTraits(mirror, 1, {});
  assert.equal(frame().pieces.length, 0);
});

test("a followed robot stands still in the picture, however long a frame takes to compose", () => {
  let now = 0;
  const { add, director, mirror } = globe({ now: () => (now += 3) });
  add(truck(1), { altitude: 0.01 }, CHASSIS);
  director.setCamera("follow", "id-1");
  advance(mirror, [{ key: 1, at: towards(90, 0.1), altitude: 0.01 }]);
  const { view, pieces } = director.compose(400, 300);
  assertNear(view.pixelOf(pieces[0]?.pose.origin ?? [0, 0, 0])?.x, 200, 0.01);
});

test("a spot of paint has its width and lies over a later area, and a ray ends where its sensor read", () => {
  const { robot } = arena();
  const spot = {
    ...robot,
    traits: { patch: { colour: "#00ff00", width: 0.09, order: [1, 0] as const } },
  };
  const [north = 0, east = 0] = paintOf(spot, CENTRE)?.polygons[0]?.[0]?.[0] ?? [];
  assertNear(distance(geocentric([north, east, 0]), geocentric([...CENTRE, 0])), 0.045, 2e-4);
  const later = { patch: { ...spot.traits.patch, order: [2, 0] as const } };
  const [disc, area] = [spot, { ...robot, kind: "area", traits: later }].map((it) =>
    paintOf(it, CENTRE),
  );
  assert.ok(disc && area && undermostFirst(area, disc) < 0);
  const [ray] = linesOf(
    "rays",
    [[1, [0, 0.05, 0], [0, 0.1, 0], 1]],
    levelPose([...CENTRE, 0]),
    0.001,
  );
  assertNear(ray && distance(ray.to, geocentric(towards(90, 0.15))), 0, 5e-4);
});

test("the stored visuals.json opens without a fault", () => {
  const { library } = new Session();
  const file = new URL("../../../../theatrum/tests/stored/visuals.json", import.meta.url);
  library.setText(readFileSync(file, "utf8"));
  assert.deepEqual([library.faults, library.own.elements?.length], [[], 1]);
});
