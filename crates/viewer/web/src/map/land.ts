// Natural Earth's land at 1:50 million, from the TopoJSON in world-atlas.

import atlas from "world-atlas/land-50m.json";
import type { LatLon } from "../stream/protocol";

interface Topology {
  transform: { scale: [number, number]; translate: [number, number] };
  /** Each point but the first is a step from the one before. */
  arcs: [number, number][][];
  objects: { land: { geometries: { arcs: number[][][] }[] } };
}

let polygons: LatLon[][][] | undefined;

/**
 * Each land mass as its outline and then its holes. A ring ends where it begins. Longitudes run on
 * past the date line without a jump, and Antarctica's outline is closed along the pole.
 */
export function landPolygons(): LatLon[][][] {
  polygons ??= decode(atlas as unknown as Topology);
  return polygons;
}

function decode({ transform: { scale, translate }, arcs, objects }: Topology): LatLon[][][] {
  const lines = arcs.map((arc) => {
    let [x, y] = [0, 0];
    return arc.map(([east, north]): LatLon => {
      x += east;
      y += north;
      return [y * scale[1] + translate[1], x * scale[0] + translate[0]];
    });
  });
  const line = (index: number) => (index < 0 ? lines[~index]?.toReversed() : lines[index]) ?? [];
  return objects.land.geometries
    .flatMap((geometry) => geometry.arcs)
    .map((rings) => joined(rings.map((ring) => unwrapped(ring.flatMap(line)))));
}

function unwrapped(ring: LatLon[]): LatLon[] {
  let last = ring[0]?.[1] ?? 0;
  return ring.map(([latitude, longitude]) => {
    last = longitude + 360 * Math.round((last - longitude) / 360);
    return [latitude, last];
  });
}

/** Makes a flat polygon of rings that came from a sphere. */
function joined(rings: LatLon[][]): LatLon[][] {
  const span = (ring: LatLon[]) => Math.abs((ring.at(-1)?.[1] ?? 0) - (ring[0]?.[1] ?? 0));
  const coast = rings.find((ring) => span(ring) > 180 && ring.some(([latitude]) => latitude > -80));
  const [first, last] = [coast?.[0], coast?.at(-1)];
  if (coast && first && last) return [[...coast, [-90, last[1]], [-90, first[1]], first]];
  const west = (rings[0] ?? []).reduce((least, point) => Math.min(least, point[1]), Infinity);
  return rings.map((ring) => {
    const turn = 360 * Math.ceil((west - (ring[0]?.[1] ?? 0)) / 360);
    return ring.map(([latitude, longitude]) => [latitude, longitude + turn]);
  });
}
