import { spanOf } from "../../elements/building";
import type { Visualizer, VisualizerContext } from "../../elements/factory";
import { forceColour } from "../../elements/forces";
import { LEGIBLE_PIXELS } from "../../elements/scene";
import type { Body } from "../body";
import type { Picture } from "../picture";

/** A visualizer of a 3D model set. It draws its object afresh in each frame that has it in range. */
export interface Prop extends Visualizer {
  draw(picture: Picture, body: Body): void;
}

export type Draw = (picture: Picture, body: Body, context: VisualizerContext) => void;

/** One small object, since every element has some whether or not the globe is open. */
class StatelessProp implements Prop {
  constructor(
    private readonly context: VisualizerContext,
    private readonly paint: Draw,
  ) {}

  draw(picture: Picture, body: Body): void {
    this.paint(picture, body, this.context);
  }

  dispose(): void {}
}

export function stateless(draw: Draw): (context: VisualizerContext) => Prop {
  return (context) => new StatelessProp(context, draw);
}

export function isProp(visualizer: Visualizer | undefined): visualizer is Prop {
  return visualizer !== undefined && "draw" in visualizer;
}

export function numberOr(value: unknown, otherwise: number): number {
  return typeof value === "number" && Number.isFinite(value) ? value : otherwise;
}

/** Reads `#rrggbb` or `#rrggbbaa`. */
export function colourOr(value: unknown, otherwise: number): number {
  const isColour = typeof value === "string" && /^#[\da-f]{6}/i.test(value);
  return isColour ? Number.parseInt(value.slice(1, 7), 16) : otherwise;
}

export function opacityOf(colour: string | undefined): number {
  return colour?.length === 9 ? Number.parseInt(colour.slice(7), 16) / 255 : 1;
}

/** The definition's colour, or else the appearance's, or else the force's. */
export function inkOf({ definition, object }: VisualizerContext): number {
  const own = colourOr(object.traits.appearance?.colour, 0xffffff);
  return colourOr(definition.colour, own === 0xffffff ? forceColour(object.force) : own);
}

/** Whether a visualizer with `onlyIfSmall` gives way to its object's body or paint. */
export function isSeenItself(
  { view }: Picture,
  body: Body,
  { definition, object }: VisualizerContext,
): boolean {
  return (
    definition.onlyIfSmall === true &&
    spanOf(object) * view.pixelsPerMetre(body.pose.origin) >= LEGIBLE_PIXELS
  );
}
