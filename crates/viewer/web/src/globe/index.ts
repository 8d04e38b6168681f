import type { Visuals } from "../elements/definitions";
import type { VisualizerFactory } from "../elements/factory";

/** The modes and element definitions of the 3D model sets. */
export const globeVisuals: Partial<Visuals> = {
  modes: {
    models: { title: "3D", modelSet: "models-3d", shown: ["label"] },
    symbols: { title: "3D symbols", modelSet: "symbols-3d", shown: ["label", "height-line"] },
  },
};

export function registerGlobeVisualizers(_factory: VisualizerFactory): void {}
