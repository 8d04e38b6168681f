// The built-in kinds of visualizer that draw figures round an object.

import type { Effect, Marker, Traits } from "../stream/traits";
import { colourIn, drawable, Following, numberIn, show, showSketches } from "./building";
import type {
  Visualizer,
  VisualizerBuilder,
  VisualizerContext,
  VisualizerFactory,
} from "./factory";
import type { Form, Sketch } from "./figures";
import { DOT_COLOUR, forceColour, ownColour, parseColour } from "./forces";
import { printable } from "./names";

const FIRE_COLOUR = 0xffb347;
const SHOT_SECONDS = 1.5;
const AXIS_PIXELS = 34;
const HALO_PIXELS = 18;
const FULL_TURN = 360;

export function registerFigureVisualizers(factory: VisualizerFactory): VisualizerFactory {
  return factory
    .register(
      "sectors",
      sketching(({ beams }) => beams, sectors),
    )
    .register(
      "rings",
      sketching(({ rings }) => rings, rings),
    )
    .register(
      "circle",
      sketching(() => undefined, circle),
    )
    .register(
      "contacts",
      sketching(({ contacts }) => contacts, contacts),
    )
    .register(
      "axes",
      sketching(() => undefined, axes),
    )
    .register(
      "appearance",
      sketching(({ appearance }) => appearance, appearance),
    )
    .register(
      "extent",
      sketching(({ strength }) => strength?.extent, extent),
    )
    .register(
      "command-lines",
      sketching(() => undefined, commandLines),
    )
    .register("stock-marker", (context) => new Following(context, markerTraits, marker))
    .register("fire-line", (context) => new FireLine(context));
}

function sketching(
  pick: (traits: Traits) => unknown,
  sketch: (context: VisualizerContext) => Sketch[],
): VisualizerBuilder {
  const build = (context: VisualizerContext) => showSketches(context, sketch(context));
  return (context) => new Following(context, pick, build);
}

function colourOf({ definition, object }: VisualizerContext): number {
  return colourIn(definition, forceColour(object.force));
}

function sectors(context: VisualizerContext): Sketch[] {
  const colour = colourOf(context);
  const fill = numberIn(context.definition, "fill", 0.1);
  return (context.object.traits.beams ?? []).map(({ azimuth, width, range: radius }) =>
    // An all-round beam would tint the whole map.
    width >= FULL_TURN
      ? { form: "circle", radius, colour, opacity: 0.55, fill: fill / 5 }
      : { form: "sector", radius, azimuth, angle: width, colour, opacity: 0.7, fill },
  );
}

function rings(context: VisualizerContext): Sketch[] {
  const usual = colourOf(context);
  return (context.object.traits.rings ?? []).map(({ label, radius, colour }) => ({
    form: "circle",
    radius,
    colour: parseColour(colour) ?? usual,
    dashed: true,
    text: printable(label),
  }));
}

function circle(context: VisualizerContext): Sketch[] {
  const { definition } = context;
  const [radius, fill] = [numberIn(definition, "radius", 1000), numberIn(definition, "fill", 0)];
  return [{ form: "circle", radius, fill, colour: colourOf(context) }];
}

function contacts(context: VisualizerContext): Sketch[] {
  const colour = colourOf(context);
  const { contacts = [] } = context.object.traits;
  return contacts.map((to) => ({ form: "link", to, colour, width: 1, opacity: 0.6, dashed: true }));
}

/** Forward is red and right is green. */
function axes(): Sketch[] {
  const style = { form: "line", width: 2, inPixels: true } as const;
  return [
    {
      ...style,
      colour: 0xff4d4d,
      points: [
        [0, 0],
        [AXIS_PIXELS, 0],
      ],
    },
    {
      ...style,
      colour: 0x4ddb5a,
      points: [
        [0, 0],
        [0, AXIS_PIXELS],
      ],
    },
  ];
}

/** A symbol's own colour tells its force, so the object's colour goes round it. */
function appearance({ object: { traits, kind } }: VisualizerContext): Sketch[] {
  const hasSymbol = (kind === "entity" && !traits.body) || kind === "unit";
  const colour = hasSymbol ? ownColour(traits) : undefined;
  const sketches = traits.appearance?.show_axes ? axes() : [];
  if (colour === undefined) return sketches;
  return [...sketches, { form: "circle", radius: HALO_PIXELS, inPixels: true, colour, fill: 0.45 }];
}

function extent(context: VisualizerContext): Sketch[] {
  const colour = colourOf(context);
  const radius = context.object.traits.strength?.extent;
  return radius ? [{ form: "circle", radius, colour, opacity: 0.7, fill: 0.1 }] : [];
}

function commandLines(context: VisualizerContext): Sketch[] {
  return [{ form: "spokes", colour: colourOf(context), width: 1, opacity: 0.75 }];
}

function markerTraits({ marker, appearance, attached_to }: Traits): unknown {
  return [marker, appearance?.colour, attached_to];
}

function marker(context: VisualizerContext): Visualizer {
  const { marker, appearance, attached_to } = context.object.traits;
  const colour = parseColour(appearance?.colour) ?? DOT_COLOUR;
  const fill = marker?.shape === "ring" ? 0 : 0.45;
  const forms = marker ? formsOf(marker) : [];
  const shape = showSketches(
    context,
    forms.map((form) => ({ ...form, colour, fill, width: 2 })),
  );
  // The dot keeps a small marker in sight from afar, but would spoil the symbol of a parent.
  const hasDot = attached_to === undefined && marker?.shape !== "text";
  const dot = hasDot ? show(context.scene.dots, { glyph: "dot", ...drawable(context) }) : undefined;
  return {
    dispose() {
      shape?.dispose();
      dot?.dispose();
    },
  };
}

function formsOf({ shape, length, width }: Marker): Form[] {
  const [ahead, aside, barb] = [length / 2, width / 2, length / 5];
  const shaft: Form = {
    form: "line",
    points: [
      [0, 0],
      [length, 0],
    ],
  };
  switch (shape) {
    case "text":
      return [];
    case "line":
      return [shaft];
    case "arrow":
      return [
        shaft,
        {
          form: "polygon",
          points: [
            [length, 0],
            [length - barb, barb / 2],
            [length - barb, -barb / 2],
          ],
        },
      ];
    case "box":
      return [
        {
          form: "polygon",
          points: [
            [ahead, -aside],
            [ahead, aside],
            [-ahead, aside],
            [-ahead, -aside],
          ],
        },
      ];
    default:
      return [{ form: "circle", radius: length / 2 }];
  }
}

/** A dashed line to what the object is engaging, and for a moment a solid one along its last shot. */
class FireLine extends Following {
  private shot: Visualizer | undefined;

  constructor(private readonly shooter: VisualizerContext) {
    super(shooter, engagingOf, aim);
  }

  effect(effect: Effect): void {
    if (effect.kind !== "fire") return;
    const { from, to, time } = effect;
    const colour = colourIn(this.shooter.definition, FIRE_COLOUR);
    this.shot?.dispose();
    this.shot = showSketches(this.shooter, [
      { form: "shot", from, to, colour, width: 2, until: time + SHOT_SECONDS },
    ]);
  }

  override dispose(): void {
    super.dispose();
    this.shot?.dispose();
  }
}

function engagingOf({ engaging }: Traits): unknown {
  return engaging;
}

function aim(context: VisualizerContext): Visualizer | undefined {
  const colour = colourIn(context.definition, FIRE_COLOUR);
  const to = context.object.traits.engaging;
  return showSketches(
    context,
    to ? [{ form: "link", to, colour, opacity: 0.8, dashed: true }] : [],
  );
}
