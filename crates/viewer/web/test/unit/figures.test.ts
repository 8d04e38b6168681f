import assert from "node:assert/strict";
import { test } from "node:test";
import { measure } from "../../src/map/geodesy";
import { isInView, trace } from "../../src/map/tracing";
import { Session } from "../../src/session";
import type { Appearance, Marker, Traits } from "../../src/stream/traits";
import { advance, arrive, arriveWith, assertNear, setTraits, truck } from "./fixtures";

const HOME = [60, 179.9] as const;
const PLAIN: Appearance = {
  colour: "#ffffff",
  texture: null,
  visible: true,
  show_axes: false,
  label: null,
  label_offset: {},
  show_label: true,
};
const beam = (id: string, azimuth: number) => ({
  id,
  azimuth,
  elevation: 0,
  width: 20,
  height: 10,
  range: 100_000,
});

/** One object at HOME that heads east, on a map that also shows these visual types. */
function mapOf(traits: Traits, types: string[] = [], kind = "entity") {
  const { mirror, map } = new Session();
  map.view.resize(1000, 600);
  for (const type of types) map.mode.toggle(type);
  arriveWith(mirror, truck(0, { kind }), traits, { at: HOME, heading: 90 });
  map.lookAt({ place: HOME, metresAcross: 400_000 });
  const { scene } = map;
  const now = () => map.motion.restsAt;
  /** Each point of each line, as it lies from HOME. */
  const lines = () =>
    scene.figures.items
      .flatMap((figure) => trace(map, figure, now()))
      .map((line) => line.map((pixel) => measure(HOME, map.placeAt(pixel))));
  return { mirror, map, scene, lines, now };
}

test("beams present at discovery are sectors, and new, changed and ended ones follow", () => {
  const { mirror, scene } = mapOf({ beams: [beam("a", 10)] }, ["emitter-volume"]);
  const azimuths = () =>
    scene.figures.items.map((figure) => figure.form === "sector" && figure.azimuth);
  assert.deepEqual(azimuths(), [10]);
  setTraits(mirror, 0, { beams: [beam("a", 10), beam("b", 50)] });
  assert.deepEqual(azimuths(), [10, 50]);
  setTraits(mirror, 0, { beams: [beam("b", 70)] });
  assert.deepEqual(azimuths(), [70]);
  setTraits(mirror, 0, {});
  assert.deepEqual(azimuths(), []);
});

test("a sector turns with its object, and has its true range across the date line", () => {
  const arc =
    mapOf({ beams: [beam("a", 30)] }, ["emitter-volume"])
      .lines()[0]
      ?.slice(1, -1) ?? [];
  assertNear(arc[0]?.bearing, 110, 0.05);
  assertNear(arc.at(-1)?.bearing, 130, 0.05);
  for (const { metres } of arc) assertNear(metres, 100_000, 20);
});

test("a range ring has its radius, label and colour", () => {
  const { scene, lines } = mapOf({ rings: [{ label: "gun", radius: 1500, colour: "#102030" }] }, [
    "range-ring",
  ]);
  assert.deepEqual(
    scene.figures.items.map(({ text, colour }) => [text, colour]),
    [["gun", 0x102030]],
  );
  for (const { metres } of lines().flat()) assertNear(metres, 1500, 8);
});

test("a sensor contact is a line to the other object, while that exists", () => {
  const { mirror, lines } = mapOf({ contacts: ["id-1"] }, ["sensor-contact"]);
  arrive(mirror, [truck(1)], [60.1, 179.9]);
  assertNear(lines()[0]?.[1]?.metres, 11_141, 2);
  mirror.apply({ type: "removed", keys: [1] });
  assert.deepEqual(lines(), []);
});

test("a fire line shows the target that is engaged, and the last shot for a moment", () => {
  const { mirror, map, scene, now } = mapOf({ engaging: "id-1" });
  const seen = () =>
    scene.figures.items.filter((figure) => isInView(map, figure, now())).map(({ form }) => form);
  const shot = {
    kind: "fire",
    time: 0,
    shooter: "id-0",
    target: null,
    from: HOME,
    to: [60.1, 179.9],
    speed: 900,
    is_guided: false,
  } as const;
  mirror.apply({ type: "effects", effects: [shot, shot] });
  assert.deepEqual(seen(), ["link", "shot"]);
  advance(mirror, [], 5);
  assert.deepEqual(seen(), ["link"]);
});

test("axes point forward and right, for the visual type or for an object that asks", () => {
  for (const { lines } of [
    mapOf({}, ["axes"]),
    mapOf({ appearance: { ...PLAIN, show_axes: true } }),
  ]) {
    assert.deepEqual(
      lines().map((line) => Math.round(line[1]?.bearing ?? 0)),
      [90, 180],
    );
  }
  assert.deepEqual(mapOf({}).lines(), []);
});

test("appearance changes an object's label, colour and visibility at run time", () => {
  const { mirror, scene } = mapOf({});
  const look = (changes: Partial<Appearance>) =>
    setTraits(mirror, 0, { appearance: { ...PLAIN, ...changes } });
  look({ label: "Lead", label_offset: { right: 4 }, colour: "#ff8800" });
  assert.deepEqual(
    scene.labels.items.map(({ text, offset }) => [text, offset]),
    [["Lead", [0, 4]]],
  );
  assert.deepEqual(
    scene.figures.items.map(({ colour }) => colour),
    [0xff8800],
  );
  look({ show_label: false });
  assert.deepEqual(
    [scene.labels, scene.figures, scene.symbols].map(({ items }) => items.length),
    [0, 0, 1],
  );
  look({ visible: false });
  assert.equal(scene.symbols.items.length, 0);
});

test("a turning turret does not rebuild a label", () => {
  const { mirror, scene } = mapOf({});
  const [label] = scene.labels.items;
  setTraits(mirror, 0, { parts: [] });
  assert.equal(scene.labels.items[0], label);
});

test("each stock marker has its shape and size", () => {
  const reaches = {
    disc: 50,
    ring: 50,
    sphere: 50,
    line: 100,
    arrow: 100,
    box: Math.hypot(50, 20),
    text: 0,
  };
  for (const [shape, reach] of Object.entries(reaches)) {
    const marker = { shape, length: 100, width: 40, height: 1, unlit: true } as Marker;
    const { scene, lines } = mapOf({ marker }, [], "marker");
    assertNear(
      Math.max(
        0,
        ...lines()
          .flat()
          .map(({ metres }) => metres),
      ),
      reach,
      0.5,
    );
    assert.equal(scene.captions.items.length, shape === "text" ? 1 : 0);
    assert.equal(
      scene.figures.items.some(({ fill }) => fill === 0),
      shape === "ring",
    );
  }
});
