import type { ComponentType } from "preact";
import type { Point } from "../map/mercator";
import type { Pane } from "../panes/pane";
import type { MirroredObject } from "../state/mirror";

export interface PaneEvent {
  type: "down" | "move" | "up" | "double-click" | "context-menu" | "drop";
  pane: Pane;
  /** From the pane's top left. */
  pixel: Point;
  /** A `DragEvent` for a drop. */
  source: MouseEvent;
}

/** The places where a feature joins the page. */
export interface Extension {
  /** After the scenario's name, where about 330 pixels are free in a window 1280 wide. */
  TopBar?: ComponentType;
  /** A tab of the side bar. Setting `session.sideTab` to its title opens it. */
  tab?: { title: string; Panel: ComponentType };
  /** Under the inspector's sentence. */
  InspectorSection?: ComponentType<{ object: MirroredObject }>;
  /** In a box that covers the pane and lets the pointer through, unless a child takes it. */
  Overlay?: ComponentType<{ pane: Pane }>;
  /** Sees each event first. True keeps it from the view, and from selection. */
  handle?(event: PaneEvent): boolean;
}
