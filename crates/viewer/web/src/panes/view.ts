import type { Point } from "../map/mercator";
import type { Signal } from "../signal";
import type { MirroredObject } from "../state/mirror";
import type { Bounds, Place } from "../stream/protocol";

/** Roughly what a view looks at, so that another can take over from it. */
export interface Focus {
  place: Place;
  metresAcross: number;
}

/** What fills a pane: the map or the globe. Pixels are CSS pixels from the pane's top left. */
export interface View {
  /** What it looks at has moved. */
  readonly changed: Signal;
  /** The ground under a pixel; nothing in the sky. */
  placeAt(pixel: Point): Place | undefined;
  /** It may be outside the pane; nothing behind the camera or the Earth. */
  pixelOf(place: Place): Point | undefined;
  /** The likeliest first. */
  objectsAt(pixel: Point): MirroredObject[];
  centreOn(target: Place | MirroredObject): void;
  fitAll(): void;
  /** Over 1 is closer. */
  zoom(factor: number): void;
  /** Drags the ground by this many pixels. */
  pan(right: number, down: number): void;
  focus(): Focus;
  /** Where frequent updates are wanted; `null` is everywhere. */
  bounds(): Bounds | null;
}
