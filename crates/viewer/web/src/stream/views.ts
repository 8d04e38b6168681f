// The routes that tell about the ground, what a force knows, and the user's visuals.

import { request } from "./api";
import type { LatLon } from "./protocol";

export interface Ground {
  height: number;
  is_water: boolean;
  mgrs: string | null;
}

/** Metres: the eye's and the target's heights above the ground, and how far to look. */
export interface SightQuery {
  height: number;
  target_height: number;
  range: number;
}

export interface Sight {
  bearings: number;
  /** For each bearing from north, where the stretches that are seen begin and end, in metres. */
  rays: number[][];
}

export interface KnownTrack {
  id: string;
  lat: number;
  lon: number;
  alt: number;
  /** Seconds since it was last seen. */
  age: number;
  is_in_sight: boolean;
  is_destroyed: boolean;
}

export interface VisualsFile {
  text: string | null;
  file: string;
  scripts: string[];
}

const PATIENCE_MS = 30_000;

async function get(route: string) {
  return (await request(route, { signal: AbortSignal.timeout(PATIENCE_MS) })).json();
}

export function fetchGround([lat, lon]: LatLon): Promise<Ground> {
  return get(`ground?lat=${lat}&lon=${lon}`);
}

export function fetchSight([lat, lon]: LatLon, query: SightQuery): Promise<Sight> {
  const { height, target_height, range } = query;
  return get(
    `sight?lat=${lat}&lon=${lon}&height=${height}&target_height=${target_height}&range=${range}`,
  );
}

export async function fetchKnowledge(force: string): Promise<KnownTrack[]> {
  return (await get(`knowledge/${force}`)).tracks;
}

export function fetchVisuals(): Promise<VisualsFile> {
  return get("visuals");
}

export async function saveVisuals(text: string): Promise<void> {
  await request("visuals", {
    method: "PUT",
    headers: { "Content-Type": "application/json" },
    body: text,
  });
}
