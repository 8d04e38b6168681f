import { wholeReach } from "../bodies/measures";
import type { Point } from "../map/mercator";
import type { Focus, View as PaneView } from "../panes/view";
import type { Signal } from "../signal";
import type { MirroredObject } from "../state/mirror";
import type { Bounds, Place as Target } from "../stream/protocol";
import { reportedPlace } from "./body";
import type { Director } from "./director";
import { pick, type Spot } from "./picking";
import {
  along,
  distance,
  dot,
  EQUATOR_RADIUS,
  geocentric,
  geodetic,
  length,
  METRES_PER_DEGREE,
  type Place,
  POLAR_RADIUS,
  RADIANS,
  travelled,
  type Vec,
  wrap,
} from "./space";

/** Metres across the picture, for each metre of range. */
const ACROSS_PER_RANGE = 1.1;
const OBJECT_RANGE = 600;
const RANGE_PER_REACH = 12;
const FREE_STEP_PER_HEIGHT = 0.5;

/** The globe as its pane sees it: places, pixels, picking and moves of the camera. */
export class GlobeView implements PaneView {
  readonly changed: Signal;
  /** Set by whatever draws symbols. */
  spots: Spot[] = [];
  /** It frames objects as they arrive, until the user moves it. */
  isFraming = false;

  constructor(readonly director: Director) {
    this.changed = director.moved;
  }

  placeAt(pixel: Point): Place | undefined {
    const { view, terrain } = this.director;
    return terrain.hit(view.eye, view.rayThrough(pixel));
  }

  pixelOf([latitude, longitude, altitude]: Target): Point | undefined {
    const { view, terrain } = this.director;
    const at = geocentric([latitude, longitude, altitude ?? terrain.heightAt(latitude, longitude)]);
    return view.isOverHorizon(at, 0) ? undefined : view.pixelOf(at);
  }

  objectsAt(pixel: Point): MirroredObject[] {
    return pick(this.director, this.spots, pixel);
  }

  centreOn(target: Target | MirroredObject): void {
    const { director } = this;
    const { camera, sources } = director;
    this.isFraming = false;
    // A ride's outside views are only of its own vehicle.
    const mode = camera.mode === "chase" || camera.mode === "tower" ? "follow" : camera.mode;
    if ("slot" in target && director.subjectId && director.setCamera(mode, target.id)) return;
    director.setCamera("orbit");
    if (!("slot" in target)) {
      camera.shiftTo([target[0], target[1], 0]);
    } else if (target.kind === "route" || target.kind === "area") {
      this.frame((target.points ?? []).map(([latitude, longitude]) => [latitude, longitude, 0]));
    } else {
      const place = reportedPlace(sources.mirror, target.slot);
      camera.shiftTo(place);
      const range = target.traits.body
        ? RANGE_PER_REACH * wholeReach(target, sources.mirror)
        : Math.max(OBJECT_RANGE, 4 * (target.traits.strength?.extent ?? 0));
      camera.range = Math.min(camera.range, range);
      // What is high over its place on the ground would be out of the picture.
      const isAloft =
        place[2] - director.terrain.bestHeightAt(place[0], place[1]) > camera.range / 5;
      if (isAloft && target.kind === "entity" && !target.clamped)
        director.setCamera("follow", target.id);
    }
    director.look();
  }

  fitAll(): void {
    const { elements, mirror } = this.director.sources;
    const places = [...elements.all()].flatMap(({ object }) => {
      const place = reportedPlace(mirror, object.slot);
      const reach = object.traits.body ? wholeReach(object, mirror) : 0;
      return reach ? [0, 90, 180, 270].map((bearing) => travelled(place, bearing, reach)) : [place];
    });
    if (this.director.camera.mode !== "orbit") this.director.setCamera("orbit");
    this.frame(places);
    this.director.look();
  }

  lookAt({ place, metresAcross }: Focus): void {
    const { camera } = this.director;
    camera.shiftTo([place[0], place[1], 0]);
    camera.range = 1;
    camera.zoom(ACROSS_PER_RANGE / metresAcross);
  }

