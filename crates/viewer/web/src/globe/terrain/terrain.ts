import { Signal } from "../../signal";
import type { Bounds } from "../../stream/protocol";
import {
  along,
  between,
  clamp,
  distance,
  EQUATOR_RADIUS,
  geocentric,
  geodetic,
  METRES_PER_DEGREE,
  type Place,
  RADIANS,
  type Vec,
  wrap,
} from "../space";
import type { View } from "../view";
import { barePosts, boundsOf, CELLS, decodePosts, overlaps, Tile } from "./tile";

export type FetchHeights = (level: number, x: number, y: number) => Promise<ArrayBuffer>;

export interface TerrainSource {
  fetch: FetchHeights;
  bounds: Bounds | null;
  /** Metres between the heights that the engine has. */
  postSpacing: number | null;
}

export const MOST_TILES = 700;
const MOST_REQUESTS = 6;
/** Tiles that need no request are still made a few at a time, to keep frames even. */
const MOST_DERIVED_AT_ONCE = 24;
const COARSEST_DRAWN = 2;
const FINEST = 18;
const FINEST_FETCHED = 16;
/** A tile is split when it would be wider than this on the screen. */
const TILE_PIXELS = 640;
/** Keeps a tile at the threshold from splitting and joining by turns. */
const HYSTERESIS = 1.15;
/** A tall window needs no more tiles than this one. */
const LONGEST_FOCAL_LENGTH = 1300;
const RETRY_MS = 5000;
const HIGHEST_GROUND = 9000;

interface Wanted {
  parent: Tile;
  index: number;
  pixels: number;
}

/** Chooses the tiles to draw from those that have arrived, and asks for better ones. */
export class Terrain {
  /** A tile has arrived. */
  readonly changed = new Signal();
  readonly failed = new Signal<string>();
  readonly roots = [0, 1].map((x) => new Tile(0, x, 0, barePosts()));
  count = this.roots.length;
  /** Whether the last choice was all that its view deserves. */
  isSettled = false;
  private readonly requested = new Set<string>();
  private round = 0;
  private retryAt = 0;

  constructor(
    private readonly source: TerrainSource,
    private readonly now: () => number = () => performance.now(),
  ) {}

  /** It is waiting for few tiles, and could ask for more. */
  get isIdle(): boolean {
    return this.requested.size <= MOST_REQUESTS / 3;
  }

  /** Never waits: where a finer tile is missing, its parent is drawn. Nearest first. */
  choose(view: View): Tile[] {
    this.round++;
    const chosen: { tile: Tile; away: number }[] = [];
    const wanted: Wanted[] = [];
    const focalLength = Math.min(view.focalLength, LONGEST_FOCAL_LENGTH);
    const visit = (tile: Tile) => {
      tile.usedIn = this.round;
      const away = distanceTo(tile, view.place, view.eye);
      const isSeen = view.sees(tile.centre, tile.radius);
      const pixels = (widthOf(tile) / away) * focalLength * (tile.isSplit ? HYSTERESIS : 1);
      // The ground under the eye is refined even out of sight, since the camera must clear it.
      const deservesSplit =
        tile.level < COARSEST_DRAWN ||
        (tile.level < FINEST && pixels > TILE_PIXELS && (isSeen || away < tile.metres / 8));
      const missing = deservesSplit ? [0, 1, 2, 3].filter((index) => !tile.children[index]) : [];
      for (const index of missing) wanted.push({ parent: tile, index, pixels });
      tile.isSplit = deservesSplit && missing.length === 0;
      for (const child of deservesSplit ? tile.children : []) {
        if (child && tile.isSplit) visit(child);
        else if (child) child.usedIn = this.round;
      }
      if (isSeen && !tile.isSplit) chosen.push({ tile, away });
    };
    this.roots.forEach(visit);
    this.isSettled = wanted.length === 0;
    this.evict();
    this.obtain(wanted.sort((a, b) => b.pixels - a.pixels));
    return chosen.sort((a, b) => a.away - b.away).map(({ tile }) => tile);
  }

  /** After a choice, asks for the ground all round a place, so that neither speed nor a turn outruns it. */
  prepare(place: Place): void {
    const [eye, wanted]: [Vec, Wanted[]] = [geocentric(place), []];
    const visit = (tile: Tile) => {
      // For the next choice too, which drops what it has not used.
      tile.usedIn = this.round + 1;
      const nearness = widthOf(tile) / distanceTo(tile, place, eye);
      // What is derived can be made at once, when it is seen.
      if (nearness < 1 || this.addsNothing(tile, tile.bounds)) return;
      for (const index of [0, 1, 2, 3]) {
        const child = tile.children[index];
        if (child) visit(child);
        else wanted.push({ parent: tile, index, pixels: nearness });
      }
    };
    this.roots.forEach(visit);
    this.obtain(wanted.sort((a, b) => b.pixels - a.pixels));
  }

  /** The height of the ground as it is drawn. */
  readonly heightAt = (latitude: number, longitude: number): number =>
    this.tileAt(latitude, wrap(longitude), true).heightAt(latitude, wrap(longitude));

  /** From the finest tile that has arrived, and so it does not change as the camera moves. */
  readonly bestHeightAt = (latitude: number, longitude: number): number =>
    this.tileAt(latitude, wrap(longitude), false).heightAt(latitude, wrap(longitude));

