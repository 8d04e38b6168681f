import assert from "node:assert/strict";
import { test } from "node:test";
import {
  bearingOnScreen,
  ladder,
  outlineOf,
  pixelTowards,
  tapeMarks,
} from "../../src/cockpit/hud-geometry";
import type { SeatState } from "../../src/cockpit/protocol";
import { Seat } from "../../src/cockpit/seat";
import { mixOf } from "../../src/cockpit/sound";
import { Course, Playhead } from "../../src/globe/ride";
import {
  anglesOf,
  distance,
  geocentric,
  levelPose,
  type Place,
  RADIANS,
  travelled,
  turned,
  within,
} from "../../src/globe/space";
import { View } from "../../src/globe/view";
import type { Socket } from "../../src/stream/connection";
import { DASHBOARD, near, seatedInput } from "./cockpit-fixtures";
import { advance, truck } from "./fixtures";
import { CENTRE, globe } from "./globe-fixtures";

const HERE: Place = [...CENTRE, 1000];
const viewAt = (pitch: number, roll = 0) =>
  new View(turned(levelPose(HERE), 70, pitch, roll), 800, 600, 56);
const FOCAL = 300 / Math.tan(28 * RADIANS);

test("the ladder lies on the world: by the tangent of the pitch, and against the roll", () => {
  const rungs = ladder(viewAt(8, 30), 70, 8);
  assert.deepEqual(
    rungs.map(({ degrees }) => degrees),
    [-5, 0, 5, 10, 15, 20, 25],
  );
  for (const { degrees, centre, tilt } of rungs) {
    const below = FOCAL * Math.tan((8 - degrees) * RADIANS);
    near(centre.x, 400 + below * Math.sin(30 * RADIANS), 0.01);
    near(centre.y, 300 + below * Math.cos(30 * RADIANS), 0.01);
    near(tilt, -30 * RADIANS, 1e-4);
  }
  assert.deepEqual(
    ladder(viewAt(85), 70, 85).map(({ degrees }) => degrees),
    [70, 75, 80, 85, 90, 85, 80],
  );
});

test("the flight path is under the nose by the angle of attack, and tapes and outlines are in place", () => {
  const view = viewAt(8);
  near(
    pixelTowards(view, turned(levelPose(HERE), 70, -3).x)?.y,
    300 + FOCAL * Math.tan(11 * RADIANS),
    0.01,
  );
  assert.deepEqual(tapeMarks(2, 5, 10), [
    [-5, -0.7],
    [0, -0.2],
    [5, 0.3],
    [10, 0.8],
  ]);
  near(bearingOnScreen(view, within(view.pose, [-100, -10, -10])), Math.PI / 4, 1e-6);
  const outline = outlineOf(view, view.pose, [
    [20, 0],
    [120, 0],
    [120, -10],
    [20, -10],
  ]);
  near(outline[0]?.x, 400 + FOCAL * Math.tan(20 * RADIANS), 0.01);
  assert.ok(outline.length === 4 && outline.every(({ x }) => x > 400));
});

test("a loop is carried on through the vertical", () => {
  const at = (pitch: number) => ({ place: HERE, ...anglesOf(turned(levelPose(HERE), 70, pitch)) });
  const course = new Course(0, at(88.5));
  course.add(0.1, at(90.5), 0, 0.1);
  const { heading, pitch, roll } = course.at(0.15);
  near(pitch, 88.5, 0.01);
  near(heading, -110, 0.01);
  near(Math.abs(roll), 180, 0.01);
});

