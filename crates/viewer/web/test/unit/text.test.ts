import assert from "node:assert/strict";
import { test } from "node:test";
import { displayName, printable } from "../../src/elements/names";
import { Session } from "../../src/session";
import type { SimEvent } from "../../src/stream/protocol";
import { eventText } from "../../src/ui/event-text";
import {
  formatElapsed,
  formatFixed,
  formatPosition,
  formatScalar,
  scaleBar,
  scenarioTime,
} from "../../src/ui/format";
import { search } from "../../src/ui/search";
import { sectionsOf } from "../../src/ui/sections";
import { arrive, truck } from "./fixtures";

test("the clock runs over midnight, and elapsed time past a day", () => {
  assert.deepEqual(scenarioTime("2026-12-31T23:59:00Z", 61.5), {
    date: "2027-01-01",
    time: "00:00:01",
  });
  assert.equal(formatElapsed(90_061), "25:01:01");
  assert.equal(formatElapsed(2.9999999999), "00:00:03");
});

test("positions name their hemispheres, and zero has no sign", () => {
  assert.equal(formatPosition([-33.85678, 151.2153], 3), "33.857°S 151.215°E");
  assert.equal(formatFixed(-0.01, 1), "0.0");
});

test("the scale bar is the longest round distance that fits", () => {
  assert.deepEqual(scaleBar(50, 140), { text: "5 km", pixels: 100 });
  assert.deepEqual(scaleBar(0.01, 140), { text: "1 m", pixels: 100 });
});

test("a search needs every word, takes symbols literally, and sorts numbers as numbers", () => {
  const { mirror, elements } = new Session();
  arrive(mirror, [truck(10), truck(2), truck(3, { name: "Lead (A)", force: "opposing" })]);
  const names = (query: string) => search(elements.all(), query, 9).found.map(({ name }) => name);
  assert.deepEqual(names("FRIEND truck"), ["Truck 2", "Truck 10"]);
  assert.deepEqual(names("(a"), ["Lead (A)"]);
  assert.deepEqual(
    [search(elements.all(), "", 2).more, search(elements.all(), "", 3).more],
    [true, false],
  );
});

test("the list starts with units, and ends with markers and unknown kinds", () => {
  const { mirror, elements } = new Session();
  const kinds = ["cloud", "marker", "area", "entity", "unit"];
  arrive(
    mirror,
    kinds.map((kind, key) => truck(key, { kind })),
  );
  assert.deepEqual(
    search(elements.all(), "", 9).found.map(({ kind }) => kind),
    kinds.toReversed(),
  );
});

test("events read as sentences", () => {
  const read = (event: string, rest: Partial<SimEvent>) => {
    const entry = { time: 0, event, object: "A", ...rest };
    const { before, after } = eventText(entry);
    return `${entry.object}${before}${entry.other ? ` ${entry.other}` : ""}${after}`;
  };
  assert.equal(read("task-started", { task: "move-to" }), "A started move-to");
  assert.equal(
    read("task-failed", { task: "patrol", reason: "land is in the way" }),
    "A failed patrol: land is in the way",
  );
  assert.equal(read("embarked", { other: "B" }), "A embarked on B");
  assert.equal(read("disembarked", { other: "B" }), "A disembarked from B");
  assert.equal(read("warning", { object: "", reason: "no terrain" }), "Warning: no terrain");
  assert.equal(read("ran-dry", {}), "A ran dry");
  assert.equal(read("comment", { reason: "Hold" }), "A commented: Hold");
  assert.equal(read("comment", { object: "", reason: "Start" }), "Comment: Start");
  assert.equal(read("comment", { reason: "x".repeat(9000) }).length, "A commented: ".length + 300);
  assert.equal(read("collided", { other: "B" }), "A collided with B");
  assert.equal(
    read("fired", { object: "", other: "B", reason: "AGM-114" }),
    "An unknown shooter fired at B: AGM-114",
  );
});

test("scalars are short, and none is blank", () => {
  assert.deepEqual([null, "", false, -0, 0.1 + 0.2, 999_999, 1e-9, 6.02e23].map(formatScalar), [
    "none",
    '""',
    "no",
    "0",
    "0.3",
    "999999",
    "1e-9",
    "6.02e+23",
  ]);
  assert.equal(formatScalar(9.4e9), "9\u202f400\u202f000\u202f000");
});

test("sections do not repeat the rows, and number the instances of one name", () => {
  const components = ["kinematics", "damage", "network", "radio"].map((name) => ({
    name,
    instance: 0,
    value: 1,
  }));
  components.push({ name: "radio", instance: 1, value: 2 });
  const titles = (rows: object) =>
    sectionsOf(components, rows, {}).map(({ title, open }) => (open ? title : `(${title})`));
  assert.deepEqual(titles({ damage: "none" }), [
    "(network)",
    "radio #0",
    "radio #1",
    "(Identity)",
    "(kinematics)",
  ]);
  assert.equal(titles({})[0], "damage");
});

test("a search finds type names and network ids, which also order namesakes", () => {
  const { mirror, elements } = new Session();
  const tank = (key: number) =>
    truck(key, { name: "T", type_name: "Leopard 2 A4", network_id: `1:3001:${key}` });
  arrive(mirror, [tank(66), tank(7), truck(1, { type_name: null, network_id: null })]);
  const keys = (query: string) => search(elements.all(), query, 9).found.map(({ key }) => key);
  assert.deepEqual([keys("leopard a4"), keys("3001:66"), keys("null")], [[7, 66], [66], []]);
});

test("a repeated name is found for as long as any object has it", () => {
  const { mirror, elements } = new Session();
  arrive(mirror, [truck(0, { name: "T" }), truck(1, { name: "T" })]);
  assert.ok(elements.isNameShared("T"));
  mirror.apply({ type: "removed", keys: [1] });
  assert.deepEqual([elements.named("T")?.id, elements.isNameShared("T")], ["id-0", false]);
  mirror.apply({ type: "removed", keys: [0] });
  assert.equal(elements.named("T"), undefined);
});

test("any name is shown as one short line that is not blank", () => {
  assert.equal(printable("a\u0000b\r\nc\u202e"), "a\ufffdb c\ufffd");
  assert.deepEqual(
    [3, 4, 5000].map((count) => printable("🚁".repeat(count), 3)),
    ["🚁🚁🚁", "🚁🚁…", "🚁🚁…"],
  );
  assert.equal(displayName(truck(0, { name: "  ", network_id: "1:2:3" })), "1:2:3");
  assert.equal(displayName(truck(0, { name: "" })), "Unnamed");
});
