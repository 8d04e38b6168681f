import { covers, footprints } from "../bodies/map";
import { bodyReachAlong, wholeReach } from "../bodies/measures";
import type { Elements } from "../elements/elements";
import type { Mode, Observer } from "../elements/observers";
import type { Drawable, Drawables, Scene } from "../elements/scene";
import { reportedPlace } from "../globe/body";
import { levelPose, scale, travelled, turned } from "../globe/space";
import type { Focus, View } from "../panes/view";
import { isPlacedByHand, type Mirror, type MirroredObject } from "../state/mirror";
import type { Bounds, Place } from "../stream/protocol";
import { MapView } from "./map-view";
import {
  type Box,
  boxAround,
  boxOf,
  clamp,
  metresPerUnit,
  type Point,
  project,
  unproject,
} from "./mercator";
import type { Motion } from "./motion";
import { forEachLeg, outlineOf } from "./outline";

export const MAP_MODEL_SET = "symbols-2d";

const ICON_REACH_PIXELS = 15;
const DOT_REACH_PIXELS = 6;
const UPDATE_MARGIN_PIXELS = 200;
const LINE_REACH_PIXELS = 7;
/** An empty world without terrain is shown this far to each side of its centre: about 40 km. */
const EMPTY_VIEW_UNITS = 0.001;
/** Following leaves room for this much travel, so that the map seldom has to move. */
const TRAVEL_ROOM_SECONDS = 10;
const MOST_TRAVEL_ROOM_METRES = 100_000;
/** Following looks at every object, so it does that less often when there are many. */
const FOLLOW_MS_PER_OBJECT = 0.1;

/** One observer's map, short of drawing it: what it looks at, and where everything is on it. */
export class MapModel implements View {
  readonly view = new MapView();
  readonly changed = this.view.changed;
  private framedTheater: string | undefined;
  private awaitsFirstFrame = false;
  /** The map frames the objects by itself. */
  private isFollowing = false;
  private nextFollowAt = 0;

  constructor(
    readonly mirror: Mirror,
    readonly elements: Elements,
    readonly observer: Observer,
    readonly motion: Motion,
  ) {
    this.view.hasBodies = () => mirror.solids.count > 0;
    mirror.started.listen(() => {
      this.awaitsFirstFrame = true;
    });
    mirror.advanced.listen(() => {
      if (!this.awaitsFirstFrame || !mirror.clock) return;
      this.frameFirst();
      this.awaitsFirstFrame = false;
    });
    this.view.steered.listen(() => {
      // Moving a blank map chooses nothing, and would only hide the first arrivals.
      if (this.terrain || elements.count > 0) this.isFollowing = false;
    });
  }

  get mode(): Mode {
    return this.observer.mode;
  }

  get isShown(): boolean {
    return this.observer.isObserving && this.mode.modelSet === MAP_MODEL_SET;
  }

  get scene(): Scene {
    return this.elements.scene(MAP_MODEL_SET);
  }

  get terrain(): Box | undefined {
    const bounds = this.mirror.run?.bounds;
    return bounds ? boxOf(bounds) : undefined;
  }

  /** Shows all objects but the scenery; failing that the terrain, or the theater's centre. */
  fitAll(): void {
    const points = this.subjects().flatMap((object) => this.extent(object));
    const aroundCentre = squareAround(project(this.mirror.run?.centre ?? [0, 0]), EMPTY_VIEW_UNITS);
    this.view.fit(boxAround(points) ?? this.terrain ?? aroundCentre);
  }

  /**
   * In a run whose objects all come later or from elsewhere, fits them again if they have left the
   * view or shrunk in it, until the user moves the map. To be called a few times a second.
   */
  keepFramed(): void {
    const now = this.motion.now();
    if (!this.isFollowing || now < this.nextFollowAt) return;
    this.nextFollowAt = now + Math.floor(this.elements.count * FOLLOW_MS_PER_OBJECT);
    const subjects = this.subjects();
    const box = boxAround(subjects.flatMap((object) => this.extent(object)));
    if (!box) return;
    const fastest = subjects.reduce((most, { slot }) => Math.max(most, this.mirror.speed(slot)), 0);
    // A sender may claim any speed at all.
    const metres = Math.min(fastest * TRAVEL_ROOM_SECONDS, MOST_TRAVEL_ROOM_METRES) || 0;
    const roomy = widen(box, metres / metresPerUnit(box.top));
    if (!this.view.shows(box) || this.view.dwarfs(roomy)) this.view.fit(roomy);
  }

  /** Centres the map on an object, zooming out if that is needed to show it whole. */
  centreOn(target: Place | MirroredObject): void {
    const box = boxAround("slot" in target ? this.extent(target) : [project(target)]);
    if (box) this.view.reveal(box);
  }

  placeAt(pixel: Point): Place {
    return unproject(this.view.toWorld(pixel));
  }

  pixelOf(place: Place): Point {
    const { x, y } = project(place);
    return { x: this.view.screenX(x), y: this.view.screenY(y) };
  }

  zoom(factor: number): void {
    this.view.zoom(factor);
  }

  pan(right: number, down: number): void {
    this.view.pan(right, down);
  }

  focus(): Focus {
    const { view } = this;
    return { place: unproject(view), metresAcross: view.width * view.metresPerPixel };
  }

  lookAt({ place, metresAcross }: Focus): void {
    const centre = project(place);
    this.view.moveTo(centre, (this.view.width * metresPerUnit(centre.y)) / metresAcross);
  }

  bounds(): Bounds | null {
    return this.view.bounds(UPDATE_MARGIN_PIXELS);
  }

