import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as nextTurn } from "node:timers/promises";
import { mergeVisuals } from "../../src/elements/definitions";
import { Director } from "../../src/globe/director";
import type { Picture } from "../../src/globe/picture";
import { distance, dot, geocentric, levelPose, unit } from "../../src/globe/space";
import { MOST_CHANGES_A_FRAME } from "../../src/globe/stage";
import type { Appearance, Traits } from "../../src/stream/traits";
import { advance, arrive, assertNear, truck } from "./fixtures";
import { CENTRE, globe, never } from "./globe-fixtures";

const HOUSE = { kind: "static", type: "5:1:0:2:2:0:0", definition: "sim:statics.house" };
const TANK = { type: "1:1:225:1:1:3:0", definition: null, clamped: true };
const PLAIN: Appearance = {
  colour: "#ffffff",
  texture: null,
  visible: true,
  show_axes: false,
  label: null,
  label_offset: {},
  show_label: true,
};
const BEAM = { id: "a", azimuth: 90, elevation: 0, width: 60, height: 20, range: 5000 };

test("objects and statics enter and leave by the visual radius, spread over frames", () => {
  const { mirror, director, session, frame } = globe({}, { visual_radius: 5000 });
  const count = 2.5 * MOST_CHANGES_A_FRAME;
  arrive(
    mirror,
    Array.from({ length: count }, (_, key) => truck(key, key % 2 ? HOUSE : {})),
    CENTRE,
  );
  const sizes = (range: number) => {
    director.camera.range = range;
    return [1, 2, 3, 4].map(() => frame() && director.stage.bodies.size / MOST_CHANGES_A_FRAME);
  };
  assert.deepEqual(sizes(4900), [1, 2, 2.5, 2.5]);
  assert.deepEqual(sizes(5100), [2.5, 2.5, 2.5, 2.5]);
  assert.deepEqual(sizes(5500), [1.5, 0.5, 0, 0]);
  assert.equal(session.elements.count, count);
  assert.equal(director.stage.distant.length, count / 2, "entities out of range keep a mark");
  assert.deepEqual(sizes(5100), [0, 0, 0, 0]);
});

test("terrain, statics, moving objects and the cockpit are separate layers", () => {
  const { director, add, frame } = globe();
  add(truck(1));
  add(truck(2, HOUSE));
  director.setCamera("first-person", "id-1");
  const drawn = () => {
    const { tiles, statics, moving } = frame();
    return [tiles.length, statics.solids.length, moving.solids.length, director.cockpit].map(
      Boolean,
    );
  };
  const layers = ["terrain", "statics", "moving", "cockpit"] as const;
  for (const layer of layers) {
    director.toggleLayer(layer);
    assert.deepEqual(
      drawn(),
      layers.map((other) => other !== layer),
    );
    director.toggleLayer(layer);
  }
});

test("drawing never waits on the network", () => {
  const { add, frame, director } = globe({
    fetchHeights: never,
    files: { model: never, picture: never },
  });
  add(truck(1), {}, { appearance: { ...PLAIN, texture: "slow.png" } });
  const { tiles, moving } = frame();
  assert.ok(tiles.length > 0 && moving.solids.length > 0);
  assert.equal(director.isSettled, false);
});

test("model files are fetched once, before any object needs them", () => {
  const asked: string[] = [];
  const model = (file: string) => {
    asked.push(file);
    return never<never>();
  };
  const { session, director } = globe();
  const define = (...files: string[]) => {
    const modelSets = { "models-3d": files.map((file) => ({ kind: "model", file })) };
    const elements = [{ kind: "entity", definition: "sim:stores.*", modelSets }];
    session.elements.redefine(mergeVisuals({ elements }));
  };
  define("pod.glb");
  new Director({ ...director.sources, files: { model, picture: never } });
  assert.deepEqual(asked, ["pod.glb"]);
  define("pod.glb", "tank.glb");
  assert.deepEqual(asked, ["pod.glb", "tank.glb"]);
});

