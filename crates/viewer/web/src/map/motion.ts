import { Poses } from "../bodies/poses";
import { geodetic } from "../globe/space";
import type { Mirror } from "../state/mirror";
import { Table } from "../table";
import { Corrections } from "./corrections";
import type { MapView } from "./map-view";
import { clamp, mercatorX, mercatorY, type Point, project } from "./mercator";

/**
 * Positions are 32-bit fractions of the unit square. That is a centimetre anywhere on Earth, where
 * a float gives metres, and subtraction wraps round the date line by itself.
 */
export const FIXED_ONE = 2 ** 32;

// A row is two texels of four 32-bit words. renderer/motion-texture.ts reads the same layout.
export const MOTION_ROW_BYTES = 32;
const FROM_X = 0;
const FROM_Y = 4;
const TO_X = 8;
const TO_Y = 12;
const START_MS = 16;
const DURATION_MS = 20;
const FROM_HEADING = 24;
const TO_HEADING = 26;
const SPEED = 28;
// The two lowest bytes of the speed give way to 256ths of a step, which pins need at table-top scale.
const FINE_X = 28;
const FINE_Y = 29;

const SHORTEST_GLIDE_MS = 50;
const LONGEST_GLIDE_MS = 1000;
/** A glide outlasts the usual wait for a frame, so that a late one does not make symbols stall. */
const GLIDE_PER_INTERVAL = 1.3;

/**
 * Each object's glide across the map, from where it was drawn when a frame came to where that frame
 * put it. Shaders interpolate from this table; `locate` does the same for labels and picking.
 * Times are whole milliseconds.
 */
export class Motion {
  readonly table = new Table(MOTION_ROW_BYTES);
  /** Rises whenever the table changes. */
  version = 0;
  /** When the last glide ends. */
  restsAt = 0;
  /** The table is too coarse for bodies. */
  readonly poses: Poses;
  private readonly corrections: Corrections;
  private intervalMs = SHORTEST_GLIDE_MS;
  private lastRunningFrameAt: number | undefined;

  constructor(
    private readonly mirror: Mirror,
    readonly now: () => number = () => Math.floor(performance.now()),
  ) {
    this.poses = new Poses(mirror);
    this.corrections = new Corrections(mirror);
    mirror.placed.listen(({ slot }) => {
      this.table.reserve(slot + 1);
      // Heading there with no time to take puts a newcomer in place at once.
      this.aim(slot, 0, 0);
      this.version++;
    });
    mirror.advanced.listen((slots) => this.advance(slots));
  }

  /** Writes the object's place on the unit square to `out`. */
  locate(slot: number, now: number, out: Point): Point {
    const object = this.mirror.solids.count > 0 ? this.mirror.objectAt(slot) : undefined;
    if (object?.traits.body)
      return Object.assign(out, project(geodetic(this.poses.at(object, now).origin)));
    const { data } = this.table;
    const row = slot * MOTION_ROW_BYTES;
    const progress = progressOf(data, row, now);
    out.x = ((glideX(data, row, progress) >>> 0) + data.getUint8(row + FINE_X) / 256) / FIXED_ONE;
    out.y = (glideY(data, row, progress) + data.getUint8(row + FINE_Y) / 256) / FIXED_ONE;
    return out;
  }

  /** Writes the object's place in the view to `out`. */
  locateOnScreen(slot: number, now: number, view: MapView, out: Point): Point {
    this.locate(slot, now, out);
    out.x = view.screenX(out.x);
    out.y = view.screenY(out.y);
    return out;
  }

  private advance(slots: Uint32Array): void {
    const now = this.now();
    if (this.lastRunningFrameAt !== undefined) {
      const interval = clamp(now - this.lastRunningFrameAt, SHORTEST_GLIDE_MS, LONGEST_GLIDE_MS);
      this.intervalMs += (interval - this.intervalMs) / 4;
    }
    this.lastRunningFrameAt = this.mirror.clock?.state === "running" ? now : undefined;
    const settling = this.corrections.advance(slots, now);
    if (slots.length === 0 && settling.length === 0) return;

    const duration = Math.round(this.intervalMs * GLIDE_PER_INTERVAL);
    this.poses.advance(slots, now, duration);
    for (let index = 0; index < slots.length; index++) {
      this.glide(slots[index] ?? 0, now, duration);
    }
    for (const slot of settling) this.glide(slot, now, duration);
    this.restsAt = Math.max(this.restsAt, now + duration);
    this.version++;
  }

  private glide(slot: number, now: number, duration: number): void {
    if (this.corrections.of(slot)?.hasLeapt) this.aim(slot, 0, 0);
    this.setOutFromCurrentPlace(slot, now);
    this.aim(slot, now, duration);
  }

  private setOutFromCurrentPlace(slot: number, now: number): void {
    const { data } = this.table;
    const row = slot * MOTION_ROW_BYTES;
    const progress = progressOf(data, row, now);
    const heading = data.getUint16(row + FROM_HEADING, true);
    const turn = ((data.getUint16(row + TO_HEADING, true) - heading) << 16) >> 16;
    data.setUint32(row + FROM_X, glideX(data, row, progress), true);
    data.setUint32(row + FROM_Y, glideY(data, row, progress), true);
    data.setUint16(row + FROM_HEADING, heading + turn * progress, true);
  }

  private aim(slot: number, start: number, duration: number): void {
    const { mirror } = this;
    const { data } = this.table;
    const row = slot * MOTION_ROW_BYTES;
    const track = this.corrections.of(slot);
    const x = mercatorX(mirror.longitude(slot)) + (track?.x.offset ?? 0);
    const y = mercatorY(mirror.latitude(slot)) + (track?.y.offset ?? 0);
    data.setUint32(row + TO_X, x * FIXED_ONE, true);
    data.setUint32(row + TO_Y, clamp(y * FIXED_ONE, 0, FIXED_ONE - 1), true);
    data.setUint32(row + START_MS, start, true);
    data.setUint32(row + DURATION_MS, duration, true);
    data.setUint16(row + TO_HEADING, (mirror.heading(slot) / 360) * 65536, true);
    data.setFloat32(row + SPEED, mirror.speed(slot), true);
    data.setUint8(row + FINE_X, ((x * FIXED_ONE) % 1) * 256);
    data.setUint8(row + FINE_Y, ((y * FIXED_ONE) % 1) * 256);
  }
}

function progressOf(data: DataView, row: number, now: number): number {
  const elapsed = (now - data.getUint32(row + START_MS, true)) >>> 0;
  const duration = data.getUint32(row + DURATION_MS, true);
  return elapsed >= duration ? 1 : elapsed / duration;
}

function glideX(data: DataView, row: number, progress: number): number {
  const from = data.getUint32(row + FROM_X, true);
  return from + ((data.getUint32(row + TO_X, true) - from) | 0) * progress;
}

function glideY(data: DataView, row: number, progress: number): number {
  const from = data.getUint32(row + FROM_Y, true);
  return from + (data.getUint32(row + TO_Y, true) - from) * progress;
}
