import type { Elements } from "../elements/elements";
import type { Mode, Observer } from "../elements/observers";
import type { Drawable, Drawables, Scene } from "../elements/scene";
import type { Mirror, MirroredObject } from "../state/mirror";
import { MapView } from "./map-view";
import { type Box, boxAround, boxOf, clamp, type Point, project } from "./mercator";
import { Motion } from "./motion";
import { forEachLeg, outlineOf } from "./outline";

const ICON_REACH_PIXELS = 17;
const LINE_REACH_PIXELS = 7;
/** An empty world without terrain is shown this far to each side of its centre: about 40 km. */
const EMPTY_VIEW_UNITS = 0.001;

/** One observer's map, short of drawing it: what it looks at, and where everything is on it. */
export class MapModel {
  readonly view = new MapView();
  readonly motion: Motion;
  private framedScenario: string | undefined;

  constructor(
    readonly mirror: Mirror,
    private readonly elements: Elements,
    private readonly observer: Observer,
  ) {
    this.motion = new Motion(mirror);
    mirror.advanced.listen(() => {
      // Reconnecting to the same scenario leaves the user's view alone.
      if (this.framedScenario === mirror.run?.scenario) return;
      this.framedScenario = mirror.run?.scenario;
      this.fitAll();
    });
  }

  get mode(): Mode {
    return this.observer.mode;
  }

  get scene(): Scene {
    return this.elements.scene(this.mode.modelSet);
  }

  get terrain(): Box | undefined {
    const bounds = this.mirror.run?.bounds;
    return bounds ? boxOf(bounds) : undefined;
  }

  /** Shows all objects; failing that the terrain, or the theater's centre. */
  fitAll(): void {
    const points = [...this.elements.all()].flatMap(({ object }) => this.extent(object));
    const { x, y } = project(this.mirror.run?.centre ?? [0, 0]);
    const reach = EMPTY_VIEW_UNITS;
    const aroundCentre = { left: x - reach, right: x + reach, top: y - reach, bottom: y + reach };
    this.view.fit(boxAround(points) ?? this.terrain ?? aroundCentre);
  }

  /** Centres the map on an object, zooming out if that is needed to show it whole. */
  centreOn(object: MirroredObject): void {
    const box = boxAround(this.extent(object));
    if (!box) return;
    const { view } = this;
    const { left, top, right, bottom } = box;
    if ((right - left) * view.scale > view.width || (bottom - top) * view.scale > view.height) {
      view.fit(box);
    } else {
      view.moveTo({ x: (left + right) / 2, y: (top + bottom) / 2 });
    }
  }

  /** Visits each drawable that is shown and whose object is in view. `at` is reused. */
  forEachInView<T extends Drawable>(
    list: Drawables<T>,
    margin: number,
    visit: (item: T, at: Point) => void,
  ): void {
    const { motion, view, mode } = this;
    const now = motion.now();
    const at = { x: 0, y: 0 };
    for (const item of list.items) {
      motion.locateOnScreen(item.slot, now, view, at);
      if (view.contains(at, margin) && mode.shows(item.visualType)) visit(item, at);
    }
  }

  /** The objects under a screen position: symbols, markers, then lines, each nearest first. */
  objectsAt(screen: Point): MirroredObject[] {
    const { symbols, markers } = this.scene;
    const groups = [
      this.iconsAt(symbols, screen),
      this.iconsAt(markers, screen),
      this.linesAt(screen),
    ];
    return groups
      .flatMap((hits) => hits.sort((a, b) => a.distance - b.distance))
      .flatMap(({ slot }) => this.mirror.objectAt(slot) ?? []);
  }

  private iconsAt(icons: Drawables<Drawable>, screen: Point): Hit[] {
    const hits: Hit[] = [];
    this.forEachInView(icons, ICON_REACH_PIXELS, ({ slot }, at) => {
      const distance = Math.hypot(at.x - screen.x, at.y - screen.y);
      if (distance <= ICON_REACH_PIXELS) hits.push({ slot, distance });
    });
    return hits;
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

  private extent({ slot, points }: MirroredObject): Point[] {
    if (points?.length) return points.map(project);
    return [project([this.mirror.latitude(slot), this.mirror.longitude(slot)])];
  }
}

interface Hit {
  slot: number;
  distance: number;
}

function distanceToLeg(point: Point, from: Point, to: Point): number {
  const [legX, legY] = [to.x - from.x, to.y - from.y];
  const [x, y] = [point.x - from.x, point.y - from.y];
  const along = clamp((x * legX + y * legY) / (legX * legX + legY * legY || 1), 0, 1);
  return Math.hypot(x - along * legX, y - along * legY);
}
