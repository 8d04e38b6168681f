import { type MapView, TILE_PIXELS } from "./map-view";
import { type Box, clamp } from "./mercator";

const DEEPEST_LEVEL = 20;
/** How many levels coarser the first, quick picture of a new place is. */
const PREVIEW_LEVELS = 2;
// Browsers open six connections to a host: leave some for commands and the inspector.
const MOST_REQUESTS = 4;
const RETRY_MS = 3000;

/** An XYZ tile. An `x` outside the usual range is a tile in the next copy of the world. */
export interface Tile {
  z: number;
  x: number;
  y: number;
}

/** Draw the part of `image`, which is the picture of `source`, that lies in `tile`. */
export interface Patch<Image> {
  tile: Tile;
  source: Tile;
  image: Image;
}

export interface TileSource<Image> {
  load(tile: Tile): Promise<Image>;
  release(image: Image): void;
  /** Something has arrived or may be tried again, so it is worth asking for patches once more. */
  changed(): void;
}

/** The tiles that are in view and touch the terrain, nearest to the centre first. */
export function tilesInView(view: MapView, terrain: Box, deepest = DEEPEST_LEVEL): Tile[] {
  const z = clamp(Math.round(Math.log2(view.scale / TILE_PIXELS) + 0.2), 0, deepest);
  const across = 2 ** z;
  const { left, top, right, bottom } = view.box();
  const tiles = [];
  const [firstRow, endRow] = [Math.max(top, terrain.top), Math.min(bottom, terrain.bottom)];
  for (let y = Math.floor(firstRow * across); y < endRow * across; y++) {
    for (let x = Math.floor(left * across); x < right * across; x++) {
      // The first copy of the terrain that ends east of the tile's west side.
      const turn = Math.floor(x / across - terrain.right) + 1;
      if (terrain.left + turn < (x + 1) / across) tiles.push({ z, x, y });
    }
  }
  const distance = ({ x, y }: Tile) =>
    Math.hypot(x + 0.5 - view.x * across, y + 0.5 - view.y * across);
  return tiles.sort((a, b) => distance(a) - distance(b));
}

/** Loads tiles in the background, and answers at once with the best that it has. */
export class TileCache<Image> {
  /** Least recently used first. */
  private readonly images = new Map<string, Image>();
  private readonly loading = new Set<string>();
  private readonly failed = new Set<string>();
  private generation = 0;

  constructor(
    private readonly source: TileSource<Image>,
    private readonly capacity: number,
  ) {}

  get busy(): boolean {
    return this.loading.size > 0;
  }

  /** What to draw for these tiles, in order. Missing ones are asked for. */
  patches(tiles: readonly Tile[]): Patch<Image>[] {
    const patches: Patch<Image>[] = [];
    for (const tile of tiles) {
      const best = this.nearestLoaded(tile);
      if (best) patches.push(best);
      else this.request(ancestor(tile, Math.min(PREVIEW_LEVELS, tile.z)));
      if (best?.source.z === tile.z) continue;
      // After zooming out, finer tiles stand in as well.
      for (const child of children(tile)) {
        const image = this.use(child);
        if (image) patches.push({ tile: child, source: child, image });
      }
    }
    for (const tile of tiles) this.request(tile);
    this.shrinkTo(Math.max(this.capacity, 2 * patches.length));
    return patches;
  }

  /** Forgets everything, including what is still on its way. */
  clear(): void {
    this.generation++;
    this.loading.clear();
    this.failed.clear();
    this.shrinkTo(0);
  }

  private nearestLoaded(tile: Tile): Patch<Image> | undefined {
    for (let levels = 0; levels <= tile.z; levels++) {
      const source = ancestor(tile, levels);
      const image = this.use(source);
      if (image) return { tile, source, image };
    }
    return undefined;
  }

  private use(tile: Tile): Image | undefined {
    const key = keyOf(tile);
    const image = this.images.get(key);
    if (image) {
      this.images.delete(key);
      this.images.set(key, image);
    }
    return image;
  }

  private request(tile: Tile): void {
    const key = keyOf(tile);
    const known = this.images.has(key) || this.loading.has(key) || this.failed.has(key);
    if (!known && this.loading.size < MOST_REQUESTS) void this.load(tile, key);
  }

  private async load(tile: Tile, key: string): Promise<void> {
    const { generation } = this;
    this.loading.add(key);
    const image = await this.source.load(wrapped(tile)).catch(() => undefined);
    if (generation !== this.generation) {
      if (image) this.source.release(image);
      return;
    }
    this.loading.delete(key);
    if (image) {
      this.images.set(key, image);
    } else {
      this.failed.add(key);
      setTimeout(() => this.failed.delete(key) && this.source.changed(), RETRY_MS);
    }
    this.source.changed();
  }

  private shrinkTo(size: number): void {
    for (const [key, image] of this.images) {
      if (this.images.size <= size) break;
      this.images.delete(key);
      this.source.release(image);
    }
  }
}

function wrapped({ z, x, y }: Tile): Tile {
  return { z, x: x & (2 ** z - 1), y };
}

function keyOf(tile: Tile): string {
  const { z, x, y } = wrapped(tile);
  return `${z}/${x}/${y}`;
}

function ancestor({ z, x, y }: Tile, levels: number): Tile {
  return { z: z - levels, x: x >> levels, y: y >> levels };
}

function children({ z, x, y }: Tile): Tile[] {
  return [0, 1, 2, 3].map((part) => ({ z: z + 1, x: 2 * x + (part & 1), y: 2 * y + (part >> 1) }));
}
