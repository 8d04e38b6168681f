// What a user's script may do. Nothing that a script gives is trusted to have the right shape.

import { colourIn, numberIn, showSketches } from "../elements/building";
import type { VisualizerDefinition } from "../elements/definitions";
import type { Visualizer, VisualizerContext, VisualizerFactory } from "../elements/factory";
import type { Form, Offset, Sketch } from "../elements/figures";
import { forceColour } from "../elements/forces";
import { printable } from "../elements/names";
import { causeOf } from "../elements/visualizer-host";
import type { Mirror } from "../state/mirror";
import type { Effect } from "../stream/traits";
import { isTable } from "./check";

type Table = Record<string, unknown>;
type ScriptBuilder = (
  context: ReturnType<ScriptedVisualizer["api"]>,
) => Partial<Visualizer> | undefined;

const UNKNOWN_SYMBOL = "SUGP-----------";

export function scriptApi(factory: VisualizerFactory, mirror: Mirror) {
  let placed = 0;
  return {
    registerVisualizer(kind: unknown, build: unknown): void {
      if (typeof kind !== "string" || typeof build !== "function") {
        throw new Error("registerVisualizer needs a name and a function");
      }
      factory.register(
        kind,
        (context) => new ScriptedVisualizer(context, factory, build as ScriptBuilder),
      );
    },

    place(given: Table): { id: string; remove(): void } {
      const [lat, lon] = [numberIn(given, "lat"), numberIn(given, "lon")];
      if (Math.abs(lat) > 90 || Math.abs(lon) > 180)
        throw new Error('"lat" must be within ±90, and "lon" within ±180');
      const description = {
        id: `placed-${++placed}`,
        name: String(given.name ?? ""),
        kind: String(given.kind ?? "entity"),
        force: String(given.force ?? "other"),
        type: String(given.type ?? "0:0:0:0:0:0:0"),
        symbol: String(given.symbol ?? UNKNOWN_SYMBOL),
      };
      const alt = given.alt === undefined ? undefined : numberIn(given, "alt");
      const object = mirror.placeByHand(
        description,
        [lat, lon, alt],
        numberIn(given, "heading", 0),
      );
      return { id: object.id, remove: () => mirror.removeByHand(object) };
    },
  };
}

/** Runs a module's default export. Gives the warning to show, if it fails. */
export async function runScript(
  address: string,
  api: ReturnType<typeof scriptApi>,
): Promise<string | undefined> {
  try {
    const { default: start } = await import(address);
    if (typeof start !== "function") throw new Error("its default export must be a function");
    await start(api);
    return undefined;
  } catch (error) {
    return `The script ${address.split("/").at(-1)} failed: ${causeOf(error)}. Mend it, and reload the page.`;
  }
}

/** Owns all that a script's visualizer draws, so that nothing is left behind whatever it does. */
class ScriptedVisualizer implements Visualizer {
  readonly advance: Visualizer["advance"];
  private readonly parts: Partial<Visualizer>[] = [];
  private drawn: Visualizer | undefined;
  private isDisposed = false;

  constructor(
    private readonly context: VisualizerContext,
    private readonly factory: VisualizerFactory,
    build: ScriptBuilder,
  ) {
    try {
      this.parts.push(build(this.api()) ?? {});
    } catch (error) {
      this.dispose();
      throw error;
    }
    if (!this.parts.some((part) => part.advance)) return;
    this.advance = (time) => {
      for (const part of this.parts) part.advance?.(time);
    };
  }

  api() {
    const { context } = this;
    const { object, mirror, definition } = context;
    const { slot } = object;
    return {
      object,
      definition,
      state: () => ({
        lat: mirror.latitude(slot),
        lon: mirror.longitude(slot),
        alt: mirror.altitude(slot),
        heading: mirror.heading(slot),
        speed: mirror.speed(slot),
        damage: mirror.damage(slot),
      }),
      draw: (figures: unknown) => {
        if (!Array.isArray(figures)) throw new Error("draw needs a list of figures");
        const sketches = figures.map((figure) => readSketch(figure, forceColour(object.force)));
        this.drawn?.dispose();
        this.drawn = this.isDisposed ? undefined : showSketches(context, sketches);
      },
      include: (other: VisualizerDefinition) => {
        if (this.isDisposed) return;
        const { visualType } = definition;
        this.parts.push(this.factory.build({ ...context, definition: { ...other, visualType } }));
      },
    };
  }

  damageChanged(): void {
    for (const part of this.parts) part.damageChanged?.();
  }

  traitsChanged(): void {
    for (const part of this.parts) part.traitsChanged?.();
  }

  effect(effect: Effect): void {
    for (const part of this.parts) part.effect?.(effect);
  }

  dispose(): void {
    this.isDisposed = true;
    this.drawn?.dispose();
    for (const part of this.parts.splice(0)) part.dispose?.();
  }
}

function readSketch(figure: unknown, usualColour: number): Sketch {
  if (!isTable(figure)) throw new Error("a figure must be an object");
  return {
    ...readForm(figure),
    colour: colourIn(figure, usualColour),
    width: numberIn(figure, "width", 1.5),
    opacity: numberIn(figure, "opacity", 0.9),
    fill: numberIn(figure, "fill", 0),
    dashed: figure.dashed === true,
    inPixels: figure.inPixels === true,
    text: figure.text === undefined ? undefined : printable(String(figure.text)),
  };
}

function readForm(figure: Table): Form {
  const { form, points, to } = figure;
  const number = (key: string) => numberIn(figure, key);
  switch (form) {
    case "circle":
      return { form, radius: number("radius") };
    case "sector":
      return { form, radius: number("radius"), azimuth: number("azimuth"), angle: number("angle") };
    case "link":
      if (typeof to === "string") return { form, to };
      throw new Error('"to" must be an object\'s id');
    case "line":
    case "polygon":
      if (Array.isArray(points) && points.every(isOffset)) return { form, points };
      throw new Error('"points" must be a list of [forward, right]');
    default:
      throw new Error('"form" must be circle, sector, line, polygon or link');
  }
}

function isOffset(point: unknown): point is Offset {
  return Array.isArray(point) && point.length === 2 && point.every(Number.isFinite);
}
