import { mercatorX, mercatorY } from "../../map/mercator";
import { Signal } from "../../signal";
import type { Bounds } from "../../stream/protocol";
import { clamp } from "../space";

const FINEST = 19;
const MOST_KEPT = 1200;
const MOST_REQUESTS = 8;
const MERCATOR_LIMIT = 85.05;

/** One of a source's Web Mercator tiles. */
export interface Sheet<T> {
  level: number;
  x: number;
  y: number;
  picture: T;
}

/** Says what is wrong with an XYZ address, if anything is. */
export function faultInTemplate(template: string): string | undefined {
  if (!/^https?:\/\//.test(template)) return "The address must begin with http:// or https://.";
  const missing = ["{z}", "{x}", "{y}"].filter((field) => !template.includes(field));
  if (missing.length === 0) return undefined;
  return `The address lacks ${missing.join(" and ")}. Write it like https://tiles.example/{z}/{x}/{y}.png.`;
}

/** The pictures of an XYZ source. Where one has not arrived, a coarser one stands in. */
export class Imagery<T> {
  readonly changed = new Signal();
  readonly failed = new Signal();
  loading = 0;
  /** Oldest first. Empty while on its way, and if the source has none. */
  private readonly kept = new Map<string, Sheet<T> | undefined>();
  private readonly refused = new Set<string>();
  private hasAnswered = false;

  constructor(
    readonly template: string,
    private readonly fetchPicture: (address: string) => Promise<T>,
  ) {}

  /** Those that cover a terrain tile, coarsest first. */
  over({ south, west, north, east }: Bounds, tileLevel: number): Sheet<T>[] {
    if (south >= MERCATOR_LIMIT || north <= -MERCATOR_LIMIT) return [];
    // Mercator tiles shrink towards the poles, so a coarser level gives the same detail there.
    const stretch = ((mercatorY(south) - mercatorY(north)) * 360) / (east - west);
    const level = clamp(tileLevel + 2 - Math.floor(Math.log2(Math.max(stretch, 1))), 0, FINEST);
    const count = 2 ** level;
    const range = (from: number, to: number) => {
      const first = clamp(Math.floor(from * count + 1e-6), 0, count - 1);
      const last = clamp(Math.floor(to * count - 1e-6), first, count - 1);
      return Array.from({ length: last - first + 1 }, (_, index) => first + index);
    };
    const sheets = new Set<Sheet<T>>();
    for (const y of range(mercatorY(north), mercatorY(south))) {
      for (const x of range(mercatorX(west), mercatorX(west) + (east - west) / 360)) {
        const sheet = this.best(level, x, y);
        if (sheet) sheets.add(sheet);
      }
    }
    return [...sheets].sort((a, b) => a.level - b.level);
  }

  private best(level: number, x: number, y: number, mayAsk = true): Sheet<T> | undefined {
    const key = `${level}/${x}/${y}`;
    const isKnown = this.kept.has(key);
    const sheet = this.kept.get(key);
    if (this.kept.delete(key)) this.kept.set(key, sheet);
    else if (mayAsk && this.loading < MOST_REQUESTS) this.request(key, level, x, y);
    if (sheet || level === 0) return sheet;
    // A source that stops short of this level is asked for the one above.
    return this.best(level - 1, x >> 1, y >> 1, isKnown && this.refused.has(key));
  }

  private request(key: string, level: number, x: number, y: number): void {
    const address = this.template
      .replaceAll("{z}", `${level}`)
      .replaceAll("{x}", `${x}`)
      .replaceAll("{y}", `${y}`);
    this.kept.set(key, undefined);
    this.loading++;
    this.fetchPicture(address)
      .then((picture) => {
        this.hasAnswered = true;
        this.kept.set(key, { level, x, y, picture });
      })
      .catch(() => {
        this.refused.add(key);
        if (!this.hasAnswered && level === 0) this.failed.emit();
      })
      .finally(() => {
        this.loading--;
        for (const oldest of this.kept.keys()) {
          if (this.kept.size <= MOST_KEPT) break;
          this.kept.delete(oldest);
          this.refused.delete(oldest);
        }
        this.changed.emit();
      });
  }
}