  /** Towards the ground under `pixel`, if there is any. */
  zoom(factor: number, pixel?: Point): void {
    const { camera } = this.director;
    this.isFraming = false;
    if (camera.mode === "free") camera.fly(Math.log2(factor) * this.freeStep(), 0, 0);
    else if (camera.mode !== "first-person") {
      const held = pixel && camera.mode === "orbit" && factor > 1 ? this.placeAt(pixel) : undefined;
      camera.zoom(factor);
      if (pixel && held) this.hold(held, pixel, camera.range * factor);
    }
    this.director.look();
  }

  pan(right: number, down: number): void {
    const { camera, view } = this.director;
    this.isFraming = false;
    const degrees = 1 / view.focalLength / RADIANS;
    const metres = Math.min(camera.range, 8e6) / view.focalLength;
    if (camera.mode === "orbit") camera.slide(down * metres, -right * metres);
    else if (camera.mode === "free")
      camera.fly((down * this.freeStep()) / 300, (-right * this.freeStep()) / 300, 0);
    else camera.turn(-right * degrees, down * degrees);
    this.director.look();
  }

  /** Slides an orbiting camera so that a place comes under a pixel, by at most `furthest` metres. */
  hold(place: Place, pixel: Point, furthest: number): boolean {
    const { camera } = this.director;
    const view = this.director.look();
    const under = meetLevel(view.eye, view.rayThrough(pixel), geocentric(place));
    if (!under || distance(geocentric(under), geocentric(place)) > furthest) return false;
    const [latitude, longitude] = camera.focus;
    camera.shiftTo([latitude + place[0] - under[0], longitude + wrap(place[1] - under[1]), 0]);
    this.director.look();
    return true;
  }

  /** How far a free camera goes in one move: further when it is higher. */
  freeStep(): number {
    const { view, terrain, camera } = this.director;
    const [latitude, longitude, altitude] = view.place;
    return (
      Math.max(altitude - terrain.heightAt(latitude, longitude), 10 * camera.scale) *
      FREE_STEP_PER_HEIGHT
    );
  }

  focus(): Focus {
    const { camera, view } = this.director;
    const isCircling = camera.mode === "orbit" || camera.mode === "follow";
    const range = isCircling ? camera.range : this.freeStep() * 8;
    const [latitude, longitude] = isCircling ? camera.focus : view.place;
    return { place: [latitude, longitude], metresAcross: range * ACROSS_PER_RANGE };
  }

  bounds(): Bounds | null {
    const { view, stage } = this.director;
    const [latitude, longitude] = view.place;
    const rise = stage.radius / METRES_PER_DEGREE;
    if (Math.abs(latitude) + rise > 80) return null;
    const run = rise / Math.cos((Math.abs(latitude) + rise) * RADIANS);
    if (run >= 180) return null;
    return {
      south: latitude - rise,
      north: latitude + rise,
      west: wrap(longitude - run),
      east: wrap(longitude + run),
    };
  }

  private frame(places: Place[]): void {
    const [first] = places;
    if (!first) return;
    const box = { south: 90, north: -90, west: 180, east: -180 };
    for (const [latitude, longitude] of places) {
      const east = wrap(longitude - first[1]);
      [box.south, box.north] = [Math.min(box.south, latitude), Math.max(box.north, latitude)];
      [box.west, box.east] = [Math.min(box.west, east), Math.max(box.east, east)];
    }
    const middle = (box.south + box.north) / 2;
    const degrees = Math.hypot(
      box.north - box.south,
      (box.east - box.west) * Math.cos(middle * RADIANS),
    );
    const least = this.director.sources.mirror.solids.count > 0 ? 0.5 : 120;
    const metresAcross = Math.max(degrees * METRES_PER_DEGREE * 1.2, least);
    this.lookAt({ place: [middle, first[1] + (box.west + box.east) / 2], metresAcross });
  }
}

/** Where a ray comes down to the level of `on`. The Earth is stretched into a ball to find it. */
function meetLevel(from: Vec, direction: Vec, on: Vec): Place | undefined {
  const rounded = ([x, y, z]: Vec): Vec => [x, y, (z * EQUATOR_RADIUS) / POLAR_RADIUS];
  const [start, step] = [rounded(from), rounded(direction)];
  const nearest = -dot(start, step) / dot(step, step);
  const inside = length(rounded(on)) ** 2 - length(along(start, step, nearest)) ** 2;
  const range = nearest - Math.sqrt(inside) / length(step);
  return range > 0 ? geodetic(along(from, direction, range)) : undefined;
}
