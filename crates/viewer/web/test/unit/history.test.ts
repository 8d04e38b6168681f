import assert from "node:assert/strict";
import { type TestContext, test } from "node:test";
import { mergeVisuals } from "../../src/elements/definitions";
import { Elements } from "../../src/elements/elements";
import { Observers } from "../../src/elements/observers";
import { builtInVisualizers } from "../../src/elements/visualizers";
import mapVisuals from "../../src/elements/visuals.json";
import { distance, geocentric } from "../../src/globe/space";
import type {
  GhostFrame,
  GhostState,
  HistoryApi,
  Timeline,
  TravelCommand,
} from "../../src/history/api";
import { Ghosts } from "../../src/history/ghosts";
import { clusters, nextStop, shortTime, spanOf, ticksOf } from "../../src/history/scale";
import { marksKnownTo, Traveller } from "../../src/history/traveller";
import { Journal } from "../../src/state/journal";
import { Mirror } from "../../src/state/mirror";
import { Connection, type Socket } from "../../src/stream/connection";
import { storyOf } from "../../src/ui/history/story";
import { advance, arrive, assertNear, HELLO, settle, truck } from "./fixtures";
import { CENTRE, globe } from "./globe-fixtures";

const [BLUE, BLUE_2, RED, RED_2] = [
  { id: "b", name: "Blue", force: "friendly" },
  { id: "b2", name: "Blue 2", force: "friendly" },
  { id: "r", name: "Red", force: "opposing" },
  { id: "r2", name: "Red 2", force: "opposing" },
];
const LIVE: Timeline = {
  is_replay: false,
  start: 0,
  end: 100,
  time: 100,
  refusal: null,
  note: null,
  bookmarks: [],
  branch: 1,
  branches: [],
  memory: [0, 0],
  marks: [],
};

/** A traveller at 100 s, whose commands are answered only by `answer`. */
async function travelling(context: TestContext, changes: Partial<Timeline>) {
  context.mock.timers.enable({ apis: ["setTimeout"] });
  const mirror = new Mirror();
  const visuals = mergeVisuals(mapVisuals);
  const elements = new Elements(mirror, visuals, builtInVisualizers(), new Observers({}));
  const journal = new Journal(mirror, elements);
  const [sent, waiting]: [TravelCommand[], (() => void)[]] = [[], []];
  const api: Pick<HistoryApi, "timeline" | "send"> = {
    timeline: async () => ({ ...LIVE, ...changes }),
    send(command) {
      sent.push(command);
      return new Promise((resolve) => waiting.push(resolve));
    },
  };
  const traveller = new Traveller({ mirror, journal, live: true, notify: assert.fail }, api);
  mirror.apply(HELLO);
  arrive(mirror, [truck(1), truck(2)]);
  advance(mirror, [], 100);
  await settle();
  const answer = async () => {
    waiting.shift()?.();
    await settle();
  };
  const greet = (time: number) => mirror.apply({ ...HELLO, is_move: true, time });
  return { mirror, elements, journal, traveller, sent, answer, greet };
}

test("only a greeting of the same run on the same socket is a move", () => {
  const socket = { send() {}, close() {} } as unknown as Socket;
  const moves: boolean[] = [];
  const connection = new Connection(
    () => socket,
    (message) => moves.push(message.type === "hello" && message.is_move === true),
  );
  const greet = (run: number) =>
    socket.onmessage?.call(
      socket as WebSocket,
      { data: JSON.stringify({ ...HELLO, run }) } as MessageEvent,
    );
  connection.open();
  for (const run of [1, 1, 2, 2]) greet(run);
  connection.open();
  greet(2);
  assert.deepEqual(moves, [false, true, false, true, false]);
});

test("a move swaps the objects in one frame, and mends the log", async (context) => {
  const marks = [5, 30, 70].map((time) => ({ time, event: "destroyed", object: RED }));
  const { mirror, elements, journal, greet } = await travelling(context, {
    marks,
    is_replay: true,
  });
  const names = () => [...elements.all()].map(({ object }) => object.name);
  mirror.apply({ type: "events", events: [10, 60].map((time) => ({ time, event: "signal" })) });
  advance(mirror, [], 100);

  // Two greetings may come before a frame, and keys then stand for other objects.
  greet(20);
  mirror.apply({ type: "added", objects: [truck(1, { id: "never placed" })] });
  greet(50);
  mirror.apply({ type: "added", objects: [{ ...truck(2), key: 1 }] });
  assert.deepEqual(names(), ["Truck 1", "Truck 2"]);
  advance(mirror, [{ key: 1, at: [3, 4] }], 50);
  assert.deepEqual(names(), ["Truck 2"]);
  assertNear(mirror.latitude(elements.get("id-2")?.object.slot ?? -1), 3, 1e-6);
  await settle();
  assert.deepEqual(
    journal.latest().map(({ time }) => time),
    [30, 10],
  );
});

