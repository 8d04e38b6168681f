import assert from "node:assert/strict";
import { test } from "node:test";
import { project } from "../../src/map/mercator";
import { Session } from "../../src/session";
import type { LatLon } from "../../src/stream/protocol";
import { advance, arrive, HELLO, truck } from "./fixtures";

function blankWorld() {
  const { mirror, map } = new Session();
  const { view } = map;
  view.resize(1000, 600);
  const greet = () => mirror.apply({ ...HELLO, centre: [0, 0], bounds: null });
  greet();
  const hear = (key: number, at: LatLon) => {
    arrive(mirror, [truck(key, { remote: true })], at);
    map.keepFramed();
  };
  const onScreen = (at: LatLon) => ({
    x: view.screenX(project(at).x),
    y: view.screenY(project(at).y),
  });
  const sees = (at: LatLon) => view.contains(onScreen(at), 0);
  return { mirror, map, view, greet, hear, onScreen, sees };
}

test("arrivals are framed, whether metres or an ocean apart", () => {
  const { mirror, map, hear, onScreen, sees } = blankWorld();
  advance(mirror, []);
  hear(0, [35, 139]);
  assert.ok(sees([35, 139]) && sees([35.005, 139]));
  hear(1, [35, 139.0003]);
  assert.ok(onScreen([35, 139.0003]).x - onScreen([35, 139]).x > 80);
  hear(2, [37, -122]);
  assert.ok(sees([35, 139]) && sees([37, -122]) && !sees([36, 0]));
  mirror.apply({ type: "removed", keys: [2] });
  map.keepFramed();
  assert.ok(sees([35, 139]) && !sees([35.1, 139]));
});

test("the map keeps still while all is in view, and leaves a fast object room", () => {
  const { mirror, map, view, hear, sees } = blankWorld();
  hear(0, [10, 10]);
  hear(1, [10, 10.0003]);
  const fly = (north: number) => {
    advance(
      mirror,
      [0, 1].map((key) => ({ key, at: [north, 10 + key * 0.0003], speed: 250 })),
    );
    map.keepFramed();
  };
  fly(10.01);
  const { y } = view;
  fly(10.02);
  assert.ok(view.y === y && sees([10.02, 10]));
  fly(10.1);
  assert.ok(sees([10.1, 10]));
});

test("panning, zooming or centring ends the framing, but resizing does not", () => {
  type World = ReturnType<typeof blankWorld>;
  const followsAfter = (act: (world: World) => void) => {
    const world = blankWorld();
    world.hear(0, [10, 10]);
    act(world);
    world.hear(1, [50, 50]);
    return world.sees([50, 50]);
  };
  assert.ok(!followsAfter(({ view }) => view.pan(5, 0)));
  assert.ok(!followsAfter(({ view }) => view.zoom(2)));
  assert.ok(!followsAfter(({ map }) => map.centreOn({ ...truck(0), slot: 0, traits: {} })));
  assert.ok(followsAfter(({ view }) => view.resize(900, 500)));
});

test("moving a blank map does not hide the first arrival, even after a restart", () => {
  const { mirror, view, greet, hear, sees } = blankWorld();
  advance(mirror, []);
  view.pan(50, 0);
  hear(0, [-33, 151]);
  assert.ok(sees([-33, 151]));
  view.pan(50, 0);
  greet();
  advance(mirror, []);
  hear(0, [48, 2]);
  assert.ok(sees([48, 2]));
});

test("a run that starts with objects of its own is framed only once", () => {
  const { mirror, hear, sees } = blankWorld();
  arrive(mirror, [truck(0)], [10, 10]);
  hear(1, [50, 50]);
  assert.ok(sees([10, 10]) && !sees([50, 50]));
});
