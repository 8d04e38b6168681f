import assert from "node:assert/strict";
import { test } from "node:test";
import { attitudeOf, Camera } from "../../src/globe/camera";
import {
  distance,
  dot,
  geocentric,
  geodetic,
  levelPose,
  RADIANS,
  scale,
  turned,
  within,
} from "../../src/globe/space";
import { sunDirection } from "../../src/globe/sun";
import { View } from "../../src/globe/view";
import { advance, assertNear, truck } from "./fixtures";
import { CENTRE, globe, hills } from "./globe-fixtures";

test("the sun is where the example in NREL's Solar Position Algorithm puts it", () => {
  const sun = sunDirection(Date.parse("2003-10-17T12:30:30-07:00"));
  const { x: north, y: west, z: up } = levelPose([39.742476, -105.1786, 1830]);
  // The published zenith angle includes 0.016 degrees of refraction.
  assertNear(Math.acos(dot(sun, up)) / RADIANS, 50.11162, 0.03);
  assertNear(Math.atan2(-dot(sun, west), dot(sun, north)) / RADIANS + 360, 194.34024, 0.02);
});

test("the sun follows the scenario's date and clock", () => {
  const { mirror, frame } = globe({}, { start: "2026-06-21T12:00:00Z" });
  const underSun = () => geodetic(scale(frame().sun, 1e11));
  assertNear(underSun()[0], 23.44, 0.02);
  assertNear(underSun()[1], 0, 1);
  advance(mirror, [], 6 * 3600);
  assertNear(underSun()[1], -90, 1);
});

test("places survive the round trip through geocentric coordinates", () => {
  assert.deepEqual(geocentric([0, 0, 0]), [6378137, 0, 0]);
  for (const place of [
    [43.75, 7.25, 1200],
    [-89.99, -179.9, -400],
    [60, 100, 3.6e7],
  ] as const) {
    assertNear(distance(geocentric(geodetic(geocentric(place))), geocentric(place)), 0, 0.001);
  }
});

test("a millimetre's move reaches the GPU intact, anywhere on Earth", () => {
  const start = turned(levelPose([43.75, 137.25, 2000]), 70, -20);
  const target = within(start, [1, 0, 0]);
  const written = new Float32Array(3);
  for (let step = 0; step < 50; step++) {
    const view = new View({ ...start, origin: within(start, [0, step / 1000, 0]) }, 1000, 600);
    view.writeRelative(target, written, 0);
    const [x = 0, y = 0, z = 0] = written;
    assertNear(dot([x, y, z], start.y), -step / 1000, 1e-6);
  }
});

test("an orbiting camera keeps its focus in the middle, from orbit down to a metre", () => {
  const camera = Object.assign(new Camera(), { focus: [...CENTRE, 0], heading: 33, pitch: -50 });
  for (camera.range = 4e7; camera.range >= 1; camera.range /= 3) {
    const view = new View(
      camera.pose(undefined, () => 500, 0),
      1000,
      600,
    );
    const pixel = view.pixelOf(geocentric([...CENTRE, 500]));
    assertNear(pixel?.x, 500, 0.001);
    assertNear(pixel?.y, 300, 0.001);
  }
});

test("no camera goes under the ground", () => {
  const camera = Object.assign(new Camera(), { focus: [...CENTRE, 0], pitch: -1, range: 400 });
  const clearance = () => {
    const [latitude, longitude, altitude] = geodetic(camera.pose(undefined, hills, 0).origin);
    return altitude - hills(latitude, longitude);
  };
  for (camera.heading = 0; camera.heading < 360; camera.heading += 20) assert.ok(clearance() > 0.5);
  camera.setMode("free", undefined, hills);
  camera.fly(0, 0, -5000);
  assert.ok(clearance() > 0.5);
});

test("follow and first person go with their object, and a free camera stays where it was", () => {
  const { director, mirror, add, frame } = globe();
  assert.equal(director.setCamera("follow"), false);
  add(truck(1), { altitude: 300, heading: 90 });
  assert.ok(director.setCamera("follow", "id-1"));
  advance(mirror, [{ key: 1, at: [44, 8], altitude: 300, heading: 90, roll: 30 }]);
  const moved = geocentric([44, 8, 300]);
  assertNear(distance(frame().view.eye, moved), director.camera.range, 2);

  director.setCamera("first-person");
  const inside = frame().view;
  assert.ok(distance(inside.eye, moved) < 6);
  assertNear(attitudeOf(inside.pose).heading, 90, 0.01);
  assertNear(attitudeOf(inside.pose).roll, 30, 0.01);

  director.setCamera("free");
  advance(mirror, [{ key: 1, at: CENTRE }]);
  assertNear(distance(frame().view.eye, inside.eye), 0, 0.001);
});

test("the ground stays under the pointer while it is dragged or zoomed", () => {
  const { view, frame } = globe();
  frame();
  const held = view.placeAt({ x: 100, y: 200 });
  assert.ok(held);
  view.hold(held, { x: 300, y: 120 }, 1000);
  view.zoom(2, { x: 300, y: 120 });
  assertNear(view.pixelOf(held)?.x, 300, 0.1);
  assertNear(view.pixelOf(held)?.y, 120, 0.1);
  assert.equal(view.placeAt({ x: 200, y: -400 }), undefined);
  assert.equal(view.pixelOf([-CENTRE[0], CENTRE[1] - 180]), undefined);
});
