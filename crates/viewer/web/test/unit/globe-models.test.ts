import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setImmediate as nextTurn } from "node:timers/promises";
import { findDefinition } from "../../src/elements/definitions";
import { globeVisuals } from "../../src/globe";
import { BUILDINGS } from "../../src/globe/models/buildings";
import { Library } from "../../src/globe/models/library";
import { never } from "./globe-fixtures";

const DEFINITIONS = "../../data/sim";

function lookOf(kind: string, type: string): unknown {
  const found = findDefinition(globeVisuals.elements ?? [], { kind, type }, "models-3d");
  const first = found?.modelSets["models-3d"]?.[0];
  return first?.model ?? first?.paving ?? first?.kind;
}

function library(files = { model: never<never>, picture: never<never> }) {
  const warnings: string[] = [];
  return { warnings, models: new Library(files, (text) => warnings.push(text)) };
}

test("each bundled vehicle, person, store and static has a look of its own", () => {
  const { models, warnings } = library();
  const looks = [
    "vehicles/air",
    "vehicles/ground",
    "vehicles/sea",
    "people",
    "stores",
    "statics",
  ].flatMap((folder) =>
    readdirSync(join(DEFINITIONS, folder)).flatMap((file) => {
      const type = /^type = "(.*)"/m.exec(
        readFileSync(join(DEFINITIONS, folder, file), "utf8"),
      )?.[1];
      // It is a variant of the vehicle that it extends, and looks the same.
      if (!type) return [];
      const look = String(lookOf(folder === "statics" ? "static" : "entity", type));
      if (folder !== "statics") assert.ok(models.named(look).radius > 0.5, file);
      return look;
    }),
  );
  assert.deepEqual(warnings, []);
  assert.deepEqual([...new Set(looks)], looks);
  assert.ok(!looks.includes("crate") && !looks.includes("building"));
});

test("remote objects get models by their types' patterns", () => {
  const types = [
    "1:2:225:20:1:1:0",
    "1:1:222:2:2:1:0",
    "1:1:78:200:0:0:0",
    "2:2:225:1:3:0:0",
    "9:9:9:9:9:9:9",
  ];
  assert.deepEqual(
    types.map((type) => lookOf("entity", type)),
    ["attack-helicopter", "carrier", "truck", "small-missile", "crate"],
  );
});

test("buildings grow with their structures, and no size breaks one", () => {
  for (const [name, build] of Object.entries(BUILDINGS)) {
    for (const height of [12, 60]) {
      const { top } = build({ length: 30, width: 20, height });
      assert.ok(top >= height && top <= height * 1.35, `${name} is ${top} m high`);
    }
    for (const size of [0, 1e5]) {
      const { parts } = build({ length: size, width: size, height: size });
      assert.ok(
        parts.every(
          ({ mesh }) => mesh.positions.length < 1e5 && mesh.positions.every(Number.isFinite),
        ),
        name,
      );
    }
  }
});

test("an unknown model and a missing file each give a fallback and one warning", async () => {
  const missing = () => Promise.reject(new Error("there is no such file"));
  const { models, warnings } = library({ model: missing, picture: missing });
  for (let frame = 0; frame < 3; frame++) {
    assert.equal(models.named("constructor"), models.named("crate"));
    assert.equal(models.modelIn("tank.glb"), undefined);
    await nextTurn();
  }
  assert.equal(warnings.length, 2);
  assert.match(warnings[0] ?? "", /no model "constructor".*tank, carrier/);
  assert.match(warnings[1] ?? "", /"tank.glb" could not be read.*no such file/);
});