test("a texture that has arrived is drawn with the object's colour as its tint", async () => {
  const bitmap: ImageBitmap = { width: 1, height: 1, close() {} };
  const { add, frame, setTraits } = globe({ files: { model: never, picture: async () => bitmap } });
  const assertLooks = (picture: ImageBitmap | undefined, tint: number) => {
    const { solids } = frame().moving;
    assert.ok(solids.length > 0);
    for (const { look } of solids) assert.deepEqual([look.picture, look.tint], [picture, tint]);
  };
  add(truck(1), {}, { appearance: { ...PLAIN, colour: "#ff8000", texture: "crate.png" } });
  assertLooks(undefined, 0xff8000);
  await nextTurn();
  assertLooks(bitmap, 0xff8000);
  setTraits(1, { appearance: { ...PLAIN, colour: "#0080ff", texture: "crate.png" } });
  assertLooks(bitmap, 0x0080ff);
});

test("each of the nine visual types draws in 3D only while it is shown", () => {
  const { pane, mirror, add, frame } = globe();
  const traits: Traits = {
    beams: [BEAM],
    rings: [{ label: "gun", radius: 20, colour: null }],
    contacts: ["id-2"],
    engaging: "id-2",
  };
  add(truck(2));
  add(truck(1), { altitude: 20, speed: 10 }, traits);
  const marks = ({ lines, groundLines, captions }: Picture) =>
    lines.length + groundLines.length + captions.length;
  const types =
    "track-history label emitter-volume range-ring velocity-vector height-line sensor-contact fire-line axes";
  for (const modelSet of ["models-3d", "symbols-3d"]) {
    pane.mode.setModelSet(modelSet);
    for (const type of types.split(" ")) {
      pane.mode.toggle(type);
      advance(mirror, [], 1);
      assert.ok(marks(frame()) > 0, type);
      pane.mode.toggle(type);
      assert.equal(marks(frame()), 0, type);
    }
  }
  assert.deepEqual([frame().moving.solids.length, frame().badges.length], [0, 2]);
});

test("beams are volumes that appear, change and end", () => {
  const { pane, add, frame, setTraits } = globe();
  pane.mode.toggle("emitter-volume");
  const volumes = () => frame().moving.solids.filter(({ look }) => look.opacity < 1);
  const { x: north, y: west } = levelPose([...CENTRE, 0]);
  add(truck(1), {}, { beams: [BEAM] });
  assertNear(dot(volumes()[0]?.pose.x ?? north, west), -5000, 0.01);
  setTraits(1, {
    beams: [
      { ...BEAM, azimuth: 0, range: 800 },
      { ...BEAM, id: "b" },
    ],
  });
  assert.equal(volumes().length, 2);
  assertNear(dot(volumes()[0]?.pose.x ?? west, north), 800, 0.01);
  setTraits(1, {});
  assert.equal(volumes().length, 0);
});

test("a gun turns with its turret, and rises on it", () => {
  const { add, frame } = globe();
  const still = { mounted_on: null, azimuth: 0, elevation: 0, rotation: 0, extension: 0 };
  const parts = [
    { ...still, name: "turret", azimuth: 90 },
    { ...still, name: "gun", mounted_on: "turret", elevation: 30 },
  ];
  add(truck(1, TANK), {}, { parts });
  const { y: west, z: up } = levelPose([...CENTRE, 0]);
  const gun = unit(frame().moving.solids[2]?.pose.x ?? up);
  assertNear(dot(gun, up), 0.5, 1e-6);
  assertNear(dot(gun, west), -Math.sqrt(0.75), 1e-6);
});

