import type { VisualizerFactory } from "../elements/factory";
import * as aids from "./visualizers/aids";
import { area, drawRoute, paving } from "./visualizers/ground";
import { stateless } from "./visualizers/prop";
import { drawMarker, drawModel } from "./visualizers/solids";
import { exhaust, track } from "./visualizers/trails";

export { globeVisuals } from "./visuals";

export function registerGlobeVisualizers(factory: VisualizerFactory): void {
  factory
    .register("model", stateless(drawModel))
    .register("marker", stateless(drawMarker))
    .register("exhaust", exhaust)
    .register("paving", paving)
    .register("route-3d", stateless(drawRoute))
    .register("area-3d", area)
    .register("pin-3d", stateless(aids.drawPin))
    .register("symbol-3d", stateless(aids.drawSymbol))
    .register("label-3d", stateless(aids.drawLabel))
    .register("axes-3d", stateless(aids.drawAxes))
    .register("track-3d", track)
    .register("beams-3d", stateless(aids.drawBeams))
    .register("rings-3d", stateless(aids.drawRings))
    .register("velocity-3d", stateless(aids.drawVelocity))
    .register("height-line-3d", stateless(aids.drawHeightLine))
    .register("contacts-3d", stateless(aids.drawContacts))
    .register("fire-line-3d", aids.fireLine)
    .register("extent-3d", stateless(aids.drawExtent))
    .register("command-lines-3d", stateless(aids.drawCommandLine));
}
