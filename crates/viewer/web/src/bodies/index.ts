// Which visualizers bodies, robots, lamps and paint get, on the map and in 3D.

import { drawable, show } from "../elements/building";
import type { ElementDefinition, VisualizerDefinition, Visuals } from "../elements/definitions";
import type { VisualizerFactory } from "../elements/factory";
import { LEGIBLE_PIXELS } from "../elements/scene";
import { stateless } from "../globe/visualizers/prop";
import { ASKED_AXES, AXES, aids, GIVEN_LABEL, LABEL } from "../globe/visuals";
import { WORKINGS, type Working } from "../stream/traits";
import { drawBody, drawLamp, drawPatch, drawWorkings } from "./globe";
import { ASPECTS } from "./map";

export const WORKING_TYPES: Record<Working, string> = {
  joints: "joint",
  touches: "contact-point",
  rays: "sensor-ray",
};

export function registerBodyVisualizers(factory: VisualizerFactory): void {
  for (const [aspect, sort] of Object.entries(ASPECTS)) {
    factory.register(aspect, (context) => show(sort.in(context.scene), drawable(context)));
  }
  factory
    .register("body-3d", stateless(drawBody))
    .register("lamp-3d", stateless(drawLamp))
    .register("patch-3d", stateless(drawPatch));
  for (const working of WORKINGS)
    factory.register(`${working}-3d`, stateless(drawWorkings(working)));
}

const small = (kind: string, more = {}) => ({ kind, onlyIfSmall: true, ...more });
const typed = (kind: string, visualType: string, more = {}) => ({ kind, visualType, ...more });
const fittings = (ending = "") => [{ kind: `lamp${ending}` }, { kind: `patch${ending}` }];
const solid = (ending = "") => [
  { kind: `body${ending}` },
  ...fittings(ending),
  ...WORKINGS.map((working) => typed(working + ending, WORKING_TYPES[working])),
];
const CAPTION = typed("caption", "label");
const MAP_AXES = [typed("axes", "axes"), { kind: "appearance" }];

function element(
  kind: string,
  has: string | undefined,
  flat: VisualizerDefinition[],
  models: VisualizerDefinition[],
): ElementDefinition {
  return {
    kind,
    ...(has && { has }),
    modelSets: { "symbols-2d": flat, "models-3d": models, "symbols-3d": models },
  };
}

const ROBOT_ON_MAP = [
  ...solid(),
  small("symbol"),
  typed("label", "label"),
  small("leader", { visualType: "velocity-vector" }),
  typed("trail", "track-history", { every: 0.5 }),
  typed("sectors", "emitter-volume"),
  typed("rings", "range-ring"),
  typed("contacts", "sensor-contact"),
  typed("fire-line", "fire-line"),
  ...MAP_AXES,
];

export const bodyVisuals: Partial<Visuals> = {
  visualTypes: {
    joint: { title: "Joints" },
    "contact-point": { title: "Contact points" },
    "sensor-ray": { title: "Sensor rays" },
  },
  elements: [
    element("entity", "body", ROBOT_ON_MAP, [
      ...solid("-3d"),
      { kind: "symbol-3d", size: 0.62, until: LEGIBLE_PIXELS },
      ...aids(0.5),
    ]),
    element(
      "body",
      undefined,
      [...solid(), CAPTION, ...MAP_AXES],
      [...solid("-3d"), LABEL, ASKED_AXES, AXES],
    ),
    element(
      "marker",
      "patch",
      [{ kind: "stock-marker" }, ...fittings(), CAPTION, ...MAP_AXES],
      [{ kind: "marker" }, ...fittings("-3d"), GIVEN_LABEL, ASKED_AXES, AXES],
    ),
    element(
      "marker",
      "lamp",
      [{ kind: "dot" }, ...fittings(), CAPTION, ...MAP_AXES],
      [...fittings("-3d"), GIVEN_LABEL, ASKED_AXES, AXES],
    ),
    ...["lamp", "patch"].map((has) =>
      element(
        "waypoint",
        has,
        [...fittings(), small("pin"), CAPTION],
        [...fittings("-3d"), small("pin-3d"), LABEL],
      ),
    ),
    element(
      "route",
      "patch",
      [{ kind: "patch" }, small("path"), CAPTION],
      [{ kind: "patch-3d" }, small("route-3d"), LABEL],
    ),
    element(
      "area",
      "patch",
      [{ kind: "patch" }, { kind: "polygon", fill: 0 }, CAPTION],
      [{ kind: "patch-3d" }, LABEL],
    ),
  ],
};
