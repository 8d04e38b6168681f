import assert from "node:assert/strict";
import { test } from "node:test";
import { metresPerUnit, project, shortWay } from "../../src/map/mercator";
import { Motion } from "../../src/map/motion";
import { Mirror } from "../../src/state/mirror";
import { decode } from "../../src/stream/protocol";
import { advance, assertNear, frame, truck } from "./fixtures";

const FRAME_MS = 50;
const METRES_PER_DEGREE = metresPerUnit(0.5) / 360;

/** A remote object and a local twin, on the equator. `path` gives metres east at a time. */
function twins(path: (seconds: number) => number, { speed = 0, heading = 90, from = 0 } = {}) {
  const mirror = new Mirror();
  let ms = 0;
  const motion = new Motion(mirror, () => 1000 + ms);
  const states = () => {
    const longitude = 360 * shortWay((from + path(ms / 1000) / METRES_PER_DEGREE) / 360);
    return [0, 1].map((key) => ({ key, at: [0, longitude] as const, speed, heading }));
  };
  const shown = (slot: number, later = 0) => {
    const { x } = motion.locate(slot, 1000 + ms + later, { x: 0, y: 0 });
    return shortWay(x - project([0, from]).x) * metresPerUnit(0.5);
  };
  mirror.apply({ type: "added", objects: [truck(0, { remote: true }), truck(1)] });
  advance(mirror, states());
  /** Gives how far the remote one is drawn ahead of its twin at each frame on the way. */
  const runTo = (seconds: number) => {
    const leads: number[] = [];
    while (ms < seconds * 1000) {
      const before = path(ms / 1000);
      ms += FRAME_MS;
      // As the server does, it leaves out what has not changed.
      advance(mirror, path(ms / 1000) === before ? [] : states(), ms / 1000);
      leads.push(shown(0) - shown(1));
    }
    return leads;
  };
  return { mirror, shown, runTo };
}

function largest(values: number[]): number {
  return Math.max(...values.map(Math.abs));
}

test("steady or accelerating motion is drawn just as a local object's is", () => {
  for (const path of [(t: number) => 250 * t, (t: number) => 250 * t + 20 * t * t]) {
    assertNear(largest(twins(path, { speed: 250 }).runTo(3)), 0, 0.03);
  }
});

test("an object that does not go where it points is not held back", () => {
  const { runTo } = twins((t) => 30 * t, { speed: 30, heading: 0 });
  runTo(1);
  assertNear(largest(runTo(3)), 0, 0.03);
});

test("a correction is spread over half a second, and then nothing is left of it", () => {
  for (const [jump, from] of [
    [3, 0],
    [-3, 0],
    [3, 179.9999],
  ] as const) {
    const { shown, runTo } = twins((t) => 10 * t + (t > 1 ? jump : 0), { speed: 10, from });
    runTo(1);
    for (let ms = 1050; ms <= 2000; ms += FRAME_MS) {
      const before = shown(0);
      runTo(ms / 1000);
      assertNear(shown(0) - before, 0.5, 0.35);
      if (ms === 1300) assertNear(shown(1) - shown(0), jump * 0.6, 0.3);
    }
    assertNear(shown(0), shown(1), 0.03);
  }
});

test("a standing object finishes its correction, though no more frames hold it", () => {
  const { shown, runTo } = twins((t) => (t > 1 ? 4 : 0));
  runTo(1.35);
  assertNear(shown(0), 2, 0.5);
  assertNear(shown(1), 4, 0.03);
  runTo(2);
  assertNear(shown(0), 4, 0.03);
});

test("a teleport is shown at once, and the motion goes on from there", () => {
  const { shown, runTo } = twins((t) => 10 * t + (t > 1 ? 500 : 0), { speed: 10 });
  runTo(1.05);
  assertNear(shown(0), 510.5, 0.03);
  runTo(1.5);
  assertNear(shown(0), shown(1), 0.03);
});

test("a pause in the middle of a correction leaves the object in its true place", () => {
  const { mirror, shown, runTo } = twins((t) => (t > 1 ? 4 : 0));
  runTo(1.1);
  const paused = decode(frame([], { state: 1, time: 1.1 }));
  assert.ok(paused);
  mirror.apply(paused);
  assertNear(shown(0, 200), 4, 0.03);
});

test("only the picture is smoothed, and a slot's next owner inherits nothing", () => {
  const { mirror, shown, runTo } = twins((t) => (t > 1 ? 4 : 0));
  runTo(1.1);
  assertNear(mirror.longitude(0) * METRES_PER_DEGREE, 4, 0.03);
  mirror.apply({ type: "added", objects: [truck(0)] });
  advance(mirror, [{ key: 0 }], 1.15);
  assertNear(shown(0, 200), 0, 0.03);
});