  /** The first `limit` drawables that are shown, and whose objects are in view. */
  inView<T extends Drawable>(list: Drawables<T>, margin: number, limit: number): T[] {
    return this.within(list, this.view.box(margin), limit);
  }

  /** The pixels from an object's place to the edge of its body or its spot of paint, if it has either. */
  reachOf(slot: number): number {
    const { traits, points = [] } = this.mirror.objectAt(slot) ?? {};
    const spot = points.length > 1 ? 0 : (traits?.patch?.width ?? 0) / 2;
    return (traits?.body?.reach ?? spot) / this.view.metresPerPixel;
  }

  /** The objects under a screen position: symbols, pins, dots, bodies, then lines, each nearest first. */
  objectsAt(screen: Point): MirroredObject[] {
    const { symbols, pins, dots } = this.scene;
    const symbolHits = this.iconsAt(symbols, screen, ICON_REACH_PIXELS);
    const groups = [
      symbolHits,
      this.iconsAt(pins, screen, ICON_REACH_PIXELS),
      // A dot decorates a symbol, so not even a second click on the symbol goes to it.
      symbolHits.length > 0 ? [] : this.iconsAt(dots, screen, DOT_REACH_PIXELS),
      this.bodiesAt(screen),
      this.linesAt(screen),
    ];
    return groups
      .flatMap((hits) => hits.sort((a, b) => a.distance - b.distance))
      .flatMap(({ slot }) => this.mirror.objectAt(slot) ?? []);
  }

  private frameFirst(): void {
    const subjects = this.subjects();
    const { run } = this.mirror;
    const theater = JSON.stringify([run?.centre, run?.bounds]);
    if (this.framedTheater === theater) {
      // Reconnecting to the same theater leaves the user's view alone, unless it shows nothing.
      this.isFollowing ||= subjects.length === 0 && !this.terrain;
      return;
    }
    this.framedTheater = theater;
    this.isFollowing = subjects.every((object) => object.remote || isPlacedByHand(object));
    this.fitAll();
  }

  /** All objects but the scenery. */
  private subjects(): MirroredObject[] {
    const objects = Array.from(this.elements.all(), ({ object }) => object);
    return objects.filter(({ kind }) => kind !== "static");
  }

  private within<T extends Drawable>(list: Drawables<T>, box: Box, limit: number): T[] {
    const { motion, mode } = this;
    const { left, top, right, bottom } = box;
    const { slots, items } = list;
    const now = motion.now();
    const at = { x: 0.5, y: 0.5 };
    const found: T[] = [];
    for (let index = 0; index < slots.length && found.length < limit; index++) {
      const { x, y } = motion.locate(slots[index] ?? 0, now, at);
      if (y < top || y > bottom || x - Math.floor(x - left) > right) continue;
      const item = items[index];
      if (item && mode.shows(item.visualType)) found.push(item);
    }
    return found;
  }

  private iconsAt(icons: Drawables<Drawable>, screen: Point, reach: number): Hit[] {
    const { view, motion } = this;
    const box = squareAround(view.toWorld(screen), reach / view.scale);
    return this.within(icons, box, Number.POSITIVE_INFINITY).map(({ slot }) => {
      const { x, y } = motion.locateOnScreen(slot, motion.now(), view, { x: 0, y: 0 });
      return { slot, distance: Math.hypot(x - screen.x, y - screen.y) };
    });
  }

  /** The highest is the nearest. */
  private bodiesAt(screen: Point): Hit[] {
    const under = footprints(this, this.motion.now()).filter((footprint) =>
      covers(footprint, screen),
    );
    const slots = new Set(under.reverse().map(({ object }) => object.slot));
    return [...slots].map((slot, distance) => ({ slot, distance }));
  }

  private linesAt(screen: Point): Hit[] {
    return this.scene.shapes.items.flatMap((shape) => {
      if (!this.mode.shows(shape.visualType)) return [];
      let distance = Number.POSITIVE_INFINITY;
      for (const ring of outlineOf(shape).onScreen(this.view).flat()) {
        forEachLeg(ring, (from, to) => {
          distance = Math.min(distance, distanceToLeg(screen, from, to));
        });
      }
      return distance <= LINE_REACH_PIXELS ? [{ slot: shape.slot, distance }] : [];
    });
  }

  private extent(object: MirroredObject): Point[] {
    const { mirror } = this;
    const { slot, points, traits, kind } = object;
    if (points?.length) return points.map(project);
    const place = reportedPlace(mirror, slot);
    if (!traits.body && !traits.patch) return [project(place)];
    const level = levelPose(place);
    const pose = turned(level, mirror.heading(slot), mirror.pitch(slot), mirror.roll(slot));
    // A robot may swing its parts all round it.
    const least = kind === "entity" ? wholeReach(object, mirror) : (traits.patch?.width ?? 0) / 2;
    return [level.x, scale(level.y, -1), scale(level.x, -1), level.y].map((way, quarter) =>
      project(travelled(place, 90 * quarter, Math.max(bodyReachAlong(object, pose, way), least))),
    );
  }
}

interface Hit {
  slot: number;
  distance: number;
}

function squareAround({ x, y }: Point, reach: number): Box {
  return { left: x - reach, right: x + reach, top: y - reach, bottom: y + reach };
}

function widen({ left, top, right, bottom }: Box, by: number): Box {
  return { left: left - by, right: right + by, top: top - by, bottom: bottom + by };
}

function distanceToLeg(point: Point, from: Point, to: Point): number {
  const [legX, legY] = [to.x - from.x, to.y - from.y];
  const [x, y] = [point.x - from.x, point.y - from.y];
  const along = clamp((x * legX + y * legY) / (legX * legX + legY * legY || 1), 0, 1);
  return Math.hypot(x - along * legX, y - along * legY);
}