test("at 200 m/s a wingman that is heard of later and less often is drawn in its place", () => {
  const { mirror, director, clock, add, session } = globe();
  const flown = (time: number) => ({
    place: travelled(HERE, 0, 200 * time),
    heading: 0,
    pitch: 0,
    roll: 0,
  });
  const wing = (time: number) => {
    const [latitude, longitude] = travelled(flown(time).place, 90, 50);
    return { key: 2, at: [latitude, longitude] as const, altitude: 1000, speed: 200 };
  };
  add(truck(1, { clamped: false }), { altitude: 1000 });
  add(truck(2, { clamped: false }), wing(0));
  const [own = "", other = ""] = [...session.elements.all()].map(({ id }) => id);
  const ride = { id: own, playhead: new Playhead(), course: new Course(0, flown(0)) };
  director.stage.setRide(ride);
  assert.ok(director.setCamera("chase", own));
  let drawn = 0;
  for (let frame = 1; frame < 60; frame++) {
    const time = frame / 30;
    // Reports come up to 12 ms late.
    clock.now = time * 1000 + ((frame * 7) % 13);
    ride.playhead.hear(time, 1, clock.now);
    ride.course.add(time, flown(time), 200, ride.playhead.timeAt(clock.now));
    if (frame % 3 === 0) advance(mirror, [wing(time - 2 / 30)], time - 2 / 30);
    clock.now += 10;
    const picture = director.compose(400, 300);
    assert.ok(picture.time > drawn && Math.abs(picture.time - time) < 1 / 30);
    drawn = picture.time;
    const [lead, wingman] = [own, other].map(
      (id) => picture.bodyOf(id)?.pose.origin ?? ([0, 0, 0] as const),
    );
    if (frame < 30 || !lead || !wingman) continue;
    near(distance(lead, geocentric(flown(drawn).place)), 0, 0.05);
    near(distance(wingman, geocentric(travelled(flown(drawn).place, 90, 50))), 0, 0.3);
  }
});

test("a seat takes the player's vehicle, falls silent while hidden, and comes back only from a stall", () => {
  const input = seatedInput();
  const [sent, notices] = [[] as string[], [] as string[]];
  const socket = { send: (text: string) => sent.push(JSON.parse(text).type) } as unknown as Socket;
  const page = { now: 0, isHidden: false };
  const seat = new Seat({
    input,
    open: () => socket,
    notify: (it) => notices.push(it),
    now: () => page.now,
    isHidden: () => page.isHidden,
  });
  const hear = (message: object) =>
    socket.onmessage?.call(socket as WebSocket, { data: JSON.stringify(message) } as MessageEvent);
  const pose = { lat: 0, lon: 0, alt: 0, heading: 0, pitch: 0, roll: 0, velocity: [0, 0, 0] };
  const state = (turn: number, lost: SeatState["lost"] = null) =>
    hear({
      type: "state",
      object: "a",
      is_held: !lost,
      turn,
      lost,
      time: 0,
      speed: 1,
      pose,
      dashboard: DASHBOARD,
    });
  const wait = () => {
    page.now += 1000;
    input.ticked.emit(page.now);
  };
  seat.listen();
  seat.connect();
  hear({ type: "hello", player: "a" });
  state(1);
  wait();
  state(1, "silent");
  state(2);
  page.isHidden = true;
  wait();
  state(2, "silent");
  assert.deepEqual(sent, ["take", "alive", "take"]);
  assert.match(notices.join(), /autopilot/);
  socket.onclose?.call(socket as WebSocket, {} as CloseEvent);
  assert.deepEqual([seat.state, input.seat], [undefined, undefined]);
});

test("the sound follows the engine, and a wreck makes none", () => {
  const motor = (throttle: number) =>
    mixOf({ ...DASHBOARD, vehicle: "ground", controls: { ...DASHBOARD.controls, throttle } });
  assert.ok(motor(1).drone[0] > 2 * motor(0).drone[0]);
  const gliding = mixOf({ ...DASHBOARD, warnings: ["engine-out", "stall"] });
  assert.ok(gliding.horn[1] > 0 && gliding.wind[1] > 0 && gliding.roar[1] === 0);
  assert.ok(
    Object.values(mixOf({ ...DASHBOARD, warnings: ["destroyed"] })).every(
      ([, level]) => level === 0,
    ),
  );
});