test("a drag through a replay sends only the first time and the latest", async (context) => {
  const { mirror, traveller, sent, answer, greet } = await travelling(context, {
    is_replay: true,
    end: 200,
  });
  for (const time of [10, 20, 30, 999]) traveller.goTo(time);
  await answer();
  greet(10);
  advance(mirror, [], 10);
  assert.equal(traveller.time, 200, "the thumb does not spring back");
  greet(200);
  advance(mirror, [], 200);
  await answer();
  assert.deepEqual(
    sent,
    [10, 200].map((time) => ({ command: "seek", time })),
  );
  advance(mirror, [], 150);
  assert.equal(traveller.time, 150);
});

test("a live run is rewound only on an answer, and only within reach", async (context) => {
  const branches = [{ number: 1, from: 0, start: 5, end: 300 }];
  const { traveller, sent } = await travelling(context, { start: 40, branch: 2, branches });
  const offers = [[10], [120], [999, 1], [0, 1]].map(([time = 0, branch]) => {
    traveller.goTo(time, branch);
    return traveller.offer?.time;
  });
  assert.deepEqual([offers, sent], [[40, undefined, 300, 5], []]);
  traveller.skip(10);
  void traveller.rewind(true);
  void traveller.rewind(true);
  assert.deepEqual(sent, [{ command: "rewind", time: 15, branch: 1, repeat_orders: true }]);
});

test("the log keeps its past only if a rewind is known to be along the running branch", async (context) => {
  const { mirror, journal, traveller, answer, greet } = await travelling(context, {});
  let rewinds = 0;
  traveller.rewound.listen(() => rewinds++);
  const arriveAt = async (time: number) => {
    greet(time);
    advance(mirror, [], time);
    await settle();
    return journal.latest().map((event) => event.time);
  };
  mirror.apply({ type: "events", events: [10, 60].map((time) => ({ time, event: "signal" })) });
  advance(mirror, [], 100);
  traveller.goTo(50);
  void traveller.rewind(false);
  await answer();
  assert.deepEqual(await arriveAt(50), [10]);
  assert.deepEqual(await arriveAt(40), [], "someone else's may be to another branch");
  assert.equal(rewinds, 2);
});

test("in 3D a ghost is its own model, clear and in its own place", async (context) => {
  context.mock.timers.enable({ apis: ["setTimeout"] });
  const { definition, symbol, type } = truck(1);
  const [lat, lon] = [CENTRE[0] + 1e-4, CENTRE[1]];
  const pose = { lat, lon, alt: 0, heading: 0, pitch: 0, roll: 0, speed: 0, damage: "none" };
  const state = { ...BLUE, ...pose, definition, symbol, type } as GhostState;
  const answer = async () => ({ time: 0, behind: 0, objects: [state], omitted: 0 });
  const ghosts = new Ghosts(new Mirror(), answer, assert.fail);
  const { add, frame, director } = globe({ ghosts });
  add(truck(1));
  const real = frame().moving.solids;
  ghosts.show(1);
  await settle();
  assert.ok(director.needsFrame);
  const clear = frame().moving.solids.filter(({ look }) => look.opacity === 0.24);
  assert.deepEqual(
    clear.map(({ mesh }) => mesh),
    real.map(({ mesh }) => mesh),
  );
  assertNear(distance(clear[0]?.pose.origin ?? [0, 0, 0], geocentric([lat, lon, 0])), 0, 0.01);
});

