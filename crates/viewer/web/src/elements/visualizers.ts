// The built-in kinds of visualizer.

import type { MirroredObject } from "../state/mirror";
import type { Damage, LatLon } from "../stream/protocol";
import { type Visualizer, type VisualizerContext, VisualizerFactory } from "./factory";
import { forceColour } from "./forces";
import { displayName } from "./names";
import type { Drawable, Drawables, Label } from "./scene";
import { TrackHistory } from "./track-history";

export function builtInVisualizers(): VisualizerFactory {
  return new VisualizerFactory()
    .register("symbol", symbol)
    .register("pin", pin)
    .register("dot", (context) => show(context.scene.dots, { glyph: "dot", ...drawable(context) }))
    .register("leader", (context) => show(context.scene.leaders, drawable(context)))
    .register("label", (context) => label(context, context.scene.labels))
    .register("caption", (context) => label(context, context.scene.captions))
    .register("path", (context) => shape(context, false))
    .register("polygon", (context) => shape(context, true))
    .register("trail", trail);
}

/** The object's MIL-STD-2525 code, with its status set to show the damage. */
export function symbolCode(code: string, damage: Damage): string {
  if (damage === "none") return code;
  if (code.length > 15)
    return `${code.slice(0, 6)}${damage === "destroyed" ? 4 : 3}${code.slice(7)}`;
  return `${code.slice(0, 3)}${damage === "destroyed" ? "X" : "D"}${code.slice(4)}`;
}

function drawable({ object, definition }: VisualizerContext): Drawable {
  return { slot: object.slot, visualType: definition.visualType };
}

function show<T extends Drawable>(list: Drawables<T>, item: T): Visualizer {
  list.add(item);
  return { dispose: () => list.remove(item) };
}

function symbol(context: VisualizerContext): Visualizer {
  const { object, mirror, scene } = context;
  const showCurrent = () => {
    const glyph = { symbol: symbolCode(object.symbol, mirror.damage(object.slot)) };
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
  const glyph = { pin: forceColour(context.object.force) };
  return show(context.scene.pins, { glyph, ...drawable(context) });
}

function label(context: VisualizerContext, list: Drawables<Label>): Visualizer {
  const { object } = context;
  return show(list, { text: displayName(object), at: anchor(object), ...drawable(context) });
}

/** A route is named at its middle vertex, away from the waypoints at its ends; an area at its top. */
function anchor({ kind, points = [] }: MirroredObject): LatLon | undefined {
  if (points.length < 2) return undefined;
  if (kind === "area") return points.reduce((top, point) => (point[0] > top[0] ? point : top));
  return points[Math.floor(points.length / 2)];
}

/** `colour` (`#rrggbb`) replaces the force's, and `fill` is the opacity of the inside. */
function shape(context: VisualizerContext, closed: boolean): Visualizer {
  const { points = [], holes = [], force } = context.object;
  const rings = [points, ...holes];
  const { fill, colour: written } = context.definition;
  const colour =
    typeof written === "string" ? Number.parseInt(written.slice(1), 16) : forceColour(force);
  const opacity = typeof fill === "number" ? fill : 0.14;
  return show(context.scene.shapes, { rings, closed, colour, opacity, ...drawable(context) });
}

/** `every` is the number of simulated seconds between samples. */
function trail(context: VisualizerContext): Visualizer {
  const { object, mirror, scene, definition } = context;
  const every = typeof definition.every === "number" ? definition.every : 5;
  const history = new TrackHistory();
  const colour = forceColour(object.force);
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
