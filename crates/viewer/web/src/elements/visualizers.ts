// The built-in kinds of visualizer.

import type { MirroredObject } from "../state/mirror";
import type { Damage, LatLon } from "../stream/protocol";
import type { Traits } from "../stream/traits";
import { colourIn, drawable, Following, numberIn, show } from "./building";
import { type Visualizer, type VisualizerContext, VisualizerFactory } from "./factory";
import { registerFigureVisualizers } from "./figure-visualizers";
import { forceColour, ownColour } from "./forces";
import { displayName, printable } from "./names";
import type { Drawables, Label } from "./scene";
import { TrackHistory } from "./track-history";

export function builtInVisualizers(): VisualizerFactory {
  return registerFigureVisualizers(new VisualizerFactory())
    .register("symbol", symbol)
    .register("pin", (context) => new Following(context, ownColour, pin))
    .register("dot", (context) => show(context.scene.dots, { glyph: "dot", ...drawable(context) }))
    .register("leader", (context) => show(context.scene.leaders, drawable(context)))
    .register("label", (context) => new Following(context, appearanceOf, label))
    .register("caption", (context) => new Following(context, appearanceOf, caption))
    .register("path", (context) => new Following(context, ownColour, path))
    .register("polygon", (context) => new Following(context, ownColour, polygon))
    .register("trail", trail);
}

/** The object's MIL-STD-2525 code, with its status set to show the damage. */
export function symbolCode(code: string, damage: Damage): string {
  return damage === "none" ? code : withStatus(code, damage === "destroyed" ? damage : "damaged");
}

/** Each as a letter for the codes of 15 characters, and a digit for the longer ones. */
const STATUSES = { suspected: "A1", damaged: "D3", destroyed: "X4" };

export function withStatus(code: string, status: keyof typeof STATUSES): string {
  const [letter, digit] = STATUSES[status];
  if (code.length > 15) return `${code.slice(0, 6)}${digit}${code.slice(7)}`;
  return `${code.slice(0, 3)}${letter}${code.slice(4)}`;
}

const appearanceOf = ({ appearance }: Traits) => appearance;
const label = (context: VisualizerContext) => text(context, context.scene.labels);
const caption = (context: VisualizerContext) => text(context, context.scene.captions);
const path = (context: VisualizerContext) => shape(context, false);
const polygon = (context: VisualizerContext) => shape(context, true);

/** `code` replaces the object's own. */
function symbol(context: VisualizerContext): Visualizer {
  const { object, mirror, scene } = context;
  const { code = object.symbol } = context.definition;
  if (typeof code !== "string") throw new Error('"code" must be a MIL-STD-2525 code, as text');
  const showCurrent = () => {
    const glyph = { symbol: symbolCode(code, mirror.damage(object.slot)) };
    return show(scene.symbols, { glyph, ...drawable(context) });
  };
  let shown = showCurrent();
  return {
    damageChanged() {
      shown.dispose();
      shown = showCurrent();
    },
    dispose: () => shown.dispose(),
  };
}

function pin(context: VisualizerContext): Visualizer {
  const glyph = { pin: colourOf(context), force: context.object.force };
  return show(context.scene.pins, { glyph, ...drawable(context) });
}

/** The object's own colour comes first, then the definition's, then the force's. */
function colourOf({ object, definition }: VisualizerContext): number {
  const defined = colourIn(definition, forceColour(object.force));
  return ownColour(object.traits) ?? defined;
}

function text(context: VisualizerContext, list: Drawables<Label>): Visualizer | undefined {
  const { object } = context;
  const { appearance, marker } = object.traits;
  // A marker's name is seldom meant to be read.
  const isNamed = object.kind !== "marker" || marker?.shape === "text" || appearance?.label;
  if (!isNamed || appearance?.show_label === false) return undefined;
  const { forward = 0, right = 0 } = appearance?.label_offset ?? {};
  return show(list, {
    text: appearance?.label ? printable(appearance.label) : displayName(object),
    at: anchor(object),
    offset: forward === 0 && right === 0 ? undefined : [forward, right],
    ...drawable(context),
  });
}

/** A route is named at its middle vertex, away from the waypoints at its ends; an area at its top. */
function anchor({ kind, points = [] }: MirroredObject): LatLon | undefined {
  if (points.length < 2) return undefined;
  if (kind === "area") return points.reduce((top, point) => (point[0] > top[0] ? point : top));
  return points[Math.floor(points.length / 2)];
}

/** `colour` (`#rrggbb`) replaces the force's, and `fill` is the opacity of the inside. */
function shape(context: VisualizerContext, closed: boolean): Visualizer {
  const { points = [], holes = [] } = context.object;
  const rings = [points, ...holes];
  const colour = colourOf(context);
  const opacity = numberIn(context.definition, "fill", 0.14);
  return show(context.scene.shapes, { rings, closed, colour, opacity, ...drawable(context) });
}

/** `every` is the number of simulated seconds between samples. */
function trail(context: VisualizerContext): Visualizer {
  const { object, mirror, scene, definition } = context;
  const every = numberIn(definition, "every", 5);
  const history = new TrackHistory();
  const colour = colourOf(context);
  // The symbol is still gliding to the newest position, so the one before it is what gets recorded.
  const last = {
    latitude: mirror.latitude(object.slot),
    longitude: mirror.longitude(object.slot),
    sampledAt: Number.NEGATIVE_INFINITY,
  };
  return {
    ...show(scene.trails, { history, colour, ...drawable(context) }),
    advance(time) {
      if (time - last.sampledAt >= every) {
        history.push(last.latitude, last.longitude);
        last.sampledAt = time;
      }
      last.latitude = mirror.latitude(object.slot);
      last.longitude = mirror.longitude(object.slot);
    },
  };
}