test("ghosts glide between answers, and hide while their branch is catching up", async (context) => {
  context.mock.timers.enable({ apis: ["setTimeout"] });
  const mirror = new Mirror();
  let [now, frame] = [0, { time: 0, behind: 9, objects: [], omitted: 0 } as GhostFrame];
  const ghosts = new Ghosts(
    mirror,
    async () => frame,
    assert.fail,
    undefined,
    () => now,
  );
  const answer = async (lat: number, behind: number) => {
    const state = { ...BLUE, lat, lon: 0, alt: 0, heading: 0, pitch: 0, roll: 0 } as GhostState;
    [now, frame] = [now + 200, { ...frame, behind, objects: [state] }];
    advance(mirror, [], now);
    context.mock.timers.tick(10_000);
    await settle();
  };
  ghosts.show(1);
  await settle();
  await answer(1, 4);
  assert.equal(ghosts.all.length, 0);
  await answer(1, 0);
  await answer(2, 0);
  const latitudes = [0, 130, 999].map((later) => ghosts.all[0]?.stanceAt(now + later).place[0]);
  assert.deepEqual(latitudes, [1, 1.5, 2]);
  mirror.apply(HELLO);
  assert.deepEqual([ghosts.branch, ghosts.all], [undefined, []]);
});

test("ghosts that lag are asked for again at once, and hide only after a while", async (context) => {
  context.mock.timers.enable({ apis: ["setTimeout"] });
  const mirror = new Mirror();
  const objects = [{ ...BLUE, lat: 0, lon: 0, alt: 0 } as GhostState];
  const times = [10, 11, 12, 13, 14, 14];
  const shown: number[] = [];
  const answer = async () => {
    const time = times[shown.push(ghosts.all.length) - 1] ?? assert.fail("it has ended");
    return { time, behind: (mirror.clock?.time ?? 0) - time, objects, omitted: 0 };
  };
  const ghosts: Ghosts = new Ghosts(
    mirror,
    answer,
    assert.fail,
    undefined,
    () => 400 * shown.length,
  );
  advance(mirror, [], 10);
  ghosts.show(1);
  for (let round = 0; round < 3; round++) {
    await settle();
    advance(mirror, [], 20);
    context.mock.timers.tick(10_000);
  }
  assert.deepEqual([shown, ghosts.isBehind], [[0, 1, 1, 1, 0, 0], true]);
});

test("the axis has round ends and ticks, and a loss stands for the marks beside it", () => {
  assert.deepEqual(
    [0, 61, 85, 3700].map((now) => spanOf(LIVE, now).to),
    [60, 90, 90, 5400],
  );
  assert.deepEqual(ticksOf({ from: 7, to: 130 }, 5), [30, 60, 90, 120]);
  assert.ok(ticksOf({ from: 0, to: 1e9 }, 10).length <= 11);
  assert.deepEqual([59.9999999, 3723].map(shortTime), ["1:00", "1:02:03"]);
  assert.deepEqual([nextStop([9, 3, 5], 5.2, -1), nextStop([9, 3, 5], 9, 1)], [3, undefined]);
  const marks = ["damaged", "destroyed", "comment", "signal"].map((event, time) => ({
    event,
    time,
  }));
  const found = clusters(marks, { from: 0, to: 6 }, 3);
  assert.deepEqual(
    found.map(({ chief, marks }) => [chief.event, marks.length]),
    [
      ["destroyed", 3],
      ["signal", 1],
    ],
  );
});

test("a force's picture has no mark of what only another force knows", () => {
  const marks = [
    { time: 1, event: "detected", object: RED, other: BLUE },
    { time: 2, event: "detected", object: BLUE, other: RED },
    { time: 3, event: "destroyed", object: RED, other: BLUE },
  ];
  assert.deepEqual(marksKnownTo("friendly", marks), marks.slice(1));
});

test("a history is told from its object's side, with detections folded", () => {
  const events = [
    { event: "detected", object: BLUE, other: RED },
    { event: "detected", object: RED, other: BLUE },
    { event: "detected", object: BLUE, other: BLUE_2 },
    { event: "detected", object: BLUE, other: RED_2 },
    { event: "fired", object: RED, other: BLUE, reason: "shell", count: 3 },
    { event: "detonated", other: BLUE, reason: "hit" },
    { event: "destroyed", object: BLUE, other: RED },
  ].map((event, time) => ({ time, count: 1, until: 70, ...event }));
  const told = storyOf({ object: BLUE, events, notes: [] }, false).map((line) =>
    [line.words, ...line.parties.map(({ name }) => name), line.after, line.repeats, line.harm]
      .filter(Boolean)
      .join("|"),
  );
  assert.deepEqual(told, [
    "Detected|Red|Red 2",
    "Detected by|Red",
    "Fired on by|Red|: shell|3 times, to 1:10",
    "Hit by an unknown object",
    "Destroyed by|Red|destroyed",
  ]);
});
