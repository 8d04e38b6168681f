import assert from "node:assert/strict";
import { test } from "node:test";
import { bearing, halfway, written } from "../../src/editing/geometry";
import { ordersFor } from "../../src/editing/orders";
import { field, isComplete, shown, stepFields, typed, withKey } from "../../src/editing/steps";
import type { Description } from "../../src/stream/protocol";

test("a plan is held back until every step, at every level, has what it needs", () => {
  const within = (condition: object, steps: object[]) => [{ do: "while", condition, steps }];
  const move = { do: "move-to", to: "Depot" };
  assert.ok(isComplete(within({ near: "Depot" }, [move])));
  assert.ok(isComplete([{ do: "patrol", points: ["A", "B"] }, { do: "my-own" }]));
  assert.ok(!isComplete(within({ near: "" }, [move])));
  assert.ok(!isComplete(within({ near: "Depot" }, [withKey(move, "to", undefined)])));
  assert.ok(!isComplete([{ do: "wait" }]));
});

test("keys that the editor does not know get fields too", () => {
  const keys = stepFields({ do: "my-own", depth: 3 }).map(({ key }) => key);
  assert.deepEqual(keys, ["depth"]);
});

test("a field reads back what it shows, and leaves names as text", () => {
  const place = { east: -500, north: "2 km" };
  assert.deepEqual(typed(shown(place), field("to")), place);
  assert.equal(typed("12", field("speed")), 12);
  assert.equal(typed("12", field("target")), "12");
  assert.equal(typed("43.6, 7.2", field("to")), "43.6, 7.2");
  assert.equal(typed(" ", field("speed")), undefined);
});

test("places are right across the date line", () => {
  assert.deepEqual(written(halfway([0, 179], [2, -177])), { lat: 1, lon: -179 });
  assert.equal(bearing([0, 179.9], [0, -179.9]), 90);
});

test("the orders on offer suit the target", () => {
  const tank = {
    id: "a",
    name: "A",
    kind: "entity",
    force: "friendly",
    type: "1:1:0",
  } as Description;
  const tasks = (doer: Description, other?: Description) =>
    ordersFor(doer, [1, 2], other).map(({ step }) => step.do);
  assert.ok(tasks(tank, { ...tank, id: "b", force: "opposing" }).includes("fire-at"));
  assert.ok(!tasks(tank, { ...tank, id: "b" }).includes("fire-at"));
  assert.ok(!tasks(tank).includes("land"));
  assert.ok(tasks({ ...tank, type: "1:2:0" }).includes("land"));
});
