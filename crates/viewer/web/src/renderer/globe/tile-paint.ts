// Draws what lies on a terrain tile: the outlines of the continents, imagery and decals.

import type { Decal } from "../../globe/picture";
import { mix, wrap } from "../../globe/space";
import type { Sheet } from "../../globe/terrain/imagery";
import { overlaps, type Tile } from "../../globe/terrain/tile";
import { landPolygons } from "../../map/land";
import { mercatorY } from "../../map/mercator";
import type { Bounds, LatLon } from "../../stream/protocol";

const PAINT_TEXELS = 512;
const LAND_TEXELS = 384;
/** Imagery is bent from Mercator in this many strips. */
const STRIPS = 32;

function blank(texels: number): CanvasRenderingContext2D {
  const canvas = document.createElement("canvas");
  canvas.width = canvas.height = texels;
  const context = canvas.getContext("2d", { willReadFrequently: true });
  if (!context) throw new Error("the browser gave no 2D canvas");
  return context;
}

function fill(
  context: CanvasRenderingContext2D,
  tile: Tile,
  rings: readonly (readonly LatLon[])[],
  eastOf: (longitude: number) => number,
): void {
  const { width } = context.canvas;
  const scale = width / tile.span;
  context.beginPath();
  for (const ring of rings) {
    ring.forEach(([latitude, longitude], index) => {
      context[index ? "lineTo" : "moveTo"](
        eastOf(longitude) * scale,
        (tile.bounds.north - latitude) * scale,
      );
    });
    context.closePath();
  }
  context.fill("evenodd");
}

export function paintTile(
  tile: Tile,
  sheets: Sheet<ImageBitmap>[],
  decals: Decal[],
): HTMLCanvasElement {
  const context = blank(PAINT_TEXELS);
  const { west, north, south } = tile.bounds;
  for (const { level, x, y, picture } of sheets) {
    const count = 2 ** level;
    const left = (((x / count) * 360 - 180 - west) / tile.span) * PAINT_TEXELS;
    const width = (360 / count / tile.span) * PAINT_TEXELS;
    const rowOf = (strip: number) =>
      (mercatorY(mix(north, south, strip / STRIPS)) * count - y) * picture.height;
    for (let strip = 0; strip < STRIPS; strip++) {
      const [top, bottom, height] = [rowOf(strip), rowOf(strip + 1), PAINT_TEXELS / STRIPS];
      if (bottom <= 0 || top >= picture.height || bottom <= top) continue;
      context.drawImage(
        picture,
        0,
        top,
        picture.width,
        bottom - top,
        left,
        strip * height,
        width,
        height,
      );
    }
  }
  const half = tile.span / 2;
  for (const decal of decals) {
    const start = wrap(decal.bounds.west - west - half) + half;
    for (const { colour, rings } of decal.fills) {
      context.fillStyle = colour;
      fill(context, tile, rings, (longitude) => start + wrap(longitude - decal.bounds.west));
    }
  }
  return context.canvas;
}

let masses: { bounds: Bounds; rings: LatLon[][] }[] | undefined;

/** How much of each texel is land, in a square of one texel if it is all alike. */
export function landMask(tile: Tile): { texels: Uint8Array; side: number } {
  masses ??= landPolygons().map((rings) => {
    const bounds = { south: 90, north: -90, west: Infinity, east: -Infinity };
    for (const [latitude, longitude] of rings[0] ?? []) {
      [bounds.south, bounds.north] = [
        Math.min(bounds.south, latitude),
        Math.max(bounds.north, latitude),
      ];
      [bounds.west, bounds.east] = [
        Math.min(bounds.west, longitude),
        Math.max(bounds.east, longitude),
      ];
    }
    return { bounds, rings };
  });
  let context: CanvasRenderingContext2D | undefined;
  for (const turn of [-360, 0, 360]) {
    const bounds = { ...tile.bounds, west: tile.bounds.west + turn, east: tile.bounds.east + turn };
    for (const { rings } of masses.filter((mass) => overlaps(bounds, mass.bounds))) {
      context ??= blank(LAND_TEXELS);
      const near = rings.map((ring) => trimmed(ring, bounds));
      fill(context, tile, near, (longitude) => longitude - bounds.west);
    }
  }
  if (!context) return { texels: Uint8Array.of(0), side: 1 };
  const { data } = context.getImageData(0, 0, LAND_TEXELS, LAND_TEXELS);
  const texels = new Uint8Array(LAND_TEXELS ** 2);
  let isEven = true;
  for (let at = 0; at < texels.length; at++) {
    texels[at] = data[4 * at + 3] ?? 0;
    isEven &&= texels[at] === texels[0];
  }
  return isEven ? { texels: texels.slice(0, 1), side: 1 } : { texels, side: LAND_TEXELS };
}

/** Leaves out corners that lie, with both their neighbours, beyond the same sides of the bounds. */
function trimmed(ring: LatLon[], { south, west, north, east }: Bounds): LatLon[] {
  const zones = ring.map(
    ([latitude, longitude]) =>
      Number(latitude < south) +
      2 * Number(latitude > north) +
      4 * Number(longitude < west) +
      8 * Number(longitude > east),
  );
  return ring.filter(
    (_, at) => zones[at] === 0 || zones[at] !== zones[at - 1] || zones[at] !== zones[at + 1],
  );
}
