import { setImmediate as nextTurn } from "node:timers/promises";
import { Director, type Sources } from "../../src/globe/director";
import { GlobeView } from "../../src/globe/globe-view";
import type { Picture } from "../../src/globe/picture";
import type { FetchHeights } from "../../src/globe/terrain/terrain";
import { boundsOf, CELLS, POSTS } from "../../src/globe/terrain/tile";
import { Session } from "../../src/session";
import type { Description, Hello } from "../../src/stream/protocol";
import type { Traits } from "../../src/stream/traits";
import { advance, HELLO, type State } from "./fixtures";

export const CENTRE = [43.75, 7.25] as const;

/** Hills about a kilometre apart, so that coarse tiles miss them by far. */
export function hills(latitude: number, longitude: number): number {
  return 500 + 150 * Math.sin(latitude * 700) * Math.cos(longitude * 500);
}

export const serveHills: FetchHeights = async (level, x, y) => {
  const { west, east, north } = boundsOf(level, x, y);
  const cell = (east - west) / CELLS;
  const buffer = new ArrayBuffer(5 * POSTS * POSTS);
  const heights = new Float32Array(buffer, 0, POSTS * POSTS);
  for (const at of heights.keys()) {
    heights[at] = hills(
      north - (Math.floor(at / POSTS) - 1) * cell,
      west + ((at % POSTS) - 1) * cell,
    );
  }
  return buffer;
};

export const never = <T>() => new Promise<T>(() => {});

/** A 3D pane with no browser. Its terrain never arrives unless `fetchHeights` is given. */
export function globe(sources: Partial<Sources> = {}, hello: Partial<Hello> = {}) {
  const session = new Session();
  const { mirror, elements, activePane: pane } = session;
  pane.useMode("test", { modelSet: "models-3d", shown: [] });
  mirror.apply({ ...HELLO, ...hello });
  const warnings = new Set<string>();
  const clock = { now: 0 };
  const director = new Director({
    mirror,
    elements,
    observer: pane,
    fetchHeights: never,
    files: { model: never, picture: never },
    warn: (text) => warnings.add(text),
    now: () => clock.now,
    ...sources,
  });
  Object.assign(director.camera, { focus: [...CENTRE, 0], range: 100 });

  /** Long enough after the last for every glide to have ended. */
  const frame = (): Picture => {
    clock.now += 2000;
    return director.compose(400, 300);
  };
  const settle = async (): Promise<Picture> => {
    for (let round = 0; round < 500; round++) {
      const picture = frame();
      if (director.terrain.isSettled && director.library.loading === 0) return picture;
      await nextTurn();
    }
    throw new Error("the view never settled");
  };
  const setTraits = (key: number, traits: Traits) =>
    mirror.apply({ type: "traits", objects: [{ key, ...traits }] });
  const add = (object: Description, state: Partial<State> = {}, traits: Traits = {}) => {
    mirror.apply({ type: "added", objects: [object] });
    setTraits(object.key, traits);
    advance(mirror, [{ key: object.key, at: CENTRE, ...state }]);
  };
  const view = new GlobeView(director);
  return { session, mirror, pane, director, view, clock, warnings, frame, settle, add, setTraits };
}