  onGround([latitude, longitude]: readonly [number, number, ...unknown[]], lift = 0): Place {
    return [latitude, longitude, this.heightAt(latitude, longitude) + lift];
  }

  /** Where a ray first meets the drawn ground. */
  hit(from: Vec, direction: Vec): Place | undefined {
    const sample = (range: number) => {
      const place = geodetic(along(from, direction, range));
      return { place, above: place[2] - this.heightAt(place[0], place[1]) };
    };
    const ceiling = Math.max(sample(0).place[2], HIGHEST_GROUND) + 1;
    let [clear, range] = [0, 0];
    for (let here = sample(0); here.above > 0; here = sample(range)) {
      if (here.place[2] > ceiling) return undefined;
      clear = range;
      range += Math.max(here.above / 2, range / 500, 0.05);
    }
    for (let round = 0; round < 30; round++) {
      const middle = (clear + range) / 2;
      if (sample(middle).above > 0) clear = middle;
      else range = middle;
    }
    return sample(range).place;
  }

  /** A rough test, good for dimming the symbol of what is behind a hill. */
  hides(from: Place, to: Place, range: number): boolean {
    for (let share = 0.06; share < 0.97; share += 0.08) {
      const [latitude, longitude, altitude] = between(from, to, share);
      const bulge = (share * (1 - share) * range * range) / (2 * EQUATOR_RADIUS);
      if (altitude - bulge < this.heightAt(latitude, longitude)) return true;
    }
    return false;
  }

  private tileAt(latitude: number, longitude: number, asDrawn: boolean): Tile {
    let tile = this.roots[longitude < 0 ? 0 : 1] as Tile;
    for (;;) {
      const child = asDrawn && !tile.isSplit ? undefined : tile.childAt(latitude, longitude);
      if (!child) return tile;
      tile = child;
    }
  }

  private obtain(wanted: Wanted[]): void {
    let derived = 0;
    for (const { parent, index } of wanted) {
      const [level, x, y] = [
        parent.level + 1,
        parent.x * 2 + (index % 2),
        parent.y * 2 + (index >> 1),
      ];
      const key = `${level}/${x}/${y}`;
      if (this.addsNothing(parent, boundsOf(level, x, y))) {
        if (derived++ >= MOST_DERIVED_AT_ONCE) continue;
        parent.children[index] = new Tile(level, x, y, parent.postsOfChild(x, y), parent);
        this.count++;
      } else if (this.mayRequest(key)) {
        this.requested.add(key);
        this.source
          .fetch(level, x, y)
          .then((buffer) => {
            parent.children[index] = new Tile(level, x, y, decodePosts(buffer), parent);
            this.count++;
          })
          .catch((error: Error) => {
            this.retryAt = this.now() + RETRY_MS;
            this.failed.emit(error.message);
          })
          .finally(() => {
            this.requested.delete(key);
            this.changed.emit();
          });
      }
    }
  }

  private mayRequest(key: string): boolean {
    const { requested } = this;
    return requested.size < MOST_REQUESTS && !requested.has(key) && this.now() >= this.retryAt;
  }

  private addsNothing(parent: Tile, child: Bounds): boolean {
    const { bounds, postSpacing } = this.source;
    // The roots were never fetched, so nothing is known from them.
    if (parent.level === 0) return false;
    if (parent.level >= FINEST_FETCHED) return true;
    if (postSpacing && parent.metres / CELLS < postSpacing / 4) return true;
    return parent.lowest === parent.highest && !(bounds && overlaps(child, bounds));
  }

  /** Drops the families that have gone longest unused. */
  private evict(): void {
    if (this.count <= MOST_TILES) return;
    const idle: { parent: Tile; usedIn: number }[] = [];
    let count = 0;
    const survey = (tile: Tile): void => {
      count++;
      const children = tile.children.filter((child) => child !== undefined);
      children.forEach(survey);
      const usedIn = Math.max(...children.map((child) => child.usedIn));
      if (children.length > 0 && usedIn < this.round) idle.push({ parent: tile, usedIn });
    };
    this.roots.forEach(survey);
    // Children were surveyed first and the sort is stable, so they go before their parents.
    for (const { parent } of idle.sort((a, b) => a.usedIn - b.usedIn)) {
      if (count <= MOST_TILES * 0.85) break;
      count -= parent.children.filter(Boolean).length;
      parent.children = [];
      parent.isSplit = false;
    }
    this.count = count;
  }
}

/** Tiles narrow towards the poles, where splitting by their length would make thousands. */
function widthOf({ bounds, span }: Tile): number {
  const widest = Math.cos(clamp(0, bounds.south, bounds.north) * RADIANS);
  return span * METRES_PER_DEGREE * Math.min(widest * 1.3, 1);
}

function distanceTo({ bounds, span, lowest, highest }: Tile, place: Place, eye: Vec): number {
  const [latitude, longitude, altitude] = place;
  const middle = bounds.west + span / 2;
  const nearest: Place = [
    clamp(latitude, bounds.south, bounds.north),
    middle + clamp(wrap(longitude - middle), -span / 2, span / 2),
    clamp(altitude, lowest, highest),
  ];
  return Math.max(distance(geocentric(nearest), eye), 1);
}
