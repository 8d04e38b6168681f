import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Session } from "../../src/session";
import { checkVisuals } from "../../src/visuals/check";
import { setVisualizers, setVisualType, visualizersOf } from "../../src/visuals/edits";
import { runScript, scriptApi } from "../../src/visuals/scripts";
import { advance, arrive, settle, truck } from "./fixtures";

const ENTITY = { kind: "entity" };
const MAP = "symbols-2d";
const example = (path: string) => new URL(`../../examples/${path}`, import.meta.url);

function world() {
  const session = new Session();
  const { mirror, factory, library, warnings, activePane } = session;
  arrive(mirror, [truck(0), truck(1, { type: "1:2:0:1:0:0:0" })]);
  const api = scriptApi(factory, mirror);
  const run = (code: string) => runScript(`data:text/javascript,${encodeURIComponent(code)}`, api);
  return {
    session,
    mirror,
    library,
    warnings,
    api,
    run,
    mode: activePane.mode,
    scene: activePane.scene,
  };
}

test("the built-in visuals pass the checks that a user's must", () => {
  const { library, session } = world();
  assert.deepEqual(
    checkVisuals({ ...library.builtIn }, library.builtIn, session.factory.kinds).faults,
    [],
  );
});

test("an edit shows at once, keeps the visualizers that it leaves alone, and can be reset", () => {
  const { library, scene, mode } = world();
  mode.toggle("track-history");
  const trail = scene.trails.of(0);
  const { visualizers } = visualizersOf(library, ENTITY, MAP);
  setVisualizers(library, ENTITY, MAP, [...visualizers, { kind: "circle", radius: 70 }]);
  assert.deepEqual(scene.figures.slots, [0]);
  assert.ok(trail && scene.trails.has(trail));
  setVisualizers(library, ENTITY, MAP, undefined);
  assert.deepEqual([scene.figures.slots, JSON.parse(library.text)], [[], { elements: [] }]);
});

test("a visual type's strategy can be edited", () => {
  const { library, scene } = world();
  setVisualType(library, "track-history", { strategy: "create-always" });
  assert.equal(scene.trails.items.length, 2);
  setVisualType(library, "track-history", { strategy: "create-as-needed" });
  assert.equal(scene.trails.items.length, 0);
});

test("what the editor saves gives the same picture in another viewer", () => {
  const [first, second] = [world(), world()];
  setVisualizers(first.library, ENTITY, MAP, [{ kind: "circle", radius: 70, colour: "#123456" }]);
  second.library.setText(first.library.text);
  assert.deepEqual(second.scene.symbols.slots, [1]);
  assert.deepEqual(
    second.scene.figures.items.map(({ colour }) => colour),
    [0x123456],
  );
});

test("a redefined mode reaches the observer that uses it", () => {
  const { library, scene } = world();
  library.setText(JSON.stringify({ modes: { map: { modelSet: MAP, shown: ["track-history"] } } }));
  assert.deepEqual([scene.trails.items.length, scene.leaders.items.length], [2, 0]);
});

test("a faulty file or definition gives the built-in look and one warning, until it is mended", async () => {
  const withList = (list: unknown) =>
    JSON.stringify({ elements: [{ ...ENTITY, modelSets: { [MAP]: list } }] });
  const cases: [string, RegExp][] = [
    ["{", /cannot be read/],
    ["[]", /must be an object/],
    ['{"element": []}', /must be one of .*elements/],
    ['{"elements": [null]}', /definition 1 is left out/],
    ['{"elements": [{"kind": "entity", "type": "tank"}]}', /must be a pattern/],
    ['{"modes": {"map": {"modelSet": "4d"}}}', /must be one of symbols-2d/],
    ['{"units": {"expanded": ["flag"]}}', /must be one of symbol/],
    ['{"visualTypes": {"label": {"strategy": "never"}}}', /create-always/],
    [withList({}), /must be a list/],
    [withList([{ kind: "misspelt" }]), /"misspelt", but must be one of .*circle/],
    [withList([{ kind: "circle", visualType: "none" }]), /"visualType"/],
    [withList([{ kind: "circle", radius: "big" }]), /"radius" must be a number/],
    [withList([{ kind: "circle", colour: 5 }]), /#rrggbb/],
  ];
  const { library, warnings, scene } = world();
  for (const [text, expected] of cases) {
    library.setText(text);
    await settle();
    assert.equal(warnings.all.length, 1, text);
    assert.match(warnings.all[0] ?? "", expected);
    assert.deepEqual([scene.symbols.items.length, scene.figures.items.length], [2, 0], text);
  }
  library.setText("");
  assert.deepEqual(warnings.all, []);
});

test("an edit keeps the faulty parts of a file for their author to mend", () => {
  const { library } = world();
  library.setText('{"elements": [{"kind": "entty"}]}');
  setVisualizers(library, ENTITY, MAP, []);
  assert.deepEqual(JSON.parse(library.text).elements[0], { kind: "entty" });
  library.setText("{ oops");
  setVisualizers(library, ENTITY, MAP, []);
  assert.equal(library.text, "{ oops");
});

test("the example script registers a kind that the example's data then uses", async () => {
  const { mirror, library, warnings, api, mode, scene } = world();
  assert.equal(await runScript(example("visuals/reach.js").href, api), undefined);
  library.setText(readFileSync(example("visuals.json"), "utf8"));
  mode.toggle("reach");
  advance(
    mirror,
    [0, 1].map((key) => ({ key, speed: 100 })),
  );
  assert.deepEqual(
    scene.figures.items.map((figure) => [figure.slot, "radius" in figure && figure.radius]),
    [[1, 3000]],
  );
  mode.toggle("reach");
  assert.deepEqual([scene.figures.items, warnings.all], [[], []]);
});

test("a script's visualizer that throws, at any time, leaves nothing but the fallback and a warning", async () => {
  for (const ending of [
    "throw 'oops'",
    "return { advance() { throw new Error('oops') } }",
    "draw([{ form: 'oops' }])",
  ]) {
    const { mirror, library, warnings, run, scene } = world();
    await run(`export default (t) => t.registerVisualizer("bad", ({ draw, include }) => {
      include({ kind: "dot" });
      draw([{ form: "circle", radius: 5 }]);
      ${ending} })`);
    setVisualizers(library, ENTITY, MAP, [{ kind: "bad" }]);
    advance(mirror, []);
    await settle();
    assert.deepEqual(
      [scene.symbols, scene.figures, scene.dots].map(({ items }) => items.length),
      [2, 0, 0],
    );
    assert.match(warnings.all.join(), /"bad" failed: (oops|"form" must be)/);
  }
});

test("a script that cannot start says why", async () => {
  const { run } = world();
  assert.match((await run("export default {")) ?? "", /failed: .*Mend it/);
  assert.match((await run("export const a = 1")) ?? "", /default export/);
  assert.match(
    (await run("export default (t) => t.registerVisualizer('symbol', () => {})")) ?? "",
    /is taken/,
  );
  assert.match(
    (await run("export default (t) => t.place({ lat: 91, lon: 0 })")) ?? "",
    /within ±90/,
  );
});

test("a script places an element by hand, and removes it", () => {
  const { session, api, scene } = world();
  const { id, remove } = api.place({ name: "Post", lat: 1, lon: 2 });
  assert.deepEqual(
    [session.elements.get(id)?.object.name, scene.symbols.items.length],
    ["Post", 3],
  );
  remove();
  assert.equal(scene.symbols.items.length, 2);
});
