import { Signal } from "../signal";
import type { LatLon, Place } from "../stream/protocol";
import type { Sight, SightQuery } from "../stream/views";
import { measure, travel } from "./geodesy";

export type Tool = "ruler" | "sight";

export interface Fan {
  range: number;
  /** Four corners for each stretch of ground that is seen. */
  patches: LatLon[][];
  /** The share of the circle that is seen. */
  share: number;
}

/** A pane's ruler and line-of-sight fan. While one is in hand, clicks go to it. */
export class MapTools {
  readonly changed = new Signal();
  active: Tool | undefined;
  /** The ruler's corners, or the eye alone. */
  points: Place[] = [];
  query: SightQuery = { height: 2, target_height: 2, range: 5000 };
  fan: Fan | undefined;
  fault: string | undefined;
  /** Rises to disown an answer that is on its way. */
  private round = 0;

  constructor(private readonly fetchSight: (eye: LatLon, query: SightQuery) => Promise<Sight>) {}

  /** Takes up a tool, or puts it down if it is in hand. */
  toggle(tool: Tool | undefined): void {
    this.active = tool === this.active ? undefined : tool;
    this.restart([]);
  }

  restart(points: Place[]): void {
    this.points = points;
    this.fan = undefined;
    this.fault = undefined;
    this.round++;
    this.changed.emit();
  }

  async click(place: Place): Promise<void> {
    if (this.active === "ruler") return this.restart([...this.points, place]);
    this.restart([place]);
    const { round, query } = this;
    const answer = await this.fetchSight(place, query).catch((error: Error) => error);
    if (round !== this.round) return;
    if (answer instanceof Error) this.fault = answer.message;
    else this.fan = fanOf(place, answer, query.range);
    this.changed.emit();
  }

  adjust(changes: Partial<SightQuery>): void {
    this.query = { ...this.query, ...changes };
    const [eye] = this.points;
    if (eye && this.active === "sight") void this.click(eye);
    else this.changed.emit();
  }
}

/** Each leg of a ruler, with the length from the start to its end. */
export function legsOf(points: readonly Place[]) {
  let total = 0;
  return points.slice(1).map((to, index) => {
    const from = points[index] ?? to;
    const leg = measure(from, to);
    total += leg.metres;
    return { from, to, total, ...leg };
  });
}

function fanOf(eye: LatLon, { bearings, rays }: Sight, range: number): Fan {
  const step = 360 / bearings;
  const patches: LatLon[][] = [];
  let squares = 0;
  for (const [index, ray] of rays.entries()) {
    const [left, right] = [(index - 0.5) * step, (index + 0.5) * step];
    for (let at = 0; at + 1 < ray.length; at += 2) {
      const [near = 0, far = 0] = ray.slice(at, at + 2);
      squares += far ** 2 - near ** 2;
      patches.push([
        travel(eye, left, near),
        travel(eye, left, far),
        travel(eye, right, far),
        travel(eye, right, near),
      ]);
    }
  }
  return { range, patches, share: squares / bearings / range ** 2 };
}
