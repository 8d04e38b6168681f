import assert from "node:assert/strict";
import { test } from "node:test";
import { Session } from "../../src/session";
import { Shortcuts } from "../../src/shortcuts";
import { advance, arrive, arriveWith, assertNear, HELLO, truck } from "./fixtures";

function twoMaps() {
  const session = new Session();
  arrive(
    session.mirror,
    Array.from({ length: 50 }, (_, key) => truck(key)),
  );
  session.map.view.resize(1000, 600);
  session.map.lookAt({ place: [43, 7], metresAcross: 8000 });
  session.layout.toggleSplit(session.library.visuals.modes);
  const [left, right] = session.panes;
  assert.ok(left && right);
  const firstModelSet = right.mode.modelSet;
  session.useMode(right, "map");
  return { session, left, right, firstModelSet, trails: () => left.scene.trails.items.length };
}

test("a second observer opens on the same ground, in another model set", () => {
  const { right, firstModelSet } = twoMaps();
  assert.equal(firstModelSet, "models-3d");
  assertNear(right.focus().place[0], 43, 1e-6);
  assertNear(right.focus().metresAcross, 4000, 1);
});

test("two observers have their own options, and what neither shows is destroyed", () => {
  const { session, left, right, trails } = twoMaps();
  right.mode.toggle("track-history");
  assert.deepEqual([left.mode.shows("track-history"), trails()], [false, 50]);
  session.layout.toggleSplit(session.library.visuals.modes);
  assert.deepEqual([session.panes, trails()], [[left], 0]);
});

test("changing an observer's mode builds or destroys at once, and the old mode keeps its options", () => {
  const { session, right, trails } = twoMaps();
  right.mode.toggle("track-history");
  session.useMode(right, "models");
  assert.equal(trails(), 0);
  session.useMode(right, "map");
  assert.equal(trails(), 50);
});

test("changing a mode's model set builds or destroys at once", () => {
  const { right, trails } = twoMaps();
  right.mode.toggle("track-history");
  right.mode.setModelSet("symbols-3d");
  assert.equal(trails(), 0);
  right.mode.setModelSet("symbols-2d");
  assert.equal(trails(), 50);
});

test("a visualizer without a visual type is built though nobody observes its model set", () => {
  const session = new Session();
  session.useMode(session.activePane, "models");
  arrive(session.mirror, [truck(0)]);
  const { symbols, leaders } = session.elements.scene("symbols-2d");
  assert.deepEqual([symbols.items.length, leaders.items.length], [1, 0]);
});

test("toggling every visual type 100 times leaves no visualizer or drawable behind", () => {
  const { mirror, elements, library, activePane } = new Session();
  const beams = [{ id: "a", azimuth: 0, elevation: 0, width: 30, height: 10, range: 5000 }];
  const traits = {
    beams,
    rings: [{ label: "gun", radius: 900, colour: null }],
    contacts: ["id-0"],
    engaging: "id-0",
  };
  for (let key = 0; key < 10; key++) arriveWith(mirror, truck(key), traits);
  const census = () => [
    elements.host.count,
    ...Object.values(activePane.scene).map(({ items }) => items.length),
  ];
  const before = census();
  for (let round = 1; round <= 100; round++) {
    for (const type of Object.keys(library.visuals.visualTypes)) activePane.mode.toggle(type);
    advance(mirror, [], round);
    assert.equal(`${census()}` === `${before}`, round % 2 === 0);
  }
  mirror.apply(HELLO);
  assert.ok(census().every((count) => count === 0));
});

test("the latest shortcut is asked first, and may pass the key on", () => {
  const shortcuts = new Shortcuts();
  const ran: string[] = [];
  const add = (does: string, keys: string[], takes: boolean) =>
    shortcuts.add({ keys, group: "", does, run: () => ran.push(does) && takes });
  const press = (key: string, held = {}) =>
    shortcuts.press({
      key,
      ctrlKey: false,
      metaKey: false,
      shiftKey: false,
      altKey: false,
      ...held,
    });
  add("first", ["Esc", "?", "Ctrl+Shift+Z"], true);
  add("second", ["Esc"], false);
  assert.deepEqual([press("Escape"), ran], [true, ["second", "first"]]);
  assert.ok(press("?", { shiftKey: true }) && press("z", { metaKey: true, shiftKey: true }));
  assert.equal(press("z", { ctrlKey: true }), false);
});
