import assert from "node:assert/strict";
import { test } from "node:test";
import { Session } from "../../src/session";
import { orderOfBattle } from "../../src/ui/order-of-battle";
import { toggleUnitPart } from "../../src/visuals/edits";
import { arrive, arriveWith, HELLO, setTraits, truck } from "./fixtures";

/** A company of one platoon of two trucks, whose members arrive before their units. */
function company() {
  const session = new Session();
  const { mirror, elements } = session;
  const { scene } = session.activePane;
  const muster = () => {
    arriveWith(mirror, truck(0), { unit: "id-2" });
    arriveWith(mirror, truck(1), { unit: "id-2" });
    const strength = { members: 2, surviving: 2, extent: 80 };
    arriveWith(mirror, truck(2, { kind: "unit", name: "Platoon" }), { unit: "id-3", strength });
    arriveWith(mirror, truck(3, { kind: "unit", name: "Company" }), { strength });
  };
  muster();
  const names = (slots: number[]) => slots.map((slot) => mirror.objectAt(slot)?.name).sort();
  const collapse = (name: string, isCollapsed: boolean) => {
    const unit = elements.named(name);
    assert.ok(unit);
    elements.setCollapsed([unit], isCollapsed);
  };
  return {
    session,
    mirror,
    elements,
    scene,
    muster,
    names,
    collapse,
    drawn: () => names(scene.symbols.slots),
  };
}

test("an element is in the echelon tree before it is announced", () => {
  const { mirror, elements } = company();
  const seen: unknown[] = [];
  elements.created.listen((element) => {
    const units = elements.echelons.superiorsOf(element);
    seen.push(
      units.map(({ object }) => object.name),
      units[0] && elements.echelons.membersOf(units[0]).has(element),
    );
  });
  arriveWith(mirror, truck(4), { unit: "id-2" });
  assert.deepEqual(seen, [["Platoon", "Company"], true]);
});

test("collapsed shows the unit and hides its members, and expanded does the reverse", () => {
  const { drawn, collapse } = company();
  assert.deepEqual(drawn(), ["Truck 0", "Truck 1"]);
  collapse("Platoon", true);
  assert.deepEqual(drawn(), ["Platoon"]);
  collapse("Company", true);
  assert.deepEqual(drawn(), ["Company"]);
  collapse("Company", false);
  assert.deepEqual(drawn(), ["Platoon"]);
  collapse("Platoon", false);
  assert.deepEqual(drawn(), ["Truck 0", "Truck 1"]);
});

test("a member is drawn again when it leaves a collapsed unit, or the unit goes", () => {
  const { mirror, drawn, collapse } = company();
  collapse("Platoon", true);
  setTraits(mirror, 0, {});
  assert.deepEqual(drawn(), ["Platoon", "Truck 0"]);
  mirror.apply({ type: "removed", keys: [2] });
  assert.deepEqual(drawn(), ["Company", "Truck 0", "Truck 1"]);
});

test("a unit stays collapsed through a reconnection, until a member is revealed", () => {
  const { session, mirror, elements, muster, drawn, collapse } = company();
  collapse("Company", true);
  mirror.apply(HELLO);
  muster();
  assert.deepEqual(drawn(), ["Company"]);
  session.revealByName("Truck 1");
  assert.deepEqual(drawn(), ["Truck 0", "Truck 1"]);
  assert.equal(session.selected, elements.named("Truck 1")?.object);
});

test("unit display settings choose symbol, label, extent and command lines", () => {
  const { session, scene, names, drawn, collapse } = company();
  const forms = () => scene.figures.items.map(({ form }) => form).sort();
  toggleUnitPart(session.library, "expanded", "command-lines");
  toggleUnitPart(session.library, "expanded", "label");
  assert.deepEqual(forms(), ["spokes", "spokes"]);
  assert.deepEqual(names(scene.labels.slots), ["Company", "Platoon", "Truck 0", "Truck 1"]);
  collapse("Company", true);
  toggleUnitPart(session.library, "collapsed", "extent");
  toggleUnitPart(session.library, "collapsed", "symbol");
  assert.deepEqual([forms(), drawn(), names(scene.labels.slots)], [["circle"], [], ["Company"]]);
});

test("units that hold each other for a moment do not hang the viewer", () => {
  const { mirror, drawn, collapse } = company();
  collapse("Platoon", true);
  setTraits(mirror, 3, { unit: "id-2" });
  setTraits(mirror, 2, {});
  assert.deepEqual(drawn(), ["Platoon"]);
});

test("the order of battle lists forces, with members under their expanded units", () => {
  const { mirror, elements, collapse } = company();
  arrive(mirror, [
    truck(10, { force: "opposing" }),
    truck(9, { force: "opposing" }),
    truck(11, { kind: "static" }),
  ]);
  const rows = () =>
    orderOfBattle(elements, new Set(["Statics"])).map((row) =>
      "object" in row ? row.object.name : `${row.title}: ${row.count}`,
    );
  const rest = ["Opposing: 2", "Truck 9", "Truck 10", "Statics: 1"];
  assert.deepEqual(rows(), ["Friendly: 2", "Company", "Platoon", "Truck 0", "Truck 1", ...rest]);
  collapse("Platoon", true);
  assert.deepEqual(rows(), ["Friendly: 2", "Company", "Platoon", ...rest]);
});
