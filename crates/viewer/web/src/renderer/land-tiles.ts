// Pictures of the world's land and sea, for where there is no terrain.

import { cssColour } from "../elements/forces";
import { landPolygons } from "../map/land";
import { TILE_PIXELS } from "../map/map-view";
import { type Box, mercatorX, mercatorY, type Point } from "../map/mercator";
import type { Tile } from "../map/tiles";

/** The colour of the server's tiles outside the terrain, so that the edge does not show at sea. */
export const DEEP_SEA = 0x27455f;
/** The outlines are good to a kilometre or two. Closer than this they blur, as they should. */
export const DEEPEST_LAND_LEVEL = 11;
const LAND = "#3d4a43";
const COAST = "#7d968f";
/** Takes in the coast's line just outside a tile. */
const MARGIN = 0.01;

let masses: { rings: Point[][]; box: Box }[] | undefined;

function projectLand() {
  return landPolygons().map((polygon) => {
    const rings = polygon.map((ring) =>
      ring.map(([lat, lon]) => ({ x: mercatorX(lon), y: mercatorY(lat) })),
    );
    const box = { left: Infinity, top: 1, right: -Infinity, bottom: 0 };
    for (const { x, y } of rings[0] ?? []) {
      box.left = Math.min(box.left, x);
      box.right = Math.max(box.right, x);
      box.top = Math.min(box.top, y);
      box.bottom = Math.max(box.bottom, y);
    }
    return { rings, box };
  });
}

export function paintLand({ z, x, y }: Tile): Promise<ImageBitmap> {
  const canvas = new OffscreenCanvas(TILE_PIXELS, TILE_PIXELS);
  // In software: on the GPU, each tile's outline would first be cut into triangles.
  const context = canvas.getContext("2d", { willReadFrequently: true });
  if (!context) throw new Error("the browser gave no 2D canvas");
  context.fillStyle = cssColour(DEEP_SEA);
  context.fillRect(0, 0, TILE_PIXELS, TILE_PIXELS);
  const across = 2 ** z;
  masses ??= projectLand();
  for (const { rings, box } of masses) {
    if (box.bottom * across < y - MARGIN || box.top * across > y + 1 + MARGIN) continue;
    // Land that crosses the date line is also in the next copy of the world.
    for (const column of [x - across, x, x + across]) {
      if (box.right * across < column - MARGIN || box.left * across > column + 1 + MARGIN) continue;
      for (const ring of rings) outline(context, ring, { z, x: column, y });
    }
  }
  context.strokeStyle = COAST;
  context.lineWidth = 2;
  context.lineJoin = "round";
  context.stroke();
  context.fillStyle = LAND;
  context.fill("evenodd");
  return createImageBitmap(canvas);
}

/** Leaves out each point that lies beyond one side of the tile with both its neighbours. */
function outline(context: CanvasPath, ring: Point[], { z, x, y }: Tile): void {
  const across = 2 ** z;
  const sides = (point: Point | undefined) => {
    if (!point) return 0;
    const [right, down] = [point.x * across - x, point.y * across - y];
    return (
      +(right < -MARGIN) |
      (+(right > 1 + MARGIN) << 1) |
      (+(down < -MARGIN) << 2) |
      (+(down > 1 + MARGIN) << 3)
    );
  };
  let kept = 0;
  ring.forEach((point, index) => {
    const own = sides(point);
    if (kept & own & sides(ring[index + 1])) return;
    kept = own;
    context[index === 0 ? "moveTo" : "lineTo"](
      (point.x * across - x) * TILE_PIXELS,
      (point.y * across - y) * TILE_PIXELS,
    );
  });
}
