// What the builders of visualizers share.

import type { MirroredObject } from "../state/mirror";
import type { Traits } from "../stream/traits";
import type { Visualizer, VisualizerContext } from "./factory";
import type { Sketch } from "./figures";
import { parseColour } from "./forces";
import type { Drawable, Drawables } from "./scene";

export function drawable({ object, definition }: VisualizerContext): Drawable {
  const own = { slot: object.slot, visualType: definition.visualType };
  return definition.onlyIfSmall === true ? { ...own, span: spanOf(object) } : own;
}

/** The metres across of its body or its paint. A line can be seen when it is far thinner than a spot. */
export function spanOf({ kind, traits: { body, patch } }: MirroredObject): number {
  if (body) return 2 * body.reach;
  return (patch?.width ?? 0) * (kind === "route" ? 10 : 1);
}

export function show<T extends Drawable>(list: Drawables<T>, item: T): Visualizer {
  list.add(item);
  return { dispose: () => list.remove(item) };
}

export function showSketches(
  context: VisualizerContext,
  sketches: readonly Sketch[],
): Visualizer | undefined {
  if (sketches.length === 0) return undefined;
  const { figures } = context.scene;
  const items = sketches.map((sketch) => ({ ...sketch, ...drawable(context) }));
  for (const item of items) figures.add(item);
  return {
    dispose() {
      for (const item of items) figures.remove(item);
    },
  };
}

/** Shows what depends on some traits, and shows it anew when those change. */
export class Following implements Visualizer {
  private seen: string | undefined;
  private shown: Visualizer | undefined;

  constructor(
    private readonly context: VisualizerContext,
    private readonly pick: (traits: Traits) => unknown,
    private readonly build: (context: VisualizerContext) => Visualizer | undefined,
  ) {
    this.seen = JSON.stringify(pick(context.object.traits));
    this.shown = build(context);
  }

  traitsChanged(): void {
    const seen = JSON.stringify(this.pick(this.context.object.traits));
    if (seen === this.seen) return;
    this.seen = seen;
    this.shown?.dispose();
    this.shown = undefined;
    this.shown = this.build(this.context);
  }

  dispose(): void {
    this.shown?.dispose();
    this.shown = undefined;
  }
}

export function numberIn(table: Record<string, unknown>, key: string, usual?: number): number {
  const value = table[key] ?? usual;
  if (typeof value === "number" && Number.isFinite(value)) return value;
  throw new Error(`"${key}" must be a number`);
}

export function colourIn(table: Record<string, unknown>, usual: number): number {
  const colour = table.colour === undefined ? usual : parseColour(table.colour);
  if (colour === undefined) throw new Error('"colour" must be written as "#rrggbb"');
  return colour;
}