test("colour, opacity, axes, the label and its offset follow the appearance", () => {
  const { pane, add, frame, setTraits } = globe();
  pane.mode.toggle("label");
  const appearance = {
    ...PLAIN,
    colour: "#ff000080",
    show_axes: true,
    label: "<b>",
    label_offset: { up: 9 },
  };
  add(truck(1), {}, { appearance });
  const { moving, lines, captions } = frame();
  assert.deepEqual(
    [moving.solids[0]?.look.tint, lines.length, captions[0]?.text],
    [0xff0000, 3, "<b>"],
  );
  assertNear(moving.solids[0]?.look.opacity, 0.5, 0.01);
  assertNear(distance(captions[0]?.at ?? [0, 0, 0], geocentric([...CENTRE, 9])), 0, 0.02);
  setTraits(1, { appearance: { ...PLAIN, show_label: false } });
  assert.deepEqual([frame().lines.length, frame().captions.length], [0, 0]);
});

test("an attached marker keeps its place on a parent that is moved to the drawn ground", () => {
  const { mirror, director, clock, add, frame } = globe();
  const marker = { shape: "sphere", length: 1, width: 0, height: 0, unlit: true } as const;
  add(
    truck(1, { kind: "marker", type: "19:0:0:6:0:0:0" }),
    { altitude: 75 },
    { attached_to: "id-2", marker },
  );
  add(truck(2, { ...TANK, remote: true }), { altitude: 70 });
  frame();
  const at = [CENTRE[0] + 1e-4, CENTRE[1]] as const;
  advance(
    mirror,
    [
      { key: 1, at, altitude: 75 },
      { key: 2, at, altitude: 70 },
    ],
    1,
  );
  clock.now += 40;
  const [sphere, hull] = director.compose(400, 300).moving.solids;
  assert.ok(sphere?.look.isUnlit && hull);
  assertNear(distance(sphere.pose.origin, hull.pose.origin), 5, 0.001);
});

test("shots fly, explosions fade, and wrecks go on burning", () => {
  const { mirror, add, frame } = globe();
  add(truck(1, TANK));
  const [from, to] = [
    [...CENTRE, 2],
    [CENTRE[0] + 0.01, CENTRE[1], 2],
  ] as const;
  const fire = {
    kind: "fire",
    time: 0,
    shooter: "id-1",
    target: null,
    from,
    to,
    speed: 1000,
    is_guided: false,
  } as const;
  mirror.apply({
    type: "effects",
    effects: [fire, { kind: "detonation", time: 2, at: from, hit: null, blast: 60 }],
  });
  const at = (time: number, damage = 0) => {
    advance(mirror, [{ key: 1, at: CENTRE, damage }], time);
    return frame();
  };
  assertNear(distance(at(0.5).lines[0]?.to ?? [0, 0, 0], geocentric(from)), 500, 10);
  assert.equal(at(2.2).lines.length, 0);
  assert.ok(at(2.3).puffs.some(({ glow }) => glow));
  assert.equal(at(60).puffs.length, 0);
  assert.ok(at(61, 3).puffs.length > 0);
});

test("a click finds a model, or a route's line, and nothing on bare ground", () => {
  const { view, add, frame } = globe();
  const north = CENTRE[0] + 0.0004;
  add(truck(1, TANK));
  add(
    truck(2, {
      kind: "route",
      points: [
        [north, 7.24],
        [north, 7.26],
      ],
    }),
  );
  frame();
  const idsAt = (latitude: number) =>
    view.objectsAt(view.pixelOf([latitude, CENTRE[1]]) ?? { x: 0, y: 0 }).map(({ id }) => id);
  assert.deepEqual([CENTRE[0], north, CENTRE[0] - 0.0003].map(idsAt), [["id-1"], ["id-2"], []]);
});

test("outside the terrain, land stands in under vehicles, and stops short of ships", () => {
  const { add, frame } = globe({}, { bounds: { south: 43.7, north: 43.74, west: 7, east: 8 } });
  add(truck(3, TANK), { at: [43.73, 7.25] });
  assert.equal(frame().standIn, undefined);
  add(truck(1, TANK));
  assert.equal(frame().standIn?.radius, 4000);
  add(truck(2, { type: "1:3:0:7:0:0:0", clamped: true }), {
    at: [CENTRE[0] + 0.009, CENTRE[1]],
  });
  assertNear(frame().standIn?.radius, 800, 5);
});
