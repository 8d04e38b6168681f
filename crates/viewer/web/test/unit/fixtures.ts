import assert from "node:assert/strict";
import { MapView } from "../../src/map/map-view";
import { project } from "../../src/map/mercator";
import type { Mirror } from "../../src/state/mirror";
import { type Description, decode, type Hello, type LatLon } from "../../src/stream/protocol";
import type { Traits } from "../../src/stream/traits";

export const HELLO: Hello = {
  type: "hello",
  format: 1,
  scenario: "Test",
  start: "2026-06-21T08:00:00Z",
  centre: [43.75, 7.25],
  bounds: { south: 43.5, west: 7, north: 44, east: 7.5 },
};

export interface State {
  key: number;
  at?: LatLon;
  altitude?: number;
  heading?: number;
  pitch?: number;
  roll?: number;
  damage?: number;
  aboard?: number;
  speed?: number;
}

/** Encodes a frame. The offsets are written out again here, so that a slip in the reader shows. */
export function frame(states: State[], { state = 0, time = 0, asked = 1 } = {}): ArrayBuffer {
  const data = new DataView(new ArrayBuffer(32 + 32 * states.length));
  data.setUint8(0, 1);
  data.setUint8(1, state);
  data.setUint32(4, states.length, true);
  data.setFloat64(8, time, true);
  data.setFloat64(16, time * 30, true);
  data.setFloat32(24, asked, true);
  data.setFloat32(28, 0.75, true);
  states.forEach(({ key, at = [0, 0], ...rest }, index) => {
    const record = new DataView(data.buffer, 32 + 32 * index);
    const angle = (degrees = 0) => Math.round((degrees / 360) * 65536);
    record.setUint32(0, key, true);
    record.setInt32(4, Math.round(at[0] * 1e7), true);
    record.setInt32(8, Math.round(at[1] * 1e7), true);
    record.setFloat32(12, rest.altitude ?? 0, true);
    record.setUint16(16, angle(rest.heading), true);
    record.setInt16(18, angle(rest.pitch), true);
    record.setInt16(20, angle(rest.roll), true);
    record.setUint8(22, rest.damage ?? 0);
    record.setUint8(23, rest.aboard ?? 0);
    record.setFloat32(24, rest.speed ?? 0, true);
    for (const [axis, degrees] of [at[0], at[1]].entries())
      record.setInt8(28 + axis, Math.round((degrees * 1e7 - Math.round(degrees * 1e7)) * 250));
  });
  return data.buffer;
}

export function truck(key: number, changes: Partial<Description> = {}): Description {
  return {
    key,
    id: `id-${key}`,
    name: `Truck ${key}`,
    kind: "entity",
    force: "friendly",
    type: "1:1:0:7:0:0:0",
    definition: "sim:vehicles.ground.truck",
    symbol: "SFGPEVU--------",
    ...changes,
  };
}

export function advance(mirror: Mirror, states: State[], time = 0): void {
  const message = decode(frame(states, { time }));
  assert.ok(message);
  mirror.apply(message);
}

/** Describes the objects, and places them all at one spot. */
export function arrive(mirror: Mirror, objects: Description[], at: LatLon = [0, 0]): void {
  mirror.apply({ type: "added", objects });
  advance(
    mirror,
    objects.map(({ key }) => ({ key, at })),
  );
}

export function setTraits(mirror: Mirror, key: number, traits: Traits): void {
  mirror.apply({ type: "traits", objects: [{ key, ...traits }] });
}

/** As the server does it: the description, the traits, and then the frame. */
export function arriveWith(
  mirror: Mirror,
  object: Description,
  traits: Traits,
  state: Omit<State, "key"> = {},
): void {
  mirror.apply({ type: "added", objects: [object] });
  setTraits(mirror, object.key, traits);
  advance(mirror, [{ key: object.key, ...state }]);
}

/** Lets promises that are already settled run on. */
export function settle(): Promise<void> {
  return new Promise((resolve) => setImmediate(resolve));
}

/** 1000 by 600 pixels. */
export function viewOf(centre: LatLon, zoomLevel: number): MapView {
  const view = new MapView();
  view.resize(1000, 600);
  view.moveTo(project(centre), 256 * 2 ** zoomLevel);
  return view;
}

export function assertNear(actual: number | undefined, expected: number, tolerance: number): void {
  const near = actual !== undefined && Math.abs(actual - expected) <= tolerance;
  assert.ok(near, `${actual} is not within ${tolerance} of ${expected}`);
}
