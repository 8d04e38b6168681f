import type { Covered } from "../map/map-view";

/** How much of the map lies under its tools and the open panel. */
export function coveredEdges(
  map: HTMLElement,
  panel: "inspector" | "network" | undefined,
): Covered {
  const tools = map.closest(".pane")?.querySelector<HTMLElement>(".map-tools");
  // From the style sheet, because the map moves to a new selection before its inspector is rendered.
  const style = getComputedStyle(map);
  const pixels = (property: string) => Number.parseFloat(style.getPropertyValue(property));
  return {
    top: tools ? tools.offsetTop + tools.offsetHeight : 0,
    right: panel ? pixels(`--${panel}-width`) + pixels("--inspector-gap") : 0,
  };
}
