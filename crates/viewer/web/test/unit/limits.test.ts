import assert from "node:assert/strict";
import { test } from "node:test";
import { footprints } from "../../src/bodies/map";
import { travelled } from "../../src/globe/space";
import { Session } from "../../src/session";
import { Journal } from "../../src/state/journal";
import type { Mirror } from "../../src/state/mirror";
import type { Traits } from "../../src/stream/traits";
import { orderOfBattle } from "../../src/ui/order-of-battle";
import { advance, HELLO, truck } from "./fixtures";
import { CENTRE, globe } from "./globe-fixtures";

const around = <T>(limit: number, measure: (count: number) => T) =>
  [limit - 1, limit, limit + 1].map(measure);

function assertCapped(limit: number, shown: (count: number) => number) {
  assert.deepEqual(around(limit, shown), [limit - 1, limit, limit]);
}

/** Trucks in a square round the centre, so many metres apart. */
function park(mirror: Mirror, count: number, apart: number, traits: Traits = {}) {
  const keys = [...Array(count).keys()];
  const side = Math.ceil(Math.sqrt(count));
  const place = (key: number) => {
    const metres = (index: number) => (index - side / 2) * apart;
    const rowStart = travelled([...CENTRE, 0], 0, metres(Math.floor(key / side)));
    return travelled(rowStart, 90, metres(key % side));
  };
  mirror.apply({ type: "added", objects: keys.map((key) => truck(key)) });
  mirror.apply({ type: "traits", objects: keys.map((key) => ({ key, ...traits })) });
  advance(
    mirror,
    keys.map((key) => ({ key, at: place(key) })),
  );
}

test("the map draws 5,000 shapes of bodies", () => {
  const box = { shape: "box", half: [20, 20, 20], at: [0, 0, 0], turn: [0, 0, 0, 1] };
  assertCapped(5000, (count) => {
    const { mirror, map } = new Session();
    map.view.resize(1000, 600);
    park(mirror, 1, 0, { body: { reach: 35, shapes: Array(count).fill(box) } });
    map.lookAt({ place: CENTRE, metresAcross: 400 });
    return footprints(map, map.motion.restsAt).length;
  });
});

test("the log shows 100 events, and the tree sorts 2,000 objects", () => {
  assertCapped(100, (count) => {
    const { mirror, elements } = new Session();
    const journal = new Journal(mirror, elements);
    mirror.logged.emit(Array.from({ length: count }, (_, time) => ({ event: "signal", time })));
    advance(mirror, []);
    return journal.latest().length;
  });
  const firstListed = (count: number) => {
    const { mirror, elements } = new Session();
    mirror.apply(HELLO);
    const keys = [...Array(count).keys()];
    mirror.apply({
      type: "added",
      objects: keys.map((key) => truck(key, { name: key ? "A" : "Z" })),
    });
    advance(
      mirror,
      keys.map((key) => ({ key })),
    );
    const [, first] = orderOfBattle(elements, new Set());
    return first && "object" in first ? first.object.name : undefined;
  };
  assert.deepEqual(around(2000, firstListed), ["A", "A", "Z"]);
});

test("the 3D scene takes 2,500 objects, and marks no more than 2,000 beyond it", () => {
  const stageOf = (count: number, range: number) => {
    const { mirror, director } = globe({}, { visual_radius: 5000 });
    park(mirror, count, 10);
    director.camera.range = range;
    for (let round = 0; round < 16; round++) director.compose(400, 300);
    return director.stage;
  };
  assertCapped(2500, (count) => stageOf(count, 100).bodies.size);
  // Past the limit, every second one is marked.
  assert.deepEqual(
    around(2000, (count) => stageOf(count, 9000).distant.length),
    [1999, 2000, 1001],
  );
});
