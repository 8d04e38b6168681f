import assert from "node:assert/strict";
import { type TestContext, test } from "node:test";
import { Session } from "../../src/session";
import { Knowledge } from "../../src/state/knowledge";
import type { SimEvent } from "../../src/stream/protocol";
import type { KnownTrack } from "../../src/stream/views";
import { advance, arrive, arriveWith, assertNear, HELLO, settle, truck } from "./fixtures";

const track = (key: number, is_in_sight: boolean): KnownTrack => ({
  id: `id-${key}`,
  lat: 5,
  lon: 6,
  alt: 0,
  age: 30,
  is_in_sight,
  is_destroyed: false,
});

/** Truck 0 is friendly, and 1 to 3 are opposing. */
function battle({ mock }: TestContext) {
  mock.timers.enable({ apis: ["setTimeout"] });
  const session = new Session();
  const { mirror, elements } = session;
  const server = { tracks: async () => [track(1, true), track(2, false)] };
  const knowledge = new Knowledge(mirror, elements, () => server.tracks());
  arrive(mirror, [truck(0)]);
  for (const key of [1, 2, 3])
    arriveWith(mirror, truck(key, { force: "opposing" }), { engaging: "id-0" });
  const poll = () => {
    mock.timers.tick(1000);
    return settle();
  };
  const ids = () => Array.from(elements.all(), ({ id }) => id).sort();
  const log = (...events: Omit<SimEvent, "time">[]) => {
    mirror.apply({ type: "events", events: events.map((event) => ({ time: 1, ...event })) });
    advance(mirror, []);
  };
  return { session, mirror, elements, knowledge, server, poll, ids, log };
}

test("a force's picture has its own objects, those in sight, and others where last seen", async (context) => {
  const { session, mirror, elements, knowledge, poll, ids } = battle(context);
  knowledge.choose("friendly");
  assert.deepEqual(ids(), ["id-0"]);
  await poll();
  assert.deepEqual(ids(), ["id-0", "id-1", "last-seen-id-2"]);
  assertNear(mirror.latitude(elements.named("Truck 2")?.object.slot ?? -1), 5, 1e-7);
  const { symbols, figures } = session.activePane.scene;
  assert.deepEqual([symbols.items.length, figures.items.length], [3, 0]);
  knowledge.choose(undefined);
  assert.deepEqual([ids(), figures.items.length], [["id-0", "id-1", "id-2", "id-3"], 3]);
});

test("the picture follows what is found and lost, and shows nothing stale after a failure", async (context) => {
  const { knowledge, server, poll, ids } = battle(context);
  knowledge.choose("friendly");
  await poll();
  server.tracks = async () => [track(1, false), track(2, true)];
  await poll();
  assert.deepEqual(ids(), ["id-0", "id-2", "last-seen-id-1"]);
  server.tracks = () => Promise.reject(new Error("busy"));
  await poll();
  assert.deepEqual([ids(), knowledge.fault], [["id-0"], "busy"]);
});

test("an answer that comes after the switch back to ground truth is ignored", async (context) => {
  const { knowledge, poll, ids } = battle(context);
  knowledge.choose("friendly");
  knowledge.choose(undefined);
  await poll();
  assert.deepEqual(ids(), ["id-0", "id-1", "id-2", "id-3"]);
});

test("another force's arrivals, routes, markers and shots do not give it away", async (context) => {
  const { mirror, elements, knowledge, poll } = battle(context);
  knowledge.choose("friendly");
  await poll();
  const seen: unknown[] = [];
  elements.created.listen(({ id }) => seen.push(id));
  elements.effects.listen((effect) => seen.push(effect.kind === "fire" && effect.shooter));
  arrive(mirror, [
    truck(4, { force: "opposing" }),
    truck(5, { force: "opposing", kind: "route" }),
    truck(6, { force: "other", kind: "area" }),
  ]);
  arriveWith(mirror, truck(7, { force: "other", kind: "marker" }), { attached_to: "id-3" });
  const shot = {
    kind: "fire",
    time: 0,
    target: null,
    from: [0, 0],
    to: [1, 1],
    speed: 1,
    is_guided: false,
  } as const;
  mirror.apply({
    type: "effects",
    effects: ["id-3", "id-1"].map((shooter) => ({ ...shot, shooter })),
  });
  assert.deepEqual(seen, ["id-6", "id-1"]);
});

test("a force's event log holds only what it could know", async (context) => {
  const { session, knowledge, poll, log } = battle(context);
  knowledge.choose("friendly");
  await poll();
  log(
    { event: "fired", object: "Truck 3", id: "id-3" },
    { event: "task-started", object: "Truck 1", id: "id-1" },
    { event: "fired", object: "Truck 1", id: "id-1", other: "Truck 0" },
    { event: "damaged", object: "Truck 0", id: "id-0", other: "Truck 3" },
  );
  assert.equal(session.journal.latest().length, 4);
  assert.deepEqual(
    session.journal.latest("friendly").map(({ object, other }) => [object, other]),
    [
      ["Truck 0", undefined],
      ["Truck 1", "Truck 0"],
    ],
  );
});

test("the log leaves out missiles' creation and removal, however many, but not a truck's", (context) => {
  const { session, mirror, log } = battle(context);
  mirror.apply({ type: "added", objects: [truck(8)] });
  mirror.apply({ type: "events", events: [{ time: 1, event: "created", id: "id-8" }] });
  advance(mirror, [{ key: 8 }]);
  for (let key = 10; key < 900; key++) {
    arrive(mirror, [truck(key, { type: "2:2:0:1:0:0:0" })]);
    log({ event: "created", id: `id-${key}` });
    mirror.apply({ type: "removed", keys: [key] });
    log({ event: "removed", id: `id-${key}` });
  }
  mirror.apply({ type: "removed", keys: [8] });
  log({ event: "removed", id: "id-8" });
  assert.deepEqual(
    session.journal.latest().map(({ event, id }) => `${event} ${id}`),
    ["removed id-8", "created id-8"],
  );
});

test("the log shows the latest 100 events of this run", (context) => {
  const { session, mirror, log } = battle(context);
  log(...Array.from({ length: 150 }, (_, index) => ({ event: "signal", reason: `${index}` })));
  assert.deepEqual(
    [session.journal.latest().length, session.journal.latest()[0]?.reason],
    [100, "149"],
  );
  mirror.apply(HELLO);
  assert.deepEqual(session.journal.latest(), []);
});

test("an event leads to where it happened, not to where its object is now", (context) => {
  const { session } = battle(context);
  session.map.view.resize(1000, 600);
  session.map.lookAt({ place: [0, 0], metresAcross: 5000 });
  session.revealEvent({ time: 1, event: "fired", id: "id-0", place: [12, 34] });
  assert.equal(session.selected?.id, "id-0");
  assertNear(session.activePane.focus().place[1], 34, 1e-6);
});
