// What visualizers produce and a renderer draws: plain data that knows no graphics library.

import { Signal } from "../signal";
import type { LatLon } from "../stream/protocol";
import type { Figure, Offset } from "./figures";
import type { TrackHistory } from "./track-history";

export interface Drawable {
  /** The object that it belongs to, and moves with. */
  slot: number;
  visualType: string | undefined;
  /** The metres across of what it stands for. It gives way once that is large enough to be seen. */
  span?: number;
}

/** A body that is this many pixels across needs no symbol. */
export const LEGIBLE_PIXELS = 16;

export function givesWay({ span = 0 }: Drawable, metresPerPixel: number): boolean {
  return span >= LEGIBLE_PIXELS * metresPerPixel;
}

/** A MIL-STD-2525 code, a waypoint's pin in a colour and its force's shape, or a marker's dot. */
export type Glyph = { symbol: string } | { pin: number; force: string } | "dot";

export interface Icon extends Drawable {
  glyph: Glyph;
}

export interface Label extends Drawable {
  text: string;
  /** A fixed position, for what has no single one of its own. */
  at: LatLon | undefined;
  /** Metres from the object, in its own frame. */
  offset?: Offset;
}

export interface Shape extends Drawable {
  colour: number;
  closed: boolean;
  /** Of the inside of a closed one. */
  opacity: number;
  /** The line or outline, then any holes. */
  rings: readonly (readonly LatLon[])[];
}

export interface Trail extends Drawable {
  colour: number;
  history: TrackHistory;
}

/** Drawables of one sort, without gaps, so that an index can be an instance on the GPU. */
export class Drawables<T extends Drawable> {
  readonly items: T[] = [];
  /** Each item's slot, side by side in memory: a search of them all need not touch the items. */
  readonly slots: number[] = [];
  /** The index that now holds something else, or is now past the end. */
  readonly changed = new Signal<number>();
  private readonly indices = new Map<T, number>();

  /** The first that belongs to the object in this slot. */
  of(slot: number | undefined): T | undefined {
    return slot === undefined ? undefined : this.items[this.slots.indexOf(slot)];
  }

  has(item: T): boolean {
    return this.indices.has(item);
  }

  add(item: T): void {
    this.indices.set(item, this.items.length);
    this.items.push(item);
    this.slots.push(item.slot);
    this.changed.emit(this.items.length - 1);
  }

  remove(item: T): void {
    const index = this.indices.get(item);
    if (index === undefined) return;
    this.indices.delete(item);
    const last = this.items.pop();
    this.slots.pop();
    if (last && last !== item) {
      this.items[index] = last;
      this.slots[index] = last.slot;
      this.indices.set(last, index);
    }
    this.changed.emit(index);
  }
}

/** Stands for a sort of drawable that a scene has no field for. Make one, and share it. */
export class Sort<T extends Drawable> {
  private readonly lists = new WeakMap<Scene, Drawables<T>>();

  in(scene: Scene): Drawables<T> {
    const list = this.lists.get(scene) ?? new Drawables<T>();
    this.lists.set(scene, list);
    return list;
  }
}

/** Everything built for one model set. */
export class Scene {
  readonly symbols = new Drawables<Icon>();
  readonly pins = new Drawables<Icon>();
  readonly dots = new Drawables<Icon>();
  readonly leaders = new Drawables<Drawable>();
  readonly labels = new Drawables<Label>();
  /** The names of places, which are quieter than labels and give way to them. */
  readonly captions = new Drawables<Label>();
  readonly shapes = new Drawables<Shape>();
  readonly figures = new Drawables<Figure>();
  readonly trails = new Drawables<Trail>();
}
