// Which visualizers each type of object gets in the 3D model sets.

import type { ElementDefinition, VisualizerDefinition, Visuals } from "../elements/definitions";

/** Stock models by DIS kind, domain and category. Any country matches. */
const PLATFORMS: [model: string, kindAndDomain: string, categories?: number[]][] = [
  ["truck", "1:1"],
  ["tank", "1:1", [1]],
  ["carrier", "1:1", [2, 3, 8, 9, 10, 13, 14]],
  ["howitzer", "1:1", [4, 5]],
  ["car", "1:1", [6, 27, 80, 81]],
  ["air-defence", "1:1", [28]],
  ["light-aircraft", "1:2"],
  ["fighter", "1:2", [1, 2, 6, 40]],
  ["transport", "1:2", [3, 4, 5, 8, 57, 85, 86, 87, 88]],
  ["attack-helicopter", "1:2", [20]],
  ["helicopter", "1:2", [21, 22, 23, 24, 25, 90, 91, 92]],
  ["drone", "1:2", [50]],
  ["patrol-boat", "1:3"],
  ["corvette", "1:3", [1, 2, 3, 4, 5, 6, 50, 51]],
  ["ferry", "1:3", [9, 10, 11, 12, 16, 17, 18, 54, 61, 80, 81]],
  ["submarine", "1:4"],
  ["walker", "3:-1"],
  ["soldier", "3:1", [1, 10, 11, 12, 13, 14]],
];

const MUNITIONS = {
  "2": "shell",
  "2:-1:-1:1": "missile",
  "2:2:-1:1": "small-missile",
  "2:6:-1:1": "large-missile",
};

const BUILDINGS = {
  "5": "building",
  "5:1:-1:2:2": "house",
  "5:1:-1:2:3": "hall",
  "5:1:-1:2:5": "block",
  "5:1:-1:2:0:0:1": "hangar",
  "5:1:-1:2:0:0:2": "warehouse",
  "5:1:-1:15": "storage-tank",
  "5:1:-1:17": "tower",
  "5:1:-1:17:5": "lighthouse",
  "5:1:-1:17:0:0:1": "crane",
  "5:3:-1:3": "pier",
};

const PAVINGS = {
  "5:1:-1:10": "runway",
  "5:1:-1:10:0:0:1": "taxiway",
  "5:1:-1:10:0:0:2": "apron",
  "5:1:-1:20": "street",
};

export const LABEL = { kind: "label-3d", visualType: "label" };
export const GIVEN_LABEL = { ...LABEL, onlyIfGiven: true };
export const ASKED_AXES = { kind: "axes-3d", onlyIfAsked: true };
export const AXES = { kind: "axes-3d", visualType: "axes" };

function pattern(start: string): string {
  return [...start.split(":"), ...Array(7).fill("-1")].slice(0, 7).join(":");
}

function inBoth(
  kind: string,
  visualizers: VisualizerDefinition[],
  type?: string,
): ElementDefinition {
  const modelSets = { "models-3d": visualizers, "symbols-3d": visualizers };
  return type ? { kind, type: pattern(type), modelSets } : { kind, modelSets };
}

export function aids(trackEvery: number): VisualizerDefinition[] {
  return [
    LABEL,
    ASKED_AXES,
    AXES,
    { kind: "track-3d", visualType: "track-history", every: trackEvery },
    { kind: "beams-3d", visualType: "emitter-volume" },
    { kind: "rings-3d", visualType: "range-ring" },
    { kind: "velocity-3d", visualType: "velocity-vector" },
    { kind: "height-line-3d", visualType: "height-line" },
    { kind: "contacts-3d", visualType: "sensor-contact" },
    { kind: "fire-line-3d", visualType: "fire-line" },
  ];
}

function entity(model: string, type?: string): ElementDefinition {
  const shared = aids(type?.startsWith("1:2") ? 1.5 : 8);
  const modelSets = {
    "models-3d": [
      { kind: "model", model },
      { kind: "symbol-3d", size: 0.62, until: 26 },
      ...shared,
    ],
    "symbols-3d": [{ kind: "symbol-3d" }, ...shared],
  };
  return type ? { kind: "entity", type: pattern(type), modelSets } : { kind: "entity", modelSets };
}

const elements: ElementDefinition[] = [
  entity("crate"),
  ...PLATFORMS.flatMap(([model, start, categories]) =>
    (categories?.map((category) => `${start}:-1:${category}`) ?? [start]).map((type) =>
      entity(model, type),
    ),
  ),
  entity("tanker", "1:1:0:7:1"),
  ...Object.entries(MUNITIONS).map(([type, model]) =>
    inBoth(
      "entity",
      [
        { kind: "model", model },
        { kind: "exhaust", every: 0.1 },
      ],
      type,
    ),
  ),
  inBoth("entity", [{ kind: "model", model: "pod" }], "6"),
  inBoth("entity", [{ kind: "model", model: "drop-tank" }], "6:7:-1:20"),
  inBoth("static", [{ kind: "model", model: "building" }, GIVEN_LABEL, ASKED_AXES]),
  ...Object.entries(BUILDINGS).map(([type, model]) =>
    inBoth("static", [{ kind: "model", model }, GIVEN_LABEL, ASKED_AXES], type),
  ),
  ...Object.entries(PAVINGS).map(([type, paving]) =>
    inBoth("static", [{ kind: "paving", paving }, GIVEN_LABEL], type),
  ),
  inBoth("static", [LABEL], "5:1:-1:255"),
  inBoth("unit", [
    { kind: "symbol-3d" },
    LABEL,
    { kind: "extent-3d", unitPart: "extent" },
    { kind: "command-lines-3d", unitPart: "command-lines" },
  ]),
  inBoth("marker", [{ kind: "marker" }, GIVEN_LABEL, ASKED_AXES, AXES]),
  inBoth("waypoint", [{ kind: "pin-3d" }, LABEL]),
  inBoth("route", [{ kind: "route-3d" }, LABEL]),
  inBoth("area", [{ kind: "area-3d" }, LABEL]),
];

/** The modes and element definitions of the 3D model sets. */
export const globeVisuals: Partial<Visuals> = {
  modes: {
    models: { title: "3D", modelSet: "models-3d", shown: ["label"] },
    symbols: {
      title: "3D symbols",
      modelSet: "symbols-3d",
      shown: ["label", "height-line", "fire-line"],
    },
  },
  elements,
};
