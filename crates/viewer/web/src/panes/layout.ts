import type { ModeDefinition } from "../elements/definitions";
import type { Observers } from "../elements/observers";
import { Signal } from "../signal";
import type { Bounds } from "../stream/protocol";
import type { Pane } from "./pane";

/** One pane, or two side by side. */
export class Layout {
  /** A pane has opened or closed, or another is active. */
  readonly changed = new Signal();
  /** The second is kept once it is made, with its modes and its place. */
  readonly all: Pane[];
  /** The one that keys and links act on. */
  active: Pane;

  constructor(
    private readonly observers: Observers,
    private readonly createPane: (modeName: string) => Pane,
  ) {
    this.active = createPane("map");
    this.all = [this.active];
    observers.add(this.active);
  }

  get open(): Pane[] {
    return this.all.filter((pane) => pane.isObserving);
  }

  activate(pane: Pane): void {
    if (pane === this.active) return;
    this.active = pane;
    this.changed.emit();
  }

  /** Closes one of two panes, or opens a second on the same ground, at first in the other view. */
  toggleSplit(modes: Record<string, ModeDefinition>, closing = this.all[1]): void {
    const [first, second] = this.open;
    if (!first) return;
    if (second) {
      this.observers.remove(closing ?? second);
      this.active = closing === first ? second : first;
    } else {
      const other = Object.keys(modes).find(
        (name) => modes[name]?.modelSet !== first.mode.modelSet,
      );
      const pane = this.all.find((pane) => pane !== first) ?? this.createPane(other ?? "map");
      if (!this.all.includes(pane)) this.all.push(pane);
      const { place, metresAcross } = first.focus();
      pane.map.view.resize(first.map.view.width / 2, first.map.view.height);
      pane.map.lookAt({ place, metresAcross: metresAcross / 2 });
      this.observers.add(pane);
    }
    this.changed.emit();
  }

  /** Where any open pane wants frequent updates; `null` is everywhere. */
  bounds(): Bounds | null {
    return this.open.map(({ view }) => view.bounds()).reduce(union);
  }
}

function union(a: Bounds | null, b: Bounds | null): Bounds | null {
  if (!a || !b) return null;
  const crossesDateLine = a.west > a.east || b.west > b.east;
  return {
    south: Math.min(a.south, b.south),
    north: Math.max(a.north, b.north),
    west: crossesDateLine ? -180 : Math.min(a.west, b.west),
    east: crossesDateLine ? 180 : Math.max(a.east, b.east),
  };
}
